"""What each seat is worth."""

from splendor_sim.analysis.findings import Findings
from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.analysis.wins import count_wins
from splendor_sim.notation.wording import listed, ordinal
from splendor_sim.rendering.charts import Dot, Intervals
from splendor_sim.rendering.document import INTERVAL, Grid, GridColumn, Row, Section
from splendor_sim.rendering.numbers import figure, rounded_together, with_interval
from splendor_sim.studies.run_report.sections import SectionResult

COUNTERS = (count_wins,)


def build(findings: Findings) -> SectionResult:
    wins, players = findings.wins(), findings.shape.players
    rates = [wins.seat_rate(seat) for seat in range(players)]
    rows: list[Row] = [{"seat": seat, **rate.row("rate")} for seat, rate in enumerate(rates)]
    names = [f"{ordinal(seat + 1)} (seat {seat})" for seat in range(players)]
    title, answer = "First player", _answer(rates, wins.first_seat_lead())
    if position := findings.run.settings.position:
        names = [f"{player.name} (seat {seat})" for seat, player in enumerate(position.players)]
        title, answer = "Seats", _chances(names, rates)
    grid = Grid(
        [
            GridColumn("order", "Player" if position else "Plays"),
            GridColumn("rate", "Win rate", "percent", interval=INTERVAL),
        ],
        [{"order": name, **row} for name, row in zip(names, rows, strict=True)],
    )
    even = sum(rate.value for rate in rates) / players
    chart = Intervals(
        "Win rate by order of play",
        "Win rate, with its 95% interval",
        [Dot(name, *rate) for name, rate in zip(names, rates, strict=True)],
        reference=even,
        reference_label="An even share",
    )
    section = Section("first-player", title, answer, [grid], [chart], rows=rows)
    return section, {"first_player": rows}


def _chances(names: list[str], rates: list[Estimate]) -> str:
    shown, digits = rounded_together(rates)
    chances = [
        f"{name} wins {with_interval(rate, digits=digits, most_digits=digits)}"
        for name, rate in zip(names, shown, strict=True)
    ]
    return f"From this position, {listed(chances)}."


def _answer(rates: list[Estimate], lead: Estimate) -> str:
    if not lead.excludes(0):
        verdict = "Whether going first helps is too close to call"
    else:
        verdict = f"Going first {'helps' if lead.value > 0 else 'hurts'}"
    (first, *others), digits = rounded_together(rates)
    rest = listed([figure(rate.value, "percent", digits) for rate in others])
    who = "the others" if others[1:] else "the second"
    wins = with_interval(first, "percent", "of games", digits, digits)
    return f"{verdict}: the first player wins {wins}, and {who} {rest}."
