"""Reads each part of a run once, and reduces it to exact counts that can be added together."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from splendor_sim.analysis.deal_arrays import DealArrays, RunShape, deal_arrays
from splendor_sim.errors import RunError
from splendor_sim.runs.parts import Part
from splendor_sim.runs.workers import count_jobs, workers
from splendor_sim.simd.layout import Numbers

Tally = dict[Any, Any]
"""Named counts that can be added with `+`. A part that has none for a key leaves it out."""
Tallier = Callable[[DealArrays], Tally]

MOST_THREADS = 8
"""More threads would only wait for the GIL, each holding a part in memory."""


@dataclass(frozen=True)
class Counts:
    """Histograms along the last axis. Adding two of different lengths pads the shorter."""

    counts: Numbers

    def __add__(self, other: "Counts") -> "Counts":
        shorter, longer = sorted((self.counts, other.counts), key=lambda counts: counts.shape[-1])
        total = longer.copy()
        total[..., : shorter.shape[-1]] += shorter
        return Counts(total)


def median(counts: Numbers) -> float | None:
    """Gives the median of a histogram, in which `counts[n]` is how often n occurs."""
    running = counts.cumsum()
    if not running[-1]:
        return None
    middles = np.searchsorted(running, [(running[-1] + 1) // 2, running[-1] // 2 + 1])
    return float(middles.mean())


def quantile(counts: Numbers, share: float) -> int:
    """Gives the least n at which a histogram has reached this share of its total."""
    running = counts.cumsum()
    return int(np.searchsorted(running, share * running[-1]))


def tally_parts(
    shape: RunShape, paths: Sequence[Path], counters: Sequence[Tallier], jobs: int | None
) -> list[Tally]:
    """Applies each counter to every part of a run, and adds up its tallies."""
    _keep_freed_memory()
    count = partial(_tally_part, shape, counters)
    threads = min(count_jobs(jobs), MOST_THREADS, len(paths))
    if threads == 1:
        return _added(map(count, paths), len(counters))
    with workers(threads, "threads") as pool:
        return _added(pool.map(count, paths), len(counters))


def _keep_freed_memory() -> None:
    """Makes glibc reuse each part's memory, and not return it to the system and fetch it again.

    It does so once it has freed a block as large as this. Other allocators take no notice.
    """
    np.empty(2**24, np.uint8)


def _tally_part(shape: RunShape, counters: Sequence[Tallier], path: Path) -> list[Tally]:
    try:
        with path.open("rb") as file:
            part = Part(file, {"strategy": shape.labels, "ending": shape.game.endings})
            tallies = (
                [counter(arrays) for counter in counters] for arrays in deal_arrays(shape, part)
            )
            return _added(tallies, len(counters))
    except (OSError, pa.ArrowInvalid) as error:
        cause = str(error).splitlines()[0]
        raise RunError(
            f"{path} cannot be read ({cause}); playing the run again repairs it"
        ) from error


def _added(pieces: Iterable[list[Tally]], count: int) -> list[Tally]:
    totals: list[Tally] = [{} for _ in range(count)]
    for piece in pieces:
        for total, tally in zip(totals, piece, strict=True):
            for key, value in tally.items():
                total[key] = total[key] + value if key in total else value
    return totals
