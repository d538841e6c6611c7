"""On which turn players get nobles, royals, cities or posts. A game without counts as "never"."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from splendor_sim.analysis.deal_arrays import DealArrays, RunShape, per_deal
from splendor_sim.analysis.stats.intervals import Estimate, RatioSums, Sums, ratio_share, share
from splendor_sim.analysis.tallies import Counts, Tally, median
from splendor_sim.games.ruleset import Award
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.runs.parts import NULL
from splendor_sim.simd.layout import Numbers

MOST_CURVES = 3


def count_timing(arrays: DealArrays) -> Tally:
    """Tallies the timing of each kind of award, under keys that begin with its name."""
    return {
        (award.name, key): value
        for award in arrays.shape.awards
        for key, value in _count_award(arrays, award).items()
    }


def _count_award(arrays: DealArrays, award: Award) -> Tally:
    """Tallies when each strategy gets its nth award of a kind, and when each is taken."""
    numbered = (f"{award.name}_{nth}" for nth in itertools.count(1))
    columns = list(itertools.takewhile(arrays.part.names.__contains__, numbered))
    turns = int(arrays["turns"].max()) + 1
    tally: Tally = {("seats", who): sums for who, sums in arrays.ratios(arrays["turns"]).items()}
    filled = columns[: arrays[award.kind].max()]  # The rest are all null, and not worth reading.
    curves = np.zeros((len(columns[:MOST_CURVES]), 3, len(arrays.shape.labels), turns), np.int64)
    for nth, column in enumerate(filled[:MOST_CURVES]):
        curves[nth] = _curve(arrays, f"{column}_turn", turns)
    tally |= {"curves": Counts(curves), "first": _first_wins(arrays, award)}
    return tally | _by_tile(arrays, award, filled, turns)


def _curve(arrays: DealArrays, column: str, turns: int) -> Numbers:
    """Tallies, by strategy and turn, the seats that get an award on that turn.

    An interval needs three sums over deals of the seats that have it so far: their total, their
    squares, and their products with the strategy's seats. This gives what each turn adds to each.
    When a deal's j-th seat gets its award, the square of the deal's count grows by 2j - 1.
    """
    strategies, bins = len(arrays.shape.labels), turns + 1
    growth = np.zeros((3, strategies * bins), np.int64)
    for slot, held in arrays.held.items():
        offsets = arrays.for_each_deal(arrays.strategies(slot) * bins + 1)
        ranked = _earliest_first(arrays[column][held])
        counts = np.zeros(strategies * bins, np.int64)
        for arrivals in ranked[ranked.max(axis=1) != NULL][::-1]:
            counts += np.bincount(arrivals + offsets, minlength=len(counts))
            growth[1] += 2 * counts  # The j-th seat is counted in j rounds of this loop.
        growth += np.outer([1, -1, len(ranked)], counts)
    return growth.reshape(3, strategies, bins)[:, :, 1:]


def _earliest_first(turns: Numbers) -> Numbers:
    """Sorts each deal's turns. Read as unsigned, the -1 that means never sorts last."""
    unsigned = turns.view(f"u{turns.itemsize}")
    if len(turns) == 2:  # Sorting deal by deal is slow when the deals are so many.
        return np.array([np.minimum(*unsigned), np.maximum(*unsigned)]).view(turns.dtype)
    return np.sort(unsigned, axis=0).view(turns.dtype)


def _by_tile(arrays: DealArrays, award: Award, columns: list[str], turns: int) -> Tally:
    """Tallies the games in which each tile is taken, and the turns on which it is."""
    shape = arrays.shape
    ids = [tile["id"] for tile in shape.awards[award]]
    rows, bins = len(ids) + 1, turns + 1
    bits = np.min_scalar_type(1 << len(ids))
    cell = np.dtype(np.int16 if rows * bins < 2**15 else np.int32)
    taken = np.zeros((shape.seatings, arrays.deals), bits)
    arrivals = np.zeros(rows * bins, np.int64)
    for column in columns:
        places = _places(arrays[column], ids)
        # A null shifts the bit out altogether, and lands in the histogram's spare row.
        taken |= np.bitwise_or.reduce(bits.type(1) << places.astype(bits), axis=1)
        cells = places * cell.type(bins) + arrays[f"{column}_turn"] + (bins + 1)
        arrivals += np.bincount(cells.ravel(), minlength=rows * bins)
    in_play = f"{award.kind}_in_play"
    dealt = arrays.of_deals(in_play) if in_play in arrays.part.names else None
    tally: Tally = {}
    for place, tile in enumerate(ids):
        deals = arrays.deals if dealt is None else int(np.count_nonzero(dealt & (1 << tile) > 0))
        tally["taken", tile] = replace(Sums.of(per_deal(taken & (1 << place) > 0)), deals=deals)
        tally["turns", tile] = Counts(arrivals.reshape(rows, bins)[place + 1, 1:])
    return tally


def _places(values: Numbers, ids: list[int]) -> Numbers:
    """Replaces each id by its index in `ids`, which is the id itself unless they have gaps."""
    if ids == list(range(len(ids))):
        return values
    return np.searchsorted([NULL, *ids], values) - 1


def first_to(award: Award, rows: Callable[[str], Numbers], seat_axis: int) -> Numbers:
    """Marks each seat that was the first in its game to get such an award."""
    first: Numbers = rows(award.first_order[0]) != NULL
    for column in award.first_order:
        # Seats that are out of the running get all bits set, and so sort last.
        values = rows(column) | (first.view(np.int8) - 1)
        unsigned = values.view(f"u{values.itemsize}")
        first = first & (unsigned == unsigned.min(axis=seat_axis, keepdims=True))
    return first


def _first_wins(arrays: DealArrays, award: Award) -> RatioSums:
    first = first_to(award, arrays.__getitem__, seat_axis=1)
    return RatioSums.of(per_deal(arrays["win_share"] * first), per_deal(first) * WHOLE_WIN)


@dataclass(frozen=True)
class Arrival:
    """When one strategy gets its nth award of a kind."""

    by_turn: list[Estimate]
    """The share of its seats that hold it, from turn 1 to the end of the longest game."""
    median_turn: float | None


@dataclass(frozen=True)
class Uptake:
    """How often, and when, one tile is taken."""

    games: int
    """The games in which it was in play."""
    taken: Estimate
    median_turn: float | None


class Timing:
    """When the awards of one kind are taken in a run."""

    def __init__(self, shape: RunShape, tallies: Tally, award: Award) -> None:
        tally = {key: value for (name, key), value in tallies.items() if name == award.name}
        self.award, self.tiles = award, shape.awards[award]
        self._shape, self._tally = shape, tally
        self._curves: Numbers = tally["curves"].counts
        self.nths = range(1, len(self._curves) + 1)
        self.strategies = [who for who in range(len(shape.labels)) if ("seats", who) in tally]

    def arrival(self, strategy: int, nth: int) -> Arrival:
        seats, growth = self._tally["seats", strategy], self._curves[nth - 1, :, strategy]
        by_turn = []
        for sums, turns in itertools.groupby(growth.cumsum(axis=1).T[1:].tolist()):
            top, squares, products = sums
            held = ratio_share(replace(seats, top=top, top_squares=squares, products=products))
            by_turn += [held for _ in turns]
        return Arrival(by_turn, median(growth[0]))

    def median_first_turn(self) -> float | None:
        """The median turn of a first award, among the seats that got one."""
        return median(self._curves[0, 0].sum(axis=0))

    def uptake(self, tile: int) -> Uptake:
        sums, seatings = self._tally["taken", tile], self._shape.seatings
        turn = median(self._tally["turns", tile].counts)
        return Uptake(sums.deals * seatings, share(sums, seatings), turn)

    def first_wins(self) -> tuple[int, Estimate]:
        """Counts the games in which an award was taken, and rates the first taker's wins."""
        sums = self._tally["first"]
        return sums.bottom // WHOLE_WIN, ratio_share(sums)
