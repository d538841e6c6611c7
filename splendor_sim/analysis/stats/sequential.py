"""A confidence sequence: a 95% interval that may be looked at after every deal.

To rule out a mean, imagine betting a fixed fraction of a purse, deal after deal, that the score
will be above it. If that is the true mean the bet is fair, and by Ville's inequality the purse ever
grows k-fold with a chance of at most 1/k. Splitting the purse over many fractions does nearly as
well as the best of them, whatever the variance turns out to be, zero included.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from splendor_sim.analysis.stats.intervals import ALPHA, Estimate

FRACTIONS = 0.9 / 2.0 ** np.arange(13)
"""The fractions of the purse that are bet. Large ones settle a rout quickly, and the smallest suits
a difference of about 1 in 10,000."""
_HALVINGS = 32


@dataclass
class Differences:
    """The paired differences so far: a whole number from -`whole` to `whole` for each deal."""

    whole: int
    counts: Counter[int] = field(default_factory=Counter)

    def add(self, differences: ArrayLike) -> None:
        values, counts = np.unique(differences, return_counts=True)
        self.counts.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))

    def estimate(self) -> Estimate:
        """Estimates the mean. The chance that any of its intervals ever misses is 5% at most."""
        if not self.counts:
            return Estimate(0.0, -1.0, 1.0)
        values, counts = np.array(sorted(self.counts.items())).T
        mean = int(values @ counts) / (int(counts.sum()) * self.whole)
        shares = values / self.whole
        return Estimate(mean, _lowest(shares, counts, mean), -_lowest(-shares, counts, -mean))


def _lowest(shares: NDArray[np.float64], counts: NDArray[np.int64], mean: float) -> float:
    """Finds, by bisection, the lowest mean that bets on higher scores have not ruled out."""
    ruled_out, possible = -1.0, mean
    for _ in range(_HALVINGS if mean > -1 else 0):
        middle = (ruled_out + possible) / 2
        returns = (shares - middle) / (1 + middle)
        purses = (np.log1p(FRACTIONS[:, None] * returns) * counts).sum(axis=1)
        if np.logaddexp.reduce(purses) >= np.log(len(FRACTIONS) * 2 / ALPHA):
            ruled_out = middle
        else:
            possible = middle
    return ruled_out
