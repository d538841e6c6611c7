"""Which of two strategies is better, and how their play differs."""

from typing import Any

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.notation.wording import counted, listed
from splendor_sim.rendering.charts import Dot, Intervals
from splendor_sim.rendering.document import INTERVAL, Document, Grid, GridColumn, Row, Section
from splendor_sim.rendering.numbers import figure, with_interval
from splendor_sim.studies.compare.study import Comparison
from splendor_sim.studies.field_report import opponents, setting, setting_data, unfinished_notes

MANY_UNFINISHED = 0.05
"""From this share on, unfinished games belong in the answer, and not only in a note."""


def document(found: Comparison) -> Document:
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
        how = f"Each plays the same deals, from the same seats, against {opponents(found.field)}."
    return Document(
        f"Comparing {labels[0]} with {labels[1]}",
        [f"{setting(found.field)} {how}"],
        [_verdict(found, rates, summary), _habits(labels, habits)],
        data,
        unfinished_notes(found.unfinished),
    )


def _verdict(found: Comparison, rates: list[dict[str, Any]], summary: Row) -> Section:
    first, second = found.first.label, found.second.label
    columns = [GridColumn("strategy", "Strategy"), GridColumn("rate", "Win rate", "percent")]
    chart = Intervals(
        f"The win rate of {first}, less that of {second}",
        "Percentage points, with the 95% interval",
        [Dot("Difference", *found.difference)],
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


def _finding(found: Comparison) -> str:
    first, second, lead = found.first.label, found.second.label, found.difference
    if found.verdict == "second":
        first, second, lead = second, first, Estimate(-lead.value, -lead.high, -lead.low)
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
