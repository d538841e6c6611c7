"""How games end, and by which victories each strategy wins."""

from splendor_sim.analysis.deal_arrays import DealArrays, RunShape, per_deal
from splendor_sim.analysis.stats.intervals import Estimate, Sums, ratio_share, share
from splendor_sim.analysis.tallies import Tally


def count_endings(arrays: DealArrays) -> Tally:
    endings = arrays.of_games("ending")
    return {
        ending: Sums.of(per_deal(endings == code))
        for code, ending in enumerate(arrays.shape.game.endings)
    }


class Endings:
    def __init__(self, shape: RunShape, tally: Tally) -> None:
        self._shape, self._tally = shape, tally
        self.unfinished = self.games(shape.game.endings[-1])

    def games(self, ending: str) -> int:
        return int(self._tally[ending].total)

    def share(self, ending: str) -> Estimate:
        return share(self._tally[ending], self._shape.seatings)


def count_victories(arrays: DealArrays) -> Tally:
    return {
        (strategy, victory): sums
        for victory in arrays.shape.game.victories
        for strategy, sums in arrays.ratios(
            arrays[f"won_by_{victory}"], arrays["win_share"] > 0
        ).items()
    }


class Victories:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self.strategies: list[int] = sorted({strategy for strategy, _ in tally})
        """The strategies that have won a game."""

    def wins(self, strategy: int, victory: str) -> int:
        return int(self._tally[strategy, victory].top)

    def share(self, strategy: int, victory: str) -> Estimate:
        """The share of the strategy's wins that met this victory. A win can meet several."""
        return ratio_share(self._tally[strategy, victory])
