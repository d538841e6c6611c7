"""One figure in words. Answers and tables all print it from here, so they cannot disagree."""

import math

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.experiments.estimates import Figure
from splendor_sim.experiments.measures import Measure
from splendor_sim.rendering.numbers import Unit, digits_for, figure, scale, span

TOO_CLOSE = "too close to call"

_VERDICTS = {
    "paired": {1: "a clear rise", -1: "a clear fall"},
    "edge": {1: "a clear advantage", -1: "a clear disadvantage"},
    "share": {1: "clearly above a fair share", -1: "clearly below a fair share"},
}


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def unit_of(measure: Measure, paired: bool = False) -> Unit:
    """The unit of a measure's values, or of the differences between them if `paired`."""
    if measure.scale == "count":
        return "signed" if paired else "number"
    return "points" if paired or measure.scale == "edge" else "percent"


def _decimals(estimate: Estimate, unit: Unit) -> int:
    """Enough decimals to show the interval, up to three significant digits: 0.87, 27.2, 0.004%."""
    least = 2 if scale(unit) == 1 and abs(estimate.value) < 2 else 1
    size = max(abs(estimate.low), abs(estimate.high)) * scale(unit)
    most = max(2 - math.floor(math.log10(size)), least) if size else least
    return min(digits_for(estimate.high - estimate.low or abs(estimate.value), unit, least), most)


def bare(estimate: Estimate, unit: Unit) -> str:
    """The value alone, with the same decimals as in `ranged`."""
    return figure(estimate.value, unit, _decimals(estimate, unit))


def ranged(estimate: Estimate, unit: Unit, units: str = "") -> str:
    """The value, any units, and the interval if it has one: `57.9% of games (54.1 to 61.8%)`."""
    value = f"{bare(estimate, unit)} {units}".rstrip()
    if estimate.low == estimate.high:
        return value
    return f"{value} ({span(estimate.low, estimate.high, unit, _decimals(estimate, unit))})"


def stated(found: Figure, with_units: bool = True) -> str:
    """A figure with its interval, for a sentence."""
    if found.estimate is None:
        return "unknown (it never happened)"
    unit = unit_of(found.measure, bool(found.arms))
    units = "percentage points" if unit == "points" else "" if found.arms else found.measure.units
    return ranged(found.estimate, unit, units if with_units else "")


def name_of(found: Figure) -> str:
    """The figure's case as a sentence names it, without the opening "with" or "for"."""
    return found.phrase.partition(" ")[2]


def verdict(found: Figure) -> str:
    """How a figure stands to its fair share, or to no effect. It is empty if there is no test."""
    if found.is_self_play:
        return "plays as its opponents do"
    if found.p_holm is None:
        return ""
    if found.is_negligible:
        return "as good as fair" if found.even_share else "too small to matter"
    return _VERDICTS["paired" if found.arms else found.measure.scale].get(found.sign, TOO_CLOSE)
