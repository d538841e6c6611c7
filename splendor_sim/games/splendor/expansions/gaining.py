"""Gaining a card, its powers, and the refill that follows: E6, E7, O6 and O8."""

from splendor_sim.games import decks, rules
from splendor_sim.games.rules import broken, forget, repeat_step
from splendor_sim.games.splendor.expansions import strongholds
from splendor_sim.games.splendor.expansions.paying import can_be_coloured
from splendor_sim.games.splendor.expansions.state import (
    COPY,
    COPY_STEP,
    Block,
    H,
    O,
    Player,
    Purchase,
)
from splendor_sim.games.splendor.state import GOLD
from splendor_sim.games.state import COLOUR_COUNT, LEVEL_COUNT, PAIR
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import one, rows
from splendor_sim.simd.values import Lanes, Mask, each, flags, masked, small, some, where


@kernel
def cards_of(player: Player, colour: int) -> Lanes:
    """E4: a double card counts once."""
    return player.counts[colour]


@kernel
def card_is_coming(block: Block) -> Mask:
    return block.turn.gaining > 0


@routine
def gain_card(block: Block, games: Mask) -> None:
    """E6: the mover owns the card. Its slot stays empty until the refill."""
    player, turn, card = block.players[block.seat], block.turn, block.scratch.bought
    rules.pick_up(block, where(games, turn.gaining - 1, -1))
    player.points += card.points
    player.cards += games
    for level in range(LEVEL_COUNT):
        player.by_level[level] += card.level == level + 1
    _count(player, games, card.colour, card.bonuses)
    for lane in each(games):
        game = one(block, lane)
        slot, gained = game.turn.gaining - 1, game.scratch.bought
        noted = game.purchase.gained[game.purchase.gains]
        noted.card, noted.slot = gained.number, slot
        _own(block, lane, gained.number, gained.colour, gained.bonuses)
        if slot < block.house.market:
            decks.clear(block, game.cards[slot])
            strongholds.send_home(block, lane, slot)
        else:
            rules.empty_reserve_slot(block, lane, slot)
    block.purchase.gains += games
    turn.gaining = masked(~games, turn.gaining)
    turn.copying = where(games, card.colour == COPY, turn.copying)
    turn.free_level = where(games, card.free_level, turn.free_level)


@kernel
def _count(player: Player, games: Mask, colour: Lanes, bonuses: Lanes) -> None:
    """Adds a card of this colour, with so many bonuses, to what a player has."""
    for each_colour in range(COLOUR_COUNT):
        is_this = games & (colour == each_colour)
        player.counts[each_colour] += is_this
        player.bonus[each_colour] += masked(is_this, bonuses)
    player.gold_cards += games & (colour == GOLD)


@kernel
def _own(block: Block, lane: int, number: int, colour: int, bonuses: int) -> None:
    """Notes in one game that a card is the mover's, with this colour and so many bonuses."""
    owned = one(block.owned[(number & 0xFF) - 1], lane)
    owned.owner, owned.colour, owned.bonuses = block.seat + 1, colour, bonuses


@kernel
def copy_is_due(block: Block) -> Mask:
    return block.turn.copying


@kernel
def may_copy(block: Block, colour: int, two: bool) -> Mask:
    """O6: where the mover owns a card of this colour whose copy would give one bonus, or two."""
    player, doubles = block.players[block.seat], small(0)
    if block.house.copies_doubles:
        doubles = player.bonus[colour] - player.counts[colour]
    return doubles > 0 if two else player.counts[colour] > doubles


@kernel
def copy_fault(block: Block, kind: int, index: int) -> Lanes:
    return broken(O + 6, may_copy(block, index, kind == PAIR))


@kernel
def give_colour(block: Block, games: Mask) -> None:
    """O6: the copy card just gained takes the chosen colour. A PAIR copies a double card."""
    for lane in each(games):
        game = one(block, lane)
        noted = game.purchase.gained[game.purchase.gains - 1]
        colour, is_double = game.progress.index, game.progress.kind == PAIR
        _own(block, lane, noted.card, colour, 1 + is_double)
        noted.copy, noted.copy_double = colour + 1, is_double
        game.players[block.seat].copies[colour] += 1
    _count(
        block.players[block.seat],
        games,
        block.progress.index,
        1 + small(block.progress.kind == PAIR),
    )
    block.turn.copying &= ~games


@kernel
def may_take_free(block: Block, slot: int) -> Mask:
    card = block.cards[slot]
    fits = (card.level == block.turn.free_level) & can_be_coloured(block.players[block.seat], card)
    return fits & rules.on_offer(block, slot)


@kernel
def free_card_is_due(block: Block) -> Mask:
    due = flags(False)
    for slot in range(block.house.market if some(block.turn.free_level > 0) else 0):
        due |= may_take_free(block, slot)
    return due


@kernel
def free_card_fault(block: Block, kind: int, index: int) -> Lanes:
    is_open = strongholds.is_open_to(block, block.seat, index)
    return where(is_open, broken(O + 8, may_take_free(block, index)), H + 2)


@kernel
def take_free_card(block: Block, games: Mask) -> None:
    """O8: the chosen card is gained in its turn, with its own powers."""
    block.turn.gaining = where(games, block.progress.index + 1, block.turn.gaining)
    gain_card(block, games)
    repeat_step(block, games)
    block.progress.step = where(games & block.turn.copying, COPY_STEP, block.progress.step)


@kernel
def refill_is_due(block: Block) -> Mask:
    return block.purchase.gains > 0


@kernel
def refill(block: Block, games: Mask) -> None:
    """E7: fills the slots that this turn's purchases emptied, in the order of their emptying."""
    strongholds.end_conquest(block, games)
    _refill_after(block, games, block.purchase)
    _refill_after(block, games, block.conquest)
    block.turn.revealed |= masked(games, block.purchase.gained[0].revealed)


@routine
def _refill_after(block: Block, games: Mask, purchase: Purchase) -> None:
    nth = 0
    while some(games & (purchase.gains > nth)):
        gain = purchase.gained[nth]
        emptied = games & (purchase.gains > nth) & (gain.slot < block.house.market)
        decks.pick_next_cards(block, emptied, decks.deck_of_slot(block, gain.slot))
        for lane in each(emptied):
            one(gain, lane).revealed = decks.take_picked(block, lane)
        for lane in each(emptied):
            noted = one(gain, lane)
            decks.lay(block, noted.revealed & 0xFF, one(block.cards[noted.slot], lane))
        nth += 1


@kernel
def start_turn(block: Block, games: Mask) -> None:
    rules.start_turn(block, games)
    _forget_purchase(block, block.purchase, games)
    if some(games & (block.conquest.gains > 0)):
        _forget_purchase(block, block.conquest, games)


@kernel
def _forget_purchase(block: Block, purchase: Purchase, games: Mask) -> None:
    forget(rows(purchase), block.house.purchase_rows, games)
    forget(purchase.given_up, block.house.most_given_up, games)
