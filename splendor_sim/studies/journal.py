"""Lets a long study carry on after Ctrl-C or a kill, by keeping the results of its tasks.

Started again, the study reads those results in place of playing them, unless a foreign strategy
has changed its play in the meantime.
"""

import hashlib
import io
import sqlite3
import time
import uuid
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from splendor_sim.engine import ENGINE_VERSION
from splendor_sim.files.saving import move
from splendor_sim.progress import note
from splendor_sim.runs.command_line import RUNS_FOLDER
from splendor_sim.runs.rechecking import Trials
from splendor_sim.runs.workers import Workers
from splendor_sim.studies.field import Field

SAVED_FORMAT = 2
"""Part of the file's name. Raise it when a study's tasks come to give other arrays."""
SECONDS_BETWEEN_SAVES = 1
_TRIALS = "trials"
"""The key of the foreign strategies' trial games. Every other key is a digest."""

Task = TypeVar("Task")
Arrays = Sequence[NDArray[Any]]


class Journal:
    """Keeps results in an SQLite file, which a kill cannot leave half-written.

    It saves about once a second, so a quick study never makes the file.
    """

    def __init__(self, path: Path, pool: Workers) -> None:
        self._path, self._pool = path.absolute(), pool
        self._had_folder, self._resuming = self._path.parent.is_dir(), self._path.is_file()
        self._trials: Arrays = ()
        self._unsaved: list[tuple[str, bytes]] = []
        self._saved_at, self._writable = time.monotonic(), True

    def recheck(self, trials: Trials) -> None:
        """Starts afresh if a foreign strategy no longer plays its trial games as it did."""
        if self._resuming:
            kept = self._read(_TRIALS)
            if kept and not trials.recheck([each.tobytes() for each in kept]).changed:
                return
            self._resuming = False
            if self._path.is_file():
                aside = self._path.with_suffix(f".{uuid.uuid4().hex[:8]}.outdated")
                move(self._path, aside)
                note(f"A bot has changed its play, so its earlier work is set aside in {aside}.")
        self._trials = [np.frombuffer(each, np.uint8) for each in trials.play()]

    def map(self, play: Callable[[Task], Arrays], tasks: Iterable[Task]) -> Iterator[Arrays]:
        """As `Workers.map`, but kept results are only read. A task is known by its `repr`."""
        tasks = iter(tasks)
        for task in tasks if self._resuming else ():
            if (kept := self._read(_key(task))) is None:
                tasks = chain([task], tasks)
                break
            yield kept
        keys: deque[str] = deque()

        def sent() -> Iterator[Task]:
            for task in tasks:
                keys.append(_key(task))
                yield task

        for result in self._pool.map(play, sent()):
            self._unsaved.append((keys.popleft(), _packed(result)))
            if time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES:
                self.save()
            yield result

    def save(self) -> bool:
        """Writes the new results, and says whether the file holds any. A failure is only noted."""
        rows, self._unsaved, self._saved_at = self._unsaved, [], time.monotonic()
        if rows and self._writable:
            rows += [(_TRIALS, _packed(self._trials))] if self._trials else []
            self._trials = ()
            try:
                self._path.parent.mkdir(exist_ok=True)
                with closing(sqlite3.connect(self._path)) as file, file:
                    file.execute("pragma synchronous = off")
                    file.execute("create table if not exists results (task primary key, arrays)")
                    file.executemany("replace into results values (?, ?)", rows)
            except (OSError, sqlite3.Error) as error:
                self._writable = False
                note(f"Cannot write {self._path} ({error}), so a stop would lose the work.")
        return self._writable and self._path.is_file()

    def remove(self) -> None:
        with suppress(OSError):
            self._path.unlink()
            if not self._had_folder:
                self._path.parent.rmdir()

    def _read(self, key: str) -> Arrays | None:
        try:
            with closing(sqlite3.connect(self._path)) as file:
                row = file.execute("select arrays from results where task = ?", [key]).fetchone()
            return row and _unpacked(row[0])
        except (sqlite3.Error, zlib.error, TypeError, ValueError):
            self.remove()  # It is damaged, so the rest is played again.
            return None


@contextmanager
def journal(study: str, field: Field, settings: object, pool: Workers) -> Iterator[Journal]:
    """Opens a study's journal, named from all that fixes its results. It goes when all is done."""
    name = _key((field.lineups, field.seed, settings, ENGINE_VERSION, SAVED_FORMAT))
    path = RUNS_FOLDER / f"{study}-{field.variant.game}-{name[:16]}.unfinished"
    opened = Journal(path, pool)
    if trials := Trials((each.variant for each in field.lineups), field.seed, pool):
        opened.recheck(trials)
    if field.machines.progress and path.is_file():
        note(f"Continuing from {path}.")
    try:
        yield opened
    except BaseException:
        if opened.save() and field.machines.progress:
            note(f"The work so far is in {path}. The same command carries on.")
        raise
    opened.remove()


def _key(described: object) -> str:
    return hashlib.sha256(ascii(described).encode()).hexdigest()


def _packed(arrays: Arrays) -> bytes:
    buffer = io.BytesIO()
    for array in arrays:
        np.save(buffer, array, allow_pickle=False)
    return zlib.compress(buffer.getbuffer(), 1)


def _unpacked(packed: bytes) -> Arrays:
    content = zlib.decompress(packed)  # This also checks its checksum.
    buffer, arrays = io.BytesIO(content), []
    while buffer.tell() < len(content):
        arrays.append(np.load(buffer, allow_pickle=False))
    return arrays
