"""From sums over deals to a measure's figures, over all the fits of a player."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.experiments.figures import Figure, rank
from splendor_sim.experiments.measures import Measure
from splendor_sim.experiments.moments import Moments, Weights


class Cell(NamedTuple):
    """What one figure is made from."""

    case: str
    phrase: str
    arms: Sequence[Weights]
    """One, or two for a paired test: with, then without."""
    null: float | None = None


def across(fits: Sequence[Estimate | None]) -> Estimate | None:
    """The mean of the fits, with a range that takes in the interval of each."""
    found = [each for each in fits if each]
    if len(found) < len(fits):
        return None
    values, lows, highs = zip(*found, strict=True)
    return Estimate(fmean(values), min(lows), max(highs))


def _less(one: Weights, other: Weights | None = None, *, times: int = 1) -> Weights:
    combined = Counter(one)
    combined.subtract({place: times * weight for place, weight in (other or {}).items()})
    return combined


def figures_of(
    level: str, measure: Measure, cells: Sequence[Cell], fits: Sequence[Moments], seek: str
) -> list[Figure]:
    def estimate(weights: Weights) -> Estimate | None:
        return across([moments.estimate(weights) for moments in fits])

    def gap(one: int, other: int, sign: int) -> Estimate | None:
        return estimate(_less(signs[one], signs[other], times=sign))

    signs = [_less(*cell.arms) for cell in cells]
    figures = []
    for cell, weights in zip(cells, signs, strict=True):
        figure = Figure(level, measure, cell.case, estimate(weights), cell.null, phrase=cell.phrase)
        if len(cell.arms) > 1:
            figure.null, figure.arms = 0.0, tuple(map(estimate, cell.arms))
        if len(fits) > 1:
            figure.fits = tuple(moments.estimate(weights) for moments in fits)
        figures.append(figure)
    if seek:
        values = [(figure.estimate, figure.null) for figure in figures]
        for place, standing in rank(values, seek, gap).items():
            figures[place].rank, figures[place].contender = standing
    return figures
