"""A study's figures: their intervals, which of them are clear, and how they rank."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, Self

import numpy as np

from splendor_sim.analysis.findings import Findings
from splendor_sim.analysis.stats.intervals import (
    ALPHA,
    Estimate,
    RatioSums,
    Sums,
    difference,
    holm,
    mean,
    ratio,
    ratio_share,
)
from splendor_sim.experiments.measures import Measure
from splendor_sim.experiments.model import Study
from splendor_sim.simd.layout import Numbers

DEALS_PER_BLOCK = 2**14
"""How many deals are summed at once. Their products stay below 2**53, so floats are exact."""
NEGLIGIBLE = 0.0025
"""An effect on a win rate is too small to matter if its whole interval is within this of none."""
SIMILAR_SHARES, SIMILAR_COUNTS = 0.01, 0.05
"""Similar shares differ by at most this much, and similar counts by at most this fraction."""

Weights = Mapping[int, int]
"""A weighted sum of ratios: the coefficient of each, by its place in a `Moments`."""


@dataclass
class Moments:
    """Sums over deals for some ratios, from which any weighted sum of them gets an interval.

    The runs of a study play the same deals, so their results are correlated. Keeping the product
    of every two sums lets the interval of a difference allow for that.
    """

    scale: str
    totals: Numbers
    """The first ratio's numerator and denominator, then the second's, and so on."""
    products: Numbers
    """For each two of `totals`, the sum over deals of their product."""
    counted: Numbers
    """For each ratio, the number of deals that added to its denominator."""

    @classmethod
    def empty(cls, scale: str, ratios: int) -> Self:
        return cls(scale, _zeros(2 * ratios), _zeros(2 * ratios, 2 * ratios), _zeros(ratios))

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> Self:
        return cls(data[0], *(np.array(each, object) for each in data[1:]))

    def to_json(self) -> list[Any]:
        return [self.scale, self.totals.tolist(), self.products.tolist(), self.counted.tolist()]

    def add(self, rows: Numbers) -> None:
        """Adds up to DEALS_PER_BLOCK deals: a column for each, and a row for each of `totals`."""
        vectors = rows.astype(np.float64)
        self.totals += _exact(vectors.sum(axis=1))
        self.products += _exact(vectors @ vectors.T)
        self.counted += _exact(np.count_nonzero(vectors[1::2], axis=1))

    def is_always_zero(self, place: int) -> bool:
        """Whether no deal added anything to this ratio's numerator."""
        return not self.products[2 * place, 2 * place]

    def estimate(self, weights: Weights) -> Estimate | None:
        """The weighted sum of ratios with its interval, or None if one had nothing to count."""
        deals = min(int(self.counted[place]) for place in weights)
        if not deals:
            return None
        if list(weights.values()) == [1] and self.scale != "edge":
            return self._single(*weights)
        # The delta method, in fractions, so that equal runs differ by exactly 0 with no spread.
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
        """The value of one ratio, or 0 if it had nothing to count."""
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


def _zeros(*shape: int) -> Numbers:
    return np.zeros(shape, object)


def _exact(values: Numbers) -> Numbers:
    """Converts to Python's integers, which never overflow."""
    return values.astype(np.int64).astype(object)


@dataclass
class Figure:
    """One measure in one case at one level. In a paired test it is with, less without."""

    level: str
    measure: Measure
    case: str
    phrase: str
    """The case as a sentence names it, such as "with 3 players"."""
    deals: int
    source: Hashable
    """What was measured in which runs. Two studies can have figures with the same source."""
    estimate: Estimate | None = None
    """None if what it averages never happened."""
    null: float | None = None
    """What it is tested against, if anything: a fair share, or 0 for no effect."""
    even_share: float | None = None
    """If `null` is a fair share, what that would be if every game had a winner."""
    unwon: float = 0.0
    """How much games without a winner lower the fair share: in a paired test, more on one side."""
    arms: tuple[Estimate | None, ...] = ()
    """The two sides of a paired test."""
    fits: tuple[Estimate | None, ...] = ()
    """What each fit gave, if there were several."""
    p_holm: float | None = None
    rank: int | None = None
    """Its place in what the study seeks, from 0."""
    contender: bool = False
    """Whether it has rank 0, or cannot be told from the figure that has."""
    is_self_play: bool = False
    """Whether it is a win rate against opponents who play just the same, and so no finding."""

    @property
    def is_negligible(self) -> bool:
        """Whether it is an effect on a win rate that is surely too small to matter."""
        if self.estimate is None or self.null is None or not self.measure.of_wins:
            return False
        return all(abs(end - self.null) < NEGLIGIBLE for end in self.estimate)

    @property
    def sign(self) -> int:
        """1 or -1 if it is clearly above or below its null value, and otherwise 0."""
        if self.estimate is None or self.null is None or self.p_holm is None:
            return 0
        if self.p_holm >= ALPHA or self.is_negligible:
            return 0
        return 1 if self.estimate.value > self.null else -1


@dataclass
class StudyResult:
    """What a study's games showed. A tournament has `tournament` in place of `figures`."""

    study: Study
    figures: list[Figure] = field(default_factory=list)
    tournament: Findings | None = None
    deals: dict[str, int] = field(default_factory=dict)
    """The deals that each run played, by level."""
    games: int = 0
    unfinished: int = 0
    dropped_fits: int = 0
    """How many fits scored no better than their start, which then played in their place."""
    folders: list[Path] = field(default_factory=list)
    corrected_with: list[str] = field(default_factory=list)
    """The other studies whose stricter correction decided one of these verdicts."""

    def of(self, level: str, measure: Measure) -> list[Figure]:
        """The figures of one measure at one level, in the order of their cases."""
        return [each for each in self.figures if each.level == level and each.measure is measure]


Results = Mapping[str, StudyResult]
"""The results of one file's studies, by name."""


class Cell(NamedTuple):
    """A figure that has no estimate yet, and the sums of ratios that will give it one."""

    figure: Figure
    arms: Sequence[Weights]
    """One sum, or two for a paired test: with, then without."""


def estimated(cells: Sequence[Cell], fits: Sequence[Moments], seek: str) -> list[Figure]:
    """Gives each cell's figure its estimate, over all the fits, and its rank if there is `seek`."""

    def estimate(weights: Weights) -> Estimate | None:
        return _mean_of_fits([moments.estimate(weights) for moments in fits])

    def gap(one: int, other: int, sign: int) -> Estimate | None:
        return estimate(_less(effects[one], effects[other], times=sign))

    effects = [_less(*cell.arms) for cell in cells]
    for (figure, arms), weights in zip(cells, effects, strict=True):
        figure.estimate = estimate(weights)
        if len(arms) > 1:
            figure.null, figure.arms = 0.0, tuple(map(estimate, arms))
        if len(fits) > 1:
            figure.fits = tuple(moments.estimate(weights) for moments in fits)
    figures = [cell.figure for cell in cells]
    if seek:
        values = [(figure.estimate, figure.null) for figure in figures]
        for place, standing in rank(values, seek, gap).items():
            figures[place].rank, figures[place].contender = standing
    return figures


def _mean_of_fits(fits: Sequence[Estimate | None]) -> Estimate | None:
    """The mean of the fits, with a range that takes in the interval of each."""
    found = [each for each in fits if each]
    if len(found) < len(fits):
        return None
    values, lows, highs = zip(*found, strict=True)
    return Estimate(fmean(values), min(lows), max(highs))


def _less(one: Weights, other: Weights | None = None, *, times: int = 1) -> Weights:
    """The weights of `one - times * other`."""
    combined = Counter(one)
    combined.subtract({place: times * weight for place, weight in (other or {}).items()})
    return combined


def rank(
    values: Sequence[tuple[Estimate | None, float | None]],
    seek: str,
    gap: Callable[[int, int, int], Estimate | None],
) -> dict[int, tuple[int, bool]]:
    """Ranks estimates, each given with its fair value, and says which of them may be the leader.

    Returns the rank and that flag by place in `values`. `gap(i, j, sign)` must estimate the i-th
    value less `sign` times the j-th. The data pick the leader, so Holm's correction covers every
    pair, and not only the leader's own.
    """
    scores, sides, centres = {}, {}, {}
    for place, (estimate, fair) in enumerate(values):
        if estimate:
            centres[place] = (fair or 0.0) if seek == "fairest" else 0.0
            distance = estimate.value - centres[place]
            sides[place] = {"highest": -1, "lowest": 1}.get(seek, 1 if distance >= 0 else -1)
            scores[place] = sides[place] * distance
    order = sorted(scores, key=scores.__getitem__)

    def p_value(one: int, other: int) -> float:
        sign = sides[one] * sides[other]
        estimate = gap(one, other, sign)
        return estimate.p_value(centres[one] - sign * centres[other]) if estimate else 1.0

    # `combinations` gives the leader's pairs first, in order of rank.
    adjusted = [1.0, *holm([p_value(*pair) for pair in combinations(order, 2)])]
    return {place: (number, adjusted[number] >= ALPHA) for number, place in enumerate(order)}


def ranked(figures: Sequence[Figure]) -> list[Figure]:
    """Those of the figures that have a rank, leader first."""
    return sorted((each for each in figures if each.rank is not None), key=lambda f: f.rank or 0)


def add_verdicts(results: Sequence[StudyResult]) -> None:
    """Tests the figures of one file, with Holm's correction for all the tests of each study.

    Studies differ in their number of tests, so a figure that two of them share could be clear in
    only one. It then takes the stricter correction in both, and has one verdict on the page.
    """
    tested = []
    for result in results:
        p_values = [
            (each, each.estimate.p_value(each.null))
            for each in result.figures
            if each.estimate and each.null is not None
        ]
        for (figure, _), p_holm in zip(p_values, holm([p for _, p in p_values]), strict=True):
            tested.append((p_holm, figure, result))
    strictest = {
        (figure.source, figure.deals): (p_holm, result.study.name)
        for p_holm, figure, result in sorted(tested, key=lambda test: test[0])
    }
    for p_holm, figure, result in tested:
        strict, name = strictest[figure.source, figure.deals]
        figure.p_holm = strict if p_holm < ALPHA <= strict else p_holm
        if figure.p_holm != p_holm and name not in (result.study.name, *result.corrected_with):
            result.corrected_with.append(name)


def overlap(one: Estimate, other: Estimate) -> bool:
    return one.low <= other.high and other.low <= one.high


def similar(one: Estimate, other: Estimate, measure: Measure) -> bool:
    """Whether two values are near enough to count as the same, whatever their intervals."""
    allowed = SIMILAR_COUNTS * abs(other.value) if measure.scale == "count" else SIMILAR_SHARES
    return abs(one.value - other.value) <= allowed
