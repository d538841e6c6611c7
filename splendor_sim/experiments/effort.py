"""How many games a study plays at each level, and how it fits its player."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from splendor_sim.errors import unknown
from splendor_sim.experiments.model import Case, Level, Refit
from splendor_sim.experiments.refitting import can_refit
from splendor_sim.files.entries import Entry
from splendor_sim.players.registry import pace_of
from splendor_sim.runs.counts import parse_count

DEFAULT_GAMES = {"games": 100_000, "search_games": 100}
DEFAULT_GAMES_PER_ITEM = {"games": 20_000, "search_games": 2}
"""For each card, or each kind of first move."""
FEWEST_QUICK_GAMES, MOST_QUICK_GAMES = 2, 128
QUICK_RUNS_IN_A_USUAL_ONE = 512
MAX_FITS = 5


@dataclass(frozen=True)
class Effort:
    inherited: Mapping[str, Entry]
    own: Mapping[str, Entry]
    """The file's entries, and the study's."""
    kind: str
    all_levels: Sequence[str]
    quick: bool

    def level(self, name: str, cases: Sequence[Case], has_opponents: bool = True) -> Level:
        """`has_opponents` says that `against` was given."""
        runs = [run for case in cases for run in case.arms]
        usual = DEFAULT_GAMES if self.kind in ("match", "tournament") else DEFAULT_GAMES_PER_ITEM
        counts = {key: self._count(key, name) or games for key, games in usual.items()}
        pace = pace_of(each for run in runs for each in run.strategies)
        games = counts["search_games" if pace.is_slow else "games"]
        if self.quick:
            few = max(pace.run // QUICK_RUNS_IN_A_USUAL_ONE, FEWEST_QUICK_GAMES)
            games = min(games, min(few, MOST_QUICK_GAMES) * max(len(run.lineups) for run in runs))
        entries = {**self.inherited, **self.own}
        fits = (entries["fits"].whole(1, MAX_FITS) if "fits" in entries else None) or 1
        all_alike = not has_opponents and all(len(set(run.strategies)) == 1 for run in runs)
        refit = Refit(self._count("refit_games", name), fits, all_alike, self.quick)
        is_wanted = "refit" in entries and entries["refit"].flag()
        for key in ("fits", "refit_games"):
            if key in self.own and not is_wanted:
                raise self.own[key].error(f"{key} needs refit = true")
        return Level(
            name, tuple(cases), games, refit if is_wanted and any(map(can_refit, runs)) else None
        )

    def _count(self, key: str, level: str) -> int:
        """The study's, or else the file's, or else 0. Either may be a table by level."""
        for entry in (entries[key] for entries in (self.own, self.inherited) if key in entries):
            if isinstance(entry.value, dict):
                for name, each in entry.table().items():
                    if name not in self.all_levels:
                        raise unknown("level", name, set(self.all_levels), each.place)
                entry = entry[level]
            if entry:
                with entry.blamed():
                    return parse_count(entry.value)
        return 0
