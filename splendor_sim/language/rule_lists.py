"""Builds a checked `RuleList` from a strategy's files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, reduce

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.toml import TomlFile
from splendor_sim.files.values import as_typed, plain_words
from splendor_sim.language.expressions import (
    Call,
    Name,
    Number,
    Tree,
    checked_number,
    names_in,
    one_line,
)
from splendor_sim.language.merging import PlacedText, merge
from splendor_sim.language.model import Forbid, Parameter, Rule, RuleList, Strategy
from splendor_sim.language.names import Names, unknown_in_game
from splendor_sim.language.strategy_files import (
    FIRST_EXPERT,
    Chain,
    files_of,
    game_of,
    note_thousands,
    wrong_game,
)
from splendor_sim.language.vocabulary import TABLE, Action, Vocabulary, vocabulary_of

_UNSTATED = {"when": PlacedText("true", "default"), "best": PlacedText("0", "default")}
_NEEDS_PRIVILEGES = Call(">", (Name("missing"), Number(0)))


@lru_cache(maxsize=256)
def rule_list(strategy: Strategy, game: str) -> RuleList:
    """Builds a strategy's rules. With no texts, it has only the fallback and default choices."""
    return build_rule_list(files_of(strategy), game, dict(strategy.parameters), strategy.label)


def checked_files(
    chain: Chain, game: str, values: Mapping[str, float], label: str
) -> list[TomlFile]:
    """All the files of a chain, once they are known to make a rule list.

    Errors name the files as the user knows them. If the files extend `expert` and fit only the
    first release's, the error also says how to upgrade them.
    """
    files = chain.completed(game)
    try:
        build_rule_list(files, game, values, label)
    except InputError as error:
        if not chain.files or chain.builtin != "expert":
            raise
        try:
            build_rule_list(replace(chain, builtin=FIRST_EXPERT).completed(game), game, values, "")
        except InputError:
            raise error from None
        raise InputError(
            f"{error} (if it was written for the first release's expert, write "
            f'extends = "{FIRST_EXPERT}" in {chain.files[-1].place("extends")})'
        ) from None
    return files


def build_rule_list(
    files: Sequence[TomlFile], game: str, values: Mapping[str, float], label: str
) -> RuleList:
    """Merges a strategy's files, and parses and checks every expression.

    `values` are the parameters given after the strategy's name.
    """
    for file in files:
        if (owner := game_of(file)) not in (None, game):
            raise wrong_game(f"{file.place('game')}: this strategy", str(owner), game)
    merged = merge(files)
    vocabulary = vocabulary_of(game)
    parameters = _with_values(merged.parameters, values, label)
    names = Names(game, {name: each.value for name, each in parameters.items()}, merged.definitions)
    plain = Names(game, {}, {})
    rules = [_rule(written, names, game) for written in merged.rules]
    forbids = tuple(_forbid(written, names, game) for written in merged.forbids)
    fallback = [
        _rule({"do": PlacedText(do, "fallback"), "best": PlacedText(best, "fallback")}, plain, game)
        for do, best in vocabulary.fallback
    ]
    return RuleList(
        description=merged.description,
        parameters=parameters,
        rules=_obeying(rules, forbids, vocabulary),
        fallback=_obeying(fallback, forbids, vocabulary) + _last_resorts(fallback, forbids),
        choices=_obeying_choices(_choices(merged.choices, names, plain, game), forbids, vocabulary),
        forbids=forbids,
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
    """Looks up a `do`, and returns its usual spelling and its scope."""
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
    """An expression for every choice of the game: the file's, or else the default."""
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


def conditions_of(forbids: Iterable[Forbid]) -> dict[str, Tree]:
    """Joins forbids into one condition for each kind of move that has any."""
    listed: dict[str, list[Tree]] = {}
    for forbid in forbids:
        listed.setdefault(forbid.do, []).append(forbid.when)
    return {
        do: reduce(lambda first, second: Call("or", (first, second)), trees)
        for do, trees in listed.items()
    }


def _obeying(
    rules: Sequence[Rule], forbids: Sequence[Forbid], vocabulary: Vocabulary
) -> tuple[Rule, ...]:
    """Narrows the `when` of each rule, so that it matches no forbidden move."""
    conditions = conditions_of([*forbids, *_implied(forbids, vocabulary)])
    return tuple(
        replace(rule, when=Call("and", (rule.when, Call("not", (conditions[rule.do],)))))
        if rule.do in conditions
        else rule
        for rule in rules
    )


def _obeying_choices(
    choices: dict[str, Tree], forbids: Sequence[Forbid], vocabulary: Vocabulary
) -> dict[str, Tree]:
    """Narrows the choices that amount to a move, as a conquest does to a purchase."""
    conditions = conditions_of(forbids)
    return choices | {
        each.name: Call("and", (choices[each.name], Call("not", (conditions[each.obeys],))))
        for each in vocabulary.choices
        if each.obeys in conditions
    }


def _last_resorts(fallback: Sequence[Rule], forbids: Sequence[Forbid]) -> tuple[Rule, ...]:
    """Copies the fallback rules that forbids narrow, for when only forbidden moves are legal."""
    return tuple(
        replace(rule, text=f"{rule.text} (forbidden, but nothing else is legal)")
        for rule in fallback
        if any(forbid.do == rule.do for forbid in forbids)
    )


def _implied(forbids: Sequence[Forbid], vocabulary: Vocabulary) -> Iterable[Forbid]:
    """Derives forbids for the rules whose plan would lead to a forbidden move."""
    about_cards = vocabulary.visible("card").keys() - vocabulary.visible(TABLE).keys()
    for forbid in forbids:
        named = names_in(forbid.when)
        if forbid.do == "privilege":
            yield replace(forbid, do="buy", when=Call("and", (forbid.when, _NEEDS_PRIVILEGES)))
        # A forbid of all cards, or one that more tokens may lift, is no reason not to save up.
        elif forbid.do == "buy" and named & about_cards and not named & vocabulary.fleeting:
            yield replace(forbid, do="collect")
