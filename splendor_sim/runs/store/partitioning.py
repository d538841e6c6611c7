"""Which deals go in which part of a run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from splendor_sim.arithmetic import divide_up
from splendor_sim.players.registry import pace_of
from splendor_sim.runs.store.settings import RunSettings

ROWS_PER_PART = 2**17
LAPS_THAT_FILL_THE_LANES = 512

_NAME = re.compile(r"part-(\d{7}|[1-9]\d{7,11})\.parquet", re.ASCII)


@dataclass(frozen=True)
class Chunk:
    """The deals of one part: these laps, of these line-ups."""

    index: int
    laps: range
    lineups: range

    @property
    def deals(self) -> int:
        return len(self.laps) * len(self.lineups)


@dataclass(frozen=True)
class PartLayout:
    """Laps and line-ups form a grid, which is cut into parts row by row.

    With many line-ups a part takes a few of them for many laps, since the engine is fast only on
    many deals of one line-up. The cuts depend on the settings alone, so a longer run has the same
    parts as a shorter one, but for the last row, which fills up.
    """

    lineups: int
    laps_per_part: int
    lineups_per_part: int

    @classmethod
    def suited_to(cls, settings: RunSettings) -> Self:
        most = ROWS_PER_PART // settings.variant.players
        games = min(most, pace_of(settings.strategies).part)
        deals = max(games // settings.seatings, 1)
        lineups = len(settings.lineups)
        groups = divide_up(lineups, max(deals // LAPS_THAT_FILL_THE_LANES, 1))
        lineups_per_part = divide_up(lineups, groups)
        return cls(lineups, deals // lineups_per_part, lineups_per_part)

    @property
    def _parts_per_row(self) -> int:
        return divide_up(self.lineups, self.lineups_per_part)

    def count(self, laps: int) -> int:
        """The parts of a run of this many laps."""
        return divide_up(laps, self.laps_per_part) * self._parts_per_row

    def chunk(self, index: int, laps: int) -> Chunk:
        """What a part holds in a run of this many laps: nothing, if it lies beyond the end."""
        row, column = divmod(index, self._parts_per_row)
        return Chunk(
            index,
            range(laps)[row * self.laps_per_part :][: self.laps_per_part],
            range(self.lineups)[column * self.lineups_per_part :][: self.lineups_per_part],
        )

    def part_of(self, lap: Any, lineup: Any) -> Any:
        """For numbers, or arrays of them."""
        return lap // self.laps_per_part * self._parts_per_row + lineup // self.lineups_per_part

    def chunks(self, laps: int) -> Iterator[Chunk]:
        return (self.chunk(index, laps) for index in range(self.count(laps)))


def part_name(index: int) -> str:
    return f"part-{index:07}.parquet"


def part_index(name: str) -> int | None:
    match = _NAME.fullmatch(name)
    return int(match[1]) if match else None
