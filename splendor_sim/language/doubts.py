"""Warnings about numbers in a strategy that may be typing slips. They do not change its play."""

import re
from collections.abc import Iterator

from splendor_sim.files.entries import Entry, top_of
from splendor_sim.files.notes import note_once
from splendor_sim.files.toml import TomlFile
from splendor_sim.files.values import as_typed
from splendor_sim.language.drafts import FORMAT
from splendor_sim.language.expressions.parser import one_line

_THOUSANDS = re.compile(r"(?<![\w.])([1-9]\d{0,2})\.000(?![\w.])")
_DECIMAL_COMMA = re.compile(r"(?<![\w.])(\d+),(\d+)(?![\w.])")


def note_doubtful_numbers(file: TomlFile) -> None:
    top = top_of(file, FORMAT)
    repeated = *top["rule"].tables(), *top["forbid"].tables()
    for table in (top["parameters"], top["define"], top["choose"], *repeated):
        for entry in _values_in(table):
            text = one_line(as_typed(entry.value))
            note_thousands(text, entry.place)
            # With a single comma there is no doubt, as min and max need two arguments.
            if (comma := _DECIMAL_COMMA.search(text)) and text.count(",") > 1:
                whole, fraction = comma.groups()
                note_once(
                    f"{entry.place}: {comma[0]} is read as two numbers, {whole} and {fraction}; "
                    f"write a decimal as {whole}.{fraction}, or put a space after the comma"
                )


def note_thousands(text: str, place: str) -> None:
    if found := _THOUSANDS.search(text):
        note_once(f"{place}: {found[0]} is read as {found[1]}; write thousands as {found[1]}000")


def _values_in(table: Entry) -> Iterator[Entry]:
    """With those of a parameter that has a range."""
    for key, entry in table.table().items():
        if key != "name":
            inner = entry.table().values() if isinstance(entry.value, dict) else [entry]
            yield from (each for each in inner if isinstance(each.value, str | float))
