"""A study's answer: what its first level found, and whether the others agree."""

from collections.abc import Iterator, Sequence

from splendor_sim.experiments.figures import Figure, StudyResult, ranked
from splendor_sim.experiments.report.figures import alike, capital, overlap, stated
from splendor_sim.experiments.report.sentences import ITSELF, extreme, finding, size
from splendor_sim.notation.wording import listed

STATES = ("different", "compatible", "same")
NO_MOVE = "The mover has no move to choose."
MOST_UNLIKE = 1.5
"""Of two clear effects, one may be so many times the other and still count as the same."""


def sentences(result: StudyResult) -> Iterator[str]:
    """The finding, then a check at each further level, then any caution."""
    study = result.study
    lead, *others = (level.name for level in study.levels)
    figures = spoken(result, lead)
    if not figures:
        yield NO_MOVE
        return
    text = finding(study, figures, study.change)
    if lead:
        yield f"In {lead} play, {text}."
    else:
        yield f"{text if text.startswith(study.runs[0].strategies[0].label) else capital(text)}."
    yield from (_check(result, level) for level in others)
    if any(figure.measure.association for figure in figures):
        what = "compares two associations" if study.change else "is an association, not a cause"
        yield f"This {what}: the player who gets there first may have been ahead already."


def spoken(result: StudyResult, level: str) -> list[Figure]:
    """With several cases, the answer keeps to the first measure."""
    first, *rest = (result.of(level, measure) for measure in result.study.measures)
    return first if len(first) > 1 else first + [each[0] for each in rest if len(each) == 1]


def agreement(result: StudyResult, level: str) -> str:
    """One of `STATES`: how this level's answer stands to the first level's."""
    ours, theirs = spoken(result, result.study.levels[0].name), spoken(result, level)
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
    if 1 / MOST_UNLIKE <= _ratio(ours, theirs) <= MOST_UNLIKE:
        return "same"
    return "compatible" if overlap(ours.estimate, theirs.estimate) else "different"


def _ratio(ours: Figure, theirs: Figure) -> float:
    """Their effect as a multiple of ours, or 0 unless both are clear."""
    if not (ours.sign and theirs.sign and ours.estimate and theirs.estimate):
        return 0
    return (theirs.estimate.value - (theirs.null or 0)) / (ours.estimate.value - (ours.null or 0))


def _check(result: StudyResult, level: str) -> str:
    study, state, figures = result.study, agreement(result, level), spoken(result, level)
    ratios = list(map(_ratio, spoken(result, study.levels[0].name), figures))
    found = [each for each in figures if not each.is_yardstick]
    sizes = listed([stated(each, not each.phrase and not each.arms) for each in found])
    if not found:
        return f"In {level} play, {ITSELF}."
    if study.seek and (order := ranked(figures)):
        if state == "same":
            at = "" if order[0].is_yardstick else f", at {size(order[0])}"
            return f"In {level} play the same one leads{at}."
        text = f"it is {extreme(study, order[0])}"
    elif state == "same":
        what = "figures are similar" if figures[1:] else "figure is similar"
        what = what if figures[0].null is None else "verdict is the same"
        return f"In {level} play the {what}: {sizes}."
    elif state == "different" and min(ratios) > 0 and (max(ratios) < 1 or min(ratios) > 1):
        much = "far " * (max(ratios) < 1 / 3 or min(ratios) > 3)
        how = "smaller" if ratios[0] < 1 else "larger"
        return f"In {level} play the effect goes the same way, but is {much}{how}: {sizes}."
    else:
        text = finding(study, figures, "it" if study.change else "")
    how = "differs" if state == "different" else "is compatible with that"
    return f"In {level} play the result {how}: {text}."
