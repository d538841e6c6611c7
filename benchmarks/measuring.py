"""Timing whole commands, and showing the figures as Markdown tables."""

import contextlib
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import psutil

import splendor_sim

_POLL_SECONDS = 0.05
_SECONDS_BETWEEN_TURNS = 2
_tables: list[list[str]] = []


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak_megabytes: float
    """Resident memory, summed over the command and its children."""


def run(
    *arguments: object,
    environment: Mapping[str, str] | None = None,
    meanwhile: Callable[[], None] | None = None,
) -> Cost:
    """Runs `splendor-sim` with these arguments, and raises if it fails.

    `meanwhile` is called now and then, so that a yardstick meets the same drift in the machine.
    """
    command = [sys.executable, "-m", "splendor_sim", *map(str, arguments)]
    before, start, peak = os.times(), time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    child = psutil.Popen(command, stdout=quiet, stderr=quiet, env=os.environ | (environment or {}))
    next_turn = 0.0
    while child.poll() is None:
        with contextlib.suppress(psutil.Error):
            if meanwhile and child.cpu_times().user >= next_turn:
                meanwhile()
                next_turn += _SECONDS_BETWEEN_TURNS
            family = [child, *child.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(_POLL_SECONDS)
    wall, after = time.perf_counter() - start, os.times()
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    cpu = after.children_user + after.children_system
    return Cost(wall, cpu - before.children_user - before.children_system, peak / 1e6)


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
