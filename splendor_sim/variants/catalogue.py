"""What can be set in a game: its table sizes, house rules and components."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from splendor_sim.variants import GAME_NAMES, game_module

if TYPE_CHECKING:
    from splendor_sim.variants.variant import Variant

Row = Mapping[str, Any]
"""One component: an int or a word for each column, and a `name` if its set has names."""

COLOURS = ("white", "blue", "green", "red", "black")
LEVELS = (1, 2, 3)


def deck_of(card: Row) -> int:
    """The deck that a card belongs to: 0 to 2 by level, and 3 to 5 for Orient's."""
    level: int = card["level"]
    return level - 1 + len(LEVELS) * bool(card.get("orient"))


@dataclass(frozen=True)
class ByPlayers:
    """A default that depends on the size of the table."""

    values: Mapping[int, int]

    def __str__(self) -> str:
        return ", ".join(f"{value} for {players}" for players, value in self.values.items())


class NumberList(tuple[int, ...]):
    """The value of a house rule that has a number for each seat, or for each level."""

    def __str__(self) -> str:
        return ",".join(map(str, self))


class WordList(tuple[str, ...]):
    """The value of a house rule that takes any number of its words."""

    def __str__(self) -> str:
        return ",".join(self) or "none"


RuleValue = bool | int | str | NumberList | WordList


@dataclass(frozen=True)
class HouseRule:
    """A rule that users can change.

    It is true or false if its default is, and any of `words` if its default is a `WordList`.
    Otherwise it is one of `words` if there are any, else a whole number from `low` to `high`.
    """

    name: str
    meaning: str
    default: RuleValue | ByPlayers
    low: int = 0
    high: int = 0
    words: tuple[str, ...] = ()
    deals: str | None = None
    """The kind of component that it counts out, and so cannot exceed."""
    for_each: Literal["seat", "level"] | None = None
    """If set, its value is a list of numbers, with one for each of these."""
    unused_with: str | None = None
    """The module under which it has no effect. If it deals components, it then deals none."""
    is_handicap: bool = False
    """Whether it only changes what the seats start with."""


@dataclass(frozen=True)
class Attribute:
    """A property of every component of a kind, such as its points, and so a column of a file.

    Its value is one of `words` if there are any, else a whole number from `low` to `high`.
    """

    name: str
    low: int = 0
    high: int = 0
    words: tuple[str, ...] = ()
    blank: int | str | None = None
    """What an empty cell means. None if it must be filled, unless the column is optional."""
    optional: bool = False
    """Whether a value may be missing, for the kind's `finish_row` to work out."""
    usual: int | None = None
    """What every component has, with a note, if a file lacks this expected column."""
    default: int | str | None = None
    """The value where none is given or worked out. The column may be left out.

    It is stored only if some row differs, so adding such a column keeps the identity of old runs.
    """

    @property
    def may_be_left_out(self) -> bool:
        return self.optional or self.default is not None


@dataclass(frozen=True)
class ComponentKind:
    """A kind of component, such as cards or nobles: its columns, printed set and limits."""

    name: str
    columns: tuple[Attribute, ...]
    printed: Path
    """The CSV file of the printed components."""
    most: int
    """The most rows that a set may have."""
    first_new_id: int = 0
    """The id of the first joined row without one, or further copy. It follows the published ids."""
    finish_row: Callable[[Row, str], Row] = lambda row, place: row
    """Checks a row's cells against each other, and fills in those that are optional."""
    tidy_cells: Callable[[dict[str, str]], dict[str, str]] = lambda cells: cells
    """Rewrites the unusual ways in which people give a row of this kind, before it is checked."""
    check_all: Callable[[tuple[Row, ...], str], None] = lambda rows, place: None
    """Checks a whole set."""
    module: str | None = None
    """The module without which none of these are in play."""
    shares_ids_with: str | None = None
    """An earlier kind whose ids these must avoid."""

    @property
    def column_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)


@dataclass(frozen=True)
class Catalogue:
    """All that can be set in one game."""

    title: str
    players: tuple[int, ...]
    house_rules: tuple[HouseRule, ...]
    components: tuple[ComponentKind, ...]
    stock: Callable[[Mapping[str, Any]], dict[str, int]]
    """How many tokens there are of each kind, given the house rules."""
    market: Callable[[Mapping[str, Any]], tuple[int, ...]]
    """How many cards each deck shows face up, given the house rules."""
    fixed_rules: Mapping[str, str] = field(default_factory=dict)
    """Points on which rulebooks differ and only one reading is played, with that reading."""
    added: Callable[["Variant", str], tuple[Row, ...]] = lambda variant, kind: ()
    """The components that a variant's rules add to the set of a kind."""
    ruleset: Callable[["Variant"], str | None] = lambda variant: None
    """The folder of the ruleset that a variant needs, if that is not the game's own."""
    check: Callable[["Variant"], None] = lambda variant: None
    """Refuses rules and components that cannot be played together."""

    @property
    def rules(self) -> dict[str, HouseRule]:
        return {rule.name: rule for rule in self.house_rules}

    @property
    def handicaps(self) -> set[str]:
        return {rule.name for rule in self.house_rules if rule.is_handicap}

    @property
    def kinds(self) -> dict[str, ComponentKind]:
        return {kind.name: kind for kind in self.components}


def catalogue_of(game: str) -> Catalogue:
    """A game's catalogue, without the cost of importing its engine."""
    catalogue: Catalogue = game_module("variants.{}.catalogue", game).CATALOGUE
    return catalogue


def component_kinds() -> tuple[str, ...]:
    """The name of every kind of component in any game. Each is also an option and a keyword."""
    return tuple(dict.fromkeys(kind for game in GAME_NAMES for kind in catalogue_of(game).kinds))


def title_of_game_with(has: Callable[[Catalogue], bool]) -> str | None:
    """The title of the first game that passes a test, for telling users where a word belongs."""
    return next((each.title for each in map(catalogue_of, GAME_NAMES) if has(each)), None)
