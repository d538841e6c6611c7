"""What can be set in a game: its table sizes, house rules and components."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from splendor_sim.variants import GAME_NAMES, game_module

Row = Mapping[str, Any]
"""One component. Each value is an int, or a word such as a colour."""

COLOURS = ("white", "blue", "green", "red", "black")
LEVELS = (1, 2, 3)


@dataclass(frozen=True)
class ByPlayers:
    """A default that depends on the size of the table."""

    values: Mapping[int, int]

    def __str__(self) -> str:
        return ", ".join(f"{value} for {players}" for players, value in self.values.items())


class BySeat(tuple[int, ...]):
    """The value of a house rule that has a number for each seat."""

    def __str__(self) -> str:
        return ",".join(map(str, self))


RuleValue = int | str | BySeat


@dataclass(frozen=True)
class HouseRule:
    """Its value is one of `words` if there are any, else a whole number from `low` to `high`."""

    name: str
    meaning: str
    default: int | str | ByPlayers
    low: int = 0
    high: int = 0
    words: tuple[str, ...] = ()
    deals: str | None = None
    """The kind of component that it counts out, and so cannot exceed."""
    for_each_seat: bool = False


@dataclass(frozen=True)
class Attribute:
    """Something that every component of a kind has, such as its points, and so a column of a file.

    It is one of `words` if there are any, else a whole number from `low` to `high`.
    """

    name: str
    low: int = 0
    high: int = 0
    words: tuple[str, ...] = ()
    blank: int | str | None = None
    """What an empty cell means. None if it must be filled, unless the column is optional."""
    optional: bool = False
    """The column may be left out, and its values are then worked out."""
    usual: int | None = None
    """What every component has if a file has no such column, though the column is expected."""


@dataclass(frozen=True)
class ComponentKind:
    name: str
    columns: tuple[Attribute, ...]
    printed: Path
    """The CSV file of the printed components."""
    most: int
    finish_row: Callable[[Row, str], Row] = lambda row, place: row
    """Checks a row's cells against each other, and fills in those that are optional."""
    tidy_cells: Callable[[dict[str, str]], dict[str, str]] = lambda cells: cells
    """Undoes the ways of writing a row that are peculiar to this kind, before it is checked."""
    check_all: Callable[[tuple[Row, ...], str], None] = lambda rows, place: None

    @property
    def column_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)


@dataclass(frozen=True)
class Catalogue:
    title: str
    players: tuple[int, ...]
    house_rules: tuple[HouseRule, ...]
    components: tuple[ComponentKind, ...]
    stock: Callable[[Mapping[str, Any]], dict[str, int]]
    """How many tokens there are of each kind, given the house rules."""
    fixed_rules: Mapping[str, str] = field(default_factory=dict)
    """Points on which rulebooks differ and only one reading is played, with that reading."""

    @property
    def rules(self) -> dict[str, HouseRule]:
        return {rule.name: rule for rule in self.house_rules}

    @property
    def kinds(self) -> dict[str, ComponentKind]:
        return {kind.name: kind for kind in self.components}


def catalogue_of(game: str) -> Catalogue:
    """A game's catalogue, without the cost of importing its engine."""
    catalogue: Catalogue = game_module("variants.{}.catalogue", game).CATALOGUE
    return catalogue


def title_of_game_with(has: Callable[[Catalogue], bool]) -> str | None:
    """The title of the first game that passes a test, for telling users where a word belongs."""
    return next((each.title for each in map(catalogue_of, GAME_NAMES) if has(each)), None)
