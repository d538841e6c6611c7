"""Figures that others have published, set beside those of the studies."""

from collections.abc import Iterator, Mapping, Sequence

from splendor_sim.analysis.stats.intervals import Estimate, wilson
from splendor_sim.experiments.figures import Figure, StudyResult
from splendor_sim.experiments.measures import Measure
from splendor_sim.experiments.model import PublishedFigure
from splendor_sim.experiments.report.figures import alike, capital, overlap, stated, unit_of
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.notation.wording import counted
from splendor_sim.rendering.document import Grid, GridColumn, Row
from splendor_sim.rendering.numbers import figure

TITLE = "Beside published figures"
UNCLEAR = "cannot be told apart"


def estimate_of(published: PublishedFigure) -> Estimate:
    """Only a share of a known number of games has an interval."""
    if published.measure.scale == "share" and published.games:
        return wilson(published.value * published.games, published.games)
    return Estimate(published.value, published.value, published.value)


def _beside(result: StudyResult, published: PublishedFigure) -> Iterator[tuple[Figure, str]]:
    """Our figure at each level, and how it compares."""
    theirs = estimate_of(published)
    for ours in result.figures:
        if ours.measure is published.measure and ours.case == published.case and ours.estimate:
            yield ours, _standing(ours.estimate, theirs, ours.measure)


def _standing(ours: Estimate, theirs: Estimate, measure: Measure) -> str:
    if alike(ours, theirs, measure):
        return "similar"
    if overlap(ours, theirs):
        return UNCLEAR
    return "higher" if ours.value > theirs.value else "lower"


def rows(result: StudyResult) -> list[Row]:
    return [
        {
            "who": each.who,
            "measure": each.measure.key,
            "case": each.case or None,
            "value": each.value,
            "games": each.games,
            "source": each.source,
            "ours": [{"level": f.level or None, "is": how} for f, how in _beside(result, each)],
        }
        for each in result.study.published
    ]


def sources(results: Sequence[StudyResult]) -> dict[str, int]:
    cited = dict.fromkeys(each.source for result in results for each in result.study.published)
    return {source: number for number, source in enumerate(cited, 1)}


def grid(results: Sequence[StudyResult], numbers: Mapping[str, int], title: str = "") -> Grid:
    cells: list[dict[str, str]] = []
    levels: dict[str, None] = {}
    for result in results:
        game = ruleset_of(result.study.runs[0].variant.game).title
        for each in result.study.published:
            unit = unit_of(each.measure)
            value = f"{each.value:g}" if unit == "number" else figure(each.value, unit)
            games = f", {counted(each.games, 'game')}" if each.games else ""
            row = {"what": f"{', '.join(filter(None, [game, each.case]))}: {each.measure.noun}"}
            row |= {"who": f"{capital(each.who)}{games} [{numbers[each.source]}]", "value": value}
            for ours, how in _beside(result, each):
                levels[ours.level] = None
                row[f"at {ours.level}"] = f"{how}: {stated(ours, False)}"
            cells.append(row)
    columns = [
        GridColumn("what", "Figure"),
        GridColumn("who", "Among"),
        GridColumn("value", "Published"),
    ]
    columns += [GridColumn(f"at {level}", level or "Ours") for level in levels]
    return Grid(columns, cells, title)


def brief_grid(results: Sequence[StudyResult]) -> Grid:
    """Beside the first level alone, with a row for all the cases of one figure."""
    lines, levels = (
        [],
        {result.study.levels[0].name for result in results if result.study.published},
    )
    for result in results:
        groups: dict[tuple[Measure, str], list[tuple[PublishedFigure, Figure, str]]] = {}
        for each in result.study.published:
            for ours, how in _beside(result, each):
                if ours.level == result.study.levels[0].name:
                    groups.setdefault((each.measure, each.who), []).append((each, ours, how))
        game = ruleset_of(result.study.runs[0].variant.game).title
        for (measure, who), group in groups.items():
            theirs, found, standings = zip(*group, strict=True)
            unit, cases = unit_of(measure), _shortened([each.case for each in theirs])
            digits = 2 if unit == "number" and theirs[0].value < 10 / 3 else 1
            games = sum(each.games or 0 for each in theirs)
            lines.append(
                {
                    "what": f"{', '.join(filter(None, [game, cases]))}: {measure.noun}",
                    "who": capital(who) + f", {counted(games, 'game')}" * bool(games),
                    "theirs": ", ".join(figure(each.value, unit, digits) for each in theirs),
                    "ours": ", ".join(figure(each.estimate.value, unit, digits) for each in found),
                    "is": ", ".join(standings if len(set(standings)) > 1 else standings[:1]),
                }
            )
    name = levels.pop() if len(levels) == 1 else ""
    titles = "Figure", "Among", "Published", name or "Ours", f"{name or 'Ours'} is"
    keys = "what", "who", "theirs", "ours", "is"
    return Grid(list(map(GridColumn, keys, titles)), lines)


def _shortened(cases: Sequence[str]) -> str:
    """ "2 players" and "3 players" are "2, 3 players"."""
    ending = " " + cases[-1].rpartition(" ")[2]
    return ", ".join([*(case.removesuffix(ending) for case in cases[:-1]), cases[-1]])
