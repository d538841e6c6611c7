"""A study's one answer: its author's words if it has them, or else words chosen by its figures."""

from collections.abc import Sequence
from dataclasses import dataclass

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.experiments.claims import filled_in, holds
from splendor_sim.experiments.estimates import (
    Figure,
    Results,
    StudyResult,
    overlap,
    ranked,
    similar,
)
from splendor_sim.experiments.model import Study
from splendor_sim.experiments.wording import (
    TOO_CLOSE,
    bare,
    capital,
    name_of,
    ranged,
    stated,
    unit_of,
    verdict,
)
from splendor_sim.notation.wording import counted, listed

AGREEMENTS = ("different", "compatible", "same")
MOST_UNLIKE = 1.5
"""One clear effect may be so many times another, and still count as the same."""
MOST_LISTED = 5
"""With more cases than this, a sentence gives only the lowest and the highest."""
SELF_PLAY = "the player meets its own play, so its win rate is fair whatever it does"


@dataclass(frozen=True)
class Answer:
    headline: str
    """The answer itself. The index shows this much."""
    checks: Sequence[str] = ()
    """For a generated answer, a sentence on each further level."""
    key: str = ""
    """The part of the headline that says most, if that is not simply its opening."""


def answer_of(result: StudyResult, results: Results) -> Answer:
    """The answer to a study that has figures. `results` are those of its whole file."""
    study = result.study
    if study.statement.answer:
        text = ""
        for piece in study.statement.answer:
            if not isinstance(piece, str):
                piece = filled_in(piece, results)
                piece = capital(piece) if text[-2:] in ("", ". ") else piece
            text += piece
        return Answer(text)
    first, *others = (level.name for level in study.levels)
    if not (figures := _spoken(result, first)):
        return Answer("The mover has no move to choose.")
    text = _finding(study, figures, study.change)
    if first:
        text = f"In {first} play, {text}"
    elif not text.startswith(study.runs[0].strategies[0].label):
        text = capital(text)
    # A level that disagrees belongs to the answer. The others only confirm it.
    checks = {_check(result, level): agreement(result, level) for level in others}
    differing = [check for check, state in checks.items() if state == "different"]
    opening = _yes_or_no(study, results)
    return Answer(
        " ".join([*opening, f"{text}.", *differing]),
        [check for check in checks if check not in differing],
        "" if opening else _key(figures, text),
    )


def _yes_or_no(study: Study, results: Results) -> list[str]:
    """The sentence that `yes_if` puts first, if the study has one."""
    verdicts = {holds(claim, results) for claim in study.statement.yes_if}
    if False in verdicts:
        return ["No."]
    return [f"{capital(TOO_CLOSE)}."] if None in verdicts else ["Yes."] * len(verdicts)


def _key(figures: Sequence[Figure], text: str) -> str:
    """The leader's name, or else the value that the text gives first."""
    if order := ranked(figures):
        return name_of(order[0])
    values = [bare(f.estimate, unit_of(f.measure, bool(f.arms))) for f in figures if f.estimate]
    values += [value.lstrip("+-") for value in values]
    return min(filter(text.__contains__, values), key=text.index, default="")


def _spoken(result: StudyResult, level: str) -> list[Figure]:
    """The figures that an answer speaks of: every measure, or with several cases only the first."""
    first, *rest = (result.of(level, measure) for measure in result.study.measures)
    return first if len(first) > 1 else first + [each[0] for each in rest if len(each) == 1]


def agreement(result: StudyResult, level: str) -> str:
    """How a level's answer stands to the first level's: one of `AGREEMENTS`."""
    ours, theirs = _spoken(result, result.study.levels[0].name), _spoken(result, level)
    if not result.study.seek:
        return min(map(_figures_agree, ours, theirs), key=AGREEMENTS.index)
    ours, theirs = ranked(ours), ranked(theirs)
    if [each.case for each in ours[:1]] == [each.case for each in theirs[:1]]:
        return "same"
    mine, others = ({each.case for each in side if each.contender} for side in (ours, theirs))
    return "compatible" if mine & others else "different"


def _figures_agree(ours: Figure, theirs: Figure) -> str:
    if ours.estimate is None or theirs.estimate is None:
        return "same" if ours.estimate is theirs.estimate else "different"
    if ours.null is None and similar(theirs.estimate, ours.estimate, ours.measure):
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
    """A sentence on whether a further level agrees with the first."""
    study, state, figures = result.study, agreement(result, level), _spoken(result, level)
    found = [each for each in figures if not each.is_self_play]
    if not found:
        return f"In {level} play, {SELF_PLAY}."
    ratios = list(map(_ratio, _spoken(result, study.levels[0].name), figures))
    sizes = listed([stated(each, not each.phrase and not each.arms) for each in found])
    sizes = f": {sizes}" if len(found) <= MOST_LISTED else ""
    if order := ranked(figures):
        if state == "same":
            at = "" if order[0].is_self_play else f", at {_size(order[0])}"
            return f"In {level} play the same one leads{at}."
        text = f"it is {_extreme(study, order[0])}"
    elif state == "same":
        what = "figures are similar" if figures[1:] else "figure is similar"
        what = what if figures[0].null is None else "verdict is the same"
        return f"In {level} play the {what}{sizes}."
    elif state == "different" and min(ratios) > 0 and (max(ratios) < 1 or min(ratios) > 1):
        much = "far " * (max(ratios) < 1 / 3 or min(ratios) > 3)
        how = "smaller" if ratios[0] < 1 else "larger"
        return f"In {level} play the effect goes the same way, but is {much}{how}{sizes}."
    else:
        text = _finding(study, figures, "it" if study.change else "")
    how = "differs" if state == "different" else "is compatible with that"
    return f"In {level} play the result {how}: {text}."


def _finding(study: Study, figures: Sequence[Figure], change: str) -> str:
    """What one level found, with no capital or full stop. `change` names a paired test's change."""
    if study.seek:
        return _ranking(study, figures, change)
    if figures[0].phrase:
        found = [each for each in figures if not each.is_self_play]
        return _sweep(found, change) if found else SELF_PLAY
    if change:
        return f"{change} {_joined([_effect(figure) for figure in figures])}"
    return _joined([_statement(figure) for figure in figures])


def _joined(clauses: Sequence[str]) -> str:
    """Lists clauses, with a comma before the last "and" since they are long."""
    return f"{', '.join(clauses[:-1])}, and {clauses[-1]}" if clauses[1:] else clauses[0]


def _statement(figure: Figure) -> str:
    """Such as "the first seat wins 52.0% of games (51.0 to 53.0%), which is ..."."""
    if figure.is_self_play:
        return SELF_PLAY
    if figure.estimate is None:
        return f"{figure.measure.noun} is {stated(figure)}"
    text = f"{figure.measure.opening} {stated(figure)}"
    return text if figure.null is None else f"{text}, which is {verdict(figure)}"


def _effect(figure: Figure) -> str:
    """Such as "raises the win rate by 2.0 percentage points (1.0 to 3.0)"."""
    noun, estimate = figure.measure.noun, figure.estimate
    if estimate is None:
        return f"has an effect on {noun} that is {stated(figure)}"
    if not figure.sign:
        return f"changes {noun} by {stated(figure)}, which is {verdict(figure)}"
    size = Estimate(abs(estimate.value), *sorted(map(abs, (estimate.low, estimate.high))))
    unit = unit_of(figure.measure, paired=True)
    amount = ranged(size, unit, "percentage points" if unit == "points" else "")
    return f"{'raises' if figure.sign > 0 else 'lowers'} {noun} by {amount.replace('+', '')}"


def _sweep(figures: Sequence[Figure], change: str) -> str:
    """The figures of several cases that are not ranked, and then their verdicts."""
    measure, is_long = figures[0].measure, len(figures) > MOST_LISTED
    opening = f"{change} changes {measure.noun} by" if change else measure.opening
    values = {place: each.estimate.value for place, each in enumerate(figures) if each.estimate}
    known = [figures[place] for place in sorted(values, key=values.__getitem__)]
    shown = [known[0], known[-1]] if is_long and known[1:] else figures
    sizes = [f"{stated(each, each is shown[0])} {each.phrase}" for each in shown]
    text = f"{opening} {listed(sizes) if shown is figures else 'from ' + ' up to '.join(sizes)}"
    groups: dict[str, list[str]] = {}
    for figure in filter(verdict, figures):
        groups.setdefault(verdict(figure), []).append(figure.phrase)
    if len(groups) == 1 and len(known) == len(figures):
        return f"{text}, which is {verdict(figures[0])}{' in each case' if figures[1:] else ''}"
    verdicts = [
        f"{said} in {counted(len(where), 'case')}" if is_long else f"{said} {' or '.join(where)}"
        for said, where in groups.items()
    ]
    return f"{text}: {_joined(verdicts)}" if verdicts else text


def _ranking(study: Study, figures: Sequence[Figure], change: str) -> str:
    """The case that the study seeks, the one furthest behind, and any that may be as good."""
    noun = figures[0].measure.noun
    noun = f"the effect of {change} on {noun}" if change else noun
    if not (order := ranked(figures)):
        return f"{noun} is {stated(figures[0])}"
    best, *others = order
    if all(each.is_self_play for each in order):
        return SELF_PLAY
    if best.is_self_play and study.seek == "highest":
        return (
            f"no case does better than {name_of(best)}, which is how the opponents play; the "
            f"nearest is {name_of(others[0])}, at {_size(others[0])}{_close_rivals(order)}"
        )
    text = f"{noun} is {_extreme(study, best)}"
    # Otherwise the cases are measured against each other, and a fair share is beside the point.
    if best.sign and (study.seek == "fairest" or best.arms):
        text += f", which is {'still ' * (study.seek == 'fairest')}{verdict(best)}"
    if study.seek != "fairest" and others and not (others[-1].contender or others[-1].is_self_play):
        text += f", against {stated(others[-1], False)} {others[-1].phrase}"
    return text + _close_rivals(order)


def _extreme(study: Study, figure: Figure) -> str:
    """Such as "highest with 3 players, at 52.0% (51.0 to 53.0%)"."""
    sought = study.seek
    if sought == "fairest":
        sought = "closest to fair" if figure.even_share else "closest to zero"
    at = "where the player meets its own play" if figure.is_self_play else f"at {_size(figure)}"
    return f"{sought} {figure.phrase}, {at}"


def _size(figure: Figure) -> str:
    """A figure with its interval, and with units only where a bare number would be unclear."""
    return stated(figure, unit_of(figure.measure, bool(figure.arms)) == "points")


def _close_rivals(order: Sequence[Figure]) -> str:
    """The end of a sentence about the leader, if other cases cannot be told from it."""
    rivals = [name_of(each) for each in order[1:] if each.contender]
    if len(rivals) == len(order) - 1 > 1:
        return f", but its lead over every other is {TOO_CLOSE}"
    can_name = len(rivals) == 1 or (len(rivals) == 2 and "," not in "".join(rivals))
    whom = listed(rivals) if can_name else f"{len(rivals)} others"
    return f"; the lead over {whom} is {TOO_CLOSE}" if rivals else ""
