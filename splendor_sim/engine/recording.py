"""What games leave behind, as columns: their results and their turns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splendor_sim.arithmetic import divide_up
from splendor_sim.engine.job import Recorder
from splendor_sim.games.columns import Column, of_seat
from splendor_sim.games.state import Block
from splendor_sim.simd import layout
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH

_CACHE_LINE = 32


class Found(NamedTuple):
    """Where rows are in a block, in bytes."""

    offset: int
    step: int
    seat_step: int
    size: int


def find(block: type[Block], field: str) -> Found:
    """Finds the rows at a dotted path, which may start with `mover`."""
    seat_step = layout.locate(block, "players.*").step if field.startswith("mover.") else 0
    place = layout.locate(block, of_seat(field, 0))
    return Found(place.offset, place.step, seat_step, layout.dtype(place.shape).itemsize)


class Recording:
    """Columns that the compiled loop fills, a row at a time."""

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


@dataclass(frozen=True)
class Outcomes:
    """How some games ended. Every array is contiguous, with the shape (deals, seatings, seats)."""

    seatings: tuple[tuple[int, ...], ...]
    """For each seating, who sits in each seat, as an index into the strategies given."""
    twelfths: NDArray[np.int16]
    ending: NDArray[np.int16]
    """An index into the game's `endings`."""
    columns: dict[str, NDArray[Any]]
    """The other result columns of the game, in the order in which they are stored."""
    nullable: frozenset[str]
    """The columns in which -1 stands for null."""
    kept_actions: NDArray[np.object_] | None = None
    """For each seat whose actions were kept, their numbers as text (`31 40 2`), else None."""

    def of(self, member: int, values: NDArray[Any]) -> NDArray[Any]:
        """The values of the seats that one strategy held, with the shape (deals, its seats)."""
        held: NDArray[Any] = values[:, np.array(self.seatings) == member]
        return held


@dataclass(frozen=True)
class TurnLog:
    """Some games turn by turn. The ruleset's `turn_log` and `setup_log` name the columns."""

    numbers: Numbers
    """The number of each game, with the shape (deals, seatings)."""
    outcomes: Outcomes
    setups: dict[str, Numbers]
    """A value for each game, in the order of `numbers.ravel()`."""
    turns: dict[str, Numbers]
    """A value for each turn, game by game, with `game` and `seat` among the columns."""
    starts: Numbers
    """The turns of the nth game are the rows from `starts[n]` up to `starts[n + 1]`."""


class TurnLogger:
    """Puts turns, which arrive as the lanes play them, into the order of their games."""

    def __init__(self, deals: int, seatings: int) -> None:
        self._games, self._seatings = deals * seatings, seatings
        self._turns: list[dict[str, Numbers]] = []
        self._setups: list[dict[str, Numbers]] = []

    def add_turns(self, seating: int, turns: dict[str, Numbers]) -> None:
        turns["game"] = turns.pop("ticket") * self._seatings + seating
        self._turns.append(turns)

    def add_setups(self, setups: dict[str, Numbers]) -> None:
        self._setups.append(setups)

    def finish(self, numbers: Numbers, outcomes: Outcomes) -> TurnLog:
        games, moves = self._joined("game"), self._joined("move")
        lengths = np.bincount(games, minlength=self._games)
        starts = np.concatenate([[0], np.cumsum(lengths)])
        order = np.empty(len(games), np.intp)
        order[starts[games] + moves - 1] = np.arange(len(games))
        turns = {"game": np.repeat(numbers.ravel(), lengths)}
        turns |= {name: self._joined(name).take(order) for name in self._turns[0] if name != "game"}
        setups = {
            name: np.stack([each[name] for each in self._setups], axis=1).ravel()
            for name in self._setups[0]
        }
        return TurnLog(numbers, outcomes, setups, turns, starts)

    def _joined(self, name: str) -> Numbers:
        return np.concatenate([each[name] for each in self._turns])
