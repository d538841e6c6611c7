"""Replaces the constants, parameters and definitions in expressions, leaving only features."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from splendor_sim.errors import InputError, unknown
from splendor_sim.language.expressions import (
    Call,
    Name,
    Number,
    SizedTree,
    Tree,
    check_depth,
    measured_call,
    parse,
)
from splendor_sim.language.merging import PlacedText
from splendor_sim.language.strategy_files import wrong_game
from splendor_sim.language.vocabulary import TABLE, Lookup, Vocabulary, vocabulary_of
from splendor_sim.variants import GAME_NAMES

MAX_NESTED_DEFINITIONS = 32
_parsed = lru_cache(maxsize=4096)(parse)
"""Cached, because tuning resolves the same expressions again for every candidate."""


def words_of(vocabulary: Vocabulary) -> set[str]:
    """The names of a game's features and constants."""
    return {*(feature.name for feature in vocabulary.features), *vocabulary.constants}


def unknown_in_game(
    what: str,
    word: PlacedText,
    valid: Iterable[str],
    game: str,
    offered: Callable[[Vocabulary], Iterable[str]],
) -> InputError:
    """The error for a word that a game lacks: it is misspelt, or belongs to another game."""
    for other in GAME_NAMES:
        if other != game and word.text in offered(vocabulary_of(other)):
            return wrong_game(f"{word.place}: the {what} {word.text!r}", other, game)
    return unknown(what, word.text, valid, word.place)


class Names:
    """Resolves the names in one strategy's expressions."""

    def __init__(
        self, game: str, values: Mapping[str, float], definitions: Mapping[str, PlacedText]
    ) -> None:
        self._game = game
        self._vocabulary = vocabulary_of(game)
        self._values = {**self._vocabulary.constants, **values}
        self._definitions = definitions
        self._lookups = {each.name: each for each in self._vocabulary.lookups}
        self._resolved: dict[tuple[str, str | None], SizedTree] = {}
        # Definitions that nothing uses are checked too, with the features of every scope.
        for name, definition in definitions.items():
            self._definition(name, None, (definition.place,), (), 1)

    def resolve(self, expression: PlacedText, scope: str) -> Tree:
        """Parses an expression over `scope`, and replaces every name that is not a feature."""
        tree = _parsed(expression.text, expression.place, tuple(self._lookups))
        return self._put_in(tree, scope, (expression.place,), (), 1).tree

    def _put_in(
        self,
        tree: Tree,
        scope: str | None,
        places: tuple[str, ...],
        within: tuple[str, ...],
        depth: int,
    ) -> SizedTree:
        """Replaces the names in a tree. A scope of None allows the features of every scope.

        `within` lists the definitions that are being expanded. `places` has the place of the
        whole expression, then that of each of those definitions.
        """
        check_depth(depth, places[0])
        if isinstance(tree, Call):
            parts = [self._put_in(part, scope, places, within, depth + 1) for part in tree.operands]
            if lookup := self._lookups.get(tree.operator):
                if scope is not None and lookup.scope not in (TABLE, scope):
                    what = f"function {lookup.name!r}"
                    raise self._out_of_scope(what, {lookup.scope}, places, within)
                return _looked_up(lookup, parts[0], places[0])
            return measured_call(tree.operator, parts, places[0])
        if isinstance(tree, Name):
            if tree.name in self._values:
                return SizedTree(Number(float(self._values[tree.name])))
            if tree.name in self._definitions:
                return self._definition(tree.name, scope, places, within, depth)
            self._check_feature(tree.name, scope, places, within)
        return SizedTree(tree)

    def _definition(
        self,
        name: str,
        scope: str | None,
        places: tuple[str, ...],
        within: tuple[str, ...],
        depth: int,
    ) -> SizedTree:
        definition = self._definitions[name]
        if name in within:
            cycle = " -> ".join((*within[within.index(name) :], name))
            raise InputError(f"{definition.place}: a definition depends on itself: {cycle}")
        if len(within) >= MAX_NESTED_DEFINITIONS:
            raise InputError(
                f"{places[0]}: definitions are nested more than {MAX_NESTED_DEFINITIONS} deep, "
                "which is the limit"
            )
        if (name, scope) not in self._resolved:
            tree = _parsed(definition.text, definition.place, tuple(self._lookups))
            self._resolved[name, scope] = self._put_in(
                tree, scope, (*places, definition.place), (*within, name), depth
            )
        return self._resolved[name, scope]

    def _check_feature(
        self, name: str, scope: str | None, places: tuple[str, ...], within: tuple[str, ...]
    ) -> None:
        vocabulary = self._vocabulary
        visible = words_of(vocabulary) if scope is None else vocabulary.visible(scope).keys()
        if name in visible:
            return
        if name in self._lookups:
            raise InputError(f"{places[-1]}: {name} is a function, used as in {name}(red)")
        scopes = {feature.scope for feature in vocabulary.features if feature.name == name}
        if not scopes:
            valid = [*visible, *self._values, *self._definitions]
            raise unknown_in_game(
                "feature", PlacedText(name, places[-1]), valid, self._game, words_of
            )
        raise self._out_of_scope(f"feature {name!r}", scopes, places, within)

    def _out_of_scope(
        self, what: str, scopes: set[str], places: tuple[str, ...], within: tuple[str, ...]
    ) -> InputError:
        vocabulary = self._vocabulary
        uses = [f'do = "{each.name}"' for each in vocabulary.actions if each.scope in scopes]
        uses += [f"[choose] {each.name}" for each in vocabulary.choices if each.scope in scopes]
        through = f" (through {' -> '.join(within)})" if within else ""
        return InputError(
            f"{places[0]}: the {what}{through} cannot be used here, only with {', '.join(uses)}"
        )


def _looked_up(lookup: Lookup, colour: SizedTree, place: str) -> SizedTree:
    """Expands a call such as `cost_in(colour)` to a choice among the features of each colour."""
    found = SizedTree(Number(0))
    for kind, case in enumerate(lookup.cases):
        is_kind = measured_call("==", [colour, SizedTree(Number(kind))], place)
        found = measured_call("if", [is_kind, SizedTree(_parsed(case, place)), found], place)
    return found
