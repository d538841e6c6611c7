"""Finding a component's columns in a spreadsheet, or among the keys of a row."""

import difflib
from collections.abc import Iterator, Sequence
from os import PathLike

from splendor_sim.errors import InputError
from splendor_sim.files.sheet import read_sheet
from splendor_sim.files.values import plain_words, shown
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.catalogue import ComponentKind, Row, catalogue_of
from splendor_sim.variants.spellings import column_meant


def rows_of_file(kind: ComponentKind, path: str | PathLike[str]) -> Iterator[tuple[str, Row]]:
    """Each row's place, and its cells by column name."""
    sheet = read_sheet(path, lambda heading: column_meant(heading) in kind.column_names)
    positions = find_columns(kind, sheet.header.cells, f"{path}, row {sheet.header.number}")
    for row in sheet.rows:
        place = f"{path}, row {row.number}"
        if len(row.cells) <= max(positions.values()):
            raise InputError(
                f"{place}: {len(row.cells)} cells, but the header has {len(sheet.header.cells)}; "
                "it is not clear which are missing"
            )
        cells = {name: row.cells[position] for name, position in positions.items()}
        if any(cells.values()):
            yield place, cells


def find_columns(kind: ComponentKind, headings: Sequence[str], place: str) -> dict[str, int]:
    """The position of each of a kind's columns. Other columns are ignored."""
    meant = [column_meant(heading) for heading in headings]
    _refuse_other_kind(kind, set(meant), place)
    spare = [h for h, name in zip(headings, meant, strict=True) if name not in kind.column_names]
    positions = {}
    for column in kind.columns:
        found = [index for index, name in enumerate(meant) if name == column.name]
        exact = [index for index in found if plain_words(headings[index]) == column.name]
        if column.words and exact:  # Beside `bonus`, a column such as `gem` is only a note.
            found = exact
        if len(found) > 1:
            first, second = (shown(headings[index]) for index in found[:2])
            raise InputError(
                f"{place}: the columns {first} and {second} both mean {column.name}; "
                "rename or remove one"
            )
        if found:
            positions[column.name] = found[0]
        elif misspelt := _nearest(column.name, spare, 0.85 if column.optional else 0.6):
            raise InputError(
                f"{place}: unknown column {shown(misspelt)}; did you mean {column.name!r}?"
            )
        elif not column.optional:
            raise InputError(
                f"{place}: there is no column {column.name!r}; "
                f"{kind.name} have the columns {', '.join(kind.column_names)}"
            )
    return positions


def _nearest(name: str, headings: Sequence[str], cutoff: float) -> str | None:
    by_words = {plain_words(heading): heading for heading in headings}
    close = difflib.get_close_matches(name, by_words, n=1, cutoff=cutoff)
    return by_words[close[0]] if close else None


def _refuse_other_kind(kind: ComponentKind, present: set[str], place: str) -> None:
    """A file of cards has every column that a noble needs, and must not pass for nobles."""
    for catalogue in map(catalogue_of, GAME_NAMES):
        for other in catalogue.components:
            if _needed(kind) < _needed(other) <= present:
                raise InputError(
                    f"{place}: these are the columns of {catalogue.title}'s {other.name}; "
                    f"the {kind.name} wanted here have {', '.join(kind.column_names)}"
                )


def _needed(kind: ComponentKind) -> set[str]:
    return {column.name for column in kind.columns if not column.optional}
