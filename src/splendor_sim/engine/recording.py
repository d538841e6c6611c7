"""Columns that the compiled loop fills."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splendor_sim.engine.job import Recorder
from splendor_sim.games.mechanics import Column, Mechanics
from splendor_sim.simd import layout
from splendor_sim.simd.values import WIDTH

_CACHE_LINE = 32


class Recording:
    def __init__(self, mechanics: Mechanics, columns: Sequence[Column], rows: int) -> None:
        self._columns = columns
        names = tuple(dict.fromkeys(field for column in columns for field in column.fields))
        fields, small, offsets, seat_steps = _probes(mechanics, names)
        # An odd number of cache lines apart, the columns do not evict each other.
        stride = (-(-rows // _CACHE_LINE) | 1) * _CACHE_LINE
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


@functools.lru_cache(maxsize=64)
def _probes(
    mechanics: Mechanics, names: tuple[str, ...]
) -> tuple[list[str], int, list[int], list[int]]:
    fields = sorted(names, key=lambda field: mechanics.find(field).size)
    found = [mechanics.find(field) for field in fields]
    small = sum(each.size == WIDTH for each in found)
    return fields, small, [each.offset for each in found], [each.seat_step for each in found]
