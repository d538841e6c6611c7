"""An experiment file after it has been read and checked: its studies, and the runs they need."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from splendor_sim.analysis.stats.intervals import Estimate, wilson
from splendor_sim.experiments.measures import Measure
from splendor_sim.runs.settings import RunSettings

Value = str | int | float
"""One value of a varied setting. A list with a value for each seat is text, such as `0,1`."""
_FILE_SUFFIXES = (".csv", ".json", ".xlsx", ".ods", ".toml", ".py")


def short_value(value: Value) -> str:
    """A varied value as reports show it: a file loses its folder and its suffix."""
    path = PurePosixPath(str(value).replace("\\", "/"))
    return path.stem if path.suffix.lower() in _FILE_SUFFIXES else str(value)


@dataclass(frozen=True)
class Overrides:
    """What the command line changes in every file."""

    quick: bool = False
    seed: int | None = None


@dataclass(frozen=True)
class Case:
    """One of the settings that a study compares, such as one value of `vary`."""

    key: str
    """What placeholders and published figures call it: its name, or its values joined by commas."""
    label: str
    """What reports call it. It is empty if the study has only this case."""
    arms: tuple[RunSettings, ...]
    """One run, or the two of a paired test: with, then without. In each, the strategy under study
    comes first."""
    settings: Mapping[str, Value] = field(default_factory=dict)
    """The value of each varied setting, by its dotted name."""


@dataclass(frozen=True)
class Refit:
    """How the strategy under study is fitted again before it plays."""

    games: int
    """The games of each fit, or 0 for the default of the kind of player."""
    fits: int
    whole_table: bool
    """Whether every seat plays the fit, because every run has one strategy in all its seats."""
    quick: bool


@dataclass(frozen=True)
class Level:
    """A study's cases at one strength of play."""

    name: str
    """Empty if the study names no levels."""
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

    @property
    def estimate(self) -> Estimate:
        """Its value, with an interval if it is a share of a known number of games."""
        if self.measure.scale == "share" and self.games:
            return wilson(self.value * self.games, self.games)
        return Estimate(self.value, self.value, self.value)


@dataclass(frozen=True)
class Placeholder:
    """A `{placeholder}` of an answer or a claim, resolved to the figure that it stands for."""

    text: str
    written_at: str
    study: str
    level: str
    measure: Measure
    case: str = ""
    place: str = ""
    """`best`, `second` or `worst`, to pick the case by rank. The default is the first case."""
    side: str = ""
    """`with`, `without` or `published`, to pick that in place of the figure itself."""
    who: str = ""
    form: str = ""
    """`name`, `range` or `loss`, to print something other than the bare value."""

    def published_in(self, study: "Study") -> PublishedFigure | None:
        """The study's published figure for this measure and case, if it has one."""
        wanted = self.measure, self.case or study.levels[0].cases[0].label
        alike = (each for each in study.published if (each.measure, each.case) == wanted)
        return next((each for each in alike if self.who in ("", each.who)), None)


@dataclass(frozen=True)
class Claim:
    """One comparison that the data must support, such as `{win_rate} > 5%`."""

    text: str
    written_at: str
    left: Placeholder
    relation: str
    right: Placeholder | float

    @property
    def placeholders(self) -> list[Placeholder]:
        return [side for side in (self.left, self.right) if isinstance(side, Placeholder)]


@dataclass(frozen=True)
class Statement:
    """What the file's author says of a study: its `answer`, `claims` and `yes_if`."""

    answer: tuple[str | Placeholder, ...] = ()
    """Words and placeholders in turn. It is empty if the answer is to be generated."""
    claims: tuple[Claim, ...] = ()
    yes_if: tuple[Claim, ...] = ()

    @property
    def quoted(self) -> list[Placeholder]:
        """The placeholders of the answer."""
        return [piece for piece in self.answer if isinstance(piece, Placeholder)]

    @property
    def cited_studies(self) -> set[str]:
        """The names of the studies whose figures are quoted or compared."""
        compared = [each for claim in self.claims + self.yes_if for each in claim.placeholders]
        return {each.study for each in self.quoted + compared}


@dataclass(frozen=True)
class Study:
    """One question, with the runs that answer it at each level."""

    name: str
    kind: str
    question: str
    description: str
    levels: tuple[Level, ...]
    measures: tuple[Measure, ...] = ()
    change: str = ""
    """What a paired test changes, in words. It is empty in other studies."""
    seek: str = ""
    varied: Mapping[str, str] = field(default_factory=dict)
    """For the dotted name of each setting of `vary`, the short name that reports use."""
    published: tuple[PublishedFigure, ...] = ()
    statement: Statement = Statement()
    in_index: bool = True
    chart_in_index: bool = False

    @property
    def runs(self) -> list[RunSettings]:
        return [run for level in self.levels for run in level.runs]

    @property
    def is_grid(self) -> bool:
        return len(self.varied) > 1

    def settings_of(self, label: str) -> Mapping[str, Value]:
        """The values of the varied settings in the case with this label."""
        return next((case.settings for case in self.levels[0].cases if case.label == label), {})


@dataclass(frozen=True)
class Experiment:
    path: Path
    title: str
    description: str
    studies: tuple[Study, ...]
