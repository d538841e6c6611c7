"""Sentences on what one level of a study found. The figures choose words such as "more"."""

from collections.abc import Sequence
from itertools import takewhile

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.experiments.figures import Figure, ranked
from splendor_sim.experiments.model import Study
from splendor_sim.experiments.report.figures import (
    TOO_CLOSE,
    name_of,
    rounded,
    stated,
    unit_of,
    verdict,
)
from splendor_sim.notation.wording import listed

MOST_NAMED = 2
ITSELF = "the player meets its own play, so its win rate is fair whatever it does"


def finding(study: Study, figures: Sequence[Figure], change: str) -> str:
    """A clause with no capital or full stop. `change` is what it calls a paired test's change."""
    if study.seek:
        return _ranking(study, figures, change)
    if figures[0].phrase:
        found = [each for each in figures if not each.is_yardstick]
        return _sweep(found, change) if found else ITSELF
    if change:
        return f"{change} {_joined([_effect(figure) for figure in figures])}"
    clauses = [_statement(figure) for figure in figures]
    return _joined([clauses[0], *map(_without_echo, clauses, clauses[1:])])


def _joined(clauses: Sequence[str]) -> str:
    """Long clauses need a comma before the last."""
    return f"{', '.join(clauses[:-1])}, and {clauses[-1]}" if clauses[1:] else clauses[0]


def _without_echo(previous: str, clause: str) -> str:
    """After "the winner buys 9 cards", "the winner gets 1 noble" is "gets 1 noble"."""
    words = clause.split(" ")
    pairs = zip(words, previous.split(" "), strict=False)
    echo = [word for word, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
    while echo and (echo[-1] in ("a", "the", "by", "that") or echo[-1][:1].isdigit()):
        echo.pop()
    return clause if len(echo) < 2 or "'s" in " ".join(echo) else " ".join(words[len(echo) :])


def _statement(figure: Figure) -> str:
    if figure.is_yardstick:
        return ITSELF
    if figure.estimate is None:
        return f"{figure.measure.noun} is {stated(figure)}"
    text = f"{figure.measure.opening} {stated(figure)}"
    return text if figure.null is None else f"{text}, which is {verdict(figure)}"


def _effect(figure: Figure) -> str:
    noun, estimate = figure.measure.noun, figure.estimate
    if estimate is None:
        return f"has an effect on {noun} that is {stated(figure)}"
    if not figure.sign:
        return f"changes {noun} by {stated(figure)}, which is {TOO_CLOSE}"
    size = Estimate(abs(estimate.value), *sorted(map(abs, (estimate.low, estimate.high))))
    unit = unit_of(figure.measure, paired=True)
    amount = rounded(size, unit, "percentage points" if unit == "points" else "")
    return f"{'raises' if figure.sign > 0 else 'lowers'} {noun} by {amount.replace('+', '')}"


def _sweep(figures: Sequence[Figure], change: str) -> str:
    measure = figures[0].measure
    opening = f"{change} changes {measure.noun} by" if change else measure.opening
    sizes = [f"{stated(each, each is figures[0])} {each.phrase}" for each in figures]
    text = f"{opening} {listed(sizes)}"
    if figures[0].null is None:
        return text
    groups: dict[str, list[str]] = {}
    for figure in figures:
        groups.setdefault(verdict(figure), []).append(figure.phrase)
    if len(groups) == 1:
        return f"{text}, which is {verdict(figures[0])}{' in each case' if figures[1:] else ''}"
    verdicts = [f"{said} {' or '.join(where)}" for said, where in groups.items()]
    return f"{text}: {_joined(verdicts)}"


def sought(study: Study, figure: Figure) -> str:
    if study.seek != "fairest":
        return study.seek
    return "closest to zero" if figure.arms or figure.measure.scale == "edge" else "closest to fair"


def extreme(study: Study, figure: Figure) -> str:
    """Such as "highest with 3 players, at 52.0% (51.0 to 53.0%)"."""
    at = "where the player meets its own play" if figure.is_yardstick else f"at {size(figure)}"
    return f"{sought(study, figure)} {figure.phrase}, {at}"


def size(figure: Figure) -> str:
    return stated(figure, unit_of(figure.measure, bool(figure.arms)) == "points")


def _ranking(study: Study, figures: Sequence[Figure], change: str) -> str:
    noun = figures[0].measure.noun
    noun = f"the effect of {change} on {noun}" if change else noun
    if not (order := ranked(figures)):
        return f"{noun} is {stated(figures[0])}"
    best, *others = order
    if all(each.is_yardstick for each in order):
        return ITSELF
    if best.is_yardstick and study.seek == "highest":
        return (
            f"no case does better than {name_of(best)}, which is how the opponents play; the "
            f"nearest is {name_of(others[0])}, at {size(others[0])}{close_rivals(order)}"
        )
    text = f"{noun} is {extreme(study, best)}"
    # Elsewhere the cases are measured against each other, and a fair share is beside the point.
    if best.sign and (study.seek == "fairest" or best.arms):
        text += f", which is {'still ' * (study.seek == 'fairest')}{verdict(best)}"
    if study.seek != "fairest" and others and not (others[-1].contender or others[-1].is_yardstick):
        text += f", against {stated(others[-1], False)} {others[-1].phrase}"
    return text + close_rivals(order)


def close_rivals(order: Sequence[Figure]) -> str:
    """The end of a sentence about the leader, if others cannot be told from it."""
    rivals = [name_of(each) for each in order[1:] if each.contender]
    if len(rivals) == len(order) - 1 > 1:
        return f", but its lead over every other is {TOO_CLOSE}"
    whom = f"{len(rivals)} others" if len(rivals) > MOST_NAMED else listed(rivals)
    return f"; the lead over {whom} is {TOO_CLOSE}" if rivals else ""
