"""Timing whole commands, and showing the figures as Markdown tables."""

import contextlib
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import psutil

import splendor_sim

_POLL_SECONDS = 0.1
_SECONDS_BETWEEN_TURNS = 4
_tables: list[list[str]] = []


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak_megabytes: float
    """Resident memory, summed over the command and its children."""


class Command:
    """`splendor-sim` with some arguments, started at once."""

    def __init__(self, *arguments: object, environment: Mapping[str, str] | None = None) -> None:
        # -P keeps the working folder off the path, so that PYTHONPATH can name another version.
        self._words = [sys.executable, "-P", "-m", "splendor_sim", *map(str, arguments)]
        self._start, self._peak, quiet = time.perf_counter(), 0, subprocess.DEVNULL
        variables = os.environ | (environment or {})
        self._child = psutil.Popen(self._words, stdout=quiet, stderr=quiet, env=variables)
        self.cost: Cost | None = None

    def poll(self) -> None:
        """Notes its memory, or its cost once it has ended. Raises if it has failed."""
        with contextlib.suppress(psutil.Error):
            family = [self._child, *self._child.children(recursive=True)]
            self._peak = max(self._peak, sum(each.memory_info().rss for each in family))
        has_ended, status, usage = os.wait4(self._child.pid, os.WNOHANG)
        if status:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), self._words)
        if has_ended:
            wall, cpu = time.perf_counter() - self._start, usage.ru_utime + usage.ru_stime
            self.cost = Cost(wall, cpu, self._peak / 1e6)


def finish(*commands: Command, meanwhile: Callable[[], None] | None = None) -> list[Cost]:
    """Waits for commands that run together.

    `meanwhile` is called now and then, so that a yardstick meets the same drift in the machine.
    """
    next_turn = 0.0
    while running := [each for each in commands if each.cost is None]:
        if meanwhile and time.perf_counter() >= next_turn:
            meanwhile()
            next_turn = time.perf_counter() + _SECONDS_BETWEEN_TURNS
        time.sleep(_POLL_SECONDS)
        for command in running:
            command.poll()
    return [each.cost for each in commands if each.cost]


def run(*arguments: object, environment: Mapping[str, str] | None = None) -> Cost:
    """Runs `splendor-sim` with these arguments, and raises if it fails."""
    return finish(Command(*arguments, environment=environment))[0]


@contextlib.contextmanager
def on_one_core() -> Iterator[None]:
    """Keeps this process, and those that it starts, to one core. It needs Linux.

    They then take turns every few milliseconds, so whatever else the machine does slows all alike.
    """
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def turns_in(folder: Path) -> int:
    """The turns really played in a run."""
    total = splendor_sim.load(folder).results.select(pl.col("turns").cast(pl.Int64).sum())
    return int(total.collect(engine="streaming").item())


def show(*cells: object) -> None:
    _tables[-1].append("| " + " | ".join(map(str, cells)) + " |")
    print(_tables[-1][-1], flush=True)


def heading(*titles: str) -> None:
    print()
    _tables.append([])
    show(*titles)
    show(*["---"] * len(titles))


def write_tables(page: Path) -> None:
    """Each table shown since the last call replaces the page's table with the same heading."""
    text = page.read_text(encoding="utf-8")
    for lines in _tables:
        if old := re.search(rf"^{re.escape(lines[0])}(\n\|.*)*", text, re.MULTILINE):
            text = text.replace(old[0], "\n".join(lines))
        else:
            print(f"Not written, as {page.name} has no table with the heading {lines[0]}")
    page.write_text(text, encoding="utf-8")
    _tables.clear()
