"""Strategy files checked for their layout and merged with their bases, names not yet resolved."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.toml import TomlFile
from splendor_sim.files.values import check_format, shown
from splendor_sim.language.expressions.limits import checked_number
from splendor_sim.language.expressions.parser import is_free_name, one_line
from splendor_sim.language.model import Parameter
from splendor_sim.variants import GAME_NAMES

FORMAT = 1
MAX_RULES = 64
MAX_NAMES = 200
"""Of parameters, and again of definitions."""

_FILE_KEYS = ("description", "game", "extends", "parameters", "define", "rule", "choose", "format")
_RULE_KEYS = ("name", "do", "when", "best")
_PARAMETER_KEYS = ("value", "min", "max", "step")


@dataclass(frozen=True)
class Written:
    """A piece of a file, and where it stands."""

    text: str
    place: str


@dataclass
class Draft:
    description: str = ""
    parameters: dict[str, Parameter] = field(default_factory=dict)
    definitions: dict[str, Written] = field(default_factory=dict)
    rules: list[dict[str, Written]] = field(default_factory=list)
    choices: dict[str, Written] = field(default_factory=dict)


def draft_of(files: Sequence[TomlFile]) -> Draft:
    """`files` is a strategy's own file, then each that it extends."""
    draft = Draft()
    for file in reversed(files):
        check_format(file.data.get("format"), FORMAT, file.place("format"))
        _check_keys(file, (), file.data, _FILE_KEYS)
        inherited = [*draft.parameters, *draft.definitions]
        draft.description = text_at(file, "description") or draft.description
        _drop_shadowed(draft, file)
        _add_parameters(draft, file)
        draft.definitions |= _expressions(file, "define", _named_table(file, "define"))
        draft.choices |= _expressions(file, "choose", _table(file, "choose"))
        _add_rules(draft, file)
        _refuse_misspelt_overrides(draft, file, inherited)
    if max(len(draft.parameters), len(draft.definitions)) > MAX_NAMES:
        raise InputError(
            f"{files[0].name}: the limit is {MAX_NAMES} parameters and as many definitions"
        )
    return draft


def text_at(file: TomlFile, key: str) -> str | None:
    """The value of a top-level key that holds text, if it is there."""
    return _text(file, (key,), file.data[key]).text if key in file.data else None


def game_of(file: TomlFile) -> str | None:
    """The game that a file says it is for."""
    game = text_at(file, "game")
    if game is not None and game.lower() not in GAME_NAMES:
        raise unknown("game", game, GAME_NAMES, file.place("game"))
    return game and game.lower()


def _check_keys(
    file: TomlFile, at: tuple[str | int, ...], table: Iterable[str], valid: Sequence[str]
) -> None:
    for key in table:
        if key not in valid:
            place = file.place(*at, key)
            if at and key in _FILE_KEYS:
                raise InputError(f"{place}: {key} belongs at the top, before the first [table]")
            if not at and key in _RULE_KEYS[1:]:
                raise InputError(f"{place}: {key} belongs in a rule; put [[rule]] above it")
            raise unknown("key", key, valid, place)


def _table(file: TomlFile, key: str) -> Mapping[str, Any]:
    table = file.data.get(key, {})
    if not isinstance(table, dict):
        raise InputError(f"{file.place(key)}: write [{key}], then a line name = value for each")
    return table


def _named_table(file: TomlFile, key: str) -> Mapping[str, Any]:
    """A table whose keys become names in expressions."""
    table = _table(file, key)
    _check_keys(file, (key,), (name for name in table if name in _FILE_KEYS[:3]), ())
    for name in table:
        if not is_free_name(name):
            raise InputError(
                f"{file.place(key, name)}: {shown(name)} cannot be a name; use letters, digits "
                "and _, begin with a letter, and avoid words such as 'and', 'if' and 'max'"
            )
    return table


def _text(file: TomlFile, keys: tuple[str | int, ...], value: object) -> Written:
    if not isinstance(value, str):
        raise InputError(
            f"{file.place(*keys)}: {keys[-1]} must be text in quotes, not {shown(value)}"
        )
    return Written(value.strip(), file.place(*keys))


def _expression(file: TomlFile, keys: tuple[str | int, ...], value: object) -> Written:
    if isinstance(value, bool):
        value = str(value).lower()
    elif isinstance(value, int | float):
        checked_number(value, f"{file.place(*keys)}: {keys[-1]}")
        value = str(value)
    return _text(file, keys, value)


def _expressions(file: TomlFile, key: str, table: Mapping[str, Any]) -> dict[str, Written]:
    return {name: _expression(file, (key, name), value) for name, value in table.items()}


def _drop_shadowed(draft: Draft, file: TomlFile) -> None:
    """A file's name replaces its base's of the other kind, so a base can gain names safely."""
    for name in _table(file, "parameters"):
        draft.definitions.pop(name, None)
    for name in _table(file, "define"):
        draft.parameters.pop(name, None)


def _add_parameters(draft: Draft, file: TomlFile) -> None:
    for name, given in _named_table(file, "parameters").items():
        place = file.place("parameters", name)
        if isinstance(given, dict):
            _check_keys(file, ("parameters", name), given, _PARAMETER_KEYS)
            draft.parameters[name] = _ranged_parameter(given, f"{place}: {name}")
        else:
            value = checked_number(given, f"{place}: {name}")
            draft.parameters[name] = replace(draft.parameters.get(name, Parameter(0)), value=value)


def _ranged_parameter(given: Mapping[str, object], subject: str) -> Parameter:
    if "value" not in given:
        raise InputError(f"{subject} needs a value, as in {{ value = 3, min = 0, max = 9 }}")
    numbers = {key: checked_number(value, f"{subject}'s {key}") for key, value in given.items()}
    parameter = Parameter(**numbers)
    if parameter.min is not None and parameter.max is not None and parameter.min > parameter.max:
        raise InputError(f"{subject}'s min is above its max")
    if parameter.step is not None and parameter.step <= 0:
        raise InputError(f"{subject}'s step must be above 0")
    return parameter


def _add_rules(draft: Draft, file: TomlFile) -> None:
    inherited = {rule["name"].text: rule for rule in draft.rules if "name" in rule}
    names: set[str] = set()
    new: list[dict[str, Written]] = []
    for index, rule in enumerate(_rules_of(file)):
        name = rule.get("name")
        if name:
            if name.text in names:
                raise InputError(f"{name.place}: another rule is already named {name.text!r}")
            names.add(name.text)
        if name and name.text in inherited:
            inherited[name.text].update(rule)
        elif "do" in rule:
            new.append(rule)
        elif name and inherited:
            raise unknown("rule name", name.text, inherited, name.place)
        else:
            raise InputError(f'{file.place("rule", index)}: a rule needs a do, as in do = "buy"')
        if len(new) + len(draft.rules) > MAX_RULES:
            raise InputError(
                f"{file.name}: there are more than {MAX_RULES} rules, which is the limit"
            )
    draft.rules[:0] = new


def _rules_of(file: TomlFile) -> Iterable[dict[str, Written]]:
    rules = file.data.get("rule", [])
    if not isinstance(rules, list) or not all(isinstance(rule, dict) for rule in rules):
        raise InputError(
            f"{file.place('rule')}: each rule starts with [[rule]], in double brackets"
        )
    for index, rule in enumerate(rules):
        _check_keys(file, ("rule", index), rule, _RULE_KEYS)
        yield {
            key: (_text if key in ("name", "do") else _expression)(
                file, ("rule", index, key), value
            )
            for key, value in rule.items()
        }


def _refuse_misspelt_overrides(draft: Draft, file: TomlFile, inherited: Sequence[str]) -> None:
    """A new name that nothing uses, much like one of the base's, would silently change nothing."""
    written = [*draft.definitions.values(), *draft.choices.values()]
    written += [rule[key] for rule in draft.rules for key in ("when", "best") if key in rule]
    used = set(re.findall(r"\w+", " ".join(one_line(each.text) for each in written)))
    for key, what in (("parameters", "parameter"), ("define", "definition")):
        for name in list(file.data.get(key, ()))[:MAX_NAMES]:
            is_idle = name not in used and name not in inherited
            if is_idle and difflib.get_close_matches(name.lower(), inherited, cutoff=0.75):
                raise unknown(what, name, inherited, file.place(key, name))
