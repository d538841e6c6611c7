"""A study's answer: what its first level found, and whether the others agree."""

from collections.abc import Iterator, Sequence

from splendor_sim.notation.wording import listed
from splendor_sim.studies.experiments.figures import Figure, StudyResult, ranked
from splendor_sim.studies.experiments.report.figures import alike, capital, overlap, stated
from splendor_sim.studies.experiments.report.sentences import extreme, finding, size

STATES = ("different", "compatible", "same")


def sentences(result: StudyResult) -> Iterator[str]:
    """The finding, then a check at each further level, then any caution."""
    study = result.study
    lead, *others = (level.name for level in study.levels)
    spoken = _spoken(result, lead)
    text = finding(study, spoken, study.change)
    if lead:
        yield f"In {lead} play, {text}."
    else:
        yield f"{text if text.startswith(study.runs[0].strategies[0].label) else capital(text)}."
    yield from (_check(result, level) for level in others)
    if any(figure.measure.association for figure in spoken):
        what = "compares two associations" if study.change else "is an association, not a cause"
        yield f"This {what}: the player who gets there first may have been ahead already."


def _spoken(result: StudyResult, level: str) -> list[Figure]:
    """With several cases, the answer keeps to the first measure."""
    first, *rest = (result.of(level, measure) for measure in result.study.measures)
    return first if len(first) > 1 else first + [each[0] for each in rest if len(each) == 1]


def agreement(result: StudyResult, level: str) -> str:
    """One of `STATES`: how this level's answer stands to the first level's."""
    ours, theirs = _spoken(result, result.study.levels[0].name), _spoken(result, level)
    if result.study.seek:
        return _of_leaders(ranked(ours), ranked(theirs))
    return min(map(_of_figures, ours, theirs), key=STATES.index)


def _of_leaders(ours: Sequence[Figure], theirs: Sequence[Figure]) -> str:
    if [each.case for each in ours[:1]] == [each.case for each in theirs[:1]]:
        return "same"
    mine, others = ({each.case for each in side if each.contender} for side in (ours, theirs))
    return "compatible" if mine & others else "different"


def _of_figures(ours: Figure, theirs: Figure) -> str:
    if ours.estimate is None or theirs.estimate is None:
        return "same" if ours.estimate is theirs.estimate else "different"
    if ours.null is None and alike(theirs.estimate, ours.estimate, ours.measure):
        return "same"
    if ours.sign and ours.sign == theirs.sign:
        return "same"
    return "compatible" if overlap(ours.estimate, theirs.estimate) else "different"


def _check(result: StudyResult, level: str) -> str:
    study, state, figures = result.study, agreement(result, level), _spoken(result, level)
    if study.seek and (order := ranked(figures)):
        if state == "same":
            return f"In {level} play the same one leads, at {size(order[0])}."
        text = f"it is {extreme(study, order[0])}"
    elif state == "same":
        what = "figures are similar" if figures[1:] else "figure is similar"
        what = what if figures[0].null is None else "verdict is the same"
        sizes = [stated(each, not each.phrase and not each.arms) for each in figures]
        return f"In {level} play the {what}: {listed(sizes)}."
    else:
        text = finding(study, figures, "it" if study.change else "")
    how = "differs" if state == "different" else "is compatible with that"
    return f"In {level} play the result {how}: {text}."
