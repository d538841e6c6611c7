"""The classes that hold an experiment file, once it has been read and checked."""

from dataclasses import dataclass
from pathlib import Path

from splendor_sim.runs.store.settings import RunSettings
from splendor_sim.studies.experiments.measures import Measure


@dataclass(frozen=True)
class Case:
    """One set of settings at one level. The strategy under study is the first of each run."""

    key: str | int | float
    """As the file has it: a varied value, or a name."""
    label: str
    arms: tuple[RunSettings, ...]
    """One run, or two for a paired test: with, then without."""


@dataclass(frozen=True)
class Level:
    name: str
    """Empty if the study has no levels."""
    cases: tuple[Case, ...]
    games: int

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

    @property
    def runs(self) -> list[RunSettings]:
        return [run for level in self.levels for run in level.runs]


@dataclass(frozen=True)
class Experiment:
    path: Path
    title: str
    description: str
    studies: tuple[Study, ...]
