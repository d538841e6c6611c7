"""Finds which parts of a run are intact, and what is wrong with the rest.

Each part has a stamp in its Parquet metadata, which names its run and gives its size and checksum.
The stamp is found by its bytes, so thousands of parts can be checked without parsing any.
"""

import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from splendor_sim.errors import InputError
from splendor_sim.runs.manifest import Chunk, Manifest, part_index, part_name

RESULTS = "results"
MISSING_PARTS_NAMED_SINGLY = 20
STAMP_KEY = "splendor_sim.part"
_PARQUET_MAGIC = b"PAR1"
TAIL_BYTES = 4096
"""The metadata is at the end of a Parquet file, and the stamp near the end of the metadata."""

_STAMP = re.compile(
    rb"run=(?P<run>\w{16}) part=(?P<part>\d{1,12}) laps=(?P<laps>\d{1,12}) "
    rb"bytes=(?P<bytes>\d{12}) crc32=(?P<crc>[0-9a-f]{8})"
)


class Stamp(NamedTuple):
    fingerprint: str
    part: int
    laps: int

    def blank(self) -> str:
        """The text to store, with room for what `seal` fills in."""
        return (
            f"run={self.fingerprint} part={self.part} laps={self.laps} bytes={0:012} crc32={0:08x}"
        )


class UnsoundError(Exception):
    """A part is not intact. The message completes the sentence "This part ..."."""


def seal(content: bytearray) -> None:
    """Fills in the size and checksum of a finished part's stamp."""
    match = _find(content)
    assert match is not None
    content[slice(*match.span("bytes"))] = b"%012d" % len(content)
    content[slice(*match.span("crc"))] = _checksum(content, match)


def read_stamp(path: Path, verify: bool) -> Stamp:
    """Reads a part's stamp and checks its size, and with `verify` its checksum too."""
    try:
        with path.open("rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size
            file.seek(max(size - TAIL_BYTES, 0))
            tail = file.read()
            if not tail.endswith(_PARQUET_MAGIC):
                raise UnsoundError("is truncated, or is not Parquet")
            match = _find(tail)
            if match is None:
                raise UnsoundError("is foreign: it was not written by a run")
            if int(match["bytes"]) != size:
                raise UnsoundError("is damaged: its size has changed")
            if verify:
                file.seek(0)
                content = file.read()
                if not (found := _find(content)) or _checksum(content, found) != found["crc"]:
                    raise UnsoundError("is damaged: its checksum is wrong")
    except OSError as error:
        raise UnsoundError(f"cannot be read: {error.strerror}") from None
    return Stamp(match["run"].decode(), int(match["part"]), int(match["laps"]))


def _find(content: bytes | bytearray) -> re.Match[bytes] | None:
    matches = list(_STAMP.finditer(content, max(len(content) - TAIL_BYTES, 0)))
    return matches[-1] if matches else None


def _checksum(content: bytes | bytearray, match: re.Match[bytes]) -> bytes:
    """The CRC-32 of the whole file but for the checksum's own digits."""
    start, end = match.span("crc")
    with memoryview(content) as view:
        return b"%08x" % zlib.crc32(view[end:], zlib.crc32(view[:start]))


@dataclass
class Survey:
    """What a run's `results/` holds."""

    sound: dict[int, Chunk] = field(default_factory=dict)
    """The deals of each intact part, by its index."""
    unsound: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def deals(self) -> int:
        return sum(chunk.deals for chunk in self.sound.values())

    @property
    def furthest_lap(self) -> int:
        return max((chunk.laps.stop for chunk in self.sound.values()), default=0)


def survey(folder: Path, manifest: Manifest, verify: bool) -> Survey:
    """Checks each part's stamp and size, and with `verify` every byte."""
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
    """A line for each lost part. Parts are written in order, so any gap before the last is one."""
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
