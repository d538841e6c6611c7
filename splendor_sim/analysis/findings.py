"""The statistics of a run. Each is counted once, when it is first needed."""

from collections.abc import Iterable

from splendor_sim.analysis.deal_arrays import RunShape
from splendor_sim.analysis.games import (
    Endings,
    Highlight,
    Length,
    Victories,
    count_endings,
    count_highlights,
    count_length,
    count_victories,
    highlights,
)
from splendor_sim.analysis.tallies import Tallier, Tally, tally_parts
from splendor_sim.analysis.timing import Timing, count_timing
from splendor_sim.analysis.wins import Wins, count_wins
from splendor_sim.errors import InputError
from splendor_sim.runs.folder import StoredRun


class Findings:
    """Gives the statistics of one run, reading its parts only for those not yet counted."""

    def __init__(self, run: StoredRun, jobs: int | None = None) -> None:
        self.run = run
        self.shape = RunShape.of(run.settings)
        self._jobs = jobs
        self._tallies: dict[Tallier, Tally] = {}

    def count(self, counters: Iterable[Tallier]) -> None:
        """Takes the tallies that are still missing, all in one pass over the run."""
        if not self.run.parts:
            damage = "".join(f" ({problem})" for problem in self.run.problems[:1])
            raise InputError(
                f"{self.run.path} holds no games yet{damage}; play them with: {self.run.command}"
            )
        if due := [counter for counter in dict.fromkeys(counters) if counter not in self._tallies]:
            tallies = tally_parts(self.shape, self.run.parts, due, self._jobs)
            self._tallies.update(zip(due, tallies, strict=True))

    def wins(self) -> Wins:
        return Wins(self.shape, self._tally(count_wins))

    def timings(self) -> list[Timing]:
        return [Timing(self.shape, self._tally(count_timing), each) for each in self.shape.awards]

    def length(self) -> Length:
        return Length(self.shape, self._tally(count_length))

    def endings(self) -> Endings:
        return Endings(self.shape, self._tally(count_endings))

    def victories(self) -> Victories:
        return Victories(self._tally(count_victories))

    def highlights(self) -> dict[str, Highlight]:
        return highlights(self.shape, self._tally(count_highlights))

    def _tally(self, counter: Tallier) -> Tally:
        self.count([counter])
        return self._tallies[counter]
