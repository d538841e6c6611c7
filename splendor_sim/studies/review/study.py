"""`review`: rates the moves of recorded games, to find where and by which rules they were lost."""

import json
import os
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

from splendor_sim.arguments import PathName
from splendor_sim.arithmetic import divide_up
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError
from splendor_sim.files.saving import format_for, save_text
from splendor_sim.language.model import Strategy
from splendor_sim.notation.record_files import GameNumbers
from splendor_sim.notation.records import Record
from splendor_sim.players.loading import StrategyLike
from splendor_sim.players.master.kind import Judge, think_of
from splendor_sim.players.registry import caveats_of, pace_of
from splendor_sim.rendering.document import Document
from splendor_sim.rendering.render import FORMATS, check_destination
from splendor_sim.runs.folder import open_run
from splendor_sim.runs.progress import progress_bar
from splendor_sim.runs.workers import count_jobs, workers
from splendor_sim.studies.options import count_of, judge_of
from splendor_sim.studies.results import Reported, public_study
from splendor_sim.studies.review import report
from splendor_sim.studies.review.blame import RuleLoss, losses_by_rule
from splendor_sim.studies.review.rating import GameUnderReview, ReviewedMove, rate_turns
from splendor_sim.variants.variant import Variant
from splendor_sim.viewer.replay import RecordSource, is_run, open_games

MOST_GAMES = 2000
DEFAULT_SEATS = 120
"""A review of a run takes by default at most so many games, divided by the players in one."""
DEFAULT_MOVES = 3000
"""Without being told which games, a review takes them until it has so many moves."""
_LEAST_THINK, _MOST_THINK, _THINK_TIMES_MOVES = 100, 2000, 300_000
_THINK_IN_A_TASK = 8000


@dataclass(frozen=True, repr=False)
class Review(Reported):
    """What `review` found. Each of `moves` and `rules` has the attributes that JSON has as keys."""

    records: list[Record]
    judge: Strategy
    think: int
    moves: list[ReviewedMove]
    rules: list[RuleLoss]
    notes: list[str]
    """Cautions about the judge, and about moves that could not be rated."""
    source: Path | None = None
    """The run or file that the games came from."""
    games_left_out: int = 0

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
        usual = min(DEFAULT_SEATS // settings.variant.players, pace_of(settings.strategies).run)
        if games is None:
            _check_count(min(count or usual, available))
            wanted = spread_games(count or usual, available, seatings)
    opened = open_games(source, wanted, trust_code)
    if games is None and not count:
        records = list(within_default(opened))
    else:
        _check_count(min(count or opened.count, opened.count))
        records = list(islice(opened, count))
    if len({record["game"] for record in records}) > 1:
        raise InputError("these records mix Splendor and Duel; name the games of one, such as 0-9")
    found = _rate_games(
        records, seatings, judge_of(judge, records[0]["game"]), seed, jobs, progress
    )
    left_out = (available or opened.count) - len(records) if games is None else 0
    return replace(found, source=path, games_left_out=left_out)


def _check_count(count: int) -> None:
    if count > MOST_GAMES:
        raise InputError(f"a review takes at most {MOST_GAMES:,} games, not {count:,}")


def spread_games(count: int, games: int, seatings: int) -> list[int]:
    """Picks so many of a run's games, from as many deals as it can, rotating the seatings."""
    deals = games // seatings
    places = (divmod(nth, deals) for nth in range(min(count, games)))
    return [deal * seatings + (deal + lap) % seatings for lap, deal in places]


def within_default(records: Iterable[Record]) -> Iterator[Record]:
    """Takes records until they hold `DEFAULT_MOVES` moves."""
    moves = 0
    for record in records:
        yield record
        if (moves := moves + len(record["turns"])) >= DEFAULT_MOVES:
            return


def _deal_of(record: Record, seatings: int | None) -> Hashable:
    """Identifies a record's deal: by its number in a run with `seatings`, or by its set-up."""
    if seatings or "position" in record["setup"]:
        return int(record["number"] // (seatings or 1))
    return json.dumps(record["setup"], sort_keys=True)


def _rate_games(
    records: list[Record],
    seatings: int | None,
    strategy: Strategy,
    seed: int,
    jobs: int | None,
    progress: bool,
) -> Review:
    """Rates every move, on all cores.

    The fewer the moves, the further the judge looks, unless it has a `think` of its own.
    """
    total = sum(len(record["turns"]) for record in records)
    if not total:
        raise InputError("no move has been made yet, so there is nothing to review")
    think = think_of(strategy) or min(max(_THINK_TIMES_MOVES // total, _LEAST_THINK), _MOST_THINK)
    size, judge_for = divide_up(_THINK_IN_A_TASK, think), cache(partial(Judge, strategy))
    variants: dict[Variant, None] = {}

    def tasks() -> Iterator[tuple[int, GameUnderReview, list[int]]]:
        for nth, record in enumerate(records):
            game = GameUnderReview(record)
            variants[game.variant], turns = None, list(game.turns)
            yield from ((nth, game, turns[at : at + size]) for at in range(0, len(turns), size))

    def rate(task: tuple[int, GameUnderReview, list[int]]) -> tuple[int, list[ReviewedMove]]:
        nth, game, turns = task
        return nth, rate_turns(game, turns, judge_for(game.variant), think, seed)

    by_game: list[list[ReviewedMove]] = [[] for _ in records]
    with workers(jobs, "threads") as pool, progress_bar(total, "Moves", progress) as advance:
        for nth, rated in pool.map(rate, tasks()):
            by_game[nth] += rated
            advance(len(rated))
    moves = [move for rated in by_game for move in rated]
    notes = list(dict.fromkeys(n for each in variants for n in caveats_of([strategy], each)))
    if unrated := total - len(moves):
        notes.append(
            f"{unrated:,} of the moves are not rated, since their player held a blind reserve "
            "that the record does not name."
        )
    deals = (_deal_of(record, seatings) for record in records)
    rules = losses_by_rule(list(zip(deals, by_game, strict=True)))
    return Review(records, strategy, think, moves, rules, notes)
