"""What both games use to turn a position into features, which are rows of the net's embeddings.

A table has a row for each combination of a few small numbers, such as (bonuses, tokens): a one-hot
code for them together. Numbers past the end of a table share its last row, which lets a net play
under any house rule. After the tables come rows for house rules, and then `ROWS_OF_A_CARD` rows
for each trait (see `transfer.py`), for a face-down card of each level, and for each known card.
"""

import math

import numpy as np

from splendor_sim.games.rules import card_for, is_open_to
from splendor_sim.games.state import LEVEL_COUNT, MOST_CARDS, Block, Card, Player
from splendor_sim.players.master.net.network import NO_FEATURE, FeatureList, Net
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.layout import Numbers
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
FACE_DOWN = MOST_CARDS + 1
"""The first of three card numbers that stand for an unseen card of each level."""
SCORES = 32
"""How many values `score` has."""
AT_TARGET = 24
"""The score of a seat that has just reached the target."""
MISSING = 10
"""How many counts of missing tokens a card's rows tell apart."""
ROWS_OF_A_CARD = 2 * MISSING
"""For the card in the market, then for the card in the seat's own reserve."""
RULE_ROWS = 128
TRAITS = 48
MOST_SOURCES = 8
"""So many stored rows at most add up to one in play: those of a known card, and of traits."""
CONTESTED_NOW, CONTESTED_SOON, UNCONTESTED, RESERVED = range(4)
"""Where a card is: in the market, with or without a rival close to it, or in the seat's reserve."""
LEADS = (6, 25)
"""How many values the two numbers of `lead` have."""


class Tables:
    """Gives out the rows of the embeddings to a game's tables, one after another."""

    def __init__(self) -> None:
        self.size = NO_FEATURE + 1

    def add(self, *sizes: int) -> Table:
        first, self.size = self.size, self.size + math.prod(sizes)
        return (first, *sizes)


def rows_of(table: Table) -> Numbers:
    """The numbers of a table's rows, in an array with an axis for each of its numbers."""
    first, *sizes = table
    return first + np.arange(math.prod(sizes)).reshape(sizes)


@kernel
def row_of(table: Table, numbers: tuple[Lanes, ...]) -> Wide:
    row = wide(0)
    for nth in range(len(numbers)):
        size = table[nth + 1]
        row = row * size + minimum(maximum(numbers[nth], 0), size - 1)
    return row + table[0]


@kernel
def add(features: FeatureList, table: Table, numbers: tuple[Lanes, ...]) -> None:
    """Adds the table's row for these numbers to a seat's features."""
    append(features, row_of(table, numbers))


@kernel
def add_if(features: FeatureList, holds: Mask, table: Table, numbers: tuple[Lanes, ...]) -> None:
    """As `add`, with NO_FEATURE in the lanes where the mask does not hold."""
    append(features, where(holds, row_of(table, numbers), NO_FEATURE))


@kernel
def append(features: FeatureList, row: Wide) -> None:
    features.rows[features.count] = row
    features.count += 1


@kernel
def add_card(
    features: FeatureList, first_row: int, card: Card, is_reserved: bool, missing: Lanes
) -> None:
    """Adds the row for this very card and the number of tokens that the seat lacks for it."""
    number = wide(card.number) & 0xFF
    nth = where(number > MOST_CARDS, number - FACE_DOWN, number + (LEVEL_COUNT - 1))
    row = nth * ROWS_OF_A_CARD + minimum(missing, MISSING - 1)
    first = first_row + (MISSING if is_reserved else 0)
    append(features, where(card.level > 0, row + first, NO_FEATURE))


@kernel
def add_restriction(features: FeatureList, table: Table, player: Player, is_limited: int) -> None:
    """Marks a seat that plays under limits. The row is its turn, on which forbids often depend."""
    add_if(features, flags(is_limited != 0), table, (small(minimum(player.turns, 100)),))


@kernel
def add_rules(features: FeatureList, net: Net) -> None:
    for nth in range(net.rule_count):
        append(features, wide(net.rules[nth]))


@kernel
def is_face_down(card: Card) -> Mask:
    # Numbers are unsigned, so the highest are small negative ones in a lane.
    return (card.number < 0) & (card.number >= FACE_DOWN - 256)


@kernel
def is_for_sale(block: Block, seat: int, slot: int) -> Mask:
    """Whether the slot holds a face-up card that is neither banned nor closed to this seat."""
    card = card_for(block, seat, slot)
    is_shown = (card.level > 0) & ~is_face_down(card)
    is_allowed: Mask = card.number != block.house.banned_card[seat]
    for_sale: Mask = is_shown & is_allowed & is_open_to(block, seat, slot)
    return for_sale


@kernel
def shortfall(net: Net, for_sale: Mask, missing: Lanes) -> Lanes:
    """The tokens missing for a card. Since format 2, one that is not for sale is out of reach."""
    return where(for_sale | (net.format == 1), missing, MISSING)


@kernel
def score(net: Net, needed: Lanes) -> Lanes:
    """Points as the net sees them: AT_TARGET, less the points that are still needed.

    Those beyond `net.near` count for `net.score_scale` each, so that a long race fits the tables.
    """
    far = excess(maximum(needed, 0), net.near)
    return AT_TARGET - (needed - far + small(reals(far) * net.score_scale + 0.5))


def scores(needed: Numbers, near: int, scale: float) -> Numbers:
    """As `score`, in NumPy."""
    far = np.maximum(needed - near, 0)
    scaled = (far.astype(np.float32) * np.float32(scale) + np.float32(0.5)).astype(np.int64)
    found: Numbers = AT_TARGET - (needed - far + scaled)
    return found


@kernel
def lead(needed: Lanes, rivals_need: Lanes) -> tuple[Lanes, Lanes]:
    """How much of the race is left, graded, and how many points the seat is ahead, plus 12."""
    least = minimum(needed, rivals_need)
    left = small(least > 2) + (least > 6) + (least > 11) + (least > 17) + (least > 26)
    return left, rivals_need - needed + LEADS[1] // 2
