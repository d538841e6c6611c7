"""A study's answer in brief. It opens with the number, or with the case that ranks first."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from splendor_sim.experiments.figures import Figure, StudyResult, ranked
from splendor_sim.experiments.model import Study
from splendor_sim.experiments.report import answers
from splendor_sim.experiments.report.figures import (
    TOO_CLOSE,
    capital,
    name_of,
    stated,
    verdict,
)
from splendor_sim.experiments.report.sentences import ITSELF, close_rivals, size, sought
from splendor_sim.notation.wording import listed

MOST_LISTED = 4


def headline(result: StudyResult) -> str:
    study = result.study
    lead, *others = (level.name for level in study.levels)
    figures, play = answers.spoken(result, lead), lead and f" in {lead} play"
    if not figures:
        return answers.NO_MOVE
    if study.seek and (order := ranked(figures)):
        text = _leader(study, order, play)
    elif found := [each for each in figures if not each.is_yardstick]:
        text = "; ".join(_figures(study, found, play))
    else:
        return f"Nothing to tell: {ITSELF}."
    if unlike := [level for level in others if answers.agreement(result, level) == "different"]:
        text += f". It differs in {listed(unlike)} play"
    if any(each.measure.association for each in figures):
        text += ". This is an association, not a cause"
    return f"{capital(text)}."


def _noun(study: Study, figure: Figure) -> str:
    noun = figure.measure.noun
    return f"the change in {noun} from {study.change.rstrip(',')}" if figure.arms else noun


def _leader(study: Study, order: Sequence[Figure], play: str) -> str:
    best = order[0]
    if best.is_yardstick and study.seek == "highest":
        return f"{name_of(best)}: that is how the opponents play, and no other case beats it{play}"
    text = f"{name_of(best)}: {_noun(study, best)} is {sought(study, best)} there{play}"
    return f"{text}, at {size(best)}{close_rivals(order)}"


def _figures(study: Study, figures: Sequence[Figure], play: str) -> Iterator[str]:
    for _, members in groupby(figures, lambda each: each.measure.key):
        group = list(members)
        shown = group if len(group) <= MOST_LISTED else [group[0], group[-1]]
        sizes = [f"{stated(each, each is group[0])} {each.phrase}".strip() for each in shown]
        said = {verdict(each) for each in group if each.null is not None}
        text = f"{listed(sizes) if shown is group else ', through to '.join(sizes)}: "
        text += f"{_noun(study, group[0])}{play}"
        yield f"{text}, which is {TOO_CLOSE}" if said == {TOO_CLOSE} else text
        play = ""
