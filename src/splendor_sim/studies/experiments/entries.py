"""The values of an experiment file, each of which knows where it stands."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.toml import Keys, TomlFile
from splendor_sim.files.values import shown

LONGEST_TEXT = 2000


@dataclass(frozen=True)
class Entry:
    file: TomlFile
    keys: Keys
    value: Any

    @property
    def place(self) -> str:
        return self.file.place(*self.keys)

    @property
    def name(self) -> str:
        return next((key for key in reversed(self.keys) if isinstance(key, str)), "the file")

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Puts this place before the message of any bad input."""
        try:
            yield
        except InputError as error:
            raise self.error(str(error)) from None

    def table(self, valid: Iterable[str] | None = None) -> dict[str, "Entry"]:
        if not isinstance(self.value, dict):
            raise self.error(f"{self.name} must be a table of key = value, not {shown(self.value)}")
        entries = {key: self._inside(key) for key in self.value}
        words = entries if valid is None else list(valid)
        for key, entry in entries.items():
            if key not in words:
                raise unknown("key", key, words, entry.place)
        return entries

    def items(self, most: int) -> list["Entry"]:
        """A single value is as good as a list of one."""
        if not isinstance(self.value, list):
            return [self]
        if not 0 < len(self.value) <= most:
            raise self.error(f"{self.name} takes 1 to {most} entries, not {len(self.value):,}")
        return [self._inside(index) for index in range(len(self.value))]

    def text(self) -> str:
        """On one line."""
        if not isinstance(self.value, str) or not self.value.strip():
            raise self.error(f"{self.name} must be text in quotes, not {shown(self.value)}")
        if len(self.value) > LONGEST_TEXT:
            raise self.error(f"{self.name} is longer than {LONGEST_TEXT:,} characters")
        return " ".join(filter(None, map(str.strip, self.value.splitlines())))

    def word(self, valid: Iterable[str]) -> str:
        word, words = self.text().lower(), list(valid)
        if word not in words:
            raise unknown(self.name, word, words, self.place)
        return word

    def filled(self, **values: str) -> str:
        """The text, with each `{placeholder}` replaced."""
        head, *rest = self.text().split("{")
        for piece in rest:
            name, closed, tail = piece.partition("}")
            if not closed:
                raise self.error(f"{self.name} has a {{ with no }}")
            if name not in values:
                if name == "level" and self.name != "label":
                    raise self.error('{level} needs levels, as in levels = ["expert", "greedy"]')
                raise unknown("placeholder", name, values or ["level"], self.place)
            head += values[name] + tail
        return head

    def holding(self, value: Any) -> "Entry":
        """A default, which is blamed on this place."""
        return replace(self, value=value)

    def _inside(self, key: str | int) -> "Entry":
        return Entry(self.file, (*self.keys, key), self.value[key])


def refuse_repeats(entries: Iterable[Entry], names: Iterable[str]) -> None:
    seen: set[str] = set()
    for entry, name in zip(entries, names, strict=True):
        if name in seen:
            raise entry.error(f"{name!r} is given twice")
        seen.add(name)
