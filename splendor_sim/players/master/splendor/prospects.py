"""Works out how close each seat is to each card and noble, and who is about to win."""

from splendor_sim.games.hooks import reward, weigh_rewards
from splendor_sim.games.rules import card_for, gold_cover, lack, may_own, missing, need, price
from splendor_sim.games.splendor.rules import (
    GEMS_TAKEN,
    cards_of,
    cards_short,
    no_cards,
    reaches_target,
    standing,
)
from splendor_sim.games.splendor.state import MOST_NOBLES, Block, Card, Player
from splendor_sim.games.state import COLOUR_COUNT, MOST_SEATS, SLOTS
from splendor_sim.players.master.net.features import is_for_sale
from splendor_sim.players.master.search import state
from splendor_sim.players.master.training import self_play
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Layout, Numbers, Pointer, array
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    Wide,
    excess,
    flags,
    masked,
    maximum,
    minimum,
    small,
    where,
)

MINOR_STEPS = ("keep", "noble")
HARMLESS_STEPS = ("keep", "return")
HIDDEN_BY = {"see_nobles": ("nobles.*.waiting",)}
STEPS_WITH_FULL_VIEW = ("noble",)

FAR = 9
"""The distance to a noble, in bonuses, where there is none."""
MOST_DEMAND = 60


class Prospect(Layout):
    """How close one seat is to one card, and what the card would bring it."""

    for_sale: Mask
    price: Lanes
    """Its cost after bonuses."""
    missing: Lanes
    """The tokens that the seat still lacks, after gold."""
    turns: Lanes
    """The fewest turns of taking tokens before it can be bought."""
    blocked: Mask
    """The bank lacks tokens that it needs."""
    gain: Lanes
    """Its points, and those of a noble that it would bring."""


class Prospects(Layout):
    """One seat's prospects, for the cards on offer to it and for the nobles."""

    cards: Array[Prospect] = array(SLOTS)
    noble_distance: Array[Lanes] = array(MOST_NOBLES)
    """The bonuses that it lacks for each noble."""
    nearest_noble: Array[Lanes] = array(COLOUR_COUNT)
    """The distance to the nearest noble that needs more of this colour."""
    demand: Array[Lanes] = array(COLOUR_COUNT)
    """How much the cards with points that are within reach need this colour."""
    use: Array[Lanes] = array(COLOUR_COUNT)
    """How useful one more bonus of this colour is, for cards and nobles."""
    best_standing: Wide
    """Its rank by S19, as one number, after the best turn that it could take next."""
    can_end: Mask
    """Its next turn can make this round the last."""


class SearchState(state.SearchState):
    simulator: Pointer[Block]  # type: ignore[assignment]
    prospects: Array[Prospects] = array(MOST_SEATS)


class Actor(self_play.Actor):
    search: Pointer[SearchState]  # type: ignore[assignment]


def initialise(search: Numbers) -> None:
    """Does nothing, since Splendor's search has no constant tables."""


@routine
def find_prospects(block: Block, search: SearchState) -> None:
    for seat in range(block.house.players):
        player, prospects = block.players[seat], search.prospects[seat]
        weigh_rewards(block, seat)
        _assess_nobles(block, player, prospects)
        without_buying = excess(block.scratch.visits[seat].anyhow, 1)
        most, can_end = small(-1), reaches_target(block, seat, without_buying, no_cards())
        for colour in range(COLOUR_COUNT):
            prospects.demand[colour] = 0
        for slot in range(block.house.slots):
            card, prospect = card_for(block, seat, slot), prospects.cards[slot]
            prospect.for_sale = is_for_sale(block, seat, slot)
            prospect.gain, _, ends = reward(block, seat, card)
            _assess_cost(block, player, card, prospects, prospect)
            affordable = prospect.for_sale & (prospect.missing == 0) & may_own(player, card)
            most = maximum(most, where(affordable, prospect.gain, -1))
            can_end |= affordable & ends
        best = standing(player.points + without_buying, player.cards)
        prospects.best_standing = maximum(best, standing(player.points + most, player.cards + 1))
        prospects.can_end = can_end


@kernel
def _assess_nobles(block: Block, player: Player, prospects: Prospects) -> None:
    """Fills in a seat's distances to the nobles."""
    for colour in range(COLOUR_COUNT):
        prospects.nearest_noble[colour] = FAR
    for slot in range(block.house.nobles):
        noble = block.nobles[slot]
        distance = where(noble.waiting, cards_short(player, noble.needs), FAR)
        prospects.noble_distance[slot] = distance
        for colour in range(COLOUR_COUNT):
            needed = where(noble.needs[colour] > cards_of(player, colour), distance, FAR)
            prospects.nearest_noble[colour] = minimum(prospects.nearest_noble[colour], needed)


@kernel
def _assess_cost(
    block: Block, player: Player, card: Card, prospects: Prospects, prospect: Prospect
) -> None:
    """Fills in what a seat lacks for a card, and adds its costs to the demand for each colour."""
    largest = beyond_bank = small(0)
    for colour in range(COLOUR_COUNT):
        lacked = lack(card.cost, player, colour)
        largest = maximum(largest, lacked)
        beyond_bank += excess(lacked, block.supply[colour])
    short, cover = missing(card.cost, player), gold_cover(player)
    prospect.price, prospect.missing = price(card.cost, player), short
    prospect.turns = maximum((short + GEMS_TAKEN - 1) // GEMS_TAKEN, largest - cover)
    prospect.blocked = beyond_bank > cover
    is_wanted = prospect.for_sale & (card.points > 0)
    weight = masked(is_wanted, excess(card.points + card.points + 3, short))
    for colour in range(COLOUR_COUNT):
        more = masked(need(card.cost, player, colour) > 1, weight)
        prospects.demand[colour] = minimum(prospects.demand[colour] + more, MOST_DEMAND)


@kernel
def _standing_at_round_end(block: Block, search: SearchState, seat: int) -> Wide:
    """The best standing that a seat can have when this round ends."""
    player = block.players[seat]
    has_turn = block.progress.seat <= seat
    best = search.prospects[seat].best_standing
    return where(has_turn, best, standing(player.points, player.cards))


@routine
def is_winning(block: Block, search: SearchState, seat: int) -> Mask:
    """S18: whether the round is the last, and no seat with a turn left in it can catch up."""
    mine = _standing_at_round_end(block, search, seat)
    winning = block.last_round | (search.prospects[seat].can_end & (block.progress.seat == seat))
    for rival in range(block.house.players):
        if rival != seat:
            winning &= mine > _standing_at_round_end(block, search, rival)
    return winning & (block.progress.step == 0) & (block.progress.seat >= seat)


@kernel
def decider_wins(block: Block, search: SearchState) -> Mask:
    """Whether the last seat is to move and wins. Earlier seats' turns uncover unseen cards."""
    last = block.house.players - 1
    return is_winning(block, search, last) & (block.progress.seat == last)


@kernel
def awaits_tokens(block: Block) -> Mask:
    return flags(False)


@kernel
def prune_options(block: Block, search: SearchState, step: int) -> None:
    """Removes nothing, since Splendor has few enough options to try them all."""
