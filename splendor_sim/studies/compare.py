"""`compare`: plays two strategies on the same deals until it can say which is better."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple, Unpack

from splendor_sim.analysis.stats.intervals import Estimate, Sums, mean, share
from splendor_sim.analysis.stats.sequential import Differences
from splendor_sim.arithmetic import divide_up
from splendor_sim.errors import InputError
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.language.model import Strategy
from splendor_sim.notation.wording import counted, listed
from splendor_sim.players.loading import StrategyLike
from splendor_sim.progress import note_on_interrupt
from splendor_sim.rendering.charts import Dot, Intervals
from splendor_sim.rendering.document import INTERVAL, Document, Grid, GridColumn, Row, Section
from splendor_sim.rendering.numbers import figure, with_interval
from splendor_sim.runs.counts import default_games
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.field import (
    SUBJECT,
    Field,
    count_unfinished,
    default_opponent,
    field_of,
    opponents_text,
    setting_data,
    setting_text,
    total,
    unfinished_notes,
    with_opponents,
)
from splendor_sim.studies.options import StudyOptions, count_of
from splendor_sim.studies.results import Reported, public_study

Verdict = Literal["first", "second", "equal", "undecided"]

DEFAULT_MARGIN = 0.02
LIMIT_IN_RUNS = 4
"""The default limit, in multiples of the games that `simulate` plays."""
_OPPONENT = 1
_WINS = "wins"
MANY_UNFINISHED = 0.05
"""From this share on, unfinished games belong in the answer, and not only in a note."""


class Habit(NamedTuple):
    """The mean of a result column for each strategy, and the first's less the second's.

    It only describes the games played: its intervals do not allow for stopping when decided.
    """

    name: str
    first: Estimate
    second: Estimate
    difference: Estimate


@dataclass(frozen=True, repr=False)
class Comparison(Reported):
    """The result of comparing two strategies: the `verdict`, and the `difference` behind it."""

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

    def document(self) -> Document:
        return _document(self)


@public_study
def compare(
    first: StrategyLike,
    second: StrategyLike,
    *,
    players: int = 2,
    margin: float = DEFAULT_MARGIN,
    **options: Unpack[StudyOptions],
) -> Comparison:
    """Plays until one is better, they are equal within `margin`, or `num_games` are played.

    Two players meet head to head. With `against`, or at a larger table, each plays the same deals
    from the same seats against the same opponents, by default `greedy`.
    The other arguments are the options of `splendor-sim compare`.
    """
    if not 0 <= margin < 1:
        raise InputError(
            f"the margin is a share from 0 to below 1, such as 0.02 for 2%, not {margin!r}"
        )
    game, (one, other, *pool) = with_opponents([first, second], options)
    head_to_head = players == 2 and not pool
    pool = pool or [other if head_to_head else default_opponent(game)]
    field = field_of(game, pool, [players], options)
    limit = count_of(options["num_games"])
    return _play_until_decided(one, other, field, head_to_head, margin, limit)


def verdict_of(difference: Estimate, margin: float) -> Verdict:
    """Reads the verdict from the interval of the first's win share less the second's."""
    if difference.excludes(0):
        return "first" if difference.value > 0 else "second"
    return "equal" if -margin <= difference.low and difference.high <= margin else "undecided"


def _play_until_decided(
    first: Strategy,
    second: Strategy,
    field: Field,
    head_to_head: bool,
    margin: float,
    limit: int | None,
) -> Comparison:
    """Plays deals until there is a verdict, or `limit` games. Head to head, `field` is `second`."""
    per_deal = field.games_per_deal * (1 if head_to_head else 2)
    limit = limit or LIMIT_IN_RUNS * default_games([first, second, *field.opponents])
    most = divide_up(limit, per_deal)
    columns = (
        "cards",
        *(award.kind for award in ruleset_of(field.variant).awards(field.variant)),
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
    """Splits deals into growing ranges, so that a clear case ends early and a close one is fast."""
    start = 0
    while start < deals:
        stop = min(start + min(max(largest // 4, start // 4, 1), largest), deals)
        yield range(start, stop)
        start = stop


def _play(
    field: Field, first: Strategy, second: Strategy | None, columns: tuple[str, ...], deals: range
) -> tuple[dict[str, tuple[Numbers, Numbers]], int]:
    """Plays some deals, and gives both strategies' totals in each, and the unfinished games."""
    played = field.play(first, deals)
    more = [] if second is None else field.play(second, deals)
    other, member = (more, SUBJECT) if more else (played, _OPPONENT)
    totals = {
        column or _WINS: (total(played, column), total(other, column, member))
        for column in (None, *columns)
    }
    return totals, count_unfinished([*played, *more], field.variant)


def _document(found: Comparison) -> Document:
    labels = found.first.label, found.second.label
    summary = {
        "first": labels[0],
        "second": labels[1],
        "games": found.games,
        "deals": found.deals,
        **found.difference.row("difference"),
        "verdict": found.verdict,
        "margin": found.margin,
        "unfinished": found.unfinished,
    }
    rates = [
        {"strategy": label, "rate": rate} for label, rate in zip(labels, found.rates, strict=True)
    ]
    habits = [
        {"name": habit.name, **habit.first.row("first", "first_")}
        | habit.second.row("second", "second_")
        | habit.difference.row("difference")
        | {"descriptive": True}
        for habit in found.habits
    ]
    data = summary | setting_data(found.field) | {"players": found.field.variant.players}
    data |= {"head_to_head": found.head_to_head, "win_rate": rates, "habits": habits}
    if found.head_to_head:
        data["against"], how = [], "Head to head, with each deal played from both seats."
    else:
        opponents = opponents_text(found.field)
        how = f"Each plays the same deals, from the same seats, against {opponents}."
    return Document(
        f"Comparing {labels[0]} with {labels[1]}",
        [f"{setting_text(found.field)} {how}"],
        [_verdict(found, rates, summary), _habits(labels, habits)],
        data,
        unfinished_notes(found.unfinished),
    )


def _verdict(found: Comparison, rates: list[dict[str, Any]], summary: Row) -> Section:
    first, second, lead = _better_first(found)
    columns = [GridColumn("strategy", "Strategy"), GridColumn("rate", "Win rate", "percent")]
    chart = Intervals(
        f"The win rate of {first}, less that of {second}",
        "Percentage points, with the 95% interval",
        [Dot("Difference", *lead)],
        unit="points",
        reference=0,
        reference_label="No difference",
    )
    notes = [
        "Play stops as soon as the answer is clear, and the interval allows for that. "
        "For a closer figure, use simulate with a large -n.",
    ]
    return Section(
        "verdict",
        "Verdict",
        _answer(found),
        [Grid(columns, rates)],
        [chart],
        notes,
        rows=[summary],
    )


def _answer(found: Comparison) -> str:
    if found.nobody_won:
        advice = " A higher max_turns may let them finish." * bool(found.unfinished)
        return f"Undecided: nobody won in {counted(found.games, 'game')}.{advice}"
    if (unfinished := found.unfinished / found.games) < MANY_UNFINISHED:
        return _finding(found)
    return f"{_finding(found)} But {figure(unfinished, 'percent')} of the games were unfinished."


def _better_first(found: Comparison) -> tuple[str, str, Estimate]:
    """Gives the two labels, the winner's first, and its lead. Sentence and chart both use this."""
    first, second, lead = found.first.label, found.second.label, found.difference
    return (second, first, -lead) if found.verdict == "second" else (first, second, lead)


def _finding(found: Comparison) -> str:
    first, second, lead = _better_first(found)
    gap, games = with_interval(lead, "points", "percentage points"), counted(found.games, "game")
    if found.verdict == "undecided":
        return (
            f"Too close to call after {games}: the win rate of {first} differs from that of "
            f"{second} by {gap}. A larger -n may settle it."
        )
    if found.verdict == "equal":
        return (
            f"{first} and {second} are equal to within {100 * found.margin:g} percentage points: "
            f"after {games}, their win rates differ by {gap}."
        )
    gap = with_interval(Estimate(*(100 * each for each in lead)), "number", "percentage points")
    return f"{first} is better than {second}: after {games}, its win rate leads by {gap}."


def _habits(labels: tuple[str, str], rows: list[dict[str, Any]]) -> Section:
    clear = [
        f"{figure(abs(row['difference']), digits=2)} "
        f"{'more' if row['difference'] > 0 else 'fewer'} {row['name']}"
        for row in rows
        if not row["low"] <= 0 <= row["high"]
    ]
    answer = "No difference in their play stands out."
    if clear:
        answer = f"In these games, {labels[0]} averaged {listed(clear)} than {labels[1]}."
    columns = [
        GridColumn("name", "In a game"),
        GridColumn("first", labels[0], "number", 2),
        GridColumn("second", labels[1], "number", 2),
        GridColumn("difference", "Difference", "signed", 2, INTERVAL),
    ]
    note = "These figures are descriptive: their intervals do not allow for when play stopped."
    return Section("habits", "How their play differs", answer, [Grid(columns, rows)], notes=[note])
