"""Decks and the market. A deck is shuffled lazily, one draw at a time.

Which card comes next depends only on the game's key, the deck and that deck's size. So no
deck disturbs another, and nothing that a player does or thinks changes their order.
"""

from typing import Any

import numpy as np

from splendor_sim.games.state import (
    HIDDEN_ROW,
    LEVEL_ROW,
    NO_PLACE,
    Block,
    Card,
    Secrets,
)
from splendor_sim.simd.kernels import hook, kernel
from splendor_sim.simd.layout import Array, Key, Word, at, one, rows
from splendor_sim.simd.streams import below, branch, lanes_below
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    Operand,
    each,
    excess,
    masked,
    small,
    where,
    wide,
    words,
)

MARKET_STREAM, DRAW_STREAM, BAG_STREAM, SETUP_STREAM, HANDICAP_STREAM = range(5)
_COUNTS_PER_DECK = 128


@kernel
def set_key(block: Block, lane: int, key: Key) -> None:
    """Gives one game the random key from which all its luck follows."""
    halves, whole = one(block.draw_key, lane), branch(key, DRAW_STREAM)
    halves[0], halves[1] = whole, whole >> np.uint64(32)
    block.secrets[lane].key = key


@kernel
def roll(block: Block, salt: Operand, limit: Operand) -> Lanes:
    """Draws a random number below `limit` for a player. It depends on the move and on `salt`, and
    tells nothing of the decks.
    """
    counts = words(block.progress.moves) * 0x10000 + salt  # Decks use the counts of move 0.
    return small(lanes_below(block.draw_key, counts, limit))


@kernel
def _pull(secrets: Secrets, place: int, top: int) -> int:
    """Takes a card out of a deck, whose top card fills the gap. Returns its number."""
    number: int = secrets.cards[place]
    secrets.cards[place] = secrets.cards[top]
    return number


@kernel
def lay(block: Block, number: int, slot: Card) -> None:
    """Puts a card in a slot of one game, leaving `hidden` alone. Number 0 empties the slot."""
    # Its 16 bytes are read as two words, which leaves the processor's ports free for the writes.
    printed, fields = at(block.house.printed[number], 0, Word), rows(slot)
    first, second = printed[0], printed[1]
    for field in range(HIDDEN_ROW + 1, 8):
        fields[field] = first >> (field * 8)
    for field in range(8, len(fields)):
        fields[field] = second >> (field % 8 * 8)


@kernel
def clear(block: Block, slot: Any) -> None:
    """Empties a slot of one game."""
    fields = rows(slot)
    for field in range(8):  # Only loops this short are unrolled.
        fields[field] = 0
    for field in range(8, len(fields)):
        fields[field] = 0


@kernel
def deck_of_slot(block: Block, slot: Lanes) -> Lanes:
    """The deck that fills a slot of the market."""
    deck = small(0)
    for later in range(1, len(block.deck_sizes)):
        deck += slot >= block.house.first_slots[later]
    return deck


@hook
def shuffled_cards(block: Block, deck: int) -> Lanes:
    """How many of a deck's cards lie in random order."""
    return block.deck_sizes[deck]


@kernel
def pick_next_cards(block: Block, games: Mask, decks: Lanes) -> None:
    """Finds the top card of one deck in each game, for `take_picked` to take."""
    size = start = small(0)
    for deck in range(len(block.deck_sizes)):
        drawing = games & (decks == deck)
        size |= masked(drawing, shuffled_cards(block, deck))
        start |= masked(drawing, small(block.house.deck_starts[deck]))
        block.deck_sizes[deck] = excess(block.deck_sizes[deck], drawing)
    place = size - 1
    if not block.house.stacked:
        place = small(lanes_below(block.draw_key, wide(decks) * _COUNTS_PER_DECK + size, size))
    pick = block.scratch.pick
    pick.deck, pick.left = decks, excess(size, 1)
    pick.place = where(size > 0, start + place, NO_PLACE)
    pick.top = where(size > 0, start + size - 1, NO_PLACE)


@hook
def take_picked(block: Block, lane: int) -> int:
    """Takes the picked card out of its deck. Returns its number, or 0 if the deck was empty."""
    return take_shuffled(block, lane)


@kernel
def take_shuffled(block: Block, lane: int) -> int:
    pick, secrets = one(block.scratch.pick, lane), block.secrets[lane]
    deck, left = pick.deck, pick.left
    number = _pull(secrets, pick.place & 0xFF, pick.top & 0xFF)
    secrets.sizes[deck] = left
    return number


@kernel
def refill(block: Block, games: Mask) -> None:
    """S14, D18: fills the market slot of this turn's action."""
    # In a loop of their own, the draws do not wait for one another's cards to be laid.
    for lane in each(games):
        one(block.turn, lane).revealed = take_picked(block, lane)
    for lane in each(games):
        turn = one(block.turn, lane)
        lay(block, turn.revealed & 0xFF, one(block.cards[turn.slot], lane))


@kernel
def deal_market(block: Block, lane: int, key: Key) -> None:
    """S3, D3: fills the market of a new game."""
    house, picks, stream = block.house, block.scratch.picks, branch(key, MARKET_STREAM)
    secrets = block.secrets[lane]
    # Made first, the picks do not wait for one another, and the processor overlaps them.
    for slot in range(block.house.market):
        size = house.sizes_when_dealt[slot]
        picks[slot] = house.tops_when_dealt[slot] - max(size - 1, 0) + below(stream, slot, size)
    for slot in range(block.house.market):
        number = _pull(secrets, picks[slot], house.tops_when_dealt[slot])
        lay(block, number, one(block.cards[slot], lane))
    for deck in range(len(block.deck_sizes)):
        one(block, lane).deck_sizes[deck] = secrets.sizes[deck] = house.sizes_after_deal[deck]


@hook
def deck_of(card: Any) -> int:
    """The deck that a card in one game came from, which shows on its back."""
    deck: int = card.level - 1
    return deck


@hook
def back_rows() -> int:
    """Bit n is set if row n of a card shows while it is face down."""
    return 1 << HIDDEN_ROW | 1 << LEVEL_ROW


@hook
def is_unknown(holder: Any, slot: int, viewer: int) -> bool:
    """Whether a rival cannot tell which card a player of one game has in this reserve slot."""
    hidden: bool = holder.reserve[slot].hidden != 0
    return hidden


@kernel
def turn_face_down(fields: Array[Any], count: int) -> None:
    """Blanks the rows of one card, but for those that its back shows."""
    for field in range(count):
        if not back_rows() >> field & 1:
            fields[field] = 0


@kernel
def conceal(block: Block, lane: int, viewer: int) -> None:
    """Removes every trace of what a seat cannot see, but for the game's key.

    Cards that other players hold blind or have buried go back among the shuffled ones, which are
    then sorted. Each leaves the number 0 in its place.
    """
    secrets, starts = block.secrets[lane], block.house.deck_starts
    for seat in range(block.house.players):
        holder = one(block.players[seat], lane)
        for slot in range(block.house.reserve_slots if seat != viewer else 0):
            card = holder.reserve[slot]
            if is_unknown(holder, slot, viewer) and card.number != 0:
                _put_back(block, secrets, deck_of(card), card.number)
                turn_face_down(rows(card), len(rows(card)))
    for nth in range(secrets.burials):
        buried = secrets.buried[nth]
        if buried.seat != viewer and buried.number != 0:
            _put_back(block, secrets, buried.deck, buried.number)
            buried.number = 0
    for deck in range(len(block.deck_sizes)):
        _sort(secrets, starts[deck], starts[deck] + secrets.sizes[deck])


@kernel
def _put_back(block: Block, secrets: Secrets, deck: int, number: int) -> None:
    secrets.cards[block.house.deck_starts[deck] + secrets.sizes[deck]] = number
    secrets.sizes[deck] += 1


@kernel
def _sort(secrets: Secrets, start: int, stop: int) -> None:
    for place in range(start + 1, stop):
        number, gap = secrets.cards[place], place
        while gap > start and secrets.cards[gap - 1] > number:
            secrets.cards[gap] = secrets.cards[gap - 1]
            gap -= 1
        secrets.cards[gap] = number


@kernel
def redeal_hidden(block: Block, lane: int) -> None:
    """Draws afresh each card that `conceal` put back."""
    secrets = block.secrets[lane]
    for seat in range(block.house.players):
        for slot in range(block.house.reserve_slots):
            card = one(block.players[seat].reserve[slot], lane)
            if card.hidden and card.number == 0:
                lay(block, _draw_afresh(block, secrets, deck_of(card)), card)
    for nth in range(secrets.burials):
        buried = secrets.buried[nth]
        if buried.number == 0:
            buried.number = _draw_afresh(block, secrets, buried.deck)


@kernel
def _draw_afresh(block: Block, secrets: Secrets, deck: int) -> int:
    start, size = block.house.deck_starts[deck], secrets.sizes[deck]
    stream = branch(secrets.key, MARKET_STREAM)
    secrets.sizes[deck] = size - 1
    place = start + below(stream, deck * _COUNTS_PER_DECK + size, size)
    return _pull(secrets, place, start + size - 1)


@kernel
def clear_reserves(block: Block, lane: int) -> None:
    """Empties what the lane's last game left reserved."""
    for seat in range(block.house.players):
        player = one(block.players[seat], lane)
        for slot in range(block.house.reserve_slots if player.reserved else 0):
            clear(block, player.reserve[slot])
