"""A study's charts: curves along a varied number, or else a row of intervals for each case."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.experiments.estimates import Figure, StudyResult, ranked
from splendor_sim.experiments.model import Study, short_value
from splendor_sim.experiments.tables import by_case, title_of
from splendor_sim.experiments.wording import capital, unit_of
from splendor_sim.rendering.charts import Chart, Curve, Curves, Dot, Intervals
from splendor_sim.rendering.labels import COST_KEY, card_label

FEWEST_IN_A_SWEEP, FEWEST_IN_A_GRID = 5, 3
"""How many values a setting needs to be drawn as an axis."""
MOST_CURVES, MOST_PANELS, MOST_ROWS = 6, 12, 50
CHARTED_TOP, CHARTED_BOTTOM = 10, 4
ONE_LINE = 0.005
"""Fair shares that differ by less than this are drawn as one line."""
FAIR = "Fair share"


def charts_of(result: StudyResult) -> Iterator[Chart]:
    """A chart for each measure that has more than one figure."""
    study = result.study
    for measure in study.measures:
        figures = [each for each in by_case(result, measure) if each.estimate]
        if len(figures) < 2:
            continue
        title = title_of(study, measure)
        if figures[0].arms and study.kind == "openings":
            title += " after a forced first move, less that after its own choice"
        elif figures[0].arms:
            title = f"the change in {title}"
        yield _curves(study, figures, capital(title)) or _intervals(study, figures, capital(title))


def _scale(figures: Sequence[Figure]) -> str:
    unit = unit_of(figures[0].measure, bool(figures[0].arms))
    return {"points": "Percentage points", "percent": "Share"}.get(unit, "Mean")


def _reference(figures: Sequence[Figure]) -> tuple[float | None, str]:
    """The line that all the figures are tested against, if they share one, and its label."""
    nulls = [each.null for each in figures if each.null is not None]
    if not nulls or max(nulls) - min(nulls) >= ONE_LINE:
        return None, ""
    return fmean(nulls), FAIR if figures[0].measure.fair and not figures[0].arms else "No effect"


def _curves(study: Study, figures: Sequence[Figure], title: str) -> Curves | None:
    """Curves along the varied number that has most values, or None if they would not be clear.

    In a grid, a second setting gives the curves, and levels and further settings give panels.
    """
    cases = study.levels[0].cases
    values = {key: {case.settings[key] for case in cases} for key in study.varied}
    numeric = [key for key in values if not any(isinstance(each, str) for each in values[key])]
    axis = max(numeric, key=lambda key: len(values[key]), default="")
    if len(values.get(axis, ())) < (FEWEST_IN_A_GRID if study.is_grid else FEWEST_IN_A_SWEEP):
        return None
    others = [key for key in values if key != axis]
    series = next((key for key in others if len(values[key]) <= MOST_CURVES), None)
    line, label = _reference(figures)
    points: dict[tuple[str, str], dict[float, Estimate]] = {}
    for each in figures:
        assert each.estimate
        settings = study.settings_of(each.case)
        named = {key: f"{study.varied[key]} = {short_value(settings[key])}" for key in others}
        curve, levels = (named.pop(series), [each.level]) if series else (each.level, [])
        panel, x = ", ".join(filter(None, [*levels, *named.values()])), float(settings[axis])
        points.setdefault((panel, curve), {})[x] = each.estimate
        if line is None and each.null is not None:
            fair = points.setdefault((panel, FAIR), {}).setdefault(x, Estimate(*[each.null] * 3))
            if abs(fair.value - each.null) >= ONE_LINE:
                return None  # The curves of one panel would need different fair lines.
    if len({panel for panel, _ in points}) > MOST_PANELS:
        return None
    curves = []
    for (panel, curve), by_x in sorted(points.items(), key=lambda item: item[0][1] == FAIR):
        xs = sorted(by_x)
        ys, lows, highs = zip(*(by_x[x] for x in xs), strict=True)
        curves.append(Curve(curve, xs, ys, lows, highs, panel))
    unit = unit_of(figures[0].measure, bool(figures[0].arms))
    scale = f"{_scale(figures)}, with 95% intervals"
    return Curves(title, study.varied[axis], scale, curves, unit, line, label)


def _intervals(study: Study, figures: Sequence[Figure], title: str) -> Intervals:
    """A row for each case, with a dot for each level. Of very many, the top and bottom ones."""
    measure, cases = figures[0].measure, list(dict.fromkeys(each.case for each in figures))
    if len(cases) > max(CHARTED_TOP + CHARTED_BOTTOM, min(len(study.levels[0].cases), MOST_ROWS)):
        first = [each for each in figures if each.level == figures[0].level]
        order = ranked(first) or sorted(first, key=lambda f: -f.estimate.value if f.estimate else 0)
        cases = [each.case for each in order[:CHARTED_TOP] + order[CHARTED_TOP:][-CHARTED_BOTTOM:]]
        figures = [each for case in cases for each in figures if each.case == case]
        title += f": the top {CHARTED_TOP} and bottom {CHARTED_BOTTOM}"
    axis, (line, label) = f"{_scale(figures)}, with 95% intervals", _reference(figures)
    dots = [_dot(each.case, each.level, each.estimate) for each in figures if each.estimate]
    dots += [_dot(p.case, p.who, p.estimate) for p in study.published if p.measure is measure]
    if line is None:
        fair = {(f.case or f.level, round(f.null, 3)): 0 for f in figures if f.null is not None}
        dots += [Dot(row, share, share, share, FAIR) for row, share in fair]
    if study.kind == "cards":
        short = [Dot(card_label(d.label), d.value, d.low, d.high, d.group) for d in dots]
        # The key goes on the chart itself, since the index shows charts without their notes.
        dots, axis = short, axis if short == dots else f"{axis}. {COST_KEY}"
    return Intervals(title, axis, dots, unit_of(measure, bool(figures[0].arms)), line, label)


def _dot(case: str, whose: str, estimate: Estimate) -> Dot:
    """A dot in its case's row. If the study has no cases, each level or source is a row."""
    return Dot(case or whose, estimate.value, estimate.low, estimate.high, case and whose)
