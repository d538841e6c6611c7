"""One number for the strength of each strategy."""

from splendor_sim.analysis.findings import Findings
from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.analysis.wins import count_wins
from splendor_sim.notation.wording import listed
from splendor_sim.rendering.charts import Dot, Intervals
from splendor_sim.rendering.document import INTERVAL, Grid, GridColumn, Row, Section
from splendor_sim.rendering.numbers import with_interval
from splendor_sim.studies.run_report.sections import SectionResult
from splendor_sim.studies.run_report.sections.columns import STRATEGY

COUNTERS = (count_wins,)
TITLE = "Ratings"
SCALE = (
    "Ratings have mean 0 and allow for seats and opponents. A lead of 100 Elo means 64 wins for "
    "the other's 36. A game that nobody won counts as a draw."
)


def build(findings: Findings) -> SectionResult:
    wins = findings.wins()
    labels = [findings.shape.labels[who] for who in wins.strategies]
    if len(labels) < 2:
        answer = f"Only {labels[0]} has played, so there is nothing to rate it against."
        columns = {"strategy": str} | dict.fromkeys(("elo", *INTERVAL), float)
        return Section("ratings", TITLE, answer, rows=[], empty_columns=columns), {"ratings": []}
    ratings = wins.ratings()
    ranked = sorted(range(len(labels)), key=lambda place: -ratings.elo[place])
    elos = {labels[place]: ratings.of(place) for place in ranked}
    rows: list[Row] = [{"strategy": label, **elo.row("elo")} for label, elo in elos.items()]
    chart = Intervals(
        "Rating of each strategy",
        "Elo, with its 95% interval",
        [Dot(label, *elo) for label, elo in elos.items()],
        "signed",
        reference=0,
        reference_label="The mean",
    )
    notes = [SCALE]
    winless = [findings.shape.labels[who] for who in wins.strategies if not wins.rate(who).value]
    unbeaten = [findings.shape.labels[who] for who in wins.strategies if wins.rate(who).value == 1]
    if (extremes := unbeaten + winless) and len(winless) < len(labels):
        notes.append(
            f"The games set no limit to the rating of {listed(extremes)}, having only wins or "
            "only losses. A small penalty keeps it finite, and the true gap may be wider."
        )
    grid = Grid([STRATEGY, GridColumn("elo", "Elo", "signed", 0, INTERVAL)], rows)
    answer = _answer(elos, ratings.gap(ranked[0], ranked[1]))
    return Section("ratings", TITLE, answer, [grid], [chart], notes), {"ratings": rows}


def _answer(elos: dict[str, Estimate], gap: Estimate) -> str:
    best, second, *_ = elos
    lead = with_interval(gap, "number", "Elo", digits=0)
    if gap.low <= 0:
        return f"The top place is too close to call: {best} leads {second} by {lead}."
    return f"{best} is the strongest, ahead of {second} by {lead}."
