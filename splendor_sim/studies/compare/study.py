"""Plays two strategies on the same deals until it can say which is better."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from splendor_sim.analysis.stats.intervals import Estimate, Sums, mean, share
from splendor_sim.analysis.stats.sequential import Differences
from splendor_sim.arithmetic import divide_up
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.language.model import Strategy
from splendor_sim.notation.wording import counted
from splendor_sim.rendering.numbers import with_interval
from splendor_sim.runs.counts import default_games
from splendor_sim.runs.progress import note_on_interrupt
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.field import SUBJECT, Field, count_unfinished, total

Verdict = Literal["first", "second", "equal", "undecided"]

DEFAULT_MARGIN = 0.02
LIMIT_IN_RUNS = 4
"""The default limit, in multiples of the games that `simulate` plays."""
_OPPONENT = 1
_WINS = "wins"


class Habit(NamedTuple):
    """The mean of a result column for each strategy, and the first's less the second's.

    It only describes the games played: its intervals do not allow for stopping when decided.
    """

    name: str
    first: Estimate
    second: Estimate
    difference: Estimate


@dataclass(frozen=True)
class Comparison:
    first: Strategy
    second: Strategy
    field: Field
    head_to_head: bool
    margin: float
    verdict: Verdict
    difference: Estimate
    """The first's win share less the second's. The interval allows for stopping when decided."""
    rates: tuple[float, float]
    habits: tuple[Habit, ...]
    deals: int
    games: int
    unfinished: int
    nobody_won: bool


def verdict_of(difference: Estimate, margin: float) -> Verdict:
    if difference.excludes(0):
        return "first" if difference.value > 0 else "second"
    return "equal" if -margin <= difference.low and difference.high <= margin else "undecided"


def compare(
    first: Strategy,
    second: Strategy,
    field: Field,
    head_to_head: bool,
    margin: float,
    limit: int | None,
) -> Comparison:
    """Head to head, the field is the second strategy."""
    per_deal = field.games_per_deal * (1 if head_to_head else 2)
    limit = limit or LIMIT_IN_RUNS * default_games([first, second, *field.opponents])
    most = divide_up(limit, per_deal)
    columns = (
        "cards",
        ruleset_of(field.variant.game).prizes,
        "reserves",
        "turns",
        "points",
    )
    play = partial(_play, field, first, None if head_to_head else second, columns)
    lead, deals, unfinished = Differences(field.whole), 0, 0
    sums: defaultdict[str, list[Sums]] = defaultdict(lambda: [Sums()] * 3)
    difference: Estimate | None = None

    def so_far() -> str:
        if difference is None:
            return "Too few games were played for anything to be known yet."
        gap = with_interval(difference, "points", "percentage points")
        return (
            f"So far, after {counted(deals * per_deal, 'game')}, the win rate of {first.label} "
            f"differs from that of {second.label} by {gap}."
        )

    with (
        field.workers([first, second], most * per_deal) as (pool, advance),
        note_on_interrupt(so_far),
    ):
        for totals, stalled in pool.map(
            play, _growing(most, field.deals_per_task([first, second]))
        ):
            for name, (one, other) in totals.items():
                parts = zip(sums[name], (one, other, one - other), strict=True)
                sums[name] = [so_far + Sums.of(values) for so_far, values in parts]
            one, other = totals[_WINS]
            lead.add(one - other)
            deals, unfinished = deals + len(one), unfinished + stalled
            difference = lead.estimate()
            advance(len(one) * per_deal)
            if verdict_of(difference, margin) != "undecided":
                break
    difference = lead.estimate()
    rates = share(sums[_WINS][0], field.whole).value, share(sums[_WINS][1], field.whole).value
    nobody_won = unfinished == deals * per_deal or (head_to_head and not any(rates))
    return Comparison(
        first,
        second,
        field,
        head_to_head,
        margin,
        "undecided" if nobody_won else verdict_of(difference, margin),
        difference,
        rates,
        tuple(Habit(name, *(mean(each, field.weight) for each in sums[name])) for name in columns),
        deals,
        deals * per_deal,
        unfinished,
        nobody_won,
    )


def _growing(deals: int, largest: int) -> Iterator[range]:
    """Pieces that start small, so that a clear case ends early and a close one runs at speed."""
    start = 0
    while start < deals:
        stop = min(start + min(max(largest // 4, start // 4, 1), largest), deals)
        yield range(start, stop)
        start = stop


def _play(
    field: Field, first: Strategy, second: Strategy | None, columns: tuple[str, ...], deals: range
) -> tuple[dict[str, tuple[Numbers, Numbers]], int]:
    """Both strategies' totals for each deal, and how many games were unfinished."""
    played = field.play(first, deals)
    more = [] if second is None else field.play(second, deals)
    other, member = (more, SUBJECT) if more else (played, _OPPONENT)
    totals = {
        column or _WINS: (total(played, column), total(other, column, member))
        for column in (None, *columns)
    }
    return totals, count_unfinished([*played, *more], field.variant)
