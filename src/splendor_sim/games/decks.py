"""Decks and the market. A deck is shuffled lazily, one draw at a time.

Which card comes next depends only on the game's key, the level and the size of that deck. So no
deck disturbs another, and nothing that a player does or thinks changes their order.
"""

from typing import Any

import numpy as np

from splendor_sim.games.state import BLIND, LEVELS, MARKET, NO_PLACE, Card, Secrets, Table
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.layout import Key, Word, at, one, rows
from splendor_sim.simd.streams import below, branch, lanes_below
from splendor_sim.simd.values import Mask, each, excess, masked, small, where, wide

MARKET_STREAM, DRAW_STREAM, BAG_STREAM, SETUP_STREAM = range(4)
_COUNTS_PER_DECK = 128
_HIDDEN_ROW = 0


@kernel
def seed_streams(table: Table, lane: int, key: Key) -> None:
    halves, whole = one(table.key, lane), branch(key, DRAW_STREAM)
    halves[0], halves[1] = whole, whole >> np.uint64(32)
    table.secrets[lane].bag_key = branch(key, BAG_STREAM)


@kernel
def _pull(secrets: Secrets, place: int, top: int) -> int:
    """Takes a card out of a deck, whose top card fills the gap. Returns its number."""
    number: int = secrets.cards[place]
    secrets.cards[place] = secrets.cards[top]
    return number


@kernel
def lay(table: Table, number: int, slot: Card) -> None:
    """Puts a card in a slot of one game, leaving `hidden` alone. Number 0 empties the slot."""
    # Its 16 bytes are read as two words, which leaves the processor's ports free for the writes.
    printed, fields = at(table.house.printed[number], 0, Word), rows(slot)
    first, second = printed[0], printed[1]
    for field in range(_HIDDEN_ROW + 1, len(fields)):
        fields[field] = (first if field < 8 else second) >> (field % 8 * 8)


@kernel
def clear(table: Table, slot: Any) -> None:
    lay(table, 0, slot)
    slot.hidden = False


@kernel
def pick_next_cards(table: Table, games: Mask) -> None:
    """Finds the top card of the deck that this turn's action draws from, for `take_picked`."""
    turn, starts = table.turn, table.house.level_starts
    level = where(
        turn.action == BLIND, turn.slot, (turn.slot >= starts[1]) + (turn.slot >= starts[2])
    )
    size = start = small(0)
    for deck in range(LEVELS):
        drawing = games & (level == deck)
        size |= masked(drawing, table.deck_sizes[deck])
        start |= masked(drawing, small(table.house.deck_starts[deck]))
        table.deck_sizes[deck] = excess(table.deck_sizes[deck], drawing)
    place = size - 1
    if not table.house.stacked:
        place = small(lanes_below(table.key, wide(level) * _COUNTS_PER_DECK + size, size))
    pick = table.pick
    pick.level, pick.left = level, excess(size, 1)
    pick.place = where(size > 0, start + place, NO_PLACE)
    pick.top = where(size > 0, start + size - 1, NO_PLACE)


@kernel
def take_picked(table: Table, lane: int) -> int:
    """The card's number, or 0 if the deck was empty."""
    pick, secrets = one(table.pick, lane), table.secrets[lane]
    level, left = pick.level, pick.left
    number = _pull(secrets, pick.place & 0xFF, pick.top & 0xFF)
    secrets.sizes[level] = left
    return number


@kernel
def refill(table: Table, games: Mask) -> None:
    """S14, D18: fills the market slot of this turn's action."""
    for lane in each(games):
        turn = one(table.turn, lane)
        slot = one(table.cards[turn.slot], lane)
        turn.revealed = number = take_picked(table, lane)
        lay(table, number, slot)


@kernel
def deal_market(table: Table, lane: int, key: Key) -> None:
    house, picks, stream = table.house, table.picks, branch(key, MARKET_STREAM)
    secrets = table.secrets[lane]
    # Made first, the picks do not wait for one another, and the processor overlaps them.
    for slot in range(MARKET):
        size = house.sizes_when_dealt[slot]
        picks[slot] = house.tops_when_dealt[slot] - max(size - 1, 0) + below(stream, slot, size)
    for slot in range(MARKET):
        number = _pull(secrets, picks[slot], house.tops_when_dealt[slot])
        lay(table, number, one(table.cards[slot], lane))
    for level in range(LEVELS):
        one(table, lane).deck_sizes[level] = secrets.sizes[level] = house.sizes_after_deal[level]


@kernel
def redeal_hidden(table: Table, lane: int, key: Key) -> None:
    """Draws afresh each hidden card that was put back, which its number 0 marks."""
    secrets, stream = table.secrets[lane], branch(key, MARKET_STREAM)
    for seat in range(table.house.players):
        for slot in range(table.house.reserve_limit):
            card = one(table.players[seat].reserve[slot], lane)
            if card.hidden and card.number == 0:
                level = card.level - 1
                start, size = table.house.deck_starts[level], secrets.sizes[level]
                place = start + below(stream, level * _COUNTS_PER_DECK + size, size)
                lay(table, _pull(secrets, place, start + size - 1), card)
                secrets.sizes[level] = size - 1


@kernel
def clear_reserves(table: Table, lane: int) -> None:
    """Empties what the lane's last game left reserved."""
    for seat in range(table.house.players):
        player = one(table.players[seat], lane)
        for slot in range(table.house.reserve_limit if player.reserved else 0):
            clear(table, player.reserve[slot])
