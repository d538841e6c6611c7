"""How both games turn a position into rows of the net's embeddings.

A table has a row for each combination of a few small numbers, such as (bonuses, tokens). Numbers
past the end of a table share its last row, which lets a net play under any house rule.
"""

import math

from splendor_sim.games.state import LEVEL_COUNT, MARKET, MOST_CARDS, Block, Card
from splendor_sim.players.master.memory import FACE_DOWN, Mind
from splendor_sim.players.master.net import NO_FEATURE, FeatureList
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    Wide,
    excess,
    flags,
    maximum,
    minimum,
    reals,
    small,
    where,
    wide,
)

Table = tuple[int, ...]
"""Its first row, then how many values each of its numbers has."""
SCORES = 32
FURTHEST = 24
"""The most points still needed that scores tell apart. The other scores are past the target."""
NEAR = 5
"""So many points before the target are never squeezed."""
MISSING = 10
ROWS_OF_A_CARD = 2 * MISSING
CONTESTED_NOW, CONTESTED_SOON, UNCONTESTED, RESERVED = range(4)
"""Where a card is: in the market, with or without a rival close to it, or in the seat's reserve."""


class Tables:
    """A game's tables, in order. The rows of the cards themselves come after them all."""

    def __init__(self) -> None:
        self.size = NO_FEATURE + 1
        self.rows: dict[str, slice] = {}

    def add(self, name: str, *sizes: int) -> Table:
        first, self.size = self.size, self.size + math.prod(sizes)
        self.rows[name] = slice(first, self.size)
        return (first, *sizes)

    def rows_with(self, cards: int) -> int:
        return self.size + (LEVEL_COUNT + cards) * ROWS_OF_A_CARD


@kernel
def row_of(table: Table, numbers: tuple[Lanes, ...]) -> Wide:
    row = wide(0)
    for nth in range(len(numbers)):
        size = table[nth + 1]
        row = row * size + minimum(maximum(numbers[nth], 0), size - 1)
    return row + table[0]


@kernel
def add(features: FeatureList, table: Table, numbers: tuple[Lanes, ...]) -> None:
    _append(features, row_of(table, numbers))


@kernel
def add_if(features: FeatureList, holds: Mask, table: Table, numbers: tuple[Lanes, ...]) -> None:
    _append(features, where(holds, row_of(table, numbers), NO_FEATURE))


@kernel
def _append(features: FeatureList, row: Wide) -> None:
    features.rows[features.count] = row
    features.count += 1


@kernel
def add_card(features: FeatureList, first_row: int, card: Card, slot: int, missing: Lanes) -> None:
    """This very card, or for a stand-in its level, with the tokens that the seat lacks for it."""
    number = wide(card.number) & 0xFF
    nth = where(number > MOST_CARDS, number - FACE_DOWN, number + (LEVEL_COUNT - 1))
    row = nth * ROWS_OF_A_CARD + minimum(missing, MISSING - 1)
    first = first_row + (MISSING if slot >= MARKET else 0)
    _append(features, where(card.level > 0, row + first, NO_FEATURE))


@kernel
def add_restriction(block: Block, mind: Mind, seat: int, table: Table) -> None:
    """That the seat plays under limits, with its turn, on which forbids often depend."""
    turn = small(minimum(block.players[seat].turns, 100))
    add_if(mind.net.features[seat], flags(mind.bound >> seat & 1 != 0), table, (turn,))


@kernel
def is_face_down(card: Card) -> Mask:
    # Numbers are unsigned, so the highest are small negative ones in a lane.
    return (card.number < 0) & (card.number >= FACE_DOWN - 256)


@kernel
def is_for_sale(block: Block, seat: int, card: Card) -> Mask:
    for_sale: Mask = (
        (card.level > 0) & ~is_face_down(card) & (card.number != block.house.banned_card[seat])
    )
    return for_sale


@kernel
def score(block: Block, mind: Mind, points: Lanes) -> Lanes:
    """Points as the net knows them: FURTHEST at the target."""
    needed = block.house.target_points - points
    far = excess(maximum(needed, 0), NEAR)
    return FURTHEST - (needed - far + small(reals(far) * mind.squeeze + 0.5))
