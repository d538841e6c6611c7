"""How long games last, and what players have by the end."""

import numpy as np

from splendor_sim.analysis.deal_arrays import DealArrays, RunShape, per_deal
from splendor_sim.analysis.stats.intervals import Estimate, RatioSums, Sums, mean, ratio
from splendor_sim.analysis.tallies import Counts, Tally
from splendor_sim.games.ruleset import Ruleset
from splendor_sim.simd.layout import Numbers


def measures(game: Ruleset) -> tuple[str, ...]:
    return ("turns", "cards", "points", game.prizes)


def count_length(arrays: DealArrays) -> Tally:
    twelfths = arrays["win_share"]
    won = per_deal(twelfths)
    tally: Tally = {"histogram": Counts(np.bincount(arrays["turns"].ravel()))}
    for measure in measures(arrays.shape.game):
        values = arrays[measure]
        weighted = np.multiply(values, twelfths, dtype=np.int32)
        tally[measure, "all"] = Sums.of(per_deal(values))
        tally[measure, "winners"] = RatioSums.of(per_deal(weighted), won)
        tally |= {(measure, who): sums for who, sums in arrays.ratios(values).items()}
    return tally


class Length:
    def __init__(self, shape: RunShape, tally: Tally) -> None:
        self._shape, self._tally = shape, tally
        self.strategies = [who for who in range(len(shape.labels)) if ("turns", who) in tally]
        self.seats_by_turns: Numbers = tally["histogram"].counts
        self.has_winners = bool(tally["turns", "winners"].deals)

    def of_all(self, measure: str) -> Estimate:
        seats = self._shape.seatings * self._shape.players
        return _not_negative(mean(self._tally[measure, "all"], seats))

    def of_strategy(self, strategy: int, measure: str) -> Estimate:
        return _not_negative(ratio(self._tally[measure, strategy]))

    def of_winners(self, measure: str) -> Estimate:
        """The mean among winners, each weighted by their share of the win."""
        return _not_negative(ratio(self._tally[measure, "winners"]))


def _not_negative(estimate: Estimate) -> Estimate:
    return Estimate(estimate.value, max(estimate.low, 0.0), estimate.high)
