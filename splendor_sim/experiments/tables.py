"""A study's figures as rows for JSON and CSV, and as tables, also beside published figures."""

from collections.abc import Iterator, Sequence
from typing import Any

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.experiments.estimates import Figure, StudyResult, overlap, ranked, similar
from splendor_sim.experiments.measures import Measure
from splendor_sim.experiments.model import PublishedFigure, Study, short_value
from splendor_sim.experiments.wording import bare, capital, ranged, stated, unit_of, verdict
from splendor_sim.games.ruleset import base_ruleset
from splendor_sim.notation.wording import counted
from splendor_sim.rendering.document import Grid, GridColumn, Row
from splendor_sim.rendering.numbers import Unit, figure

PUBLISHED = "Beside published figures"
SIDES = ("with", "without")
VISIBLE = 0.0005
"""The least change in a share that its one decimal can show."""


def rows_of(result: StudyResult) -> Iterator[dict[str, Any]]:
    """A row for each figure, with the keys that JSON and CSV give it."""
    for each in result.figures:
        row: dict[str, Any] = {"level": each.level or None, "case": each.case or None}
        if result.study.varied:
            row["settings"] = dict(result.study.settings_of(each.case))
        row |= {"measure": each.measure.key, "deals": each.deals, **_keys(each.estimate)}
        for side, arm in zip(SIDES, each.arms, strict=False):
            row |= _keys(arm, side, f"{side}_")
        if each.fits:
            row["fits"] = [_keys(fit) for fit in each.fits]
        if each.p_holm is not None:
            row |= {"null": each.null, "p_holm": each.p_holm, "significant": bool(each.sign)}
            row["verdict"] = verdict(each)
        if each.rank is not None:
            row |= {"rank": each.rank + 1, "contender": each.contender}
        yield row


def _keys(estimate: Estimate | None, name: str = "value", prefix: str = "") -> dict[str, Any]:
    """A value and the ends of its interval, which are all None if it never happened."""
    keys = name, f"{prefix}low", f"{prefix}high"
    return dict(zip(keys, estimate or (None, None, None), strict=True))


def by_case(result: StudyResult, measure: Measure) -> list[Figure]:
    """A measure's figures in the order shown: the file's, or by rank for cards and the like."""
    figures = [each for each in result.figures if each.measure is measure]
    first = result.of(result.study.levels[0].name, measure)
    if len(first) > len(result.study.levels[0].cases):
        first = [*ranked(first), *first]
    order = list(dict.fromkeys(each.case for each in [*first, *figures]))
    return sorted(figures, key=lambda each: order.index(each.case))


def title_of(study: Study, measure: Measure) -> str:
    """What a table or chart shows. Unlike the measure's noun, it says whose figure that is."""
    noun, runs = measure.noun, study.runs
    if not measure.of_subject:
        return noun
    names = {_unaltered(run.strategies[0].label) for run in runs}
    who = names.pop() if len(names) == 1 else "the player under study"
    opponents = {each.label for run in runs for each in run.strategies[1:]}
    if all(len(set(run.strategies)) == 1 for run in runs):
        against = "its own play"
    elif len(opponents) == 1:
        against = "the unchanged " * (who in opponents) + opponents.pop()
    elif all(len({_unaltered(each.label) for each in run.strategies}) == 1 for run in runs):
        against = "its unchanged self"
    else:
        against = "its opponents"
    return f"{noun}, for {who} against {against}"


def _unaltered(label: str) -> str:
    """A strategy's label without what an experiment's parameters and forbids add to it."""
    return label.partition(":")[0].removeprefix("restricted ")


class _FigureColumn(GridColumn):
    """A column of figures that are already in words, so that each has the digits of the answer."""

    def cells(self, rows: Sequence[Row]) -> list[str]:
        return [row.get(self.key) or "-" for row in rows]


def figure_grids(result: StudyResult) -> Iterator[Grid]:
    """A table for each measure. Columns that no row needs are left out."""
    study = result.study
    for measure in study.measures:
        if not (figures := by_case(result, measure)):
            continue
        unit = unit_of(measure, bool(figures[0].arms))
        value = "Difference" if figures[0].arms else "Estimate"
        value += ", in percentage points" if unit == "points" else ""
        names = {
            "case": "Card: id, colour, points and cost" if _is_cards(result, measure) else "Case"
        }
        if study.is_grid and not measure.has_own_cases:
            names = dict(study.varied)
        numbers = {"with": "With", "without": "Without", "value": value}
        numbers |= {f"fit {n}": f"Fit {n}" for n in range(1, max(len(f.fits) for f in figures) + 1)}
        if any(f.unwon >= VISIBLE and not f.arms for f in figures):
            numbers["fair"] = "Fair share"
        columns = [GridColumn(*pair) for pair in (*names.items(), ("level", "Level"))]
        columns += [_FigureColumn(key, title, unit) for key, title in numbers.items()]
        columns.append(GridColumn("verdict", "Verdict"))
        rows = [_cells(result, each, unit) for each in figures]
        needed = [each for each in columns if any(row.get(each.key) for row in rows)]
        yield Grid(needed, rows, capital(title_of(study, measure)))


def _is_cards(result: StudyResult, measure: Measure) -> bool:
    return result.study.kind == "cards" and measure.key == "cards"


def _cells(result: StudyResult, found: Figure, unit: Unit) -> dict[str, str]:
    """One row of a table, in words."""

    def text(estimate: Estimate | None, unit: Unit) -> str:
        return ranged(estimate, unit) if estimate else "-"

    settings = result.study.settings_of(found.case)
    cells = {key: short_value(value) for key, value in settings.items()}
    cells |= {"case": found.case, "level": found.level, "value": text(found.estimate, unit)}
    for side, arm in zip(SIDES, found.arms, strict=False):
        cells[side] = text(arm, unit_of(found.measure))
    cells |= {f"fit {n}": text(fit, unit) for n, fit in enumerate(found.fits, 1)}
    said = [verdict(found)]
    if found.contender:
        leaders = sum(each.contender for each in result.of(found.level, found.measure))
        said.insert(0, "may be " * (leaders > 1) + result.study.seek)
    elif found.rank is not None and not any(said):
        said = [f"not {result.study.seek}"]
    fair = figure(found.null or 0, "percent")
    return cells | {"fair": fair, "verdict": "; ".join(filter(None, said))}


def _beside(result: StudyResult, published: PublishedFigure) -> Iterator[tuple[Figure, str]]:
    """Our figure at each level, with a word on how it compares with the published one."""
    theirs = published.estimate
    for ours in result.figures:
        if ours.measure is published.measure and ours.case == published.case and ours.estimate:
            if similar(ours.estimate, theirs, ours.measure):
                yield ours, "similar"
            elif overlap(ours.estimate, theirs):
                yield ours, "cannot be told apart"
            else:
                yield ours, "higher" if ours.estimate.value > theirs.value else "lower"


def published_rows(result: StudyResult) -> list[Row]:
    """What JSON says of the study's published figures."""
    return [
        {
            "who": each.who,
            "measure": each.measure.key,
            "case": each.case or None,
            **_keys(each.estimate if each.estimate.low < each.estimate.high else None),
            "value": each.value,
            "games": each.games,
            "source": each.source,
            "ours": [{"level": f.level or None, "is": how} for f, how in _beside(result, each)],
        }
        for each in result.study.published
    ]


def sources_of(study: Study) -> dict[str, int]:
    """The sources of the study's published figures, each with the number of its footnote."""
    cited = dict.fromkeys(each.source for each in study.published)
    return {source: number for number, source in enumerate(cited, 1)}


def _what(study: Study, cases: str, measure: Measure) -> str:
    game = base_ruleset(study.runs[0].variant.game).title
    return f"{', '.join(filter(None, [game, cases]))}: {measure.noun}"


def _among(who: str, games: int | None) -> str:
    return f"{capital(who)}, {counted(games, 'game')}" if games else capital(who)


def published_grid(result: StudyResult) -> Grid:
    """The table that sets each published figure beside ours at every level."""
    study, rows = result.study, []
    for each in study.published:
        row = {
            "what": _what(study, each.case, each.measure),
            "who": f"{_among(each.who, each.games)} [{sources_of(study)[each.source]}]",
            "value": ranged(each.estimate, unit_of(each.measure)),
        }
        row |= {f"at {f.level}": f"{how}: {stated(f, False)}" for f, how in _beside(result, each)}
        rows.append(row)
    titles = {"what": "Figure", "who": "Among", "value": "Published"}
    titles |= {f"at {level.name}": level.name or "Ours" for level in study.levels}
    return Grid([GridColumn(*pair) for pair in titles.items()], rows, PUBLISHED)


def brief_published_grid(results: Sequence[StudyResult]) -> Grid:
    """The index's table: the first level only, with all the cases of a figure in one row."""
    rows, levels = [], set()
    for result in results:
        groups: dict[tuple[Measure, str], list[tuple[PublishedFigure, Figure, str]]] = {}
        for each in result.study.published:
            for ours, how in _beside(result, each):
                if ours.level == result.study.levels[0].name:
                    groups.setdefault((each.measure, each.who), []).append((each, ours, how))
                    levels.add(ours.level)
        for (measure, who), group in groups.items():
            theirs, found, standings = zip(*group, strict=True)
            unit, cases = unit_of(measure), _shortened([each.case for each in theirs])
            rows.append(
                {
                    "what": _what(result.study, cases, measure),
                    "who": _among(who, sum(each.games or 0 for each in theirs)),
                    "theirs": ", ".join(bare(each.estimate, unit) for each in theirs),
                    "ours": ", ".join(bare(each.estimate, unit) for each in found),
                    "is": ", ".join(standings if len(set(standings)) > 1 else standings[:1]),
                }
            )
    name = (levels.pop() if len(levels) == 1 else "") or "Ours"
    titles = {"what": "Figure", "who": "Among", "theirs": "Published", "ours": name}
    return Grid([GridColumn(*pair) for pair in (*titles.items(), ("is", f"{name} is"))], rows)


def _shortened(cases: Sequence[str]) -> str:
    """Lists cases with their shared last word only once, as in "2, 3, 4 players"."""
    ending = " " + cases[-1].rpartition(" ")[2]
    return ", ".join([*(case.removesuffix(ending) for case in cases[:-1]), cases[-1]])
