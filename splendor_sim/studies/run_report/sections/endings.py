"""How games end."""

from splendor_sim.analysis.endings import Endings, count_endings, count_victories
from splendor_sim.analysis.findings import Findings
from splendor_sim.notation.wording import counted, listed
from splendor_sim.rendering.charts import Chart, Dot, Intervals, Shares
from splendor_sim.rendering.document import INTERVAL, Grid, GridColumn, Row, Section
from splendor_sim.rendering.numbers import (
    adding_up,
    digits_for,
    figure,
    rounded_together,
    with_interval,
)
from splendor_sim.studies.run_report.sections import SectionResult
from splendor_sim.studies.run_report.sections.columns import GAMES, STRATEGY

COUNTERS = (count_endings, count_victories)


def build(findings: Findings) -> SectionResult:
    endings, game = findings.endings(), findings.shape.game
    shares = {ending: endings.share(ending) for ending in game.endings}
    rows: list[Row] = [
        {"ending": ending, **share.row("share"), "games": endings.games(ending)}
        for ending, share in shares.items()
    ]
    columns = [
        GridColumn("ending", "Ending"),
        GridColumn("share", "Share", "percent", 1, INTERVAL),
        GAMES,
    ]
    grids = [Grid(columns, rows)]
    dots = [Dot(ending, *share) for ending, share in shares.items()]
    charts: list[Chart] = [
        Intervals("How games end", "Share of games, with its 95% interval", dots)
    ]
    data, notes = {"endings": rows}, []
    if game.victories:
        data["victories"] = _victories(findings)
    if data.get("victories"):
        grid, chart = _victories_shown(data["victories"], game.victories)
        grids.append(grid)
        charts.append(chart)
        notes.append(
            f"A game's ending is the first that holds of {listed(game.victories)}. One win can "
            "meet several of them, so a strategy's shares can add up to more than 100%."
        )
    answer = _answer(endings, game.endings, game.victories)
    return Section("endings", "Endings", answer, grids, charts, notes), data


def _answer(endings: Endings, names: tuple[str, ...], victories: tuple[str, ...]) -> str:
    def ends(ending: str) -> str:
        if ending == names[-1]:
            return "unfinished"
        return f"by {ending}" if ending in (names[0], *victories) else f"in {ending}"

    first, *rest = sorted(filter(endings.games, names), key=lambda name: -endings.games(name))
    if not rest:
        return f"Every game ends {ends(first)}."
    rounded, digits = rounded_together([endings.share(name) for name in names])
    shares = dict(zip(names, rounded, strict=True))
    others = [
        f"{figure(shares[name].value, 'percent', digits)} {ends(name)}"
        if shares[name].value
        else f"{counted(endings.games(name), 'game')} {ends(name)}"
        for name in rest
    ]
    commonest = with_interval(
        shares[first], "percent", f"of games end {ends(first)}", digits, digits
    )
    answer = listed([commonest, *others])
    if shares[rest[0]].high >= shares[first].low:
        return f"The commonest ending is too close to call: {answer}."
    return f"{answer}."


def _victories(findings: Findings) -> list[Row]:
    victories, shape = findings.victories(), findings.shape
    return [
        {"strategy": shape.labels[who], "victory": victory}
        | victories.share(who, victory).row("share")
        | {"wins": victories.wins(who, victory)}
        for who in victories.strategies
        for victory in shape.game.victories
    ]


def _victories_shown(rows: list[Row], victories: tuple[str, ...]) -> tuple[Grid, Shares]:
    by_label: dict[str, list[Row]] = {}
    for row in rows:
        by_label.setdefault(row["strategy"], []).append(row)
    shares = [[row["share"] for row in group] for group in by_label.values()]
    # The narrowest interval sets the decimals of every column, so that each row can add up.
    digits = digits_for(min(row["high"] - row["low"] for row in rows), "percent", 0)
    wide: list[dict[str, object]] = [{"strategy": label} for label in by_label]
    for cells, group, parts in zip(wide, by_label.values(), shares, strict=True):
        for name, row, part in zip(victories, group, adding_up(parts, digits), strict=True):
            cells |= {name: part, f"{name}_low": row["low"], f"{name}_high": row["high"]}
    columns = [
        GridColumn(name, f"By {name}", "percent", digits, (f"{name}_low", f"{name}_high"))
        for name in victories
    ]
    title = "How each strategy wins"
    chart = Shares(title, "Share of its wins", list(by_label), victories, shares)
    return Grid([STRATEGY, *columns], wide, title), chart
