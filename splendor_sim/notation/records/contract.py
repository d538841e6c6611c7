"""What each game adds to the writing and the checking of records."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import compress
from operator import itemgetter
from typing import Any

from splendor_sim.notation.records.claims import Claims, Json
from splendor_sim.notation.records.referee import Actions, Referee
from splendor_sim.variants.variant import Variant

Logged = Mapping[str, int]
"""One row of a game's `turn_log` or `setup_log`."""


@dataclass(frozen=True)
class RecordKeys:
    rules: Mapping[str, int]
    """The rule for `players`, `market`, `reserve`, `buy`, `points` and `winners`, for each key of
    a turn and for each ending."""
    write_setup: Callable[[Logged, Variant], Json]
    write_turn: Callable[[Logged], Json]
    """These two give only the keys that are the game's own."""
    lay_out: Callable[[Referee, Mapping[str, Any]], None]
    """Lays out what a record's `setup` has besides the market."""
    play_turn: Callable[[Referee, Claims], Actions]
    """From whichever decision of the turn the game is at."""


def token_counts(row: Logged, prefix: str, names: tuple[str, ...]) -> dict[str, int]:
    counts = values_in(row, prefix, names)
    return dict(compress(zip(names, counts, strict=True), counts)) if any(counts) else {}


def values_in(row: Logged, prefix: str, suffixes: tuple[str, ...] | range) -> tuple[int, ...]:
    """Of two or more columns, such as `paid_white` to `paid_gold`."""
    return _getter(prefix, suffixes)(row)


@cache
def _getter(prefix: str, suffixes: tuple[str, ...] | range) -> Callable[[Logged], tuple[int, ...]]:
    return itemgetter(*(f"{prefix}_{suffix}" for suffix in suffixes))
