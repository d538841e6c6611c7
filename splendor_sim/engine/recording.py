"""Columns that the compiled loop fills."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splendor_sim.arithmetic import divide_up
from splendor_sim.engine.job import Recorder
from splendor_sim.games.columns import Column, of_seat
from splendor_sim.games.state import Block
from splendor_sim.simd import layout
from splendor_sim.simd.values import WIDTH

_CACHE_LINE = 32


class Found(NamedTuple):
    """Where rows are in a block, in bytes."""

    offset: int
    step: int
    seat_step: int
    size: int


def find(block: type[Block], field: str) -> Found:
    """A dotted path, which may start with `mover`."""
    seat_step = layout.locate(block, "players.*").step if field.startswith("mover.") else 0
    place = layout.locate(block, of_seat(field, 0))
    return Found(place.offset, place.step, seat_step, layout.dtype(place.shape).itemsize)


class Recording:
    def __init__(self, block: type[Block], columns: Sequence[Column], rows: int) -> None:
        self._columns = columns
        names = tuple(dict.fromkeys(field for column in columns for field in column.fields))
        fields, small, offsets, seat_steps = _probes(block, names)
        # An odd number of cache lines apart, the columns do not evict each other.
        stride = (divide_up(rows, _CACHE_LINE) | 1) * _CACHE_LINE
        self._values = np.empty((len(fields), stride), np.int16)
        self._rows = dict(zip(fields, self._values[:, :rows], strict=True))
        self.recorder = layout.allocate(Recorder)
        self.recorder["out"], self.recorder["column_length"] = self._values.ctypes.data, stride
        self.recorder["small_probes"], self.recorder["all_probes"] = small, len(fields)
        probes = self.recorder["probes"][0, : len(fields)]
        probes["offset"], probes["seat_step"] = offsets, seat_steps

    def read(self, rows: int | None = None) -> dict[str, NDArray[Any]]:
        """The columns by name. Those that need no decoding are views, not copies."""
        columns = {}
        for column in self._columns:
            raw = [self._rows[field][:rows] for field in column.fields]
            columns[column.name] = column.decode(*raw) if column.decode else raw[0]
        return columns


@layout.cached
def _probes(
    block: type[Block], names: tuple[str, ...]
) -> tuple[list[str], int, list[int], list[int]]:
    fields = sorted(names, key=lambda field: find(block, field).size)
    found = [find(block, field) for field in fields]
    small = sum(each.size == WIDTH for each in found)
    return fields, small, [each.offset for each in found], [each.seat_step for each in found]
