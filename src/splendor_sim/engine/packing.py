"""Single games, packed out of their lanes for the engine to start from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from splendor_sim.engine.job import RowList
from splendor_sim.games.mechanics import Mechanics, Numbers
from splendor_sim.games.state import Secrets
from splendor_sim.simd import layout
from splendor_sim.simd.values import WIDTH


@dataclass(frozen=True)
class Packed:
    """The arrays for the `Job` fields of the same names."""

    copied: Numbers
    values: Numbers
    secrets: Numbers


class GameRows:
    """The rows of some fields of a table."""

    def __init__(
        self, mechanics: Mechanics, fields: Sequence[str], extents: Mapping[str, int]
    ) -> None:
        places = [layout.locate(mechanics.table, field) for field in fields]
        rows = [row for at in places for row in layout.rows_in(at.shape, at.offset, extents)]
        self._small, self._wide = (
            np.sort([offset for offset, size in rows if size == each]) for each in (1, 2)
        )
        small, wide = _spans(self._small, 1), _spans(self._wide, 2)
        self._listed = layout.allocate(RowList)
        self._listed["rows"] = len(rows)
        self._listed["small_spans"], self._listed["all_spans"] = len(small), len(small + wide)
        self._listed["spans"][0, : len(small + wide)] = small + wide

    def pack(self, tables: Numbers, lanes: Numbers) -> Packed:
        """`lanes` are counted across the tables."""
        blocks, places = np.divmod(lanes, WIDTH)
        starts, across = blocks[:, None] * tables.itemsize, places[:, None]
        small = tables.view(np.int8)[starts + self._small + across]
        wide = tables.view(np.int16)[(starts + self._wide) // 2 + across]
        secrets = layout.allocate(Secrets, len(lanes))
        secrets[:] = tables["secrets"][blocks, places]
        return Packed(self._listed, np.hstack([small, wide]), secrets)


def _spans(offsets: Numbers, lane_bytes: int) -> list[tuple[int, int]]:
    """The start and length of each run of neighbouring rows."""
    runs = np.split(offsets, np.flatnonzero(np.diff(offsets) != lane_bytes * WIDTH) + 1)
    return [(run[0], len(run)) for run in runs]
