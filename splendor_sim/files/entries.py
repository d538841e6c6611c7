"""Checks the keys and types of a TOML file. Every refusal names the file and the line."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.toml import Keys, TomlFile
from splendor_sim.files.values import check_format, plain_words, shown, whole_number

LONGEST_LINE = 2000


@dataclass(frozen=True)
class Entry:
    """A value, and where it stands. If the file leaves it out, it holds None and is false."""

    file: TomlFile
    keys: Keys
    value: Any
    any_spelling: bool = False
    """Whether keys match whatever their case and punctuation, here and in the tables within."""

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "Entry":
        """What this table holds under a key."""
        typed = self._typed_keys()
        if self.any_spelling:
            key = next((each for each in typed if _plain(each) == _plain(key)), key)
        return self._inside(key, self.value[key] if key in typed else None)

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

    def holding(self, value: Any) -> "Entry":
        """Another value, such as a default, whose faults are blamed on this place."""
        return replace(self, value=value)

    def table(
        self,
        valid: Iterable[str] | None = None,
        advice: Callable[[str], str | None] = lambda key: None,
    ) -> dict[str, "Entry"]:
        """The entries that are given. `advice` may say where a key that is not valid belongs."""
        given = {key: self._inside(key, self.value[key]) for key in self._typed_keys()}
        if valid is None:
            return given
        spelt = _plain if self.any_spelling else str
        usual, entries = {spelt(key): key for key in valid}, dict[str, Entry]()
        for typed, entry in given.items():
            if (key := usual.get(spelt(typed))) is None:
                if cause := advice(typed):
                    raise entry.error(cause)
                raise unknown("key", typed, usual.values(), entry.place)
            if entries.setdefault(key, entry) is not entry:
                raise entry.error(f"{key} is given twice")
        return entries

    def tables(self) -> list["Entry"]:
        """Those under a repeated heading, such as `[[rule]]`."""
        tables = self.value if self else []
        if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
            raise self.error(f"each {self.name} starts with [[{self.name}]], in double brackets")
        return [self._inside(index, table) for index, table in enumerate(tables)]

    def items(self, most: int) -> list["Entry"]:
        """A single value is as good as a list of one."""
        if not isinstance(self.value, list):
            return [self] if self else []
        if not 0 < len(self.value) <= most:
            raise self.error(f"{self.name} takes 1 to {most} entries, not {len(self.value):,}")
        return [self._inside(index, item) for index, item in enumerate(self.value)]

    def text(self) -> str:
        if self and not isinstance(self.value, str):
            raise self._wrong_type("text in quotes")
        return str(self.value or "").strip()

    def line(self) -> str:
        """Text that is not blank, joined into one line."""
        if self and not self.text():
            raise self._wrong_type("text in quotes")
        if len(self.text()) > LONGEST_LINE:
            raise self.error(f"{self.name} is longer than {LONGEST_LINE:,} characters")
        return " ".join(filter(None, map(str.strip, self.text().splitlines())))

    def word(self, valid: Iterable[str]) -> str:
        word, words = self.line().lower(), list(valid)
        if self and word not in words:
            raise unknown(self.name, word, words, self.place)
        return word

    def whole(self, low: int, high: int) -> int | None:
        return whole_number(self.value, low, high, f"{self.place}: {self.name}") if self else None

    def flag(self) -> bool:
        if self and not isinstance(self.value, bool):
            raise self._wrong_type("true or false")
        return bool(self.value)

    def _typed_keys(self) -> Iterable[str]:
        if self and not isinstance(self.value, dict):
            raise self._wrong_type("a table of key = value")
        return self.value or ()

    def _inside(self, key: str | int, value: Any) -> "Entry":
        return Entry(self.file, (*self.keys, key), value, self.any_spelling)

    def _wrong_type(self, wanted: str) -> InputError:
        return self.error(f"{self.name} must be {wanted}, not {shown(self.value)}")


def top_of(file: TomlFile, newest_format: int, any_spelling: bool = False) -> Entry:
    """The whole file. Its format is checked first, as a newer one may have unknown keys."""
    top = Entry(file, (), file.data, any_spelling)
    if format := top["format"]:
        check_format(format.value, newest_format, format.place)
    return top


def refuse_repeats(entries: Iterable[Entry], names: Iterable[str]) -> None:
    seen: set[str] = set()
    for entry, name in zip(entries, names, strict=True):
        if name in seen:
            raise entry.error(f"{name!r} is given twice")
        seen.add(name)


def _plain(key: str) -> str:
    return plain_words(key).replace("_", "").replace("color", "colour")
