"""The words that a game offers to strategy files."""

from collections.abc import Mapping
from dataclasses import dataclass

TABLE = "table"
"""The scope of features that have one value in a game, and can be used in every expression."""


@dataclass(frozen=True)
class Feature:
    """A named number. Its scope says what it describes: a card, a token, the table and so on."""

    name: str
    scope: str
    meaning: str
    field: str
    """Where a block holds it, as a dotted path. `mover` stands for the player whose turn it is."""
    group: int | None
    """The kernel that must run first, or None if the field is always current."""
    bound: str
    """The name of the range of its values, which decides how narrow its arithmetic can be."""
    planned: bool = False
    """It depends on the cards that `aim` and `collect` rules have picked so far."""


@dataclass(frozen=True)
class Action:
    """What a rule's `do` can be. Its `when` and `best` range over `scope`."""

    name: str
    scope: str
    meaning: str


@dataclass(frozen=True)
class Choice:
    """A key of a file's `[choose]` table: an expression over `scope` for a smaller decision."""

    name: str
    scope: str
    meaning: str
    default: str
    condition: bool = False
    """It is true or false, not a score."""
    usual: tuple[str, str] | None = None
    """Features `a` and `b` such that the game has a faster way to use `a + number * b`."""


@dataclass(frozen=True)
class Vocabulary:
    features: tuple[Feature, ...]
    constants: Mapping[str, int]
    """Names for numbers, such as the colours."""
    actions: tuple[Action, ...]
    choices: tuple[Choice, ...]
    fallback: tuple[tuple[str, str], ...]
    """The (do, best) of the rules that are tried when none of a file's own matches."""

    def visible(self, scope: str) -> dict[str, Feature]:
        """The features that an expression over this scope can use."""
        return {each.name: each for each in self.features if each.scope in (TABLE, scope)}
