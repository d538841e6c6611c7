"""The classes that hold an experiment file, once it has been read and checked."""

from dataclasses import dataclass
from pathlib import Path

from splendor_sim.experiments.measures import Measure
from splendor_sim.runs.settings import RunSettings


@dataclass(frozen=True)
class Case:
    """One set of settings at one level. The strategy under study is the first of each run."""

    key: str | int | float
    """As the file has it: a varied value, or a name."""
    label: str
    arms: tuple[RunSettings, ...]
    """One run, or two for a paired test: with, then without."""


@dataclass(frozen=True)
class Refit:
    games: int
    """For each fit. 0 leaves it to the kind of player."""
    fits: int
    whole_table: bool
    """Every run has one strategy in all its seats, so all of them play the fit."""
    quick: bool


@dataclass(frozen=True)
class Level:
    name: str
    """Empty if the study has no levels."""
    cases: tuple[Case, ...]
    games: int
    refit: Refit | None = None

    @property
    def runs(self) -> list[RunSettings]:
        return [arm for case in self.cases for arm in case.arms]


@dataclass(frozen=True)
class PublishedFigure:
    """Somebody else's figure, to set beside ours."""

    who: str
    measure: Measure
    case: str
    value: float
    games: int | None
    source: str


@dataclass(frozen=True)
class Reference:
    """The figure that a placeholder stands for."""

    text: str
    written_at: str
    study: str
    level: str
    measure: Measure
    case: str = ""
    place: str = ""
    """In the ranking: best, second or worst. With neither this nor a case, it is the first case."""
    side: str = ""
    """with, without or published, in place of the figure itself."""
    who: str = ""
    form: str = ""

    def published_in(self, study: "Study") -> PublishedFigure | None:
        wanted = self.measure, self.case or study.levels[0].cases[0].label
        alike = (each for each in study.published if (each.measure, each.case) == wanted)
        return next((each for each in alike if self.who in ("", each.who)), None)


@dataclass(frozen=True)
class Claim:
    text: str
    written_at: str
    left: Reference
    relation: str
    right: Reference | float


@dataclass(frozen=True)
class Statement:
    """What the author says of a study."""

    words: tuple[str, ...] = ("",)
    """The answer, cut at its placeholders."""
    placeholders: tuple[Reference, ...] = ()
    claims: tuple[Claim, ...] = ()
    yes_if: tuple[Claim, ...] = ()

    @property
    def references(self) -> list[Reference]:
        sides = [side for each in self.claims + self.yes_if for side in (each.left, each.right)]
        return [*self.placeholders, *(side for side in sides if isinstance(side, Reference))]


@dataclass(frozen=True)
class Study:
    name: str
    kind: str
    question: str
    description: str
    levels: tuple[Level, ...]
    measures: tuple[Measure, ...] = ()
    change: str = ""
    """What a paired test changes, in words. Other studies have none."""
    seek: str = ""
    varied: str = ""
    """The setting that a sweep varies."""
    published: tuple[PublishedFigure, ...] = ()
    statement: Statement = Statement()
    in_index: bool = True
    chart_in_index: bool = False

    @property
    def runs(self) -> list[RunSettings]:
        return [run for level in self.levels for run in level.runs]


@dataclass(frozen=True)
class Experiment:
    path: Path
    title: str
    description: str
    studies: tuple[Study, ...]
