"""The keys of an experiment file, with their types and limits."""

from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta

from splendor_sim.files.schema import Line, Table
from splendor_sim.files.toml import Place
from splendor_sim.games.state import MOST_SEATS
from splendor_sim.runs.limits import MAX_STRATEGIES
from splendor_sim.variants.catalogue import component_kinds

FORMAT = 1
COMPONENTS = component_kinds()
GROUPS = ("rules", "parameters")


def _up_to(most: int) -> Meta:
    return Meta(min_length=1, max_length=most)


Values = Annotated[tuple[Any, ...], _up_to(50)]
"""The values that `vary` gives one setting, or the files that are joined into one set."""
Claims = Annotated[tuple[Line, ...], _up_to(20)]


class ForbidTable(Table):
    """The strategy language checks the values."""

    do: Any = None
    when: Any = None


ComponentsTable: Any = msgspec.defstruct(
    "ComponentsTable", [(kind, Any, None) for kind in COMPONENTS], bases=(Table,)
)
"""A key for each kind of component, such as `cards`, which takes one file or a list of them."""


class SettingsTable(ComponentsTable):  # type: ignore[misc]
    """The settings of a run, which a file, a study, a case and a side of a paired test can give."""

    strategy: Line | None = None
    against: Annotated[tuple[Line, ...], _up_to(MOST_SEATS - 1)] | None = None
    players: Annotated[int, Meta(ge=2, le=MOST_SEATS)] | None = None
    forbid: Any = None
    """Kept just as it was typed, because its text is part of a stored run's identity."""
    rules: dict[str, Any] | None = None
    parameters: dict[str, Any] | None = None


class SharedTable(SettingsTable):
    """The keys that both a file and a study take. A count may be a table by level."""

    description: Line | None = None
    game: Line | None = None
    games: Any = None
    search_games: Any = None
    seed: Any = None
    levels: Annotated[tuple[Line, ...], Meta(max_length=6)] | None = None
    refit: bool | None = None
    refit_games: Any = None
    fits: Annotated[int, Meta(ge=1, le=5)] | None = None


class PublishedTable(Table):
    who: Line
    value: Any
    source: Line
    measure: Line | None = None
    case: Any = None
    games: Any = None


class StudyTable(SharedTable):
    name: Line | None = None
    kind: Literal["match", "tournament", "cards", "openings"] = "match"
    question: Line | None = None
    index: bool = True
    chart: bool = False
    measure: Annotated[tuple[Line, ...], _up_to(8)] | None = None
    answer: Line | None = None
    claims: Claims | None = None
    yes_if: Claims | None = None
    vary: dict[str, Any] | None = None
    """A plain dict, because the order of its settings is that of a grid's axes."""
    label: Line | None = None
    cases: Annotated[dict[str, SettingsTable], _up_to(50)] | None = None
    seek: Literal["highest", "lowest", "fairest"] | None = None
    with_: SettingsTable | None = msgspec.field(default=None, name="with")
    without: SettingsTable | None = None
    change: Line | None = None
    published: Annotated[tuple[PublishedTable, ...], _up_to(20)] | PublishedTable | None = None
    strategies: Annotated[tuple[Line, ...], _up_to(MAX_STRATEGIES)] | None = None
    position: Line | None = None


class FileTable(SharedTable):
    title: Line | None = None
    study: Annotated[tuple[StudyTable, ...], _up_to(100)] | StudyTable | None = None


SETTINGS = SettingsTable.__struct_fields__

_EVERY_KIND = (
    *("name", "kind", "question", "description", "index", "chart"),
    *("game", "games", "search_games", "seed", "players", "rules", *COMPONENTS),
)
_MEASURED = (*_EVERY_KIND, *SETTINGS, "levels", "measure", "answer", "claims", "yes_if")
_COMPARING = ("vary", "label", "cases", "seek", "with", "without", "change", "published")
KEYS_OF_KIND = {
    "match": (*_MEASURED, *_COMPARING, "refit", "refit_games", "fits"),
    "tournament": (*_EVERY_KIND, "strategies"),
    "cards": _MEASURED,
    "openings": (*_MEASURED, "position"),
}
"""The keys that each kind of study takes, or inherits from its file."""


class Setting(NamedTuple):
    """A value with its place in the file, so that a fault found later can name the line."""

    value: Any
    at: Place

    def items(self) -> list["Setting"]:
        """The items of a list. A single value counts as a list of one, and None as empty."""
        if isinstance(self.value, list | tuple):
            return [Setting(item, self.at[index]) for index, item in enumerate(self.value)]
        return [] if self.value is None else [self]

    def entries(self) -> "Layer":
        """The entries of a dict, or those of a `Table` that are not None, by key."""
        table = self.value or {}
        if isinstance(table, Table):
            table = {f.encode_name: getattr(table, f.name) for f in msgspec.structs.fields(table)}
        return {key: Setting(each, self.at[key]) for key, each in table.items() if each is not None}


Layer = dict[str, Setting]
"""Settings by name. `file | study | case` lays each over the one before."""


def run_settings_in(entries: Layer) -> Layer:
    """Picks out the settings of a run. Rules and parameters get dotted names, like `rules.gold`."""
    layer: Layer = {}
    for key, setting in entries.items():
        if key in GROUPS:
            layer |= {f"{key}.{name}": each for name, each in setting.entries().items()}
        elif key in SETTINGS:
            layer[key] = setting
    return layer
