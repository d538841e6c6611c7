"""Games copied out of their lanes, and the list of rows that says how."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from splendor_sim.engine.job import RowList
from splendor_sim.games.state import Block, Memory, Secrets, State
from splendor_sim.simd import layout
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH


@dataclass(frozen=True)
class Snapshots:
    """The arrays for the `Job` fields of the same names."""

    row_list: Numbers
    states: Numbers
    """A row of bytes for each game: one lane of its `State`, then of the players' `Memory`."""
    secrets: Numbers

    @staticmethod
    def joined(parts: Sequence["Snapshots"]) -> "Snapshots":
        """They must have the same rows."""
        states = np.concatenate([part.states for part in parts])
        secrets = layout.allocate(Secrets, len(states))
        secrets.view(np.uint8)[:] = np.concatenate([part.secrets.view(np.uint8) for part in parts])
        return Snapshots(parts[0].row_list, states, secrets)


def row_list(
    block: type[Block], state: type[State], extents: Mapping[str, int], without: Iterable[str] = ()
) -> Numbers:
    """Every row in use in the `State` and `Memory` of a block, but for the fields left out."""
    spans: list[_Span] = []
    size = layout.single_dtype(state).itemsize
    for name, (offset, shape) in layout.fields(block).items():
        is_memory = isinstance(shape, type) and issubclass(shape, Memory)
        if name in without or not (is_memory or name in layout.fields(state)):
            continue
        shift = size - offset // WIDTH if is_memory else 0
        size += layout.single_dtype(shape).itemsize if is_memory else 0
        for row, lane_bytes in layout.rows_in(shape, offset, extents):
            start = row // WIDTH + shift
            if spans and spans[-1].continues_at(lane_bytes, row, start):
                spans[-1].rows += 1
            else:
                spans.append(_Span(lane_bytes, row, start))
    listed = layout.allocate(RowList)
    listed["size"], listed["all_spans"] = size, len(spans)
    listed["small_spans"] = sum(span.lane_bytes == 1 for span in spans)
    spans.sort(key=lambda span: span.lane_bytes)
    listed["spans"][0, : len(spans)] = [(span.offset, span.rows, span.start) for span in spans]
    return listed


@dataclass
class _Span:
    lane_bytes: int
    offset: int
    start: int
    rows: int = 1

    def continues_at(self, lane_bytes: int, offset: int, start: int) -> bool:
        length = self.rows * self.lane_bytes
        after = self.lane_bytes, self.offset + length * WIDTH, self.start + length
        return (lane_bytes, offset, start) == after


def empty_states(listed: Numbers, count: int) -> Numbers:
    return np.zeros((count, int(listed["size"][0])), np.uint8)
