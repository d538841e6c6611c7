"""Reserving, and T7: drawing two cards and burying one under its deck.

A buried card is drawn only after all the shuffled ones. The seat that buried it knows where it
is, even in a rival's hand, unless the rival drew it as one of two.
"""

from typing import Any

from splendor_sim.games import decks, rules
from splendor_sim.games.splendor.expansions import strongholds
from splendor_sim.games.splendor.expansions.state import DECK_ROW, DRAW_TWO, Block, T
from splendor_sim.games.state import BLIND, HIDDEN_ROW, LEVEL_ROW, RESERVE
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import copy, one
from splendor_sim.simd.values import Lanes, Mask, each, flags, some


@kernel
def deck_of(card: Any) -> int:
    deck: int = card.deck
    return deck


@kernel
def back_rows() -> int:
    """E11: a back also shows whether a card is from Orient."""
    return 1 << HIDDEN_ROW | 1 << LEVEL_ROW | 1 << DECK_ROW


@kernel
def is_unknown(holder: Any, slot: int, viewer: int) -> bool:
    unknown: bool = holder.reserve[slot].hidden != 0 and holder.known_by[slot] != viewer + 1
    return unknown


@kernel
def shuffled_cards(block: Block, deck: int) -> Lanes:
    return block.deck_sizes[deck] - block.under_deck[deck]


@kernel
def take_picked(block: Block, lane: int) -> int:
    one(block.scratch, lane).burier = 0
    number = decks.take_shuffled(block, lane)
    return number if number != 0 else _take_buried(block, lane)


@routine
def _take_buried(block: Block, lane: int) -> int:
    """Takes the card that was first put under the picked deck. Returns its number, or 0."""
    game, secrets = one(block, lane), block.secrets[lane]
    deck, nth = game.scratch.pick.deck, 0
    if game.under_deck[deck] == 0:
        return 0
    while secrets.buried[nth].deck != deck:
        nth += 1
    number: int = secrets.buried[nth].number
    game.scratch.burier = secrets.buried[nth].seat + 1
    game.under_deck[deck] -= 1
    secrets.burials -= 1
    for later in range(nth, secrets.burials):
        copy(secrets.buried[later], secrets.buried[later + 1])
    return number


@kernel
def is_reserving(block: Block) -> Mask:
    return (block.turn.action == RESERVE) | (block.turn.action == BLIND)


@kernel
def reserve(block: Block, games: Mask) -> None:
    """S9, E7: the card goes to its holder, and its slot is refilled at once."""
    turn = block.turn
    for lane in each(games & (turn.action == RESERVE)):
        strongholds.send_home(block, lane, one(turn, lane).slot)
    rules.move_cards(block, games)
    blind, has_more = games & (turn.action == BLIND), flags(False)
    for lane in each(blind):
        game = one(block, lane)
        game.players[block.seat].known_by[game.scratch.free_slot] = game.scratch.burier
    for deck in range(len(block.deck_sizes)):
        has_more |= (turn.slot == deck) & (block.deck_sizes[deck] > 0)
    drawing_two = blind & has_more & block.players[block.seat].powers[DRAW_TWO]
    if some(drawing_two):
        _draw_second(block, drawing_two)


@kernel
def _draw_second(block: Block, games: Mask) -> None:
    """T7: a second card waits in the slot after the reserve."""
    decks.pick_next_cards(block, games, block.turn.slot)
    for lane in each(games):
        game = one(block, lane)
        holder, first = game.players[block.seat], game.scratch.free_slot
        second = holder.reserve[block.house.reserve_limit]
        decks.lay(block, take_picked(block, lane), second)
        second.hidden, holder.known_by[first] = True, 0
        game.turn.first_drawn = block.house.market + first
    rules.take_seat(block, block.seat)


@kernel
def bury_is_due(block: Block) -> Mask:
    return block.players[block.seat].reserve[block.house.reserve_limit].level > 0


@kernel
def bury_fault(block: Block, kind: int, index: int) -> Lanes:
    was_drawn = (block.turn.first_drawn == index) | (index == block.house.slots - 1)
    return rules.broken(T + 7, was_drawn)


@kernel
def bury(block: Block, games: Mask) -> None:
    """T7: the chosen card goes under its deck, and the other is reserved."""
    for lane in each(games):
        game, secrets = one(block, lane), block.secrets[lane]
        turn, hand = game.turn, game.players[block.seat].reserve
        first, second = hand[turn.first_drawn - block.house.market], hand[block.house.reserve_limit]
        if game.progress.index == turn.first_drawn:
            turn.card, turn.buried = second.number, first.number
        else:
            turn.card, turn.buried = first.number, second.number
        decks.lay(block, turn.card & 0xFF, first)
        decks.clear(block, second)
        buried, deck = secrets.buried[secrets.burials], turn.slot
        buried.number, buried.deck, buried.seat = turn.buried, deck, block.seat
        secrets.burials += 1
        game.under_deck[deck] += 1
        game.deck_sizes[deck] += 1
    rules.take_seat(block, block.seat)
