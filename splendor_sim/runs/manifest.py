"""`manifest.json`: a run's settings, and which deals go in which part. Reading it runs no code."""

import difflib
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Annotated, Any, Self

from msgspec import Meta, field

from splendor_sim.arithmetic import divide_up
from splendor_sim.engine import ENGINE_VERSION
from splendor_sim.engine.seeds import MAX_SEED
from splendor_sim.errors import InputError
from splendor_sim.files.schema import Table, checked
from splendor_sim.files.text import read_text
from splendor_sim.files.values import shown
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.language.model import Strategy
from splendor_sim.notation.position_files import stored_position
from splendor_sim.players import stored
from splendor_sim.players.registry import any_single_games, kind_of, pace_of
from splendor_sim.players.stored import stored_weights
from splendor_sim.runs.limits import MAX_GAMES, MAX_MANIFEST_BYTES
from splendor_sim.runs.settings import RunSettings, digest, is_whole
from splendor_sim.variants.variant import Variant

FORMAT = 2
"""Format 2 adds `parts.actions_of`. A run that has no such key is still written as format 1."""
MANIFEST = "manifest.json"
ROWS_PER_PART = 2**17
LAPS_THAT_FILL_THE_LANES = 512

_NAME = re.compile(r"part-(\d{7}|[1-9]\d{7,11})\.parquet", re.ASCII)


@dataclass(frozen=True)
class Chunk:
    """The deals that one part holds: those of some laps, for some line-ups."""

    index: int
    laps: range
    lineups: range

    @property
    def deals(self) -> int:
        return len(self.laps) * len(self.lineups)


@dataclass(frozen=True)
class PartLayout:
    """How a run is cut into parts. Laps and line-ups form a grid, which is cut row by row.

    With many line-ups a part takes a few of them for many laps, since the engine is fast only on
    many deals of one line-up. The cuts depend on the settings alone, so a longer run has the same
    parts as a shorter one, but for the last row, which fills up.
    """

    lineups: int
    laps_per_part: int
    lineups_per_part: int

    @classmethod
    def suited_to(cls, settings: RunSettings) -> Self:
        most = ROWS_PER_PART // settings.variant.players
        games = min(most, pace_of(settings.strategies).part)
        deals = max(games // settings.seatings, 1)
        lineups = len(settings.lineups)
        groups = divide_up(lineups, max(deals // LAPS_THAT_FILL_THE_LANES, 1))
        lineups_per_part = divide_up(lineups, groups)
        return cls(lineups, deals // lineups_per_part, lineups_per_part)

    @property
    def _parts_per_row(self) -> int:
        return divide_up(self.lineups, self.lineups_per_part)

    def count(self, laps: int) -> int:
        """How many parts a run of this many laps has."""
        return divide_up(laps, self.laps_per_part) * self._parts_per_row

    def chunk(self, index: int, laps: int) -> Chunk:
        """What a part holds in a run of this many laps: nothing, if it lies beyond the end."""
        row, column = divmod(index, self._parts_per_row)
        return Chunk(
            index,
            range(laps)[row * self.laps_per_part :][: self.laps_per_part],
            range(self.lineups)[column * self.lineups_per_part :][: self.lineups_per_part],
        )

    def part_of(self, lap: Any, lineup: Any) -> Any:
        """The index of the part that holds a deal. It takes numbers, or arrays of them."""
        return lap // self.laps_per_part * self._parts_per_row + lineup // self.lineups_per_part

    def chunks(self, laps: int) -> Iterator[Chunk]:
        return (self.chunk(index, laps) for index in range(self.count(laps)))


def part_name(index: int) -> str:
    return f"part-{index:07}.parquet"


def part_index(name: str) -> int | None:
    match = _NAME.fullmatch(name)
    return int(match[1]) if match else None


_IDENTITY = (
    "laps_per_part",
    "tables_per_part",
    "parts",
    "seed",
    "game",
    "players",
    "rules",
    "components",
    "strategies",
    "tables",
)
"""The keys that the fingerprint covers, with `position` if there is one."""


@dataclass(frozen=True)
class Manifest:
    """All that is needed to extend or replay a run."""

    settings: RunSettings
    layout: PartLayout
    identity: Mapping[str, Any]
    """The keys that decide what the parts hold, just as they were first written."""
    engine_version: int
    planned_laps: int
    finished_laps: int = 0
    """The length at which the run was last complete. A part that is absent below it was lost."""

    @classmethod
    def for_new_run(cls, settings: RunSettings, laps: int) -> Self:
        layout = PartLayout.suited_to(settings)
        parts = {"played_by": ENGINE_VERSION, "columns": _columns_of(settings)}
        if kinds := {each.kind for each in settings.strategies if kind_of(each).keeps_actions}:
            parts["actions_of"] = sorted(kinds)
        identity = {
            "laps_per_part": layout.laps_per_part,
            "tables_per_part": layout.lineups_per_part,
            "parts": parts,
            **settings.to_json(),
        }
        return cls(settings, layout, identity, ENGINE_VERSION, laps)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of `identity`. Every part carries it, so a foreign one is noticed."""
        return digest(self.identity)

    @property
    def columns(self) -> list[str]:
        """The game's own columns in this run. Later releases may give new runs more."""
        return list(self.identity["parts"]["columns"])

    def keeping(self, seated: Sequence[Strategy]) -> list[bool]:
        """For each strategy at a table, whether this run keeps its actions."""
        kinds, has_bot = self.identity["parts"].get("actions_of", ()), any_single_games(seated)
        return [
            each.kind in kinds or (has_bot and kind_of(each).runs_foreign_code) for each in seated
        ]

    @property
    def keeps_actions(self) -> bool:
        """Whether the parts have the column `actions`."""
        return any(self.keeping(self.settings.strategies))

    def to_bytes(self) -> bytes:
        data = {
            "format": FORMAT if "actions_of" in self.identity["parts"] else 1,
            "engine_version": self.engine_version,
            "planned_laps": self.planned_laps,
            "finished_laps": self.finished_laps,
            "specs": dict(self.settings.specs),
            "files": dict(self.settings.files),
            **({"names": names} if (names := self.settings.variant.names) else {}),
            **self.identity,
        }
        text = json.dumps(data, indent=1, ensure_ascii=False) + "\n"
        encoded = text.encode(errors="backslashreplace")
        if len(encoded) > MAX_MANIFEST_BYTES:
            raise InputError(
                f"the strategies are over a run's limit of {MAX_MANIFEST_BYTES:,} bytes"
            )
        return encoded


def _columns_of(settings: RunSettings) -> list[str]:
    results = ruleset_of(settings.variant).results(settings.variant)
    return [column.name for column in results]


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not os.path.exists(folder):  # noqa: PTH110 (Path.exists can raise)
        raise InputError(f"{folder}: no such run folder{_nearest_run(folder.parent, folder.name)}")
    if not os.path.isfile(path):  # noqa: PTH113
        hint = _nearest_run(folder, "")
        raise InputError(f"{folder} is not a run folder: it has no {MANIFEST}{hint}")
    text = read_text(path, MAX_MANIFEST_BYTES)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(f"{path} is damaged: it is not valid JSON") from None
    if not isinstance(data, dict) or "format" not in data:
        raise InputError(f"{folder} is not a run folder: its {MANIFEST} belongs to something else")
    if not is_whole(data["format"], 1, FORMAT):
        raise InputError(
            f"{path} has format {shown(data['format'])}, and this splendor-sim reads up to "
            f"format {FORMAT}; a newer version may read it"
        )
    try:
        return _parse(data, folder)
    except InputError as error:
        raise InputError(f"{path} is damaged, or from a newer version: {error}") from None


class _Parts(Table, forbid_unknown_fields=False):
    columns: list[str]
    actions_of: tuple[str, ...] = ()


class _Stored(Table, forbid_unknown_fields=False):
    """The keys of a manifest, without those of the variant. Unknown keys are ignored."""

    engine_version: Annotated[int, Meta(ge=0)]
    planned_laps: Annotated[int, Meta(ge=1)]
    finished_laps: Annotated[int, Meta(ge=0)]
    laps_per_part: Annotated[int, Meta(ge=1, le=ROWS_PER_PART)]
    tables_per_part: Annotated[int, Meta(ge=1)]
    parts: _Parts
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)]
    strategies: list[Any]
    tables: tuple[tuple[int, ...], ...]
    specs: dict[str, Any] = field(default_factory=dict)
    files: dict[str, Any] = field(default_factory=dict)
    position: str | None = None


def _parse(data: dict[str, Any], folder: Path) -> Manifest:
    held: _Stored = checked(data, _Stored, "the manifest")
    variant = Variant.from_json(data)
    find_weights = cache(partial(stored_weights, folder))
    settings = RunSettings(
        variant,
        tuple(stored.from_json(each, find_weights) for each in held.strategies),
        held.tables,
        held.seed,
        _printable(held.specs),
        _printable(held.files),
        stored_position(held.position, variant).as_mover_sees_it() if held.position else None,
    )
    for key, most in [
        ("tables_per_part", len(held.tables)),
        ("planned_laps", MAX_GAMES // settings.games_per_lap + 1),
        ("finished_laps", held.planned_laps),
    ]:
        if data[key] > most:
            raise InputError(f"{key} must be at most {most}")
    if not set(held.parts.columns) <= set(_columns_of(settings)):
        raise InputError("parts must list columns that the game has")
    layout = PartLayout(len(held.tables), held.laps_per_part, held.tables_per_part)
    identity = {key: data.get(key) for key in _IDENTITY}
    identity |= {"position": held.position} if held.position else {}
    return Manifest(
        settings, layout, identity, held.engine_version, held.planned_laps, held.finished_laps
    )


def _nearest_run(parent: Path, name: str) -> str:
    """A hint: the run in `parent` with the most similar name, or without a name the latest."""
    try:
        paths = sorted(parent.glob(f"*/{MANIFEST}"), key=lambda path: -path.stat().st_mtime)
    except (OSError, ValueError):
        return ""
    runs = [path.parent.name for path in paths]
    close = difflib.get_close_matches(name, runs, n=1) if name else runs
    return f"; did you mean {str(parent / close[0])!r}?" if close else ""


def _printable(names: dict[str, Any]) -> dict[str, str]:
    """Drops what is not plain text. These names are only ever shown, often in a terminal."""
    return {name: text for name, text in names.items() if type(text) is str and text.isprintable()}
