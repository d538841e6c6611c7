"""A study's tables and charts."""

from collections.abc import Iterator, Sequence
from typing import Any

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.experiments.figures import Figure, StudyResult, ranked
from splendor_sim.experiments.measures import Measure
from splendor_sim.experiments.report.figures import capital, unit_of, verdict
from splendor_sim.experiments.report.published_figures import estimate_of
from splendor_sim.rendering.charts import Chart, Curve, Curves, Dot, Intervals
from splendor_sim.rendering.document import Grid, GridColumn
from splendor_sim.rendering.labels import card_label

FEWEST_IN_A_CURVE = 5
CHARTED_TOP, CHARTED_BOTTOM = 10, 4
UNSEEN_GAP = 0.001


def _by_case(result: StudyResult, measure: Measure) -> list[Figure]:
    """In the file's order, or if the study has cases of its own, by the first level's ranking."""
    figures = [each for each in result.figures if each.measure is measure]
    lead = result.of(result.study.levels[0].name, measure)
    if len(lead) > len(result.study.levels[0].cases):
        lead = [*ranked(lead), *lead]
    order = list(dict.fromkeys(each.case for each in [*lead, *figures]))
    return sorted(figures, key=lambda each: order.index(each.case))


def grids(result: StudyResult) -> Iterator[Grid]:
    for measure in result.study.measures:
        if not (figures := _by_case(result, measure)):
            continue
        paired = bool(figures[0].arms)
        unit = unit_of(measure, paired)
        columns = [
            GridColumn(key, key.capitalize())
            for key in ("case", "level")
            if getattr(figures[0], key)
        ]
        if paired:
            columns += [
                GridColumn(key, key.title(), unit_of(measure)) for key in ("with", "without")
            ]
        title = "Difference" if paired else "Estimate"
        title += ", in percentage points" if unit == "points" else ""
        columns.append(GridColumn("value", title, unit, interval=("low", "high")))
        rows: list[dict[str, Any]] = [
            row_of(figure) | {"said": _said(result, figure)} for figure in figures
        ]
        for nth in range(max(len(figure.fits) for figure in figures)):
            columns.append(GridColumn(f"fit {nth}", f"Fit {nth + 1}", unit))
            for row, figure in zip(rows, figures, strict=True):
                row[f"fit {nth}"] = fit.value if figure.fits and (fit := figure.fits[nth]) else None
        if any(row["said"] for row in rows):
            columns.append(GridColumn("said", "Verdict"))
        yield Grid(columns, rows, capital(measure.noun))


def _said(result: StudyResult, figure: Figure) -> str:
    if figure.rank is not None and figure.contender:
        return result.study.seek if figure.rank == 0 else f"may be {result.study.seek}"
    if figure.rank is not None and result.study.kind == "match" and not figure.is_yardstick:
        return f"not {result.study.seek}"
    return verdict(figure) if figure.p_holm is not None else ""


def row_of(figure: Figure) -> dict[str, Any]:
    row: dict[str, Any] = {"level": figure.level or None, "case": figure.case or None}
    row |= {"measure": figure.measure.key, **dict.fromkeys(("value", "low", "high"))}
    row |= figure.estimate.row("value") if figure.estimate else {}
    if figure.fits:
        unknown = dict.fromkeys(("value", "low", "high"))
        row["fits"] = [fit.row("value") if fit else unknown for fit in figure.fits]
    for name, arm in zip(("with", "without"), figure.arms, strict=False):
        row[name] = arm and arm.value
    if figure.p_holm is not None:
        row |= {"null": figure.null, "p_holm": figure.p_holm, "significant": bool(figure.sign)}
    if figure.rank is not None:
        row |= {"rank": figure.rank + 1, "contender": figure.contender}
    return row


def charts(result: StudyResult) -> Iterator[Chart]:
    for measure in result.study.measures:
        figures = [each for each in _by_case(result, measure) if each.estimate]
        if len(figures) > 1:
            yield _chart(result, measure, figures)


def _dot(case: str, whose: str, estimate: Estimate) -> Dot:
    return Dot(case or whose, estimate.value, estimate.low, estimate.high, case and whose)


def _shared_null(figures: Sequence[Figure]) -> float | None:
    """A few games that nobody wins lower a fair share by less than a chart can show."""
    nulls = [each.null for each in figures if each.null is not None]
    is_shared = len(nulls) == len(figures) and max(nulls) - min(nulls) <= UNSEEN_GAP
    return max(nulls) if is_shared else None


def _chart(result: StudyResult, measure: Measure, figures: Sequence[Figure]) -> Chart:
    study, paired = result.study, bool(figures[0].arms)
    title = f"The change in {measure.noun}" if paired else capital(measure.noun)
    if paired and study.kind == "openings":
        title = "A forced first move: the win rate, less that of the player's own choice"
    unit, reference = unit_of(measure, paired), _shared_null(figures)
    line = "No effect" if paired or study.kind == "cards" else "Fair"
    scale = {"points": "Percentage points", "percent": "Share"}.get(unit, "Mean")
    keys = {case.label: case.key for case in study.levels[0].cases}
    if len(keys) >= FEWEST_IN_A_CURVE and not any(isinstance(key, str) for key in keys.values()):
        curves = []
        for level in dict.fromkeys(each.level for each in figures):
            points = [
                (keys[f.case], *f.estimate) for f in figures if f.level == level and f.estimate
            ]
            curves.append(Curve(level, *zip(*sorted(points), strict=True)))
        return Curves(title, study.varied, scale, curves, unit, reference, line)
    cases = list(dict.fromkeys(each.case for each in figures))
    if len(cases) > max(CHARTED_TOP + CHARTED_BOTTOM, len(keys)):
        cases = cases[:CHARTED_TOP] + cases[-CHARTED_BOTTOM:]
        title += f": the top {CHARTED_TOP} and bottom {CHARTED_BOTTOM}"
    dots = [
        _dot(
            card_label(each.case) if study.kind == "cards" else each.case, each.level, each.estimate
        )
        for each in figures
        if each.estimate and each.case in cases
    ]
    dots += [
        _dot(each.case, each.who, estimate_of(each))
        for each in study.published
        if each.measure is measure
    ]
    return Intervals(title, f"{scale}, with 95% intervals", dots, unit, reference, line)
