"""How a game describes its turn, its memory and its columns to the engine."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splendor_sim.games import state as layouts
from splendor_sim.simd.layout import dtype, locate
from splendor_sim.variants.variant import Variant

Kernel = Callable[..., Any]
Numbers = NDArray[Any]


class Option(NamedTuple):
    """One thing that can be chosen at a step, legal or not."""

    kind: int
    number: int
    """Which slot, level, token, cell or line: `progress.index`."""
    group: int = 0
    """`random` picks a group first, so that 145 lines don't drown the one card it can buy."""


Menu = Callable[[Variant], Sequence[Option]]


@dataclass(frozen=True)
class Step:
    """A part of a turn. It is a decision if it has options, and otherwise just happens."""

    name: str
    is_due: Kernel
    apply: Kernel
    fault: Kernel
    choose: Kernel
    options: Menu = lambda variant: ()


@dataclass(frozen=True)
class Column:
    """Rows of a block that are copied out, and how they become one column."""

    name: str
    fields: tuple[str, ...]
    decode: Callable[..., Numbers] | None = None
    nullable: bool = False
    """-1 stands for null."""
    words: tuple[str, ...] = ()
    """If given, each value is an index into these."""


def column(name: str, field: str, **details: Any) -> Column:
    return Column(name, (field,), **details)


def of_seat(field: str, seat: int) -> str:
    """A dotted path, with that seat for `mover`."""
    return field.replace("mover.", f"players.{seat}.", 1)


def lookup(values: Sequence[int], kind: type = np.int16) -> Callable[[Numbers], Numbers]:
    """Decodes a row of unsigned bytes by a table."""
    table: Numbers = np.zeros(256, kind)
    table[: len(values)] = values
    # A byte above 127 arrives as a negative number, which indexes the same entry from the end.
    return lambda numbers: table[numbers]


def ids_of(variant: Variant, kind: str) -> list[int]:
    """The id for each component's number. Number 0 is none at all: -1."""
    return [-1, *(row["id"] for row in variant.components(kind))]


class Found(NamedTuple):
    """Where rows are in a table, in bytes."""

    offset: int
    step: int
    seat_step: int
    size: int


@dataclass(frozen=True)
class Mechanics:
    kernels: str
    """The module that has the game's `Table` and a kernel for each of `games.hooks`."""
    table: type[layouts.Table]
    steps: tuple[Step, ...]
    rule_letter: str
    """With the number that `fault` gives, it names a rule."""
    tokens: tuple[str, ...]
    market: tuple[int, ...]
    """How many slots each level has."""
    prizes: str
    """The kind of component that prizes are."""
    scopes: Callable[[Variant], Mapping[str, int]]
    """The most rows of each scope. `table` and `card` come first."""
    ranges: Callable[[Variant], Mapping[str, tuple[int, int]]]
    """The lowest and highest value for each `Feature.bound`."""
    extents: Callable[[Variant], Mapping[str, int]]
    """The length of each array that is declared with `used`."""
    furnish: Callable[[Numbers, Variant], None]
    """Fills in `house`, and what every new game starts with, in one table."""
    at_start: tuple[str, ...]
    """The fields that a new game takes from that table."""
    in_play: tuple[str, ...]
    """The other fields that belong to a game."""
    results: Callable[[Variant], Sequence[Column]]
    turn_log: Callable[[Variant], Sequence[Column]]
    setup_log: Callable[[Variant], Sequence[Column]]

    def step(self, name: str) -> int:
        return [step.name for step in self.steps].index(name)

    def find(self, field: str) -> Found:
        """A dotted path, which may start with `mover`."""
        seat_step = locate(self.table, "players.*").step if field.startswith("mover.") else 0
        place = locate(self.table, of_seat(field, 0))
        return Found(place.offset, place.step, seat_step, dtype(place.shape).itemsize)
