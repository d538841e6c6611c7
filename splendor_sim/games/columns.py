"""The columns of results and turn logs, and those that both games have."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor_sim.games.state import BLIND
from splendor_sim.games.steps import Step
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.variant import Variant

ACTION_NAMES = ("pass", "buy", "reserve", "take")
DECK_NAMES = ("level_1", "level_2", "level_3", "orient_1", "orient_2", "orient_3")
_ACTION_OF_KIND = (0, 1, 2, 2, 3, 3)


@dataclass(frozen=True)
class Column:
    """A column of a log or of results: the rows of a block that it is made from, and how."""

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
    """Puts a seat in the place of `mover` in a dotted path."""
    return field.replace("mover.", f"players.{seat}.", 1)


def lookup(values: Sequence[int], kind: type = np.int16) -> Callable[[Numbers], Numbers]:
    """Makes a function that decodes a row of unsigned bytes by a table."""
    table: Numbers = np.zeros(256, kind)
    table[: len(values)] = values
    # A byte above 127 arrives as a negative number, which indexes the same entry from the end.
    return lambda numbers: table.take(numbers)


def ids_of(variant: Variant, kind: str) -> list[int]:
    """Lists the id for each number of a kind of component. Number 0 is none, which has -1."""
    return [-1, *(row["id"] for row in variant.components(kind))]


def counts(prefix: str, field: str, names: Sequence[str]) -> list[Column]:
    return [column(f"{prefix}_{name}", f"{field}.{index}") for index, name in enumerate(names)]


def result_columns() -> list[Column]:
    return [
        *(column(name, f"mover.{name}") for name in ("points", "turns", "cards")),
        *counts("cards_level", "mover.by_level", ["1", "2", "3"]),
        *counts("bonus", "mover.bonus", COLOURS),
        column("reserves", "mover.reserves"),
    ]


def prize_columns(prize: str, count: int) -> list[Column]:
    return [
        column(f"{prize}_{nth + 1}{suffix}", f"mover.{field}.{nth}", nullable=True)
        for nth in range(count)
        for suffix, field in (("", "prize_ids"), ("_turn", "prize_turns"))
    ]


def id_column(name: str, field: str, variant: Variant, kind: str) -> Column:
    return column(name, field, decode=lookup(ids_of(variant, kind)), nullable=True)


def index_column(name: str, field: str, words: tuple[str, ...] = ()) -> Column:
    """A column for a field that holds an index plus 1, or 0 for none."""
    return column(name, field, decode=lambda stored: stored - 1, nullable=True, words=words)


def choice_columns(
    steps: Sequence[Step], variant: Variant, tokens: tuple[str, ...]
) -> Iterator[Column]:
    """The columns of the turn log that say what was chosen at each step that declares a field."""
    words = {"token": tokens, "colour": COLOURS, "cell": ()}
    for step in (each for each in steps if each.key.field):
        key, stem = step.key, step.key.column or step.key.name
        several = [(f"{stem}_{nth + 1}", f"{key.field}.{nth}") for nth in range(key.most)]
        for name, field in several if key.most > 1 else [(stem, key.field)]:
            if step.picks in words:
                yield index_column(name, field, words[step.picks])
            else:
                yield id_column(name, field, variant, f"{step.picks}s")


def turn_columns(variant: Variant, tokens: Sequence[str]) -> list[Column]:
    return [
        column("move", "progress.moves"),
        column("turn", "mover.turns"),
        column("action", "turn.action", decode=lookup(_ACTION_OF_KIND), words=ACTION_NAMES),
        id_column("card", "turn.card", variant, "cards"),
        column("blind", "turn.action", decode=lambda kinds: kinds == BLIND),
        id_column("revealed", "turn.revealed", variant, "cards"),
        *counts("paid", "turn.paid", tokens),
        *counts("returned", "turn.returned", tokens),
        *(column(name, f"mover.{name}") for name in ("points", "cards", "reserved")),
        *counts("held", "mover.tokens", tokens),
    ]


def _market(variant: Variant) -> list[Column]:
    return [
        id_column(f"market_{slot}", f"cards.{slot}.number", variant, "cards")
        for slot in range(sum(variant.market))
    ]


def setup_columns(variant: Variant) -> list[Column]:
    """The columns for how a game starts: the market, and each seat's gems."""
    found = _market(variant)
    for seat in range(variant.players):
        found += counts(f"gems_{seat}", f"players.{seat}.tokens", COLOURS)
    return found


def state_columns(variant: Variant, tokens: Sequence[str]) -> list[Column]:
    return [
        *_market(variant),
        *counts("deck", "deck_sizes", DECK_NAMES[: len(variant.market)]),
        *counts("bank", "supply", tokens),
        *(column(name, f"mover.{name}") for name in ("points", "cards")),
        *counts("held", "mover.tokens", tokens),
        *counts("bonus", "mover.bonus", COLOURS),
        *(
            id_column(f"reserve_{slot}", f"mover.reserve.{slot}.number", variant, "cards")
            for slot in range(variant.rule("reserve_limit"))
        ),
    ]
