"""Gaining a card, its powers, and the refill that follows: E6, E7, O6 and O8."""

from splendor_sim.games import decks, rules
from splendor_sim.games.rules import broken, forget
from splendor_sim.games.splendor.expansions import strongholds
from splendor_sim.games.splendor.expansions.paying import can_be_coloured
from splendor_sim.games.splendor.expansions.state import (
    COPY,
    GAIN_STEP,
    Block,
    H,
    O,
    Player,
    Purchase,
)
from splendor_sim.games.splendor.state import GOLD
from splendor_sim.games.state import COLOUR_COUNT, PAIR
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import distance, one, rows
from splendor_sim.simd.values import WIDTH, Lanes, Mask, each, flags, masked, small, some, where


@kernel
def cards_of(player: Player, colour: int) -> Lanes:
    """E4: a double card counts once."""
    return player.counts[colour]


@kernel
def card_is_coming(block: Block) -> Mask:
    return block.turn.gaining > 0


@kernel
def gain_card(block: Block, games: Mask) -> None:
    """E6: the mover owns the card. Its slot stays empty until the refill."""
    player, turn, card = block.players[block.seat], block.turn, block.scratch.bought
    rules.pick_up(block, where(games, turn.gaining - 1, -1))
    rules.count_card(player, card, games)
    _add_colour(player, games, card.colour, card.bonuses)
    player.gold_cards += card.colour == GOLD
    strongholds.send_home(block, games, turn.gaining - 1)
    for lane in each(games):
        game = one(block, lane)
        slot, gained = game.turn.gaining - 1, game.scratch.bought
        owned = game.owned[(gained.number & 0xFF) - 1]
        noted = game.purchase.gained[game.purchase.gains]
        owned.owner, owned.colour, owned.bonuses = block.seat + 1, gained.colour, gained.bonuses
        noted.card, noted.slot = gained.number, slot
        if slot < block.house.market:
            decks.clear(block, game.cards[slot])
        else:
            rules.empty_reserve_slot(block, lane, slot)
    block.purchase.gains += games
    turn.gaining = masked(~games, turn.gaining)
    turn.copying |= card.colour == COPY
    turn.free_level = where(games, card.free_level, turn.free_level)


@kernel
def _add_colour(player: Player, games: Mask, colour: Lanes, bonuses: Lanes) -> None:
    for each_colour in range(COLOUR_COUNT):
        player.counts[each_colour] += games & (colour == each_colour)
    rules.add_bonus(player, colour, masked(games, bonuses))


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
    player, progress = block.players[block.seat], block.progress
    _add_colour(player, games, progress.index, 1 + (progress.kind == PAIR))
    for lane in each(games):
        game = one(block, lane)
        noted, colour = game.purchase.gained[game.purchase.gains - 1], game.progress.index
        owned, is_double = game.owned[(noted.card & 0xFF) - 1], game.progress.kind == PAIR
        owned.colour, owned.bonuses = colour, 1 + is_double
        noted.copy, noted.copy_double = colour + 1, is_double
        game.players[block.seat].copies[colour] += 1
    block.turn.copying &= ~games


@kernel
def _may_take_free(block: Block, slot: int) -> Mask:
    card = block.cards[slot]
    fits = (card.level == block.turn.free_level) & can_be_coloured(block.players[block.seat], card)
    return fits & rules.on_offer(block, slot)


@kernel
def free_card_is_due(block: Block) -> Mask:
    due = flags(False)
    for slot in range(block.house.market if some(block.turn.free_level > 0) else 0):
        due |= _may_take_free(block, slot)
    return due


@kernel
def free_card_fault(block: Block, kind: int, index: int) -> Lanes:
    is_open = strongholds.is_open_to(block, block.seat, index)
    return where(is_open, broken(O + 8, _may_take_free(block, index)), H + 2)


@kernel
def take_free_card(block: Block, games: Mask) -> None:
    """O8: the chosen card is gained in its turn, with its own powers."""
    block.turn.gaining = where(games, block.progress.index + 1, block.turn.gaining)
    block.progress.step = where(games, GAIN_STEP, block.progress.step)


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
            noted = one(gain, lane)
            noted.revealed = number = decks.take_picked(block, lane)
            decks.lay(block, number, one(block.cards[noted.slot], lane))
        nth += 1


@kernel
def start_turn(block: Block, games: Mask) -> None:
    rules.start_turn(block, games)
    _forget_purchase(block.purchase, games)
    if block.house.has_strongholds:
        _forget_purchase(block.conquest, games)


@routine
def _forget_purchase(purchase: Purchase, games: Mask) -> None:
    """Clears only the entries in use, as the lists are long and nearly always empty."""
    nth = 0
    while some(games & ((purchase.gains > nth) | (purchase.losses > nth))):
        forget(purchase.gained[min(nth, len(purchase.gained) - 1)], games)
        purchase.given_up[nth] = masked(~games, purchase.given_up[nth])
        nth += 1
    fields = rows(purchase)
    for field in range(distance(purchase, purchase.gained) // WIDTH):
        fields[field] = masked(~games, fields[field])
