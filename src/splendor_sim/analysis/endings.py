"""How games end, and by which victories each strategy wins."""

from splendor_sim.analysis.batch import Batch, RunShape, per_deal
from splendor_sim.analysis.stats.intervals import Estimate, Sums, ratio_share, share
from splendor_sim.analysis.tallies import Tally


def count_endings(batch: Batch) -> Tally:
    endings = batch.of_games("ending")
    return {
        ending: Sums.of(per_deal(endings == code))
        for code, ending in enumerate(batch.layout.game.endings)
    }


class Endings:
    def __init__(self, layout: RunShape, tally: Tally) -> None:
        self._layout, self._tally = layout, tally
        self.unfinished = self.games(layout.game.endings[-1])

    def games(self, ending: str) -> int:
        return int(self._tally[ending].total)

    def share(self, ending: str) -> Estimate:
        return share(self._tally[ending], self._layout.seatings)


def count_victories(batch: Batch) -> Tally:
    return {
        (strategy, victory): sums
        for victory in batch.layout.game.victories
        for strategy, sums in batch.ratios(
            batch[f"won_by_{victory}"], batch["win_share"] > 0
        ).items()
    }


class Victories:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self.strategies: list[int] = sorted({strategy for strategy, _ in tally})
        """Those that have won."""

    def wins(self, strategy: int, victory: str) -> int:
        return int(self._tally[strategy, victory].top)

    def share(self, strategy: int, victory: str) -> Estimate:
        """Of the strategy's wins. One win can meet several victories."""
        return ratio_share(self._tally[strategy, victory])
