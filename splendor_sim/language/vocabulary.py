"""The classes that describe features, actions and choices. `words/` has each game's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from splendor_sim.variants import game_module
from splendor_sim.variants.variant import Variant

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
    kernel: str | None
    """The name of the kernel that must run first, or None if the field is always current."""
    bound: str
    """The name of the range of its values, which decides how narrow its arithmetic can be."""
    otherwise: int | None = None
    """For a feature of the expansions, its value in a game that has none."""


@dataclass(frozen=True)
class Action:
    """A value of a rule's `do`. The rule chooses among the candidates of `scope`, such as cards."""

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
    """Whether the expression answers yes or no, in place of rating candidates."""
    usual: tuple[str, ...] = ()
    """Terms `a`, `b` and so on: the game has a fast path for `a + number * b + ...`."""
    needs_expansion: bool = False
    obeys: str = ""
    """For a condition, the kind of move whose forbids also rule this one out."""


@dataclass(frozen=True)
class Lookup:
    """A function of a colour, such as `cost_in(aim_colour)`."""

    name: str
    scope: str
    meaning: str
    cases: tuple[str, ...]
    """The expression that it stands for at each kind of token. At any other number it is 0."""


@dataclass(frozen=True)
class Vocabulary:
    """All the words that one game's strategy files can use."""

    features: tuple[Feature, ...]
    constants: Mapping[str, int]
    """Names for numbers, such as the colours."""
    actions: tuple[Action, ...]
    choices: tuple[Choice, ...]
    fallback: tuple[tuple[str, str], ...]
    """The (do, best) of the rules that are tried when none of a file's own matches."""
    scopes: Callable[[Variant], Mapping[str, int]]
    """The most candidates that each scope can have. `table` and `card` come first."""
    ranges: Callable[[Variant], Mapping[str, tuple[int, int]]]
    """The lowest and highest value for each `Feature.bound`."""
    rules_only: frozenset[tuple[str, str]] = frozenset()
    """The (scope, name) of features that are made from a rule list's own expressions."""
    lookups: tuple[Lookup, ...] = ()
    forbiddable: tuple[Action, ...] = ()
    """What a forbid's `do` can be."""
    fleeting: frozenset[str] = frozenset()
    """The features of a card that will have changed once its tokens have been collected."""

    def visible(self, scope: str) -> dict[str, Feature]:
        """The features that an expression over this scope can use."""
        return {each.name: each for each in self.features if each.scope in (TABLE, scope)}


def vocabulary_of(game: str) -> Vocabulary:
    vocabulary: Vocabulary = game_module("language.words.{}", game).VOCABULARY
    return vocabulary
