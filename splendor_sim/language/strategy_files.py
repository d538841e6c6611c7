"""Reads and edits strategy files, and follows `extends` from a file to its bases."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta, field

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.schema import Table, read_as
from splendor_sim.files.text import read_text
from splendor_sim.files.toml import Place, TomlFile, parse_toml, read_toml
from splendor_sim.files.values import as_typed, note_once
from splendor_sim.language.expressions import one_line
from splendor_sim.language.model import Strategy
from splendor_sim.language.specs import located
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.catalogue import catalogue_of

FORMAT = 1
MAX_BASES = 16
BUILTIN_FOLDER = Path(__file__).parent / "builtin"
FIRST_EXPERT = "expert-1"
FIRST_EXPERT_DESCRIPTION = "The first release's expert, kept unchanged as a yardstick."
"""Shown in place of the file's own, which cannot be edited: runs know a strategy by its text."""

_THOUSANDS = re.compile(r"(?<![\w.])([1-9]\d{0,2})\.000(?![\w.])")
_DECIMAL_COMMA = re.compile(r"(?<![\w.])(\d+),(\d+)(?![\w.])")

Expression = Annotated[str | bool | int | float, Meta(description="text in quotes")]


class _InnerTable(Table):
    @classmethod
    def misplaced(cls, key: str) -> str | None:
        is_top_key = key in ("format", *StrategyFile.__struct_fields__)
        return f"{key} belongs at the top, before the first [table]" if is_top_key else None


class ParameterTable(_InnerTable):
    value: float | None = None
    min: float | None = None
    max: float | None = None
    step: float | None = None


class ForbidTable(_InnerTable):
    """A `[[forbid]]`. Only `name` is needed if it changes one of a base's."""

    name: str | None = None
    do: str | None = None
    when: Expression | None = None


class RuleTable(ForbidTable):
    best: Expression | None = None


class StrategyFile(Table):
    """The keys of one strategy file. docs/strategy-language.md says what they mean."""

    description: str = ""
    game: str | None = None
    extends: str | None = None
    parameters: dict[str, float | ParameterTable] = field(default_factory=dict)
    define: dict[str, Expression] = field(default_factory=dict)
    rule: tuple[RuleTable, ...] = ()
    forbid: tuple[ForbidTable, ...] = ()
    choose: dict[str, Expression] = field(default_factory=dict)

    @classmethod
    def misplaced(cls, key: str) -> str | None:
        is_rule_key = key in ("do", "when", "best")
        return f"{key} belongs in a rule; put [[rule]] above it" if is_rule_key else None


@lru_cache(maxsize=64)
def contents_of(file: TomlFile) -> StrategyFile:
    """Checks the keys and types of a strategy file, and returns its values."""
    # These tables take any name, so a key that was meant for the top would pass for one.
    for table in ("parameters", "define"):
        for key in ("description", "game", "extends"):
            if isinstance(file.data.get(table), dict) and key in file.data[table]:
                raise file.top[table][key].error(str(_InnerTable.misplaced(key)))
    return read_as(StrategyFile, file, FORMAT)


def game_of(file: TomlFile) -> str | None:
    """The game that a file says it is for."""
    game = contents_of(file).game
    if game is not None and game.lower() not in GAME_NAMES:
        raise unknown("game", game.lower(), GAME_NAMES, file.place("game"))
    return game and game.lower()


def files_of(strategy: Strategy) -> list[TomlFile]:
    """Parses the texts that a strategy holds: its own file, then its bases."""
    return [
        _parsed(text, f"{strategy.label} (base {index})" if index else strategy.label)
        for index, text in enumerate(strategy.texts)
    ]


_parsed = lru_cache(maxsize=64)(parse_toml)
"""Cached, because tuning reads the same texts again for every candidate."""


def refuse_rules(files: Sequence[TomlFile]) -> None:
    """Refuses rules and choices in files that extend a player which makes its own moves."""
    for file in files:
        for key, heading in (("rule", "[[rule]]"), ("choose", "[choose]")):
            if getattr(contents_of(file), key):
                raise file.top[key].error(
                    f"{contents_of(files[-1]).extends} is not a rule list, so a file that extends "
                    f"it can have no {heading}; it can have [[forbid]], [parameters] and [define]"
                )


def rule_list_names(game: str) -> list[str]:
    """The names of a game's built-in rule lists."""
    return sorted(path.stem for path in (BUILTIN_FOLDER / game).glob("*.toml"))


def games_with_builtin(name: str) -> list[str]:
    return [game for game in GAME_NAMES if name in rule_list_names(game)]


def builtin_file(name: str, game: str, place: str = "") -> TomlFile:
    """Reads a built-in rule list. `place` is where it was named, for error messages."""
    owners = games_with_builtin(name)
    if not owners:
        raise unknown("strategy", name, rule_list_names(game), place)
    if game not in owners:
        raise wrong_game(f"{place}: {name}" if place else name, owners[0], game)
    return _parsed(read_text(BUILTIN_FOLDER / game / f"{name}.toml"), f"built-in {name}")


def wrong_game(subject: str, owner: str, game: str) -> InputError:
    """The error for using, in `game`, something that only the game `owner` has."""
    return InputError(
        f"{subject} is only for {catalogue_of(owner).title} (--game {owner}), "
        f"but the game is {catalogue_of(game).title}"
    )


@dataclass(frozen=True)
class Chain:
    """A user's strategy file and the files that it extends, and what the last of them extends."""

    files: tuple[TomlFile, ...] = ()
    builtin: str | None = None
    """The name of the built-in at the end, if any. Its file depends on the game."""
    weights: Path | None = None
    """The file of learned weights at the end, if any."""

    def completed(self, game: str) -> list[TomlFile]:
        """The user's files, followed by those of the built-in."""
        files, name = list(self.files), self.builtin
        while name is not None:
            files.append(builtin_file(name, game, files[-1].place("extends") if files else ""))
            _check_length(files)
            name = contents_of(files[-1]).extends
        return files


def read_chain(path: Path) -> Chain:
    """Reads a strategy file, and each file that it extends."""
    files, seen = [_read_rules(path)], [os.path.realpath(path)]
    while (base := contents_of(files[-1]).extends) is not None:
        place = files[-1].place("extends")
        if not base.isprintable():
            raise InputError(f"{place}: write a path with / or in 'single quotes', not {base!r}")
        if not base.lower().endswith((".toml", ".npz")):
            if any(sign in base for sign in "./\\:"):
                raise InputError(
                    f"{place}: extends takes a built-in name or a .toml or .npz file, "
                    f"not {base!r}; change parameters under [parameters]"
                )
            return Chain(tuple(files), base)
        # A file written on Windows must find its base on other systems too.
        path = located(base.replace("\\", "/"), path.parent)
        if base.lower().endswith(".npz"):
            return Chain(tuple(files), weights=path)
        seen.append(os.path.realpath(path))
        if seen[-1] in seen[:-1]:
            cycle = [file.name for file in files[seen.index(seen[-1]) :]]
            raise InputError(f"{place}: a file extends itself: {' -> '.join([*cycle, cycle[0]])}")
        try:
            files.append(_read_rules(path))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        _check_length(files)
    return Chain(tuple(files))


def _read_rules(path: Path) -> TomlFile:
    file = read_toml(path)
    # The fallback could play for it, but an empty file is far more often one that was not saved.
    if not file.text.strip():
        raise InputError(f"{path}: the file is empty")
    contents_of(file)
    for table in ("parameters", "define", "choose", "rule", "forbid"):
        _note_doubtful_numbers(file.data.get(table), file.top[table])
    return file


def _check_length(files: list[TomlFile]) -> None:
    if len(files) > MAX_BASES + 1:
        raise InputError(
            f"{files[0].place('extends')}: the chain of extends has more than "
            f"{MAX_BASES} bases, which is the limit"
        )


def _note_doubtful_numbers(value: object, place: Place) -> None:
    """Warns of each number within `value` that may have been meant otherwise, such as 0,5."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            _note_doubtful_numbers(inner, place[key])
    elif isinstance(value, str | float) and place.key != "name":
        text = one_line(as_typed(value))
        note_thousands(text, str(place))
        # With a single comma there is no doubt, as min and max need two arguments.
        if (comma := _DECIMAL_COMMA.search(text)) and text.count(",") > 1:
            whole, fraction = comma.groups()
            note_once(
                f"{place}: {comma[0]} is read as two numbers, {whole} and {fraction}; "
                f"write a decimal as {whole}.{fraction}, or put a space after the comma"
            )


def note_thousands(text: str, place: str) -> None:
    """Warns that a number such as 1.000 is read as a decimal."""
    if found := _THOUSANDS.search(text):
        note_once(f"{place}: {found[0]} is read as {found[1]}; write thousands as {found[1]}000")


def differ_only_in_extends(one: Strategy, other: Strategy) -> bool:
    """Whether two strategies are equal, or differ only in what their files call the same base.

    A base that was moved or renamed plays as before, so its runs can still be extended.
    """
    if replace(one, texts=other.texts) != other or len(one.texts) != len(other.texts):
        return False
    if one.kind != "rules":
        return one == other
    pairs = zip(files_of(one), files_of(other), strict=True)
    return all(a.text == b.text or _names_its_base_otherwise(a.data, b.data) for a, b in pairs)


def _names_its_base_otherwise(one: dict[str, object], other: dict[str, object]) -> bool:
    return one != other and one | {"extends": ""} == other | {"extends": ""}


def how_to_name(strategy: Strategy, game: str) -> str:
    """Advice on naming a stored rule list again, if it is or extends today's `expert-1`."""
    if strategy.kind != "rules" or strategy.texts[-1:] != (builtin_file(FIRST_EXPERT, game).text,):
        return ""
    if len(strategy.texts) > 1:
        return f' (its base is {FIRST_EXPERT}: write extends = "{FIRST_EXPERT}")'
    values = strategy.typed_parameters
    return f" (give it as {strategy.label}={FIRST_EXPERT}{values and ':'}{values})"


def check_file_name(path: Path) -> None:
    if path.suffix.lower() != ".toml":
        raise InputError(f"{path}: the name of a rule list's file must end in .toml")


def edited(text: str, values: Mapping[str, float], **keys: str | None) -> str:
    """Returns a file's text with new values for parameters, keeping its comments and layout.

    `keys` sets keys at the top of the file, such as `extends`. None leaves one as it is.
    """
    import tomlkit

    document = tomlkit.parse(text)
    for key, word in keys.items():
        if word not in (None, document.get(key)):
            document[key] = word
    if values and "parameters" not in document:
        document["parameters"] = tomlkit.table()
    for name, value in values.items():
        table, key = document["parameters"], name
        if isinstance(table.get(name), Mapping):
            table, key = table[name], "value"
        if table.get(key) != value:
            table[key] = int(value) if value == int(value) else value
    return tomlkit.dumps(document)


def base_from(source: str | Path, out: Path) -> str | None:
    """The `extends` that a copy of `source` at `out` needs, or None if the original's will do."""
    files = read_chain(source).files if isinstance(source, Path) else ()
    if len(files) < 2:
        return None
    base = Path(files[1].name).resolve()
    if out.parent.resolve() == Path(source).parent.resolve():
        return None
    try:
        return Path(os.path.relpath(base, out.parent.resolve())).as_posix()
    except ValueError:  # On Windows, there is no relative path to another drive.
        return base.as_posix()
