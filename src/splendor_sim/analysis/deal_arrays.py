"""Deals as arrays, and the sums that every question takes of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from splendor_sim.analysis.stats.intervals import RatioSums
from splendor_sim.games.ruleset import Ruleset, ruleset_of
from splendor_sim.runs.store.part import Part
from splendor_sim.runs.store.settings import RunSettings

Array = NDArray[Any]


@dataclass(frozen=True)
class RunShape:
    """A run's game, strategies and line-ups. A strategy's number is its index in `labels`."""

    game: Ruleset
    labels: tuple[str, ...]
    lineups: NDArray[np.intp]
    """The strategies of each table. A strategy's slot is its first place in the line-up."""
    seatings: int
    prizes: tuple[Mapping[str, Any], ...]
    """The nobles or royals."""

    @classmethod
    def of(cls, settings: RunSettings) -> Self:
        names = [strategy.label for strategy in settings.strategies]
        labels = tuple(dict.fromkeys(names))
        lineups = np.array([labels.index(name) for name in names])[np.array(settings.lineups)]
        game = ruleset_of(settings.variant.game)
        prizes = tuple(settings.variant.components(game.prizes))
        return cls(game, labels, lineups, settings.seatings, prizes)

    @property
    def players(self) -> int:
        return int(self.lineups.shape[1])


class DealArrays:
    """The rows of one part as arrays, for the deals that share one pattern of seating.

    `arrays[column]` has the shape (seatings, seats, deals), with deals in order of table. Deals
    come last so that sums over a deal's few rows run along whole vectors. `slots[seating, seat]`
    says which member of the line-up sits there. `deals` indexes the part, and None takes it all.
    """

    def __init__(self, shape: RunShape, part: Part, deals: Array | None, slots: Array) -> None:
        self.shape, self.part, self.slots = shape, part, slots
        self._deals = deals
        self._columns: dict[str, Array] = {}
        self._game_columns: dict[str, Array] = {}
        tables = self._chosen(_tables(shape, part))
        self.deals = len(tables)
        self._starts = _starts(tables)
        self._sizes = np.diff(self._starts, append=self.deals)
        self.tables = tables[self._starts]

    def __getitem__(self, name: str) -> Array:
        if name not in self._columns:
            self._columns[name] = np.ascontiguousarray(np.moveaxis(self._rows(name), 0, -1))
        return self._columns[name]

    def of_games(self, name: str) -> Array:
        """A column that is the same for all seats, with the shape (seatings, deals)."""
        if name not in self._game_columns:
            self._game_columns[name] = np.ascontiguousarray(self._rows(name)[:, :, 0].T)
        return self._game_columns[name]

    def of_deals(self, name: str) -> Array:
        return np.ascontiguousarray(self._rows(name)[:, 0, 0])

    def _rows(self, name: str) -> Array:
        return self._chosen(self.part[name].reshape(-1, *self.slots.shape))

    def _chosen(self, by_deal: Array) -> Array:
        return by_deal if self._deals is None else by_deal.take(self._deals, axis=0)

    @cached_property
    def held(self) -> dict[int, Array]:
        """For each slot in use, a mask of its places among the seatings and seats."""
        return {slot: self.slots == slot for slot in sorted(set(self.slots[0].tolist()))}

    def strategies(self, slot: int) -> Array:
        """The strategy in this slot at each of `tables`."""
        return self.shape.lineups[:, slot].take(self.tables)

    def for_each_deal(self, by_table: Array) -> Array:
        """One value for each table, in a shape that broadcasts along the deals."""
        return by_table if len(by_table) == 1 else by_table.repeat(self._sizes)

    def by_table(self, values: Array) -> Array:
        """Sums along the last axis, which runs over deals."""
        if len(self.tables) == 1:
            return np.asarray(values.sum(axis=-1, dtype=np.int64, keepdims=True))
        return np.add.reduceat(values, self._starts, axis=-1, dtype=np.int64)

    def products(self, first: Array, second: Array) -> Array:
        """For each table, the sum of the products of two numbers for each deal."""
        return self.by_table(np.multiply(first, second, dtype=np.int64))

    def moments(self, vectors: Array) -> Array:
        """For each table, the sum of the outer product of each deal's vector with itself."""
        size = len(vectors)
        moments = np.empty((len(self.tables), size, size), np.int64)
        for row in range(size):
            sums = self.products(vectors[row], vectors[row:]).T
            moments[:, row, row:] = moments[:, row:, row] = sums
        return moments

    def ratios(self, tops: Array, bottoms: Array | None = None) -> dict[int, RatioSums]:
        """For each strategy, the sums for the ratio of two columns, or for the mean of one."""
        sums = np.zeros((len(self.shape.labels), 6), np.int64)
        for slot, held in self.held.items():
            top = per_deal(tops[held])
            total, squares = self.by_table(top), self.products(top, top)
            if bottoms is None:
                deals, seats = self._sizes, int(held.sum())
                row = [deals, total, deals * seats, squares, deals * seats**2, total * seats]
            else:
                bottom = per_deal(bottoms[held])
                row = [self.by_table(bottom > 0), total, self.by_table(bottom), squares]
                row += [self.products(bottom, bottom), self.products(top, bottom)]
            np.add.at(sums, self.strategies(slot), np.transpose(row))
        return {strategy: RatioSums(*row) for strategy, row in enumerate(sums.tolist()) if row[0]}


def per_deal(values: Array) -> Array:
    """The total of each deal."""
    total: Array = values.reshape(-1, values.shape[-1]).sum(axis=0, dtype=np.int32)
    return total


def deal_arrays(shape: RunShape, part: Part) -> Iterator[DealArrays]:
    """The part, split by pattern of seating. Only a line-up that repeats a strategy adds one."""
    tables = _tables(shape, part)
    in_order = bool((tables[1:] >= tables[:-1]).all())
    order = np.arange(len(tables)) if in_order else np.argsort(tables, kind="stable")
    firsts = order[_starts(tables[order])]
    seated = part["strategy"].reshape(-1, shape.seatings, shape.players)[firsts]
    slots = (seated[..., None] == shape.lineups[tables[firsts]][:, None, None]).argmax(axis=-1)
    waiting = np.ones(len(firsts), bool)
    while waiting.any():
        pattern = slots[waiting.argmax()]
        alike = (slots == pattern).all(axis=(1, 2))
        waiting &= ~alike
        if alike.all():
            yield DealArrays(shape, part, None if in_order else order, pattern)
        else:
            yield DealArrays(
                shape, part, order[np.isin(tables[order], tables[firsts[alike]])], pattern
            )


def _tables(shape: RunShape, part: Part) -> Array:
    rows = shape.seatings * shape.players
    return part["table"][::rows] if len(shape.lineups) > 1 else np.zeros(part.rows // rows, np.int8)


def _starts(values: Array) -> Array:
    """Where each stretch of equal values begins."""
    return np.concatenate([[0], np.flatnonzero(values[1:] != values[:-1]) + 1])
