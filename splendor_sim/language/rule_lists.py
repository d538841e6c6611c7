"""Builds a checked `RuleList` from the texts of a strategy's files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.toml import TomlFile, parse_toml
from splendor_sim.files.values import as_typed, plain_words
from splendor_sim.language.builtins import wrong_game
from splendor_sim.language.doubts import note_thousands
from splendor_sim.language.drafts import Draft, PlacedText, draft_of, game_of
from splendor_sim.language.expressions.limits import checked_number
from splendor_sim.language.expressions.parser import one_line
from splendor_sim.language.expressions.tree import Tree
from splendor_sim.language.forbids import last_resorts, obeying
from splendor_sim.language.model import Forbid, Parameter, Rule, RuleList, Strategy
from splendor_sim.language.names import Names, unknown_in_game
from splendor_sim.language.vocabulary import Action, Vocabulary, vocabulary_of

_UNSTATED = {"when": PlacedText("true", "default"), "best": PlacedText("0", "default")}
_parsed = lru_cache(maxsize=64)(parse_toml)
"""Tuning builds the same texts again for every candidate."""


@lru_cache(maxsize=256)
def rule_list(strategy: Strategy, game: str) -> RuleList:
    """A strategy with no texts has only the game's fallback and default choices."""
    return build_rule_list(files_of(strategy), game, dict(strategy.parameters), strategy.label)


def files_of(strategy: Strategy) -> list[TomlFile]:
    """A strategy's own rule file, then its bases."""
    return [
        _parsed(text, f"{strategy.label} (base {index})" if index else strategy.label)
        for index, text in enumerate(strategy.texts)
    ]


def build_rule_list(
    files: Sequence[TomlFile], game: str, values: Mapping[str, float], label: str
) -> RuleList:
    """`values` are those given after the strategy's name."""
    for file in files:
        if (owner := game_of(file)) not in (None, game):
            raise wrong_game(f"{file.place('game')}: this strategy", str(owner), game)
    draft = draft_of(files)
    vocabulary = vocabulary_of(game)
    _refuse_clashes(draft)
    parameters = _with_values(draft.parameters, values, label)
    names = Names(game, {name: each.value for name, each in parameters.items()}, draft.definitions)
    plain = Names(game, {}, {})
    rules = [_rule(written, names, game) for written in draft.rules]
    forbids = tuple(_forbid(written, names, game) for written in draft.forbids)
    fallback = [
        _rule({"do": PlacedText(do, "fallback"), "best": PlacedText(best, "fallback")}, plain, game)
        for do, best in vocabulary.fallback
    ]
    return RuleList(
        description=draft.description,
        parameters=parameters,
        rules=obeying(rules, forbids, vocabulary),
        fallback=obeying(fallback, forbids, vocabulary) + last_resorts(fallback, forbids),
        choices=_choices(draft.choices, names, plain, game),
        forbids=forbids,
    )


def _refuse_clashes(draft: Draft) -> None:
    """A file's own name may hide a feature's, so that adding a feature breaks no stored file."""
    for name, definition in draft.definitions.items():
        if name in draft.parameters:
            raise InputError(
                f"{definition.place}: {name!r} is already a parameter; choose another name"
            )


def _with_values(
    parameters: Mapping[str, Parameter], values: Mapping[str, float], label: str
) -> dict[str, Parameter]:
    changed = dict(parameters)
    for name, value in values.items():
        if name not in parameters:
            raise unknown("parameter", name, parameters, label)
        note_thousands(as_typed(value), label)
        changed[name] = replace(changed[name], value=checked_number(value, f"{label}: {name}"))
    return changed


def _rule(written: Mapping[str, PlacedText], names: Names, game: str) -> Rule:
    do, scope = _action("action", written["do"], game, lambda words: words.actions)
    when, best = (names.resolve(written.get(key, _UNSTATED[key]), scope) for key in _UNSTATED)
    clauses = [f"{key} {one_line(written[key].text)}" for key in _UNSTATED if key in written]
    text = (" " if "when" in written else ", ").join(filter(None, [do, ", ".join(clauses)]))
    return Rule(do, when, best, text.removesuffix(", best 0"), _name(written, do))


def _forbid(written: Mapping[str, PlacedText], names: Names, game: str) -> Forbid:
    do, scope = _action("move to forbid", written["do"], game, lambda words: words.forbiddable)
    when = written.get("when", PlacedText("true", written["do"].place))
    text = f"{do} when {one_line(when.text)}" if "when" in written else do
    return Forbid(do, names.resolve(when, scope), text, _name(written, do), when.place)


def _action(
    what: str, do: PlacedText, game: str, offered: Callable[[Vocabulary], Sequence[Action]]
) -> tuple[str, str]:
    """Its name as the vocabulary spells it, and its scope."""
    actions = offered(vocabulary_of(game))
    for action in actions:
        if plain_words(action.name) == plain_words(do.text):
            return action.name, action.scope
    valid = [action.name for action in actions]
    raise unknown_in_game(what, do, valid, game, lambda other: (a.name for a in offered(other)))


def _name(written: Mapping[str, PlacedText], do: str) -> str:
    name = " ".join(written["name"].text.split()) if "name" in written else ""
    return "" if name == do else name


def _choices(
    written: Mapping[str, PlacedText], names: Names, plain: Names, game: str
) -> dict[str, Tree]:
    choices = {choice.name: choice for choice in vocabulary_of(game).choices}
    for key, expression in written.items():
        if key not in choices:
            word = PlacedText(key, expression.place)
            raise unknown_in_game(
                "choice", word, choices, game, lambda other: (c.name for c in other.choices)
            )
    return {
        key: names.resolve(written[key], choice.scope)
        if key in written
        else plain.resolve(PlacedText(choice.default, f"default of {key}"), choice.scope)
        for key, choice in choices.items()
    }
