"""Sums of products over the deals that runs share, which give intervals for paired differences."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any, Self

import numpy as np

from splendor_sim.analysis.stats.intervals import (
    Estimate,
    RatioSums,
    Sums,
    difference,
    mean,
    ratio,
    ratio_share,
)
from splendor_sim.experiments.measures import Count, Measure
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.runs.folder import StoredRun
from splendor_sim.runs.parts import Part
from splendor_sim.simd.layout import Numbers

DEALS_PER_BLOCK = 2**14
"""A block's products add up to well below 2**53, so floats hold them exactly."""

Weights = Mapping[int, int]
"""A sum of ratios: a coefficient for each, by its place in `Moments`."""


@dataclass
class Moments:
    """Of one measure. It has a ratio for each part of each run, in that order."""

    scale: str
    totals: Numbers
    """The numerator of each ratio, then its denominator."""
    products: Numbers
    counted: Numbers
    """For each ratio, the deals that gave it anything to count."""

    @classmethod
    def empty(cls, scale: str, ratios: int) -> Self:
        return cls(scale, _zeros(2 * ratios), _zeros(2 * ratios, 2 * ratios), _zeros(ratios))

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> Self:
        return cls(data[0], *(np.array(each, object) for each in data[1:]))

    def to_json(self) -> list[Any]:
        return [self.scale, self.totals.tolist(), self.products.tolist(), self.counted.tolist()]

    def add(self, rows: Numbers) -> None:
        """A row for each of `totals`, and a column for each of up to DEALS_PER_BLOCK deals."""
        vectors = rows.astype(np.float64)
        self.totals += _exact(vectors.sum(axis=1))
        self.products += _exact(vectors @ vectors.T)
        self.counted += _exact(np.count_nonzero(vectors[1::2], axis=1))

    def never_varies(self, place: int) -> bool:
        """Whether every deal added the same to this ratio's numerator."""
        top = 2 * place
        return bool(self.products[top, top] * self.counted[place] == self.totals[top] ** 2)

    def estimate(self, weights: Weights) -> Estimate | None:
        """None if a ratio had nothing to count."""
        deals = min(int(self.counted[place]) for place in weights)
        if not deals:
            return None
        if list(weights.values()) == [1] and self.scale != "edge":
            return self._single(*weights)
        # Fractions make a difference between equal runs exactly 0, with no spread at all.
        value, slopes = Fraction(0), {}
        for place, weight in weights.items():
            top, bottom = self.totals[2 * place : 2 * place + 2]
            value += weight * Fraction(top, bottom)
            slopes[2 * place] = Fraction(weight, bottom)
            slopes[2 * place + 1] = -Fraction(weight * top, bottom**2)
        variance = sum(
            slopes[one] * slopes[other] * self.products[one, other]
            for one, other in product(slopes, slopes)
        )
        sums = Sums(deals, float(deals * value), float(deals * (value**2 + deals * variance)))
        return mean(sums) if self.scale == "count" or abs(value) > 1 else difference(sums)

    def value(self, place: int) -> float:
        """One ratio, or 0 if it had nothing to count."""
        top, bottom = self.totals[2 * place : 2 * place + 2]
        return float(top / max(bottom, 1))

    def _single(self, place: int) -> Estimate:
        top, bottom = 2 * place, 2 * place + 1
        squares = self.products[[top, bottom, top], [top, bottom, bottom]]
        sums = RatioSums(int(self.counted[place]), *self.totals[[top, bottom]], *squares)
        if self.scale == "share":
            return ratio_share(sums)
        value, low, high = ratio(sums)
        return Estimate(value, max(low, 0.0), high)


def moments_of(runs: Sequence[StoredRun], measures: Sequence[Measure], deals: int) -> list[Moments]:
    """Only the first `deals` count, however many more a folder holds."""
    counts = [count for measure in measures for _, count in measure.parts]
    sizes = [2 * len(measure.parts) for measure in measures]
    found = [Moments.empty(each.scale, len(each.parts) * len(runs)) for each in measures]
    for blocks in zip(*(_blocks(run, counts, deals) for run in runs), strict=True):
        pieces = np.split(np.array(blocks), np.cumsum(sizes)[:-1], axis=1)
        for moments, piece in zip(found, pieces, strict=True):
            moments.add(piece.reshape(-1, piece.shape[-1]))
    return found


def _zeros(*shape: int) -> Numbers:
    return np.zeros(shape, object)


def _exact(values: Numbers) -> Numbers:
    """As Python's integers, which never overflow."""
    return values.astype(np.int64).astype(object)


def _blocks(run: StoredRun, counts: Sequence[Count], deals: int) -> Iterator[Numbers]:
    """Runs cut their parts in different places, so all are cut again alike."""
    parts, held = _parts(run, counts), np.zeros((2 * len(counts), 0), np.int32)
    for start in range(0, deals, DEALS_PER_BLOCK):
        size = min(DEALS_PER_BLOCK, deals - start)
        while held.shape[1] < size:
            held = np.concatenate([held, next(parts)], axis=1)
        yield held[:, :size]
        held = held[:, size:]


def _parts(run: StoredRun, counts: Sequence[Count]) -> Iterator[Numbers]:
    settings = run.settings
    words = {
        "strategy": [strategy.label for strategy in settings.strategies],
        "ending": ruleset_of(settings.variant.game).endings,
    }
    for path in run.parts:
        with path.open("rb") as file:
            sums = _by_deal(Part(file, words), counts, settings.seatings, settings.variant.players)
        yield sums


def _by_deal(part: Part, counts: Sequence[Count], seatings: int, players: int) -> Numbers:
    shape = (part.rows // (seatings * players), seatings, players)
    rows = cache(lambda column: part[column].reshape(shape))
    sides = (np.broadcast_to(side, shape) for count in counts for side in count(rows))
    return np.array([side.sum(axis=(1, 2), dtype=np.int32) for side in sides])
