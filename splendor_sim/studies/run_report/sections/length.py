"""How long games last, and what players and winners have by the end."""

from splendor_sim.analysis.findings import Findings
from splendor_sim.analysis.length import Length, count_length, measures
from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.analysis.tallies import quantile
from splendor_sim.rendering.charts import Histogram
from splendor_sim.rendering.document import INTERVAL, Grid, GridColumn, Row, Section
from splendor_sim.rendering.numbers import figure, with_interval
from splendor_sim.studies.run_report.sections import SectionResult
from splendor_sim.studies.run_report.sections.columns import STRATEGY

COUNTERS = (count_length,)
CHARTED = 0.999


def build(findings: Findings) -> SectionResult:
    length, shape = findings.length(), findings.shape
    names = measures(shape.game)
    rows: list[Row] = [
        {"strategy": shape.labels[who]}
        | _columns({name: length.of_strategy(who, name) for name in names})
        for who in length.strategies
    ]
    groups = {"all players": {name: length.of_all(name) for name in names}}
    if length.has_winners:
        groups["winners"] = {name: length.of_winners(name) for name in names}
    overall: list[Row] = [{"group": group} | _columns(means) for group, means in groups.items()]
    columns = [GridColumn("turns", "Turns", "number", interval=INTERVAL)]
    columns += [GridColumn(name, name.capitalize(), "number", 2) for name in names[1:]]
    grids = [Grid([GridColumn("group", "Mean of"), *columns], overall)]
    if rows[1:]:
        grids.append(Grid([STRATEGY, *columns], rows))
    seats = length.seats_by_turns
    shares = (seats / seats.sum()).tolist()
    histogram: list[Row] = [
        {"turns": turns, "share": share} for turns, share in enumerate(shares) if share
    ]
    answer = _answer(length, groups, names[-1])
    notes = ["Turns are each player's own, and cards are those bought."]
    if findings.endings().unfinished:
        notes.append("Unfinished games are counted as they stood when they were stopped.")
    chart = _chart(length, shares, groups["all players"]["turns"].value)
    section = Section("length", "Length", answer, grids, [chart], notes, rows=rows)
    return section, {"length": rows, "length_overall": overall, "length_histogram": histogram}


def _columns(means: dict[str, Estimate]) -> dict[str, float]:
    """`low` and `high` bound the turns, `cards_low` and `cards_high` the cards, and so on."""
    row: dict[str, float] = {}
    for name, mean in means.items():
        row |= mean.row(name, "" if name == "turns" else f"{name}_")
    return row


def _answer(length: Length, groups: dict[str, dict[str, Estimate]], prizes: str) -> str:
    turns = with_interval(groups["all players"]["turns"], "number", "turns")
    least, most = (quantile(length.seats_by_turns, share) for share in (0.05, 0.95))
    answer = f"Each player takes {turns} on average"
    answer += f", and {least} to {most} at least nine times in ten." if most > least else "."
    if winners := groups.get("winners"):
        answer += (
            f" The winner ends with {with_interval(winners['cards'], 'number', 'cards')} and "
            f"{figure(winners[prizes].value, digits=2)} {prizes}."
        )
    return answer


def _chart(length: Length, shares: list[float], mean: float) -> Histogram:
    first = next(turns for turns, share in enumerate(shares) if share)
    last = quantile(length.seats_by_turns, CHARTED)
    beyond = sum(shares[last + 1 :])
    axis = "Turns taken by one player"
    if beyond:
        axis += f" (under 0.1% take more, up to {len(shares) - 1})"
    turns = range(first, last + 1)
    return Histogram(
        "How long games last",
        axis,
        "Share of seats",
        turns,
        shares[first : last + 1],
        mean,
        "The mean",
    )
