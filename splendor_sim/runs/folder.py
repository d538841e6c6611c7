"""A run's folder: opens it for reading, and writes to it so that any crash leaves a valid run."""

import errno
import itertools
import math
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from splendor_sim.engine import ENGINE_VERSION
from splendor_sim.errors import InputError, RunError
from splendor_sim.files.locking import MARKER_SUFFIX, InUse, file_lock
from splendor_sim.files.saving import format_named_by, move, replace_file
from splendor_sim.files.text import read_bytes
from splendor_sim.players.external.hosting import MoveTimes
from splendor_sim.players.registry import caveats_of
from splendor_sim.players.stored import WEIGHTS, stored_weights, weights_path
from splendor_sim.runs.command_line import command_line
from splendor_sim.runs.manifest import MANIFEST, Manifest, part_name, read_manifest
from splendor_sim.runs.settings import RunSettings, tournament_lineups
from splendor_sim.runs.survey import RESULTS, Survey, survey

if TYPE_CHECKING:
    import polars as pl

GAMES_VERIFIED_ON_OPENING = 20_000_000
"""Opening a larger run checks only the stamps and sizes of its parts. Playing checks every byte."""
LOCK = ".lock"
TEMPORARY = ".writing"
SET_ASIDE = "set-aside"
MOVE_TIMES = "move_times.json"
_MOST_BYTES_OF_TIMES = 10**6
_SYSTEM_FILES = {".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"}
_LEFTOVERS = {LOCK, LOCK + MARKER_SUFFIX, TEMPORARY, *_SYSTEM_FILES}


@dataclass(frozen=True, eq=False, repr=False)
class StoredRun:
    """An opened run: its manifest, and the parts that were found intact."""

    path: Path
    manifest: Manifest
    found: Survey

    def __post_init__(self) -> None:
        self._results_folder  # noqa: B018 (fixed now, in case the working folder changes)

    @property
    def settings(self) -> RunSettings:
        return self.manifest.settings

    @property
    def engine_version(self) -> int:
        return self.manifest.engine_version

    @property
    def planned_games(self) -> int:
        return self.manifest.planned_laps * self.settings.games_per_lap

    @property
    def deals(self) -> int:
        return self.found.deals

    @property
    def games(self) -> int:
        return self.deals * self.settings.seatings

    @property
    def complete(self) -> bool:
        return self.games == self.planned_games

    @property
    def problems(self) -> tuple[str, ...]:
        """A line for each missing, truncated or foreign part."""
        return tuple(self.found.problems)

    @cached_property
    def _results_folder(self) -> Path:
        return self.path.absolute() / RESULTS

    def part(self, index: int) -> Path:
        return self._results_folder / part_name(index)

    @cached_property
    def parts(self) -> tuple[Path, ...]:
        """The intact parts in order. Each holds whole deals, sorted by game and seat."""
        return tuple(map(self.part, sorted(self.found.sound)))

    @property
    def results(self) -> "pl.LazyFrame":
        import polars as pl

        if not self.parts:
            raise InputError(f"{self.path} holds no games yet; to play them: {self.command}")
        return pl.scan_parquet(list(self.parts), glob=False, hive_partitioning=False)

    @property
    def command(self) -> str:
        """The command line that completes this run."""
        return command_line(self.settings, self.planned_games, self.path)

    @property
    def move_times(self) -> dict[str, MoveTimes]:
        """How long each foreign strategy took over its moves, by label."""
        labels = {strategy.label for strategy in self.settings.strategies}
        times = _read_move_times(self._results_folder.parent)
        return {label: each for label, each in times.items() if label in labels and each.moves > 0}

    @property
    def notes(self) -> tuple[str, ...]:
        """What a report should say about the strategies and the choice of tables."""
        settings = self.settings
        lineups = len(settings.lineups)
        field = len(settings.strategies), settings.variant.players
        possible = math.comb(*field)
        notes = caveats_of(settings.strategies, settings.variant)
        if 1 < lineups < possible and settings.lineups == tournament_lineups(*field):
            notes.append(
                f"The {possible:,} possible tables are too many, so a balanced sample of "
                f"{lineups:,} was played: every strategy sits at the same number of them."
            )
        return tuple(notes)


def _read_move_times(folder: Path) -> dict[str, MoveTimes]:
    """The times depend on the machine, so no part holds them, and the run is whole without them."""
    try:
        content = read_bytes(folder / MOVE_TIMES, _MOST_BYTES_OF_TIMES)
        return msgspec.json.decode(content, type=dict[str, MoveTimes])
    except (InputError, msgspec.DecodeError):
        return {}


def require_this_engine(path: Path, manifest: Manifest) -> None:
    """Refuses to extend or replay a run whose games this engine might play differently."""
    if manifest.engine_version != ENGINE_VERSION:
        raise InputError(
            f"{path} was played by engine version {manifest.engine_version}, and this is version "
            f"{ENGINE_VERSION}; it can be reported, but not extended, repaired or replayed"
        )


def belongs_to_a_run(path: Path) -> bool:
    """Whether writing this file would damage a run."""
    target = path.resolve()
    if target.name == MANIFEST:
        return (target.parent / RESULTS).is_dir()
    return target.parent.name in (RESULTS, WEIGHTS) and (target.parent.parent / MANIFEST).is_file()


def open_run(path: str | PathLike[str]) -> StoredRun:
    folder = Path(path)
    if folder.name == MANIFEST and folder.is_file():
        folder = folder.parent
    manifest = read_manifest(folder)
    games = manifest.planned_laps * manifest.settings.games_per_lap
    return StoredRun(folder, manifest, survey(folder, manifest, games <= GAMES_VERIFIED_ON_OPENING))


def existing_manifest(folder: Path, settings: RunSettings) -> Manifest | None:
    """The manifest of the run with these settings in a folder, or None if the folder is free.

    Refuses a folder that holds anything else.
    """
    try:
        names = {path.name for path in folder.iterdir()}
    except FileNotFoundError:
        if format_named_by(folder) not in (None, "parquet"):
            raise InputError(
                f"{folder} is the name of a file, but a run is a folder of games; "
                "to save its results, give -o to `splendor-sim report`"
            ) from None
        return None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"{folder} cannot be a run folder: {cause}") from None
    if names <= _LEFTOVERS:
        return None
    if MANIFEST not in names:
        raise InputError(
            f"{folder} is not a run folder: it has no {MANIFEST}, and holds "
            f"{min(names - _LEFTOVERS)!r}; choose a new or empty folder"
        )
    manifest = read_manifest(folder)
    settings = settings.continuing(manifest.settings)
    if manifest.settings.unnamed != settings.unnamed:
        differences = "; ".join(manifest.settings.unnamed.differences(settings.unnamed))
        raise InputError(
            f"{folder} holds a run with other settings: {differences}; choose another folder"
        )
    # These play alike, but know where the strategies' code is, and the components' present names.
    held = manifest.settings
    return replace(manifest, settings=replace(settings, specs=held.specs, files=held.files))


class RunWriter:
    """Writes each file of a run whole or not at all. Made by `locked`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write_manifest(self, manifest: Manifest) -> None:
        """Also writes any weights that the folder lacks."""
        self._write(self.folder / MANIFEST, manifest.to_bytes())
        for weights in {each.weights for each in manifest.settings.strategies if each.weights}:
            if weights.content and not stored_weights(self.folder, weights.digest).content:
                self._write(weights_path(self.folder, weights.digest), weights.content)
        _sync_folder(self.folder)

    def write_part(self, index: int, content: bytes | bytearray) -> None:
        self._write(self.folder / RESULTS / part_name(index), content)

    def add_move_times(self, added: Mapping[str, MoveTimes]) -> None:
        times = _read_move_times(self.folder)
        times |= {label: times.get(label, MoveTimes()) + each for label, each in added.items()}
        self._write(self.folder / MOVE_TIMES, msgspec.json.encode(times, order="sorted"))

    def set_aside(self, path: Path) -> Path:
        """Moves a file from the results to a free name in `set-aside/`, and returns that path."""
        shelf = self.folder / SET_ASIDE
        shelf.mkdir(exist_ok=True)
        names = itertools.chain([path.name], (f"{n}-{path.name}" for n in itertools.count(2)))
        target = next(shelf / name for name in names if not os.path.lexists(shelf / name))
        move(path, target)
        return target

    def _write(self, path: Path, content: bytes | bytearray) -> None:
        try:
            path.parent.mkdir(exist_ok=True)
            replace_file(path, [content], self.folder / TEMPORARY)
        except OSError as error:
            raise RunError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def locked(folder: Path) -> Iterator[RunWriter]:
    """Makes the folder if need be, and keeps other commands out of it during the block.

    If this made the folder and an error comes before any part is stored, the folder goes again.
    """
    made = list(itertools.takewhile(lambda path: not path.exists(), [folder, *folder.parents]))
    lock = ExitStack()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.enter_context(file_lock(folder / LOCK))
    except InUse as advice:
        raise InputError(
            f"{folder} is in use: another command is playing this run{advice}"
        ) from None
    except OSError as error:
        kind = RunError if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EIO) else InputError
        raise kind(f"cannot write to {folder}: {error.strerror}") from error
    try:
        yield RunWriter(folder)
    except Exception:
        if made and not (folder / RESULTS).exists():
            with suppress(OSError):
                (folder / MANIFEST).unlink(missing_ok=True)
                shutil.rmtree(folder / WEIGHTS, ignore_errors=True)
                lock.close()
                (folder / LOCK).unlink(missing_ok=True)
                for path in made:
                    path.rmdir()
        raise
    finally:
        lock.close()


def _sync_folder(folder: Path) -> None:
    """Makes a rename outlast a power cut, on systems where a folder can be synced."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
