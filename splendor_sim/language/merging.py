"""Merges a strategy file with its bases, before any expression is parsed."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from msgspec.structs import asdict

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.toml import Place, TomlFile
from splendor_sim.files.values import shown
from splendor_sim.language.expressions import checked_number, is_free_name, one_line
from splendor_sim.language.model import Parameter
from splendor_sim.language.strategy_files import (
    Expression,
    ForbidTable,
    ParameterTable,
    contents_of,
)

MAX_RULES = 64
MAX_FORBIDS = 16
MAX_NAMES = 200
"""The most parameters, and also the most definitions."""


@dataclass(frozen=True)
class PlacedText:
    """An expression or a word, with the file and line where it stands."""

    text: str
    place: str


@dataclass
class MergedFiles:
    """What a strategy's files say together. A rule or a forbid maps its keys to their text."""

    description: str = ""
    parameters: dict[str, Parameter] = field(default_factory=dict)
    definitions: dict[str, PlacedText] = field(default_factory=dict)
    rules: list[dict[str, PlacedText]] = field(default_factory=list)
    forbids: list[dict[str, PlacedText]] = field(default_factory=list)
    choices: dict[str, PlacedText] = field(default_factory=dict)


def merge(files: Sequence[TomlFile]) -> MergedFiles:
    """Merges a strategy's own file, which comes first, with each file that it extends."""
    merged = MergedFiles()
    for file in reversed(files):
        own, inherited = contents_of(file), [*merged.parameters, *merged.definitions]
        merged.description = own.description or merged.description
        _add_names(merged, file)
        for key, expression in own.choose.items():
            merged.choices[key] = _placed(expression, file.top["choose"][key])
        _add_rules(merged.rules, own.rule, MAX_RULES, file.top["rule"])
        _add_rules(merged.forbids, own.forbid, MAX_FORBIDS, file.top["forbid"])
        _refuse_misspelt_overrides(merged, file, inherited)
    if max(len(merged.parameters), len(merged.definitions)) > MAX_NAMES:
        raise InputError(
            f"{files[0].name}: the limit is {MAX_NAMES} parameters and as many definitions"
        )
    return merged


def _placed(value: Expression, place: Place) -> PlacedText:
    """Turns a value into text with its place. A bare number or `true` is an expression too."""
    if isinstance(value, bool):
        value = str(value).lower()
    elif not isinstance(value, str):
        checked_number(value, f"{place}: {place.key}")
    return PlacedText(str(value), str(place))


def _add_names(merged: MergedFiles, file: TomlFile) -> None:
    """Adds a file's parameters and definitions.

    Either kind replaces a base's name of the other kind, so that a base can gain names safely.
    """
    own = contents_of(file)
    for table, names in (("parameters", own.parameters), ("define", own.define)):
        for name in names:
            if not is_free_name(name):
                raise file.top[table][name].error(
                    f"{shown(name)} cannot be a name; use letters, digits "
                    "and _, begin with a letter, and avoid words such as 'and', 'if' and 'max'"
                )
    for name, given in own.parameters.items():
        merged.definitions.pop(name, None)
        inherited = merged.parameters.get(name, Parameter(0))
        subject = f"{file.place('parameters', name)}: {name}"
        merged.parameters[name] = _parameter(given, inherited, subject)
    for name, expression in own.define.items():
        place = file.top["define"][name]
        if name in own.parameters:
            raise place.error(f"{name!r} is already a parameter; choose another name")
        merged.parameters.pop(name, None)
        merged.definitions[name] = _placed(expression, place)


def _parameter(given: float | ParameterTable, inherited: Parameter, subject: str) -> Parameter:
    """Checks a parameter. A bare number keeps the inherited range and step."""
    if not isinstance(given, ParameterTable):
        return replace(inherited, value=checked_number(given, subject))
    if given.value is None:
        raise InputError(f"{subject} needs a value, as in {{ value = 3, min = 0, max = 9 }}")
    numbers = {key: each for key, each in asdict(given).items() if each is not None}
    for key, number in numbers.items():
        checked_number(number, f"{subject}'s {key}")
    if given.min is not None and given.max is not None and given.min > given.max:
        raise InputError(f"{subject}'s min is above its max")
    if given.step is not None and given.step <= 0:
        raise InputError(f"{subject}'s step must be above 0")
    return Parameter(**numbers)


def _add_rules(
    merged: list[dict[str, PlacedText]], tables: Sequence[ForbidTable], most: int, heading: Place
) -> None:
    """Puts a file's new rules or forbids before its bases', and changes those that it names."""
    what = heading.key
    inherited = {rule["name"].text: rule for rule in merged if "name" in rule}
    names: set[str] = set()
    new: list[dict[str, PlacedText]] = []
    for index, table in enumerate(tables):
        place = heading[index]
        rule = {
            key: _placed(value, place[key])
            for key, value in asdict(table).items()
            if value is not None
        }
        if table.name is not None:
            if table.name in names:
                raise place["name"].error(f"another {what} is already named {table.name!r}")
            names.add(table.name)
        if table.name in inherited:
            inherited[table.name].update(rule)
        elif table.do is not None:
            new.append(rule)
        elif table.name is not None and inherited:
            raise unknown(f"{what} name", table.name, inherited, str(place["name"]))
        else:
            raise place.error(f'a {what} needs a do, as in do = "buy"')
        if len(new) + len(merged) > most:
            raise place.error(f"there are more than {most} {what}s, which is the limit")
    merged[:0] = new


def _refuse_misspelt_overrides(
    merged: MergedFiles, file: TomlFile, inherited: Sequence[str]
) -> None:
    """Refuses a new name that nothing uses, if it is much like one of a base's.

    It was surely meant to replace that one, and would silently change nothing.
    """
    written = [*merged.definitions.values(), *merged.choices.values()]
    tables = [*merged.rules, *merged.forbids]
    written += [table[key] for table in tables for key in ("when", "best") if key in table]
    used = set(re.findall(r"\w+", " ".join(one_line(each.text) for each in written)))
    for key, what in (("parameters", "parameter"), ("define", "definition")):
        for name in list(file.data.get(key, ()))[:MAX_NAMES]:
            is_idle = name not in used and name not in inherited
            if is_idle and difflib.get_close_matches(name.lower(), inherited, cutoff=0.75):
                raise unknown(what, name, inherited, file.place(key, name))
