"""An author's answer with its figures filled in, and the check that the data still support it."""

import math
from collections.abc import Iterator, Mapping

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.errors import unknown
from splendor_sim.experiments.figures import Figure, StudyResult, ranked
from splendor_sim.experiments.model import Claim, Reference
from splendor_sim.experiments.report.figures import (
    TOO_CLOSE,
    alike,
    capital,
    name_of,
    overlap,
    rounded,
    unit_of,
)
from splendor_sim.experiments.report.published_figures import estimate_of
from splendor_sim.experiments.statements import RANKS
from splendor_sim.rendering.numbers import Unit, figure, scale

Results = Mapping[str, StudyResult]
"""Those of one file, by name."""

UNKNOWN = "unknown"
_PLACES = {"best": slice(0, 1), "second": slice(1, 2), "worst": slice(-1, None)}
_ROUGH_WIDTH = 1.5
"""In percentage points. With a wider interval, a decimal would be noise."""


def authored_answer(result: StudyResult, results: Results) -> str:
    """Empty if there is none."""
    statement = result.study.statement
    text, *rest = statement.words
    for reference, words in zip(statement.placeholders, rest, strict=True):
        filling = _written(reference, results)
        text += (capital(filling) if text[-2:] in ("", ". ") else filling) + words
    return text


def yes_or_no(result: StudyResult, results: Results) -> str:
    """What `yes_if` gives, if there is one."""
    verdicts = {_holds(claim, results) for claim in result.study.statement.yes_if}
    if False in verdicts:
        return "No."
    return f"{capital(TOO_CLOSE)}." if None in verdicts else "Yes." * len(verdicts)


def unsupported(result: StudyResult, results: Results) -> Iterator[str]:
    """A line for each thing that the author says and the data do not."""
    statement, name = result.study.statement, result.study.name
    for each in statement.placeholders:
        if _estimate(each, results) is None:
            yield f"{each.written_at}: {name} speaks of {{{each.text}}}, which never happened"
    for claim in statement.claims:
        if not (verdict := _holds(claim, results)):
            sides = [side for side in (claim.left, claim.right) if isinstance(side, Reference)]
            facts = [f"{{{side.text}}} is {_with_range(side, results)}" for side in sides]
            if claim.relation in RANKS:
                order = ranked(results[claim.left.study].of(claim.left.level, claim.left.measure))
                facts += [f"{each.case} may be best" for each in order if each.contender][:3]
            how = "false" if verdict is False else TOO_CLOSE
            said = f'{claim.written_at}: {name} claims "{claim.text}"'
            yield f"{said}, which is {how}: {'; '.join(facts)}"


def _figure(reference: Reference, results: Results) -> Figure | None:
    result = results[reference.study]
    figures = result.of(reference.level, reference.measure)
    if reference.place:
        by = figures if ranked(figures) else result.of(reference.level, result.study.measures[0])
        picked = [each.case for each in ranked(by)[_PLACES[reference.place]]]
        figures = [each for each in figures if each.case in picked]
    elif reference.case:
        cases = [each.case for each in figures]
        if reference.case not in cases and result.study.kind != "openings":
            raise unknown("case", reference.case, cases, reference.written_at)
        figures = [each for each in figures if each.case == reference.case]
    return figures[0] if figures else None


def _estimate(reference: Reference, results: Results) -> Estimate | None:
    found = _figure(reference, results)
    if reference.side == "published":
        published = reference.published_in(results[reference.study].study)
        estimate = estimate_of(published) if published else None
    elif found and found.arms and reference.side:
        estimate = found.arms[reference.side == "without"]
    else:
        estimate = found.estimate if found else None
    if estimate and reference.form == "loss":
        return Estimate(-estimate.value, -estimate.high, -estimate.low)
    return estimate


def _unit(reference: Reference, results: Results) -> Unit:
    found = _figure(reference, results)
    return unit_of(reference.measure, bool(found and found.arms and not reference.side))


def _with_range(reference: Reference, results: Results) -> str:
    estimate, unit = _estimate(reference, results), _unit(reference, results)
    return rounded(estimate, unit, "points" * (unit == "points")) if estimate else UNKNOWN


def _written(reference: Reference, results: Results) -> str:
    """A plus sign is dropped, but a minus never is."""
    found, estimate = _figure(reference, results), _estimate(reference, results)
    if reference.form == "name" and found:
        return name_of(found) or reference.level or reference.measure.noun
    if reference.form == "range" or estimate is None:
        return _with_range(reference, results)
    unit = _unit(reference, results)
    return figure(estimate.value, unit, _decimals(estimate, unit)).removeprefix("+")


def _decimals(estimate: Estimate, unit: Unit) -> int:
    """As few as tell the story: 0.87 nobles, 27.2 turns, 53.1%, a rough 31%, a rare 0.004%."""
    size, width = abs(estimate.value) * scale(unit), (estimate.high - estimate.low) * scale(unit)
    if 0 < size < 0.1:
        return -math.floor(math.log10(size))
    if scale(unit) == 1:
        return 2 if size < 2 else 1
    return int(size < 10 or width < _ROUGH_WIDTH)


def _holds(claim: Claim, results: Results) -> bool | None:
    """None if it is too close to call."""
    found, left = _figure(claim.left, results), _estimate(claim.left, results)
    if found is None or left is None:
        return None
    if claim.relation in RANKS:
        figures = results[claim.left.study].of(claim.left.level, claim.left.measure)
        is_alone = sum(each.contender for each in figures) == 1
        return found.contender and (is_alone or claim.relation == "may be best" or None)
    if isinstance(claim.right, Reference):
        if (right := _estimate(claim.right, results)) is None:
            return None
    else:
        right = Estimate(claim.right, claim.right, claim.right)
    if claim.relation == "~":
        return alike(left, right, claim.left.measure) or overlap(left, right)
    is_own_test = claim.right == found.null and not claim.left.side
    if overlap(left, right) or (is_own_test and not found.sign):
        return None
    return (left.value > right.value) == (claim.relation == ">")
