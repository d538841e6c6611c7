"""The stamp in each part's Parquet metadata: whose it is, what it holds, its size and checksum.

It is found by its bytes, so thousands of parts can be checked without parsing any.
"""

import os
import re
import zlib
from pathlib import Path
from typing import NamedTuple

from splendor_sim.runs.store.parquet.file import MAGIC

KEY = "splendor_sim.part"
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
    """Its message completes the sentence "This part ..."."""


def seal(content: bytearray) -> None:
    match = _find(content)
    assert match is not None
    content[slice(*match.span("bytes"))] = b"%012d" % len(content)
    content[slice(*match.span("crc"))] = _checksum(content, match)


def read_stamp(path: Path, verify: bool) -> Stamp:
    """With `verify`, the whole file is read and held against its checksum."""
    try:
        with path.open("rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size
            file.seek(max(size - TAIL_BYTES, 0))
            tail = file.read()
            if not tail.endswith(MAGIC):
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
    """Of everything but its own digits."""
    start, end = match.span("crc")
    with memoryview(content) as view:
        return b"%08x" % zlib.crc32(view[end:], zlib.crc32(view[:start]))
