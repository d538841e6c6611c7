"""Finds which parts of a run are intact, and what is wrong with the rest."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from splendor_sim.errors import InputError
from splendor_sim.runs.store.manifest import Manifest
from splendor_sim.runs.store.partitioning import Chunk, part_index, part_name
from splendor_sim.runs.store.stamps import UnsoundError, read_stamp

RESULTS = "results"
MISSING_PARTS_NAMED_SINGLY = 20


@dataclass
class Survey:
    sound: dict[int, Chunk] = field(default_factory=dict)
    """What each sound part holds."""
    unsound: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def deals(self) -> int:
        return sum(chunk.deals for chunk in self.sound.values())

    @property
    def furthest_lap(self) -> int:
        return max((chunk.laps.stop for chunk in self.sound.values()), default=0)


def survey(folder: Path, manifest: Manifest, verify: bool) -> Survey:
    """With `verify`, every byte is checked, and otherwise each part's stamp and size."""
    found = Survey()
    for path in _parquet_files(folder / RESULTS):
        try:
            chunk = _contents(path, manifest, verify)
        except UnsoundError as fault:
            found.unsound.append(path)
            found.problems.append(_problem(path.name, str(fault)))
        else:
            found.sound[chunk.index] = chunk
            if len(chunk.laps) < len(
                manifest.layout.chunk(chunk.index, manifest.finished_laps).laps
            ):
                found.problems.append(_problem(path.name, "lacks some of its games"))
    found.problems += _missing(found, manifest)
    return found


def _parquet_files(results: Path) -> list[Path]:
    try:
        return sorted(path for path in results.iterdir() if path.suffix.lower() == ".parquet")
    except FileNotFoundError:
        return []
    except OSError as error:
        raise InputError(f"{results}: cannot be read: {error.strerror}") from None


def _contents(path: Path, manifest: Manifest, verify: bool) -> Chunk:
    index = part_index(path.name)
    if index is None or not path.is_file():
        raise UnsoundError("is foreign: it is not one of this run's parts")
    stamp = read_stamp(path, verify)
    if stamp.fingerprint != manifest.fingerprint:
        raise UnsoundError("is foreign: it comes from a run with other settings")
    if stamp.part != index:
        raise UnsoundError(f"is foreign: it is a copy of {part_name(stamp.part)}")
    planned = manifest.layout.chunk(index, manifest.planned_laps)
    if not 0 < stamp.laps <= len(planned.laps):
        raise UnsoundError("is foreign: it comes from a longer run")
    return Chunk(index, planned.laps[: stamp.laps], planned.lineups)


def _missing(found: Survey, manifest: Manifest) -> Iterator[str]:
    """Parts are written in order, so a gap is a loss. Beyond the last, nothing was played yet."""
    end = max(manifest.layout.count(manifest.finished_laps), max(found.sound, default=0))
    named = {part_index(path.name) for path in found.unsound} | found.sound.keys()
    start = 0
    for stop in [*sorted(index for index in named if index is not None and index < end), end]:
        if stop - start > MISSING_PARTS_NAMED_SINGLY:
            yield _problem(part_name(start), f"to {part_name(stop - 1)} are missing")
        else:
            yield from (_problem(part_name(index), "is missing") for index in range(start, stop))
        start = stop + 1


def _problem(name: str, fault: str) -> str:
    return f"{RESULTS}/{name if name.isprintable() else ascii(name)} {fault}"
