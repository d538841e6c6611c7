"""Formats figures and intervals for tables and sentences."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from splendor_sim.analysis.stats.intervals import Estimate

Unit = Literal["percent", "points", "number", "signed", "count"]
"""`percent` and `points` (signed percentage points) both take fractions: 0.031 is 3.1%, or +3.1."""

MOST_DIGITS = 6


def scale(unit: Unit) -> int:
    return 100 if unit in ("percent", "points") else 1


def figure(value: float, unit: Unit = "number", digits: int = 1) -> str:
    """Formats one number in its unit, such as `57.9%` or `+3.1`."""
    if unit == "count":
        return f"{round(value):,}"
    rounded = _steps(value, unit, digits) / 10**digits if math.isfinite(value) else value
    sign = "+" if unit in ("points", "signed") and rounded else ""
    return f"{rounded:{sign},.{digits}f}" + ("%" if unit == "percent" else "")


def _steps(value: float, unit: Unit, digits: int) -> int:
    """Rounds a value to a whole number of its last printed digit.

    Float error is removed first, so that halves go to the even digit, and a share and its
    complement add up.
    """
    return round(round(value * scale(unit) * 10.0**digits, 6))


def adding_up(shares: Sequence[float], digits: int = 1) -> list[float]:
    """Rounds shares that make up a whole, so that their percentages add up to exactly 100.

    The difference goes to those that rounding moved most. Any other shares come back unchanged.
    """
    if not math.isclose(sum(shares), 1):
        return list(shares)
    whole = 100 * 10**digits
    steps = [_steps(share, "percent", digits) for share in shares]
    sign = 1 if sum(steps) < whole else -1
    order = sorted(range(len(steps)), key=lambda at: sign * (steps[at] - shares[at] * whole))
    for at in order[: abs(whole - sum(steps))]:
        steps[at] += sign
    return [step / whole for step in steps]


def rounded_together(
    estimates: Sequence[Estimate], unit: Unit = "percent"
) -> tuple[list[Estimate], int]:
    """Rounds estimates as a table's column does, and gives its number of decimals."""
    digits = shared_digits([each.high - each.low for each in estimates], unit)
    values = [each.value for each in estimates]
    values = adding_up(values, digits) if unit == "percent" else values
    pairs = zip(estimates, values, strict=True)
    return [replace(each, value=value) for each, value in pairs], digits


def shared_digits(widths: Sequence[float], unit: Unit, least: int = 1) -> int:
    """Chooses the decimals for figures shown together: enough for their median interval."""
    return digits_for(sorted(widths)[len(widths) // 2], unit, least) if widths else least


def digits_for(width: float, unit: Unit, least: int = 1) -> int:
    """Gives enough decimals to tell apart the ends of an interval this wide."""
    if width <= 0:
        return least
    return min(max(least, math.ceil(-math.log10(width * scale(unit)))), MOST_DIGITS)


def span(low: float, high: float, unit: Unit, digits: int) -> str:
    """Formats an interval, such as `54.1 to 61.8%`. Ends that would look equal round outwards."""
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
    """Formats an estimate for a sentence: `57.9% of games (54.1 to 61.8%)`."""
    digits = min(digits_for(estimate.high - estimate.low, unit, digits), most_digits)
    value = f"{figure(estimate.value, unit, digits)} {noun}".rstrip()
    return f"{value} ({span(estimate.low, estimate.high, unit, digits)})"
