"""Opens a run's folder for reading."""

import math
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from splendor_sim.engine import ENGINE_VERSION
from splendor_sim.errors import InputError
from splendor_sim.players.registry import caveats_of
from splendor_sim.runs.store.command_line import command_line
from splendor_sim.runs.store.lineups import tournament_lineups
from splendor_sim.runs.store.manifest import MANIFEST, Manifest, read_manifest
from splendor_sim.runs.store.partitioning import part_name
from splendor_sim.runs.store.settings import RunSettings
from splendor_sim.runs.store.survey import RESULTS, Survey, survey
from splendor_sim.runs.store.weights import WEIGHTS

if TYPE_CHECKING:
    import polars as pl

GAMES_VERIFIED_ON_OPENING = 20_000_000
"""A larger run opens on the stamps and sizes of its parts. Playing on checks every byte."""


@dataclass(frozen=True, eq=False, repr=False)
class StoredRun:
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
        """The sound parts in order. Each holds whole deals, sorted by game and seat."""
        return tuple(map(self.part, sorted(self.found.sound)))

    @property
    def results(self) -> "pl.LazyFrame":
        import polars as pl

        if not self.parts:
            raise InputError(f"{self.path} holds no games yet; to play them: {self.command}")
        return pl.scan_parquet(list(self.parts), glob=False, hive_partitioning=False)

    @property
    def command(self) -> str:
        return command_line(self.settings, self.planned_games, self.path)

    @property
    def notes(self) -> tuple[str, ...]:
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
