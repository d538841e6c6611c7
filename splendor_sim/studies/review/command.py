"""A review of games: where they were lost, and by which rules."""

import os
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from splendor_sim.arguments import PathName
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError
from splendor_sim.files.saving import format_for, save_text
from splendor_sim.notation.records.selection import GameNumbers
from splendor_sim.players.loading import StrategyLike
from splendor_sim.players.registry import pace_of
from splendor_sim.rendering.document import Document
from splendor_sim.rendering.render import FORMATS, check_destination
from splendor_sim.runs.folder import open_run
from splendor_sim.runs.workers import count_jobs
from splendor_sim.studies.options import count_of, judge_of
from splendor_sim.studies.results import Reported, public_study
from splendor_sim.studies.review import report, study
from splendor_sim.viewer.replay import RecordSource, is_run, open_games


@dataclass(frozen=True, repr=False)
class Review(Reported, study.Review):
    """What `review` found. Each of `moves` and `rules` has the attributes that JSON has as keys."""

    source: Path | None
    games_left_out: int

    def document(self) -> Document:
        games = len(self.records)
        some = f"This covers {games:,} of {games + self.games_left_out:,} games; -n asks for more."
        return report.document(self, self.source, [some] * bool(self.games_left_out))

    def _publish(self, format: str | None, out: PathName | None) -> str:
        if len(self.records) > 1 or format_for(format, out, FORMATS) != "html":
            return super()._publish(format, out)
        text = report.page(self)
        if out is not None:
            check_destination(Path(out))
            save_text(Path(out), text)
        return text


@public_study
def review(
    source: RecordSource,
    games: GameNumbers | None = None,
    *,
    num_games: int | str | None = None,
    judge: StrategyLike | None = None,
    seed: int = 0,
    jobs: int | None = None,
    trust_code: bool = False,
    progress: bool = False,
    format: str | None = None,
    out: PathName | None = None,
) -> Review:
    """Rates every move of some games against that of `master`, or of the weights of `judge`.

    `source` and `games` are as for `records`. Without `games` it takes `num_games` of them, or
    else about 3,000 moves' worth. As `html`, one game is the page that steps through it.
    """
    count, seed = count_of(num_games), check_seed(seed)
    count_jobs(jobs)
    if games is not None and count:
        raise InputError("name the games or give -n, but not both")
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    if path and not path.exists():
        raise InputError(f"{path}: there is no such file or run")
    if path and path.suffix.lower() == ".toml":
        raise InputError(f"{path}: review takes a run or a record; for a position, use advise")
    wanted, seatings, available = games, None, None
    if path and is_run(path):
        run = open_run(path)
        settings, seatings, available = run.settings, run.settings.seatings, run.planned_games
        # A slow strategy has to think again when its games are replayed.
        usual = min(
            study.DEFAULT_SEATS // settings.variant.players, pace_of(settings.strategies).run
        )
        if games is None:
            _check_count(min(count or usual, available))
            wanted = study.spread_games(count or usual, available, seatings)
    opened = open_games(source, wanted, trust_code)
    if games is None and not count:
        records = list(study.within_default(opened))
    else:
        _check_count(min(count or opened.count, opened.count))
        records = list(islice(opened, count))
    if len({record["game"] for record in records}) > 1:
        raise InputError("these records mix Splendor and Duel; name the games of one, such as 0-9")
    found = study.review(
        records, seatings, judge_of(judge, records[0]["game"]), seed, jobs, progress
    )
    left_out = (available or opened.count) - len(records) if games is None else 0
    return Review(**vars(found), source=path, games_left_out=left_out)


def _check_count(count: int) -> None:
    if count > study.MOST_GAMES:
        raise InputError(f"a review takes at most {study.MOST_GAMES:,} games, not {count:,}")
