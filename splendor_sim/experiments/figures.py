"""The estimates of a study, with the tests that say which are significant, and their ranks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from splendor_sim.analysis.findings import Findings
from splendor_sim.analysis.stats.intervals import ALPHA, Estimate, holm
from splendor_sim.experiments.measures import Measure
from splendor_sim.experiments.model import Study


@dataclass
class Figure:
    """One measure in one case at one level. In a paired test it is with, less without."""

    level: str
    measure: Measure
    case: str
    estimate: Estimate | None
    """None if what it averages never happened."""
    null: float | None = None
    """The value that it is tested against, if it makes a claim."""
    arms: tuple[Estimate | None, ...] = ()
    phrase: str = ""
    """The case as a sentence names it: "with 3 players"."""
    p_holm: float | None = None
    rank: int | None = None
    """From 0 for the one that the study seeks."""
    contender: bool = False
    """It has rank 0, or cannot be told from the one that has."""
    fits: tuple[Estimate | None, ...] = ()
    """What each fit gave, if there were several."""
    is_yardstick: bool = False
    """A win rate against opponents who play just the same, which is fair whatever they do."""

    @property
    def sign(self) -> int:
        """0 unless it clearly differs from the null value."""
        if self.estimate is None or self.null is None or self.p_holm is None:
            return 0
        return 0 if self.p_holm >= ALPHA else 1 if self.estimate.value > self.null else -1


@dataclass
class StudyResult:
    study: Study
    figures: list[Figure] = field(default_factory=list)
    deals: dict[str, int] = field(default_factory=dict)
    """For each level, of each run."""
    games: int = 0
    unfinished: int = 0
    folders: list[Path] = field(default_factory=list)
    tournament: Findings | None = None

    def of(self, level: str, measure: Measure) -> list[Figure]:
        return [each for each in self.figures if each.level == level and each.measure is measure]

    @property
    def claims(self) -> int:
        return sum(figure.p_holm is not None for figure in self.figures)


def weigh_claims(figures: Sequence[Figure]) -> None:
    """Holm's correction covers every claim of a study."""
    claims = [
        (each, each.estimate.p_value(each.null))
        for each in figures
        if each.estimate and each.null is not None
    ]
    for (figure, _), adjusted in zip(claims, holm([p for _, p in claims]), strict=True):
        figure.p_holm = adjusted


def ranked(figures: Sequence[Figure]) -> list[Figure]:
    return sorted((each for each in figures if each.rank is not None), key=lambda f: f.rank or 0)


Difference = Callable[[int, int, int], Estimate | None]
"""For the places of two figures and a sign: the first, less the second times the sign."""


def rank(
    values: Sequence[tuple[Estimate | None, float | None]], seek: str, gap: Difference
) -> dict[int, tuple[int, bool]]:
    """Given each estimate and its fair value: each one's rank, and whether it may be the leader.

    The leader is picked by the data, so every pair counts as a claim, not only the leader's own.
    """
    scores, sides, centres = {}, {}, {}
    for place, (estimate, fair) in enumerate(values):
        if estimate:
            centres[place] = (fair or 0.0) if seek == "fairest" else 0.0
            distance = estimate.value - centres[place]
            sides[place] = {"highest": -1, "lowest": 1}.get(seek, 1 if distance >= 0 else -1)
            scores[place] = sides[place] * distance
    order = sorted(scores, key=scores.__getitem__)

    def p_value(one: int, other: int) -> float:
        sign = sides[one] * sides[other]
        estimate = gap(one, other, sign)
        return estimate.p_value(centres[one] - sign * centres[other]) if estimate else 1.0

    # The leader's pairs come first.
    adjusted = [1.0, *holm([p_value(*pair) for pair in combinations(order, 2)])]
    return {place: (number, adjusted[number] >= ALPHA) for number, place in enumerate(order)}
