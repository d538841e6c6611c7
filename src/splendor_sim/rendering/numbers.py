"""Numbers and lists as they are written in tables and sentences."""

import math
from typing import Literal

from splendor_sim.analysis.stats.intervals import Estimate

Unit = Literal["percent", "points", "number", "signed", "count"]
"""`percent` and `points` (signed percentage points) both take fractions: 0.031 is 3.1%, or +3.1."""

MOST_DIGITS = 6


def scale(unit: Unit) -> int:
    return 100 if unit in ("percent", "points") else 1


def figure(value: float, unit: Unit = "number", digits: int = 1) -> str:
    if unit == "count":
        return f"{round(value):,}"
    rounded = round(value * scale(unit), digits) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
    sign = "+" if unit in ("points", "signed") and rounded else ""
    return f"{rounded:{sign},.{digits}f}" + ("%" if unit == "percent" else "")


def digits_for(width: float, unit: Unit, least: int = 1) -> int:
    """Enough decimals to tell apart the ends of an interval this wide."""
    if width <= 0:
        return least
    return min(max(least, math.ceil(-math.log10(width * scale(unit)))), MOST_DIGITS)


def span(low: float, high: float, unit: Unit, digits: int) -> str:
    """Ends that would round to the same figure are rounded outwards."""
    if figure(low, unit, digits) == figure(high, unit, digits):
        steps = scale(unit) * 10**digits
        low, high = math.floor(low * steps) / steps, math.ceil(high * steps) / steps
    return f"{figure(low, unit, digits).removesuffix('%')} to {figure(high, unit, digits)}"


def with_interval(
    estimate: Estimate,
    unit: Unit = "percent",
    noun: str = "",
    digits: int = 1,
    most_digits: int = MOST_DIGITS,
) -> str:
    """For a sentence: `57.9% of games (54.1 to 61.8%)`."""
    digits = min(digits_for(estimate.high - estimate.low, unit, digits), most_digits)
    value = f"{figure(estimate.value, unit, digits)} {noun}".rstrip()
    return f"{value} ({span(estimate.low, estimate.high, unit, digits)})"
