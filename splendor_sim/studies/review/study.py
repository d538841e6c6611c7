"""`review`: rates the moves of recorded games, to find where and why they were lost."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from splendor_sim.arguments import PathName
from splendor_sim.arithmetic import divide_up
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError
from splendor_sim.files.saving import format_for, save_text
from splendor_sim.language.model import Strategy
from splendor_sim.notation.checking import variant_of
from splendor_sim.notation.record_files import GameNumbers
from splendor_sim.notation.records import Record
from splendor_sim.players.loading import StrategyLike
from splendor_sim.players.master.kind import Judge, think_of
from splendor_sim.players.registry import caveats_of, kind_of
from splendor_sim.players.rule_list.kind import RULES
from splendor_sim.progress import progress_bar
from splendor_sim.rendering.document import Document
from splendor_sim.rendering.render import FORMATS, check_destination
from splendor_sim.runs.workers import Workers, count_jobs, workers
from splendor_sim.studies.options import count_of, judge_of
from splendor_sim.studies.results import Reported, public_study
from splendor_sim.studies.review import report
from splendor_sim.studies.review.blame import WORST_CASES, RuleLoss, losses_by_rule
from splendor_sim.studies.review.habits import Habit, habits_of
from splendor_sim.studies.review.rating import (
    GameUnderReview,
    Rating,
    ReviewedMove,
    Unrated,
    explained,
    rate_turns,
)
from splendor_sim.studies.review.situations import Situation, situations_of
from splendor_sim.studies.review.sources import Origin, Sample, sample_of
from splendor_sim.variants.variant import Variant
from splendor_sim.viewer.page import NOTABLE_LOSS
from splendor_sim.viewer.replay import RecordSource

_LEAST_THINK, _MOST_THINK, _THINK_TIMES_MOVES = 100, 2000, 300_000
_THINK_IN_A_TASK = 8000
_MOST_EXPLAINED = 40
"""One game's turning points get reasons up to this many. Of several games, those shown do."""


@dataclass(frozen=True, repr=False)
class Review(Reported):
    """What `review` found. The rows of each list have the attributes that JSON has as keys."""

    records: list[Record]
    judge: Strategy
    think: int
    moves: list[ReviewedMove]
    unrated: list[Unrated]
    rules: list[RuleLoss]
    habits: list[Habit]
    situations: list[Situation]
    notes: list[str]
    """Cautions about the choice of games, the judge, and moves that could not be rated."""
    origins: dict[int, Origin]
    """The run or file that each game came from, by the game's number."""

    @property
    def turning_points(self) -> list[ReviewedMove]:
        """The moves that lost a notable part of their player's chance, the largest loss first."""
        notable = (move for move in self.moves if move.loss >= NOTABLE_LOSS)
        return sorted(notable, key=lambda move: -move.loss)

    @property
    def headline(self) -> str:
        """A sentence that says where the game turned."""
        return report.headline(self)

    @property
    def lesson(self) -> str:
        """A sentence for each player who did not win, if their habits say why."""
        return report.lesson(self)

    @property
    def judgement(self) -> str:
        """Says whose judgement the figures are."""
        return (
            f"Each chance of winning is the estimate of the judge, {self.judge.label}, from what "
            f"the mover could see, after a search of {self.think:,} positions. A move's loss is "
            "how far it falls short of the judge's own move."
        )

    def document(self) -> Document:
        return report.document(self)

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
    game: str | None = None,
    judge: StrategyLike | None = None,
    seed: int = 0,
    jobs: int | None = None,
    trust_code: bool = False,
    progress: bool = False,
    format: str | None = None,
    out: PathName | None = None,
) -> Review:
    """Rates every move of some games against that of `master`, or of the weights of `judge`.

    `source` and `games` are as for `records`, but `source` may be a folder of record files. Without
    `games` it takes `num_games` of them, or else about 3,000 moves' worth. `game` chooses where
    there are records of both. As `html`, one game is the page that steps through it.
    """
    count, seed = count_of(num_games), check_seed(seed)
    count_jobs(jobs)
    sample = sample_of(source, games, count, game, trust_code)
    records, total = sample.records, sum(len(record["turns"]) for record in sample.records)
    if not total:
        raise InputError("no move has been made yet, so there is nothing to review")
    strategy = judge_of(judge, records[0]["game"])
    # The fewer the moves, the further the judge looks.
    think = think_of(strategy) or min(max(_THINK_TIMES_MOVES // total, _LEAST_THINK), _MOST_THINK)
    for variant in dict.fromkeys(map(variant_of, records)):
        Judge(strategy, variant).searcher(0)  # Compiling and training come before the moves' bar.
    with workers(jobs, "threads") as pool:
        reviewer = _Reviewer(sample, strategy, think, seed, pool)
        with progress_bar(total, "Rating moves", progress) as advance:
            ratings = reviewer.ratings(advance)
        return reviewer.review(ratings)


class _Reviewer:
    def __init__(
        self, sample: Sample, strategy: Strategy, think: int, seed: int, pool: Workers
    ) -> None:
        self._sample, self._strategy, self._think = sample, strategy, think
        self._seed, self._pool = seed, pool
        self._judge_for: Callable[[Variant], Judge] = cache(partial(Judge, strategy))

    def ratings(self, advance: Callable[[int], None]) -> list[list[Rating]]:
        """Rates the moves of each game, a few to a task."""
        records, size = self._sample.records, divide_up(_THINK_IN_A_TASK, self._think)

        def tasks() -> Iterator[tuple[int, GameUnderReview, list[int]]]:
            for nth, game in enumerate(map(GameUnderReview, records)):
                turns = list(game.turns)
                yield from ((nth, game, turns[at : at + size]) for at in range(0, len(turns), size))

        def rate(task: tuple[int, GameUnderReview, list[int]]) -> tuple[int, list[Rating]]:
            nth, game, turns = task
            judge = self._judge_for(game.variant)
            return nth, rate_turns(game, turns, judge, self._think, self._seed)

        by_game: list[list[Rating]] = [[] for _ in records]
        for nth, rated in self._pool.map(rate, tasks()):
            by_game[nth] += rated
            advance(len(rated))
        return by_game

    def review(self, ratings: Sequence[Sequence[Rating]]) -> Review:
        sample, judge, records = self._sample, self._strategy, self._sample.records
        games = list(zip(records, self._with_reasons(ratings), strict=True))
        moves = [move for _, rated in games for move in rated]
        unrated = [each for record, rated in games for each in Unrated.of(record, rated)]
        variants = dict.fromkeys(map(variant_of, records))
        notes = dict.fromkeys(note for each in variants for note in caveats_of([judge], each))
        if unrated:
            notes[f"{len(unrated):,} of the moves are not rated. {unrated[0].why}"] = None
        files = {each.label: each for each in sample.strategies if kind_of(each) is RULES}

        def situations(label: str) -> list[Situation]:
            return situations_of(label, games, judge, files.get(label), self._seed)

        rules = losses_by_rule([(sample.deal_of(record), rated) for record, rated in games])
        with_rules = dict.fromkeys(rule.strategy for rule in rules if rule.rule)
        return Review(
            records,
            judge,
            self._think,
            moves,
            unrated,
            rules,
            habits_of(games, judge, self._seed),
            [each for found in self._pool.map(situations, with_rules) for each in found],
            [*sample.cautions, *notes],
            sample.origins,
        )

    def _with_reasons(self, ratings: Sequence[Sequence[Rating]]) -> list[list[ReviewedMove]]:
        """Gives each game's moves, with a reason for those that a report may show."""
        by_game = [[rating.move for rating in rated] for rated in ratings]
        places = ((nth, at) for nth, moves in enumerate(by_game) for at in range(len(moves)))
        room = _MOST_EXPLAINED if len(by_game) == 1 else report.TURNING_POINTS
        wanted: dict[int, list[int]] = {}
        seen: dict[object, int] = {}
        for rank, (nth, at) in enumerate(sorted(places, key=lambda p: -by_game[p[0]][p[1]].loss)):
            move = by_game[nth][at]
            cases = seen[move.strategy, move.rule] = seen.get((move.strategy, move.rule), 0) + 1
            if move.loss >= NOTABLE_LOSS and (rank < room or (move.rule and cases <= WORST_CASES)):
                wanted.setdefault(nth, []).append(at)

        def tasks() -> Iterator[tuple[GameUnderReview, int, int]]:
            for nth, moves in wanted.items():
                game = GameUnderReview(self._sample.records[nth])
                yield from ((game, nth, at) for at in moves)

        def explain(task: tuple[GameUnderReview, int, int]) -> tuple[int, int, ReviewedMove]:
            game, nth, at = task
            judge = self._judge_for(game.variant)
            return nth, at, explained(game, ratings[nth][at], judge, self._think, self._seed)

        for nth, at, move in self._pool.map(explain, tasks()):
            by_game[nth][at] = move
        return by_game
