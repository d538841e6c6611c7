"""Reviews some recorded games, on all cores."""

import json
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial

from splendor_sim.arithmetic import divide_up
from splendor_sim.errors import InputError
from splendor_sim.language.model import Strategy
from splendor_sim.notation.records.writing import Record
from splendor_sim.players.master.kind import think_of
from splendor_sim.players.master.opinions import Judge
from splendor_sim.players.registry import caveats_of
from splendor_sim.runs.progress import progress_bar
from splendor_sim.runs.workers import workers
from splendor_sim.studies.review.blame import RuleLoss, losses_by_rule
from splendor_sim.studies.review.rating import GameUnderReview, ReviewedMove, rate_turns
from splendor_sim.variants.variant import Variant

MOST_GAMES = 2000
DEFAULT_SEATS = 120
"""Of a run, it takes by default at most so many games, divided by the players in one."""
DEFAULT_MOVES = 3000
"""Without being told which games, a review takes them until it has so many moves."""
_LEAST_THINK, _MOST_THINK, _THINK_TIMES_MOVES = 100, 2000, 300_000
_THINK_IN_A_TASK = 8000


@dataclass(frozen=True)
class Review:
    records: list[Record]
    judge: Strategy
    think: int
    moves: list[ReviewedMove]
    rules: list[RuleLoss]
    notes: list[str]


def spread_games(count: int, games: int, seatings: int) -> list[int]:
    """So many of a run's games, from as many deals as there are, with the seatings in rotation."""
    deals = games // seatings
    places = (divmod(nth, deals) for nth in range(min(count, games)))
    return [deal * seatings + (deal + lap) % seatings for lap, deal in places]


def within_default(records: Iterable[Record]) -> Iterator[Record]:
    moves = 0
    for record in records:
        yield record
        if (moves := moves + len(record["turns"])) >= DEFAULT_MOVES:
            return


def _deal_of(record: Record, seatings: int | None) -> Hashable:
    """`seatings` is that of the record's run. Without one, a deal is known by its set-up."""
    if seatings or "position" in record["setup"]:
        return int(record["number"] // (seatings or 1))
    return json.dumps(record["setup"], sort_keys=True)


def review(
    records: list[Record],
    seatings: int | None,
    strategy: Strategy,
    seed: int,
    jobs: int | None,
    progress: bool,
) -> Review:
    """The fewer the moves, the further the judge looks, unless it has a `think` of its own."""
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
