"""Paying for a card with gems, gold, gold cards or discards: S13, T6, O5 and O9.

A purchase starts with the least gold and then the fewest gems. Three steps reach every other
payment: `keep` pays more gold, `overpay` more gems, and `discard` gives up cards.
"""

from splendor_sim.games import decks, rules
from splendor_sim.games.rules import broken, lack, mover, need, pay, repeat_step, total
from splendor_sim.games.splendor.expansions.state import (
    COPY,
    DISCARDED,
    DOUBLE_GOLD,
    Block,
    Card,
    O,
    Player,
    T,
)
from splendor_sim.games.splendor.state import GOLD
from splendor_sim.games.state import COLOUR_COUNT, COLOUR_ROW, PASS, TAKE
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, one
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    each,
    excess,
    masked,
    maximum,
    minimum,
    small,
    some,
    where,
)

CARDS_DISCARDED = 2
_DEAREST = 100
"""No card costs more, so gold is counted only up to this."""


@kernel
def gold_available(player: Player) -> Lanes:
    """O5: the player's gold tokens, and two for each gold card."""
    return player.tokens[GOLD] + player.gold_cards + player.gold_cards


@kernel
def gold_cover(player: Player) -> Lanes:
    gold = gold_available(player)
    return gold + masked(player.powers[DOUBLE_GOLD], minimum(gold, excess(_DEAREST, gold)))


@kernel
def missing(cost: Array[Lanes], player: Player) -> Lanes:
    """T6: a doubled gold stands for two gems only if they are of one colour."""
    gold, short, pairs = gold_available(player), small(0), small(0)
    for colour in range(COLOUR_COUNT):
        lacking = lack(cost, player, colour)
        short, pairs = short + lacking, pairs + (lacking >> 1)
    return excess(short - masked(player.powers[DOUBLE_GOLD], minimum(gold, pairs)), gold)


@kernel
def gold_towards(cost: Array[Lanes], player: Player) -> Lanes:
    """T6: how much gold the player would put towards a cost."""
    needed = small(0)
    for colour in range(COLOUR_COUNT):
        short = lack(cost, player, colour)
        needed += short - masked(player.powers[DOUBLE_GOLD], short >> 1)
    return minimum(needed, gold_available(player))


@kernel
def cards_lacking(player: Player, card: Card) -> Lanes:
    """O6, O9: how many more cards the player must own before they can buy this one."""
    lacking = small(~can_be_coloured(player, card))
    if some(card.discards > 0):
        owned = rules.of_colour(player.counts, card.discards - 1)
        lacking += masked(card.discards > 0, excess(CARDS_DISCARDED, owned))
    return lacking


@kernel
def can_be_coloured(player: Player, card: Card) -> Mask:
    """O6: a copy card is only for a player who owns a card with a colour."""
    return (card.colour != COPY) | (total(player.counts) != 0)


@kernel
def may_own(player: Player, card: Card) -> Mask:
    return cards_lacking(player, card) == 0


@routine
def begin_purchase(block: Block, games: Mask, slots: Lanes) -> None:
    """The mover pays for the card in each game's slot, as far as tokens go."""
    player, turn, card = mover(block), block.turn, block.scratch.bought
    rules.pick_up(block, where(games, slots, -1))
    doubled, gold = block.players[block.seat].powers[DOUBLE_GOLD], small(0)
    for colour in range(COLOUR_COUNT):
        price, short = need(card.cost, player, colour), lack(card.cost, player, colour)
        gold += where(doubled, (short + 1) >> 1, short)
        covered = minimum(price, short + masked(doubled, short & 1))
        turn.covered[colour] = where(games, covered, turn.covered[colour])
        pay(block, colour, price - covered)
    turn.gaining = where(games, slots + 1, turn.gaining)
    turn.gold_owed = where(games, gold, turn.gold_owed)
    turn.cards_owed += masked(card.discards > 0, small(CARDS_DISCARDED))
    discarding = where(card.discards > 0, card.discards - 1, GOLD)
    turn.discarding = where(games, discarding, turn.discarding)
    _settle_gold(block, games)


@kernel
def _settle_gold(block: Block, games: Mask) -> None:
    """Pays or takes back gold tokens, until they match what is owed or have run out."""
    paid = block.turn.paid[GOLD]
    due = minimum(maximum(block.turn.gold_owed, 0), paid + mover(block).tokens[GOLD])
    pay(block, GOLD, masked(games, due - paid))


@kernel
def could_keep(block: Block) -> Mask:
    """Where the buyer has gold left that could stand in for a gem just paid."""
    turn = block.turn
    spare = gold_available(block.players[block.seat]) + turn.paid[GOLD] - turn.gold_owed
    return (spare > 0) & (total(turn.paid) > turn.paid[GOLD])


@kernel
def keep_gem(block: Block, games: Mask) -> None:
    """Pays one more gold, and takes back the gem or two that it stands for."""
    turn, swapping = block.turn, games & (block.progress.kind == TAKE)
    if some(swapping):
        worth = 1 + block.players[block.seat].powers[DOUBLE_GOLD]
        for colour in range(COLOUR_COUNT):
            chosen = swapping & (block.progress.index == colour)
            kept = masked(chosen, minimum(turn.paid[colour], worth))
            turn.covered[colour] += kept
            pay(block, colour, 0 - kept)
        turn.gold_owed += swapping
        _settle_gold(block, swapping)
        repeat_step(block, swapping)


@kernel
def _may_overpay(block: Block, colour: int) -> Mask:
    """T6: where one more gem could be paid, which wastes half of a doubled gold."""
    player, covered = block.players[block.seat], block.turn.covered[colour]
    is_whole = (covered > 0) & ((covered & 1) == 0)
    return player.powers[DOUBLE_GOLD] & is_whole & (player.tokens[colour] > 0)


@kernel
def could_overpay(block: Block) -> Mask:
    due = _may_overpay(block, 0)
    for colour in range(1, COLOUR_COUNT):
        due |= _may_overpay(block, colour)
    return due


@kernel
def overpay_fault(block: Block, kind: int, index: int) -> Lanes:
    return broken(T + 6, _may_overpay(block, index) | (kind == PASS))


@kernel
def overpay(block: Block, games: Mask) -> None:
    paying = games & (block.progress.kind == TAKE)
    for colour in range(COLOUR_COUNT):
        gem = small(paying & (block.progress.index == colour))
        block.turn.covered[colour] -= gem
        pay(block, colour, gem)
    repeat_step(block, paying)


@kernel
def could_discard(block: Block) -> Mask:
    has_gold_card = block.players[block.seat].gold_cards > 0
    return (block.turn.cards_owed > 0) | ((block.turn.gold_owed > 0) & has_gold_card)


@kernel
def is_paid_for(block: Block) -> Mask:
    return (block.turn.cards_owed == 0) & (block.turn.gold_owed <= block.turn.paid[GOLD])


@kernel
def is_copy_card(block: Block, place: int) -> bool:
    return block.house.printed[place + 1].rows[COLOUR_ROW] == COPY


@kernel
def copies_go_first(block: Block) -> Mask:
    """O9: where the buyer still owns a copy card of the colour that is owed."""
    return rules.of_colour(block.players[block.seat].copies, block.turn.discarding) > 0


@kernel
def may_discard(block: Block, place: int, copies_first: Mask) -> Mask:
    """O5, O9: where this is one of the buyer's gold cards, or of the colour that is owed."""
    owned = block.owned[place]
    fits = (owned.owner == block.seat + 1) & (owned.colour == block.turn.discarding)
    return fits if is_copy_card(block, place) else fits & ~copies_first


@kernel
def discard_fault(block: Block, kind: int, index: int) -> Lanes:
    may = is_paid_for(block) if kind == PASS else may_discard(block, index, copies_go_first(block))
    return where(may, 0, where(block.turn.discarding == GOLD, O + 5, O + 9))


@kernel
def discard(block: Block, games: Mask) -> None:
    """The chosen card leaves the game, with its points and bonuses."""
    giving = games & (block.progress.kind == TAKE)
    for lane in each(giving):
        game = one(block, lane)
        player, place = game.players[block.seat], game.progress.index & 0xFF
        owned, card = game.owned[place], game.scratch.bought
        decks.lay(block, place + 1, card)
        owned.owner = DISCARDED
        player.points -= card.points
        player.cards -= 1
        player.by_level[card.level - 1] -= 1
        if owned.colour == GOLD:
            player.gold_cards -= 1
            game.turn.gold_owed -= 2
        else:
            player.counts[owned.colour] -= 1
            player.copies[owned.colour] -= card.colour == COPY
            player.bonus[owned.colour] -= owned.bonuses
            game.turn.cards_owed -= 1
        game.purchase.given_up[game.purchase.losses] = place + 1
        game.purchase.losses += 1
    _settle_gold(block, giving)
    repeat_step(block, giving)
