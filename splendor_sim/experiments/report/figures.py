"""One figure of an experiment, in words."""

import math

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.experiments.figures import Figure
from splendor_sim.experiments.measures import Measure
from splendor_sim.rendering.numbers import Unit, scale, with_interval

TOO_CLOSE = "too close to call"
ALIKE_SHARES, ALIKE_COUNTS = 0.01, 0.05
"""Similar shares differ by at most this much, and similar counts by at most this fraction."""

_VERDICTS = {
    "paired": {1: "a clear rise", -1: "a clear fall"},
    "edge": {1: "a clear advantage", -1: "a clear disadvantage"},
    "share": {1: "clearly above a fair share", -1: "clearly below a fair share"},
}


def capital(text: str) -> str:
    return text[0].upper() + text[1:]


def unit_of(measure: Measure, paired: bool = False) -> Unit:
    if measure.scale == "count":
        return "signed" if paired else "number"
    return "points" if paired or measure.scale == "edge" else "percent"


def name_of(found: Figure) -> str:
    """Its case, as a sentence would name it."""
    return found.phrase.partition(" ")[2]


def verdict(found: Figure) -> str:
    if found.is_yardstick:
        return "plays as its opponents do"
    return _VERDICTS["paired" if found.arms else found.measure.scale].get(found.sign, TOO_CLOSE)


def overlap(one: Estimate, other: Estimate) -> bool:
    return one.low <= other.high and other.low <= one.high


def alike(one: Estimate, other: Estimate, measure: Measure) -> bool:
    allowed = ALIKE_COUNTS * abs(other.value) if measure.scale == "count" else ALIKE_SHARES
    return abs(one.value - other.value) <= allowed


def rounded(estimate: Estimate, unit: Unit, units: str = "") -> str:
    """With its interval, and with no more than three significant digits from 1 upwards."""
    size = max(abs(estimate.low), abs(estimate.high)) * scale(unit)
    most = max(2 - math.floor(math.log10(size)), 1) if size else 1
    return with_interval(estimate, unit, units, most_digits=most)


def stated(found: Figure, with_units: bool = True) -> str:
    if found.estimate is None:
        return "unknown (it never happened)"
    unit = unit_of(found.measure, bool(found.arms))
    units = "percentage points" if unit == "points" else "" if found.arms else found.measure.units
    return rounded(found.estimate, unit, units if with_units else "")
