"""The first stage of reading a strategy file: check its keys, and merge it with its bases."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.entries import Entry, top_of
from splendor_sim.files.toml import TomlFile
from splendor_sim.files.values import shown
from splendor_sim.language.expressions.limits import checked_number
from splendor_sim.language.expressions.parser import is_free_name, one_line
from splendor_sim.language.model import Parameter
from splendor_sim.variants import GAME_NAMES

FORMAT = 1
MAX_RULES = 64
MAX_FORBIDS = 16
MAX_NAMES = 200
"""Of parameters, and again of definitions."""

_FILE_KEYS = (
    *("description", "game", "extends", "parameters", "define"),
    *("rule", "forbid", "choose", "format"),
)
_RULE_KEYS = ("name", "do", "when", "best")
_REPEATED = {"rule": (_RULE_KEYS, MAX_RULES), "forbid": (_RULE_KEYS[:-1], MAX_FORBIDS)}
"""The keys of each table that a file can have many of, and how many."""
_PARAMETER_KEYS = ("value", "min", "max", "step")


@dataclass(frozen=True)
class PlacedText:
    """A piece of a file, and where it stands."""

    text: str
    place: str


@dataclass
class Draft:
    description: str = ""
    parameters: dict[str, Parameter] = field(default_factory=dict)
    definitions: dict[str, PlacedText] = field(default_factory=dict)
    rules: list[dict[str, PlacedText]] = field(default_factory=list)
    forbids: list[dict[str, PlacedText]] = field(default_factory=list)
    choices: dict[str, PlacedText] = field(default_factory=dict)


def draft_of(files: Sequence[TomlFile]) -> Draft:
    """`files` is a strategy's own file, then each that it extends."""
    draft = Draft()
    for file in reversed(files):
        top = top_of(file, FORMAT)
        top.table(_FILE_KEYS, _belongs_in_a_rule)
        inherited = [*draft.parameters, *draft.definitions]
        draft.description = top["description"].text() or draft.description
        _add_names(draft, _names_in(top["parameters"]), _names_in(top["define"]))
        draft.choices |= {key: _expression(each) for key, each in top["choose"].table().items()}
        _add_tables(draft.rules, top["rule"])
        _add_tables(draft.forbids, top["forbid"])
        _refuse_misspelt_overrides(draft, top, inherited)
    if max(len(draft.parameters), len(draft.definitions)) > MAX_NAMES:
        raise InputError(
            f"{files[0].name}: the limit is {MAX_NAMES} parameters and as many definitions"
        )
    return draft


def base_of(file: TomlFile) -> str | None:
    """What a file says it extends."""
    base = top_of(file, FORMAT)["extends"]
    return base.text() if base else None


def game_of(file: TomlFile) -> str | None:
    """The game that a file says it is for."""
    return top_of(file, FORMAT)["game"].word(GAME_NAMES) or None


def refuse_rules(files: Sequence[TomlFile]) -> None:
    """For files whose base makes its own moves."""
    for file in files:
        top = top_of(file, FORMAT)
        for key, heading in (("rule", "[[rule]]"), ("choose", "[choose]")):
            if top[key].value:
                raise top[key].error(
                    f"{base_of(files[-1])} is not a rule list, so a file that extends it can have "
                    f"no {heading}; it can have [[forbid]], [parameters] and [define]"
                )


def _belongs_in_a_rule(key: str) -> str | None:
    return f"{key} belongs in a rule; put [[rule]] above it" if key in _RULE_KEYS[1:] else None


def _belongs_at_the_top(key: str) -> str | None:
    return f"{key} belongs at the top, before the first [table]" if key in _FILE_KEYS else None


def _names_in(table: Entry) -> dict[str, Entry]:
    """The entries of a table whose keys become names in expressions."""
    entries = table.table(table.table().keys() - _FILE_KEYS[:3], _belongs_at_the_top)
    for name, entry in entries.items():
        if not is_free_name(name):
            raise entry.error(
                f"{shown(name)} cannot be a name; use letters, digits "
                "and _, begin with a letter, and avoid words such as 'and', 'if' and 'max'"
            )
    return entries


def _expression(entry: Entry) -> PlacedText:
    if isinstance(entry.value, bool):
        return PlacedText(str(entry.value).lower(), entry.place)
    if isinstance(entry.value, int | float):
        number = checked_number(entry.value, f"{entry.place}: {entry.name}")
        return PlacedText(str(entry.value if isinstance(entry.value, int) else number), entry.place)
    return PlacedText(entry.text(), entry.place)


def _add_names(draft: Draft, parameters: dict[str, Entry], definitions: dict[str, Entry]) -> None:
    """A file's name replaces its base's of the other kind, so a base can gain names safely."""
    for name in definitions:
        draft.parameters.pop(name, None)
    for name, entry in parameters.items():
        draft.definitions.pop(name, None)
        draft.parameters[name] = _parameter(entry, draft.parameters.get(name, Parameter(0)))
    draft.definitions |= {name: _expression(entry) for name, entry in definitions.items()}


def _parameter(entry: Entry, inherited: Parameter) -> Parameter:
    subject = f"{entry.place}: {entry.name}"
    if not isinstance(entry.value, dict):
        return replace(inherited, value=checked_number(entry.value, subject))
    given = entry.table(_PARAMETER_KEYS, _belongs_at_the_top)
    if "value" not in given:
        raise InputError(f"{subject} needs a value, as in {{ value = 3, min = 0, max = 9 }}")
    numbers = {key: checked_number(each.value, f"{subject}'s {key}") for key, each in given.items()}
    parameter = Parameter(**numbers)
    if parameter.min is not None and parameter.max is not None and parameter.min > parameter.max:
        raise InputError(f"{subject}'s min is above its max")
    if parameter.step is not None and parameter.step <= 0:
        raise InputError(f"{subject}'s step must be above 0")
    return parameter


def _add_tables(merged: list[dict[str, PlacedText]], heading: Entry) -> None:
    """Adds a file's rules to those of its bases, or its forbids to theirs."""
    what = heading.name
    keys, most = _REPEATED[what]
    inherited = {rule["name"].text: rule for rule in merged if "name" in rule}
    names: set[str] = set()
    new: list[dict[str, PlacedText]] = []
    for table in heading.tables():
        rule = {
            key: PlacedText(entry.text(), entry.place)
            if key in ("name", "do")
            else _expression(entry)
            for key, entry in table.table(keys, _belongs_at_the_top).items()
        }
        name = rule.get("name")
        if name:
            if name.text in names:
                raise InputError(f"{name.place}: another {what} is already named {name.text!r}")
            names.add(name.text)
        if name and name.text in inherited:
            inherited[name.text].update(rule)
        elif "do" in rule:
            new.append(rule)
        elif name and inherited:
            raise unknown(f"{what} name", name.text, inherited, name.place)
        else:
            raise table.error(f'a {what} needs a do, as in do = "buy"')
        if len(new) + len(merged) > most:
            raise table.error(f"there are more than {most} {what}s, which is the limit")
    merged[:0] = new


def _refuse_misspelt_overrides(draft: Draft, top: Entry, inherited: Sequence[str]) -> None:
    """A new name that nothing uses, much like one of the base's, would silently change nothing."""
    written = [*draft.definitions.values(), *draft.choices.values()]
    tables = [*draft.rules, *draft.forbids]
    written += [table[key] for table in tables for key in ("when", "best") if key in table]
    used = set(re.findall(r"\w+", " ".join(one_line(each.text) for each in written)))
    for key, what in (("parameters", "parameter"), ("define", "definition")):
        for name, entry in list(top[key].table().items())[:MAX_NAMES]:
            is_idle = name not in used and name not in inherited
            if is_idle and difflib.get_close_matches(name.lower(), inherited, cutoff=0.75):
                raise unknown(what, name, inherited, entry.place)
