"""Timing whole commands."""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import psutil

import splendor_sim

_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak_megabytes: float
    """Resident memory, summed over the command and its children."""


def run(*arguments: object, environment: Mapping[str, str] | None = None) -> Cost:
    """Runs `splendor-sim` with these arguments, and raises if it fails."""
    command = [sys.executable, "-m", "splendor_sim", *map(str, arguments)]
    before, start, peak = os.times(), time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    child = psutil.Popen(command, stdout=quiet, stderr=quiet, env=os.environ | (environment or {}))
    while child.poll() is None:
        with contextlib.suppress(psutil.Error):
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
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*titles: str) -> None:
    print()
    show(*titles)
    show(*["---"] * len(titles))
