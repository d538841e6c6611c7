"""Decks and the market. A deck is shuffled lazily, one draw at a time.

Which card comes next depends only on the game's key, the level and the size of that deck. So no
deck disturbs another, and nothing that a player does or thinks changes their order.
"""

import numpy as np

from splendor_sim.games.layouts import BLIND, LEVELS, MARKET, Card, Table
from splendor_sim.lanes.kernels import kernel
from splendor_sim.lanes.layout import Key, Word, at, one, rows
from splendor_sim.lanes.streams import below, branch, lanes_below
from splendor_sim.lanes.values import Mask, each, masked, small, where, wide

MARKET_STREAM, DRAW_STREAM, BAG_STREAM, SETUP_STREAM = range(4)
_COUNTS_PER_DECK = 128


@kernel
def seed_streams(table: Table, lane: int, key: Key) -> None:
    halves, whole = one(table.key, lane), branch(key, DRAW_STREAM)
    halves[0], halves[1] = whole, whole >> np.uint64(32)
    table.secrets[lane].bag_key = branch(key, BAG_STREAM)


@kernel
def _pull(table: Table, lane: int, level: int, place: int) -> int:
    """Takes a card out of a deck and returns its number, or 0 if the deck is empty."""
    secrets = table.secrets[lane]
    size, start = secrets.sizes[level], table.house.deck_starts[level]
    if size == 0:
        return 0
    number: int = secrets.cards[start + place]
    secrets.cards[start + place] = secrets.cards[start + size - 1]
    secrets.sizes[level] = size - 1
    return number


@kernel
def lay(table: Table, number: int, slot: Card) -> None:
    """Puts a card in a slot of one game. Number 0 empties the slot."""
    # Its 16 bytes are read as two words, which leaves the processor's ports free for the writes.
    printed, fields = at(table.house.printed[number], 0, Word), rows(slot)
    first, second = printed[0], printed[1]
    for field in range(len(fields)):
        fields[field] = (first if field < 8 else second) >> (field % 8 * 8)


@kernel
def pick_next_cards(table: Table, games: Mask) -> None:
    """Finds the top card of the deck that this turn's action draws from, for `take_picked`."""
    turn, starts = table.turn, table.house.level_starts
    level = where(
        turn.action == BLIND, turn.slot, (turn.slot >= starts[1]) + (turn.slot >= starts[2])
    )
    size = small(0)
    for deck in range(LEVELS):
        drawing = games & (level == deck)
        size |= masked(drawing, table.deck_sizes[deck])
        table.deck_sizes[deck] -= drawing & (table.deck_sizes[deck] > 0)
    table.picked_level = level
    if table.house.stacked:
        table.picked = size - 1
    else:
        table.picked = small(lanes_below(table.key, wide(level) * _COUNTS_PER_DECK + size, size))


@kernel
def take_picked(table: Table, lane: int) -> int:
    game = one(table, lane)
    return _pull(table, lane, game.picked_level, game.picked)


@kernel
def refill(table: Table, games: Mask) -> None:
    """S14, D18: fills the market slot of this turn's action."""
    for lane in each(games):
        one(table.turn, lane).revealed = take_picked(table, lane)
    for lane in each(games):
        turn = one(table.turn, lane)
        lay(table, turn.revealed & 0xFF, one(table.cards[turn.slot], lane))


@kernel
def deal_market(table: Table, lane: int, key: Key) -> None:
    # Kept apart, the turns of each loop do not wait for one another, and the processor overlaps them.
    house, picks, stream = table.house, table.picks, branch(key, MARKET_STREAM)
    for slot in range(MARKET):
        picks[slot] = below(stream, slot, house.sizes_when_dealt[slot])
    for slot in range(MARKET):
        picks[slot] = _pull(table, lane, house.slot_levels[slot], picks[slot])
    for slot in range(MARKET):
        lay(table, picks[slot], one(table.cards[slot], lane))
    for level in range(LEVELS):
        one(table, lane).deck_sizes[level] = table.secrets[lane].sizes[level]


@kernel
def redeal_hidden(table: Table, lane: int, key: Key) -> None:
    """Draws afresh each hidden card that was put back, which its number 0 marks."""
    stream = branch(key, MARKET_STREAM)
    for seat in range(table.house.players):
        for slot in range(table.house.reserve_limit):
            card = one(table.players[seat].reserve[slot], lane)
            if card.hidden and card.number == 0:
                level = card.level - 1
                size = table.secrets[lane].sizes[level]
                place = below(stream, level * _COUNTS_PER_DECK + size, size)
                lay(table, _pull(table, lane, level, place), card)
                card.hidden = True


@kernel
def clear_reserves(table: Table, lane: int) -> None:
    """Empties what the lane's last game left reserved."""
    for seat in range(table.house.players):
        player = one(table.players[seat], lane)
        for slot in range(table.house.reserve_limit if player.reserved else 0):
            lay(table, 0, player.reserve[slot])
