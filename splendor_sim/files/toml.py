"""Parses TOML files, explains their syntax errors, and finds the line of each key."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import Any

from splendor_sim.errors import InputError, typography_hint
from splendor_sim.files.text import read_text
from splendor_sim.files.values import plain_words, typed_float

Keys = tuple[str | int, ...]

MAX_KEY_PARTS = 32

_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*\''''
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[\[\]{{}}=\n]", re.DOTALL)
_LONG_KEY = re.compile(rf"^[\[ \t]*+(?:[\w\-\"' \t]++\.){{{MAX_KEY_PARTS}}}", re.MULTILINE)
_POSITION = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)
_PASTED_SPACE = re.compile(r"[\xa0\u2007\u202f\u3000]")
"""Spaces that come with text copied from a web page, and that TOML does not allow."""
_HINTS = (
    (r"^```", "remove the ``` lines that were copied with the text"),
    (r"[\u200b\ufeff]", "the line has an invisible character; type it again"),
    (r'"[^"]*\\', "write a path with / or in 'single quotes'"),
    (
        r"=\s*-?[1-9]\d{0,2}(?:,|\.\d{3}\.| )\d{3}\b",
        "write thousands with no separator, as in 20000",
    ),
    (r"=\s*-?\d+,\d", "write decimals with a point, as in 0.5"),
    (r"=\s*-?\.\d", "write a digit before the point, as in 0.5"),
    (r"^\s*\[rule\]", "each rule starts with [[rule]], in double brackets"),
    (r"^[^=]*=\s*(True|False|TRUE|FALSE)\s*$", "write true and false in small letters"),
    (r"^[^=]*=\s*[-(]?[A-Za-z][^\"']*$", 'text and expressions go in "quotes"'),
)


@dataclass(frozen=True)
class TomlFile:
    """A parsed TOML file, which can say on which line each key stands."""

    name: str
    """What messages call it: the path as it was given."""
    text: str
    data: dict[str, Any] = field(compare=False)

    @property
    def top(self) -> "Place":
        """The place of the whole file. Index it for the place of a key."""
        return Place(self, ())

    def place(self, *keys: str | int) -> str:
        """The file and line of a key, such as `("rule", 2, "when")`, or of what holds it."""
        for length in range(len(keys), 0, -1):
            if line := self._lines.get(keys[:length]) or self._lines.get(_plain(keys[:length])):
                return f"{self.name}, line {line}"
        return self.name

    @cached_property
    def _lines(self) -> Mapping[Keys, int]:
        lines: dict[Keys, int] = {}
        last_index: dict[Keys, int] = {}
        table: Keys = ()
        for line, head in _statements(self.text):
            if head.startswith("["):
                table = keys = _table_keys(head, last_index)
            else:
                keys = table + _dotted(f"{head} = 0")
            for length in range(1, len(keys) + 1):
                lines.setdefault(keys[:length], line)
        return {_plain(keys): line for keys, line in lines.items()} | lines


@dataclass(frozen=True)
class Place:
    """Where a value stands, such as `file.top["rule"][2]["when"]`. It prints as file and line."""

    file: TomlFile | None
    """None for a value that comes from no TOML file."""
    keys: Keys

    def __getitem__(self, key: str | int) -> "Place":
        return Place(self.file, (*self.keys, key))

    def __str__(self) -> str:
        return self.file.place(*self.keys) if self.file else ""

    @property
    def key(self) -> str:
        """What messages call the value: its key, or that of the list that holds it."""
        return next((key for key in reversed(self.keys) if isinstance(key, str)), "the file")

    def error(self, cause: str) -> InputError:
        return InputError(f"{self}: {cause}" if self.file else cause)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Puts this place before the message of any InputError raised in the block."""
        try:
            yield
        except InputError as error:
            raise self.error(str(error)) from None


def plain_key(key: str) -> str:
    """A key without case or punctuation, so that `To-Move` matches `to_move`."""
    return plain_words(key).replace("_", "").replace("color", "colour")


def _plain(keys: Keys) -> Keys:
    return tuple(plain_key(key) if isinstance(key, str) else key for key in keys)


def read_toml(path: str | PathLike[str]) -> TomlFile:
    return parse_toml(read_text(path), str(path))


def parse_toml(text: str, name: str) -> TomlFile:
    """Parses TOML text. `name` is what error messages call it."""
    too_deep = InputError(f"{name}: keys or values are nested too deeply")
    # tomllib's time and memory grow with the square of a dotted key's length.
    if _LONG_KEY.search(text):
        raise too_deep
    try:
        return TomlFile(name, text, tomllib.loads(text, parse_float=typed_float))
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        if _PASTED_SPACE.search(text):
            return parse_toml(_PASTED_SPACE.sub(" ", text), name)
        raise _syntax_error(str(error), text, name) from None


def _syntax_error(message: str, text: str, name: str) -> InputError:
    position = _POSITION.fullmatch(message)
    if not position:
        return InputError(f"{name}: not valid TOML: a number is too long")
    lines = text.rstrip("\n").split("\n")
    number = min(int(position[2] or len(lines)), len(lines))
    cause = position[1][0].lower() + position[1][1:]
    if cause == "cannot overwrite a value":
        cause = "this key is given twice"
    else:
        line = lines[number - 1][:500]
        hints = (f"; {hint}" for sign, hint in _HINTS if re.search(sign, line))
        cause += typography_hint(re.sub(rf"{_STRING}|#.*", "", line)) or next(hints, "")
    return InputError(f"{name}, line {number}: not valid TOML: {cause}")


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Yields the line number and text of each table header, and each key that begins a line."""
    line, start, depth, in_value = 1, 0, 0, False
    for token in _TOKEN.finditer(text):
        word = token[0]
        depth += (word in "[{") - (word in "]}")
        if depth == 0 and not in_value and word in "=]":
            yield line, text[start : token.end()].strip().removesuffix("=")
            in_value = True
        elif depth == 0 and word == "\n":
            start, in_value = token.end(), False
        line += word.count("\n")


def _table_keys(header: str, last_index: dict[Keys, int]) -> Keys:
    """A header's keys, with the index of the current element after each array of tables."""
    keys: Keys = ()
    names = _dotted(header)
    for count, name in enumerate(names, start=1):
        keys += (name,)
        if count == len(names) and header.startswith("[["):
            last_index[keys] = last_index.get(keys, -1) + 1
        if keys in last_index:
            keys += (last_index[keys],)
    return keys


def _dotted(statement: str) -> Keys:
    """The parts of the dotted key in a header or an assignment, unquoted."""
    keys: Keys = ()
    level = tomllib.loads(statement)
    while isinstance(level, dict) and level:
        [(key, level)] = level.items()
        keys += (key,)
    return keys
