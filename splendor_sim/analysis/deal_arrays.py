"""A run's rows as arrays with an axis for deals, and the sums over deals that reports need."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from splendor_sim.analysis.stats.intervals import RatioSums
from splendor_sim.games.ruleset import Award, Ruleset, ruleset_of
from splendor_sim.runs.parts import Part
from splendor_sim.runs.settings import RunSettings
from splendor_sim.simd.layout import Numbers


@dataclass(frozen=True)
class RunShape:
    """What a run plays: its game, strategies and line-ups.

    A strategy's number is its index in `labels`.
    """

    game: Ruleset
    labels: tuple[str, ...]
    lineups: NDArray[np.intp]
    """The strategies of each line-up. A strategy's slot is its first place in the line-up."""
    seatings: int
    awards: Mapping[Award, Sequence[Mapping[str, Any]]]
    """The nobles, royals, cities or posts that are in the set, by kind."""

    @classmethod
    def of(cls, settings: RunSettings) -> Self:
        names = [strategy.label for strategy in settings.strategies]
        labels = tuple(dict.fromkeys(names))
        lineups = np.array([labels.index(name) for name in names])[np.array(settings.lineups)]
        game = ruleset_of(settings.variant)
        awards = {
            award: settings.variant.components(award.kind)
            for award in game.awards(settings.variant)
        }
        return cls(game, labels, lineups, settings.seatings, awards)

    @property
    def players(self) -> int:
        return int(self.lineups.shape[1])


class DealArrays:
    """The rows of one part as arrays, for the deals that share one pattern of seating.

    `arrays[column]` has the shape (seatings, seats, deals), with deals in order of line-up. Deals
    come last so that sums over a deal's few rows run along whole vectors. `slots[seating, seat]`
    says which member of the line-up sits there. `deals` indexes the part, and None takes it all.
    """

    def __init__(self, shape: RunShape, part: Part, deals: Numbers | None, slots: Numbers) -> None:
        self.shape, self.part, self.slots = shape, part, slots
        self._deals = deals
        self._columns: dict[str, Numbers] = {}
        self._game_columns: dict[str, Numbers] = {}
        lineup_numbers = self._chosen(_lineup_numbers(shape, part))
        self.deals = len(lineup_numbers)
        self._starts = _starts(lineup_numbers)
        self._sizes = np.diff(self._starts, append=self.deals)
        self.lineup_numbers = lineup_numbers[self._starts]

    def __getitem__(self, name: str) -> Numbers:
        if name not in self._columns:
            self._columns[name] = np.ascontiguousarray(np.moveaxis(self._rows(name), 0, -1))
        return self._columns[name]

    def of_games(self, name: str) -> Numbers:
        """Reads a column that is the same for all seats, in the shape (seatings, deals)."""
        if name not in self._game_columns:
            self._game_columns[name] = np.ascontiguousarray(self._rows(name)[:, :, 0].T)
        return self._game_columns[name]

    def of_deals(self, name: str) -> Numbers:
        """Reads a column that is the same for all games of a deal, in the shape (deals,)."""
        return np.ascontiguousarray(self._rows(name)[:, 0, 0])

    def _rows(self, name: str) -> Numbers:
        return self._chosen(self.part[name].reshape(-1, *self.slots.shape))

    def _chosen(self, by_deal: Numbers) -> Numbers:
        return by_deal if self._deals is None else by_deal.take(self._deals, axis=0)

    @cached_property
    def held(self) -> dict[int, Numbers]:
        """Says where each member of the line-up sits, as a mask of shape (seatings, seats)."""
        return {slot: self.slots == slot for slot in sorted(set(self.slots[0].tolist()))}

    def strategies(self, slot: int) -> Numbers:
        """Gives the strategy that fills this slot, for each of `lineup_numbers`."""
        return self.shape.lineups[:, slot].take(self.lineup_numbers)

    def for_each_deal(self, by_lineup: Numbers) -> Numbers:
        """Spreads one value for each line-up over that line-up's deals."""
        return by_lineup if len(by_lineup) == 1 else by_lineup.repeat(self._sizes)

    def by_lineup(self, values: Numbers) -> Numbers:
        """Sums the deals of each line-up. The deals are the last axis."""
        if len(self.lineup_numbers) == 1:
            return np.asarray(values.sum(axis=-1, dtype=np.int64, keepdims=True))
        return np.add.reduceat(values, self._starts, axis=-1, dtype=np.int64)

    def products(self, first: Numbers, second: Numbers) -> Numbers:
        """Multiplies two arrays deal by deal, and sums the deals of each line-up."""
        return self.by_lineup(np.multiply(first, second, dtype=np.int64))

    def moments(self, vectors: Numbers) -> Numbers:
        """For each line-up, the sum of the outer product of each deal's vector with itself."""
        size = len(vectors)
        moments = np.empty((len(self.lineup_numbers), size, size), np.int64)
        for row in range(size):
            sums = self.products(vectors[row], vectors[row:]).T
            moments[:, row, row:] = moments[:, row:, row] = sums
        return moments

    def ratios(self, tops: Numbers, bottoms: Numbers | None = None) -> dict[int, RatioSums]:
        """Gives each strategy's sums for the ratio of two columns, or for the mean of one."""
        sums = np.zeros((len(self.shape.labels), 6), np.int64)
        for slot, held in self.held.items():
            top = per_deal(tops[held])
            total, squares = self.by_lineup(top), self.products(top, top)
            if bottoms is None:
                deals, seats = self._sizes, int(held.sum())
                row = [deals, total, deals * seats, squares, deals * seats**2, total * seats]
            else:
                bottom = per_deal(bottoms[held])
                row = [self.by_lineup(bottom > 0), total, self.by_lineup(bottom), squares]
                row += [self.products(bottom, bottom), self.products(top, bottom)]
            np.add.at(sums, self.strategies(slot), np.transpose(row))
        return {strategy: RatioSums(*row) for strategy, row in enumerate(sums.tolist()) if row[0]}


def per_deal(values: Numbers) -> Numbers:
    """Sums over every axis but the last, leaving one total for each deal."""
    total: Numbers = values.reshape(-1, values.shape[-1]).sum(axis=0, dtype=np.int32)
    return total


def deal_arrays(shape: RunShape, part: Part) -> Iterator[DealArrays]:
    """Splits a part into groups of deals that are seated in the same pattern.

    There is one group, unless some line-ups repeat a strategy and others do not.
    """
    lineup_numbers = _lineup_numbers(shape, part)
    in_order = bool((lineup_numbers[1:] >= lineup_numbers[:-1]).all())
    order = (
        np.arange(len(lineup_numbers)) if in_order else np.argsort(lineup_numbers, kind="stable")
    )
    firsts = order[_starts(lineup_numbers[order])]
    seated = part["strategy"].reshape(-1, shape.seatings, shape.players)[firsts]
    slots = (seated[..., None] == shape.lineups[lineup_numbers[firsts]][:, None, None]).argmax(
        axis=-1
    )
    waiting = np.ones(len(firsts), bool)
    while waiting.any():
        pattern = slots[waiting.argmax()]
        alike = (slots == pattern).all(axis=(1, 2))
        waiting &= ~alike
        if alike.all():
            yield DealArrays(shape, part, None if in_order else order, pattern)
        else:
            yield DealArrays(
                shape,
                part,
                order[np.isin(lineup_numbers[order], lineup_numbers[firsts[alike]])],
                pattern,
            )


def _lineup_numbers(shape: RunShape, part: Part) -> Numbers:
    rows = shape.seatings * shape.players
    return part["table"][::rows] if len(shape.lineups) > 1 else np.zeros(part.rows // rows, np.int8)


def _starts(values: Numbers) -> Numbers:
    """Gives the index at which each run of equal values begins."""
    return np.concatenate([[0], np.flatnonzero(values[1:] != values[:-1]) + 1])
