"""The kernels in which rule lists differ from game to game.

A game supplies its own in the `features` and `choosing` modules of its folder here.
"""
# mypy: disable-error-code="empty-body"

from splendor_sim.games.rules import gold_cover, may_own, missing, mover
from splendor_sim.games.state import Card, Player
from splendor_sim.players.rule_list.memory import Block, Extras, Program, Rule
from splendor_sim.simd.kernels import hook
from splendor_sim.simd.values import Lanes, Mask, excess, flags, small


@hook
def make_plan(block: Block, program: Program, games: Mask) -> None:
    """Decides, by a rule list, what the mover means to do."""


@hook
def choose_option(step: int, block: Block, program: Program, games: Mask) -> None:
    """Puts a rule list's choice for this step in `progress`."""


@hook
def best_take(block: Block, rule: Rule) -> Lanes:
    """The index of the TAKE that a `take` rule picks, or NOTHING."""


@hook
def compute_common_features(kernel: int, block: Block) -> None:
    """Runs the kernel that has this place in the game's `KERNELS`."""


@hook
def compute_extra_features(kernel: int, block: Block) -> None:
    """Runs the kernel that has this place in the game's `EXTRA_KERNELS`."""


@hook
def weigh_card(block: Block, seat: int, slot: int) -> None:
    """Works out whatever `wins_with_both` needs to know about one card on offer to a seat."""


@hook
def wins_with_both(block: Block, seat: int, gain: Lanes, first: int, second: int) -> Mask:
    """Where the cards in two slots, which bring `gain` points, would reach a winning target."""


@hook
def points_needed(block: Block) -> Lanes:
    """The points that the mover lacks for the target score."""
    return excess(block.house.target_points, mover(block).points)


@hook
def might_win_with(block: Block, seat: int, gain: Lanes, slot: int) -> Mask:
    """False only where `wins_with_both` is false for this card and any other, in either order.

    No such pair brings more than `gain` points. Every card has been weighed.
    """
    return flags(True)


@hook
def within_reach(block: Block, slot: int) -> Mask:
    """Where the mover could buy this card in this turn."""
    return (block.features.missing[slot] == 0) & may_own(mover(block), block.cards[slot])


@hook
def obtainable(block: Block, kind: int) -> Lanes:
    """How many of these tokens the mover could still get at in this turn."""
    return block.supply[kind]


@hook
def cards_as_tokens(player: Player, card: Card) -> tuple[Lanes, Lanes]:
    """What the cards that a card asks for add to its `price`, and to what is `missing`."""
    return small(0), small(0)


@hook
def opponent_lacks(block: Block, seat: int, card: Card) -> Lanes:
    """The tokens that an opponent would lack for the card in their next turn."""
    player = block.players[seat]
    return missing(card.cost, player) + cards_as_tokens(player, card)[1]


@hook
def bonus_from(card: Card, kind: int) -> Lanes:
    """The bonus that the card is sure to give in this kind of token."""
    return small(card.colour == kind)


@hook
def wild_tokens(player: Player) -> Lanes:
    """How many tokens the player could make up for, of whichever kinds they lack."""
    return gold_cover(player)


@hook
def declining_corners(block: Block, extras: Extras) -> Mask:
    """Where declining this step would leave only forbidden actions, and taking it would not."""
    return flags(False)
