"""95% intervals from sums over deals.

The games of a deal share their shuffles, so they are not independent; deals are. Every function
here takes one number for each deal, as sums that add up across the parts of a run.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)
FEW_DEALS = 30
"""Below this many deals, their own variance is too rough a guide."""
FEW_EVENTS = 50
"""Below this many successes or failures, a share's error is too skewed for a normal interval."""


@dataclass(frozen=True)
class Estimate:
    """A figure with the ends of its 95% interval."""

    value: float
    low: float
    high: float

    def __iter__(self) -> Iterator[float]:
        return iter((self.value, self.low, self.high))

    def __neg__(self) -> "Estimate":
        return Estimate(-self.value, -self.high, -self.low)

    def row(self, name: str, prefix: str = "") -> dict[str, float]:
        """Gives keys for a result row: `name`, and the prefixed `low` and `high`."""
        return {name: self.value, f"{prefix}low": self.low, f"{prefix}high": self.high}

    def excludes(self, null: float) -> bool:
        return not self.low <= null <= self.high

    def p_value(self, null: float = 0.0) -> float:
        """Gives a two-sided p-value, which is below 0.05 just when the interval excludes `null`."""
        if self.value == null:
            return 1.0
        reach = self.value - self.low if null < self.value else self.high - self.value
        return math.erfc(Z * abs(self.value - null) / reach / math.sqrt(2)) if reach else 0.0


@dataclass(frozen=True)
class Sums:
    """The count, sum and sum of squares of one number for each deal. Integers stay exact."""

    deals: int = 0
    total: float = 0
    squares: float = 0

    @classmethod
    def of(cls, values: ArrayLike) -> Self:
        wide = _widened(values)
        return cls(wide.size, wide.sum().item(), _dot(wide, wide))

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(
            self.deals + other.deals, self.total + other.total, self.squares + other.squares
        )


@dataclass(frozen=True)
class RatioSums:
    """The sums needed for a ratio's interval, when each deal has a numerator and a denominator.

    `top` is the numerator and `bottom` the denominator. `deals` leaves out those whose denominator
    is 0.
    """

    deals: int = 0
    top: float = 0
    bottom: float = 0
    top_squares: float = 0
    bottom_squares: float = 0
    products: float = 0

    @classmethod
    def of(cls, tops: ArrayLike, bottoms: ArrayLike) -> Self:
        top, bottom = _widened(tops), _widened(bottoms)
        return cls(
            int(np.count_nonzero(bottom)),
            top.sum().item(),
            bottom.sum().item(),
            _dot(top, top),
            _dot(bottom, bottom),
            _dot(top, bottom),
        )

    @classmethod
    def over(cls, sums: Sums, whole: float) -> Self:
        """Makes the sums for deals that all have the denominator `whole`."""
        deals = sums.deals
        return cls(
            deals, sums.total, deals * whole, sums.squares, deals * whole**2, sums.total * whole
        )

    def __add__(self, other: "RatioSums") -> "RatioSums":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return RatioSums(*(mine + theirs for mine, theirs in pairs))


def wilson(successes: float, trials: float) -> Estimate:
    """Estimates a share of independent trials by Wilson's score interval, or 0 to 1 with none."""
    if not trials:
        return Estimate(0.0, 0.0, 1.0)
    rate, weight = successes / trials, Z**2 / trials
    centre = (rate + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    return Estimate(rate, centre - reach if rate > 0 else 0.0, centre + reach if rate < 1 else 1.0)


def share(sums: Sums, whole: float = 1) -> Estimate:
    """Estimates a mean share, where each deal scores from 0 to `whole`."""
    return ratio_share(RatioSums.over(sums, whole))


def ratio_share(sums: RatioSums) -> Estimate:
    """Estimates total numerator over total denominator, where that cannot exceed 1."""
    if not sums.bottom:
        return wilson(0, 0)
    rate, variance = _ratio_and_variance(sums)
    if sums.deals < FEW_DEALS or not variance:
        trials: float = sums.deals
    else:
        trials = rate * (1 - rate) / variance
        if trials * min(rate, 1 - rate) >= FEW_EVENTS:
            reach = max(Z * math.sqrt(variance), unseen(sums.deals) * min(rate, 1 - rate))
            return Estimate(rate, max(rate - reach, 0.0), min(rate + reach, 1.0))
    return replace(wilson(rate * trials, trials), value=rate)


def difference(sums: Sums, whole: float = 1) -> Estimate:
    """Estimates a paired difference of two shares, where each deal scores -`whole` to `whole`."""
    if not sums.deals:
        return Estimate(0.0, -1.0, 1.0)
    value, variance = _ratio_and_variance(RatioSums.over(sums, whole))
    if sums.deals < FEW_DEALS:
        halved = wilson((value + 1) / 2 * sums.deals, sums.deals)
        return Estimate(value, 2 * halved.low - 1, 2 * halved.high - 1)
    reach, rare = Z * math.sqrt(variance), unseen(sums.deals)
    low = value - max(reach, rare * (1 + value))
    high = value + max(reach, rare * (1 - value))
    return Estimate(value, max(low, -1.0), min(high, 1.0))


def mean(sums: Sums, count: float = 1) -> Estimate:
    """Estimates the mean of a count such as turns, where each deal adds up `count` of them."""
    return ratio(RatioSums.over(sums, count))


def ratio(sums: RatioSums) -> Estimate:
    """Estimates total numerator over total denominator, for counts with no upper bound."""
    if not sums.bottom:
        raise ValueError("a mean needs at least one deal")
    value, variance = _ratio_and_variance(sums)
    if sums.deals == 1:
        # One deal says nothing about the spread, so it gives only the order of size.
        reach = max(abs(value), 1.0)
    else:
        reach = max(critical_value(sums.deals) * math.sqrt(variance), unseen(sums.deals))
    return Estimate(value, value - reach, value + reach)


def critical_value(deals: int) -> float:
    """Gives the standard errors in half an interval: Student's t for few deals, else 1.96."""
    if deals >= FEW_DEALS:
        return Z
    from scipy.special import stdtrit

    return float(stdtrit(deals - 1, 1 - ALPHA / 2)) * math.sqrt(deals / (deals - 1))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusts p-values by Holm's method, which bounds the chance of any false claim among them."""
    adjusted = [0.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min((len(p_values) - rank) * p_values[index], 1.0))
        adjusted[index] = highest
    return adjusted


def _ratio_and_variance(sums: RatioSums) -> tuple[float, float]:
    top, bottom = sums.top, sums.bottom
    # Multiplied out before dividing, so that identical deals give exactly 0.
    residuals = (
        sums.top_squares * bottom**2
        - 2 * sums.products * top * bottom
        + sums.bottom_squares * top**2
    )
    return top / bottom, max(residuals, 0) / bottom**4


def unseen(deals: int) -> float:
    """Gives the largest share that a kind of deal could have, and be missing from so many.

    It is the least half-width of an interval, since deals that all agree have no spread.
    """
    return wilson(0, deals).high


def _widened(values: ArrayLike) -> NDArray[Any]:
    array = np.asarray(values).ravel()
    return array.astype(np.float64 if array.dtype.kind == "f" else np.int64, copy=False)


def _dot(first: NDArray[Any], second: NDArray[Any]) -> float:
    # einsum stays on one core and adds in a fixed order, which BLAS does not promise.
    product: float = np.einsum("i,i", first, second).item()
    return product
