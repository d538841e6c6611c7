"""Which strategy wins most."""

from splendor_sim.analysis.findings import Findings
from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.analysis.wins import Wins, count_wins
from splendor_sim.rendering.charts import Dot, Intervals
from splendor_sim.rendering.document import INTERVAL, Grid, GridColumn, Row, Section
from splendor_sim.rendering.numbers import rounded_together, with_interval
from splendor_sim.studies.run_report.sections import SectionResult
from splendor_sim.studies.run_report.sections.columns import GAMES, STRATEGY

COUNTERS = (count_wins,)


def build(findings: Findings) -> SectionResult:
    wins, shape = findings.wins(), findings.shape
    rates = {strategy: wins.rate(strategy) for strategy in wins.strategies}
    by_strategy: dict[int, Row] = {
        who: {"strategy": shape.labels[who], **rate.row("rate"), "games": wins.games(who)}
        for who, rate in rates.items()
    }
    ranked = dict(sorted(rates.items(), key=lambda item: -item[1].value))
    columns = [STRATEGY, GridColumn("rate", "Win rate", "percent", interval=INTERVAL), GAMES]
    chart = Intervals(
        "Win rate of each strategy",
        "Win rate, with its 95% interval",
        [Dot(shape.labels[who], *rate) for who, rate in ranked.items()],
        reference=1 / shape.players,
        reference_label="An even share",
    )
    repeats = any(len(set(lineup)) < shape.players for lineup in shape.lineups.tolist())
    rows = list(by_strategy.values())
    section = Section(
        "win-rate",
        "Win rate",
        _answer(wins, shape.labels, ranked),
        [Grid(columns, [by_strategy[who] for who in ranked])],
        [chart],
        ["A strategy with several seats has the mean win rate of its seats."] if repeats else [],
        rows=rows,
    )
    return section, {"win_rate": rows}


def _answer(wins: Wins, labels: tuple[str, ...], ranked: dict[int, Estimate]) -> str:
    best, *others = ranked
    shown, digits = rounded_together(list(ranked.values()))
    rate = with_interval(shown[0], "percent", "of its games", digits, digits)
    if not others:
        return f"Every seat plays {labels[best]}, which wins {rate}."
    second = others[0]
    rival = f"{labels[second]} wins {with_interval(shown[1], digits=digits, most_digits=digits)}"
    if wins.lead(best, second).low <= 0:
        lead = "The lead is" if others[1:] else "It is"
        return f"{lead} too close to call: {labels[best]} wins {rate}, and {rival}."
    if others[1:]:
        return f"{labels[best]} wins most often: {rate}. Next, {rival}."
    return f"{labels[best]} beats {labels[second]}: it wins {rate}."
