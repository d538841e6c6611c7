"""Cards, nobles and royal cards: the printed ones, and checked custom ones."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from os import PathLike
from pathlib import Path
from types import MappingProxyType

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.saving import check_writable, save_text
from splendor_sim.files.text import read_text
from splendor_sim.files.values import shown, whole_number
from splendor_sim.variants import DEFAULT_GAME, GAME_NAMES
from splendor_sim.variants.catalogue import (
    Attribute,
    ComponentKind,
    Row,
    catalogue_of,
    title_of_game_with,
)
from splendor_sim.variants.component_files import find_columns, rows_of_file
from splendor_sim.variants.spellings import word_meant

Source = str | PathLike[str] | Iterable[Row]
"""The path of a CSV file, or the rows themselves, which may be in a DataFrame."""


def component_kind(game: str, name: str) -> ComponentKind:
    catalogue = catalogue_of(game)
    if name in catalogue.kinds:
        return catalogue.kinds[name]
    if owner := title_of_game_with(lambda other: name in other.kinds):
        raise InputError(
            f"{name} belong to {owner}; {catalogue.title} has {' and '.join(catalogue.kinds)}"
        )
    every_kind = {kind for each in GAME_NAMES for kind in catalogue_of(each).kinds}
    raise unknown("kind of component", str(name), every_kind)


def export_components(
    kind: str,
    *,
    game: str | None = None,
    out: str | PathLike[str] | None = None,
    force: bool = False,
) -> str:
    """The printed cards, nobles or royals as CSV text, written to `out` if that is given.

    The default game is the first that has this kind of component.
    """
    if game is None:
        game = next((name for name in GAME_NAMES if kind in catalogue_of(name).kinds), DEFAULT_GAME)
    text = read_text(component_kind(game, kind).printed)
    if out is not None:
        _write(text, Path(out), force)
    return text


def _write(text: str, path: Path, force: bool) -> None:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{path}: components are written as CSV; end the name in .csv")
    check_writable(path)
    if path.is_file() and not force:
        raise InputError(f"{path} already exists; choose another name, or add --force")
    save_text(path, text)


@cache
def printed_components(kind: ComponentKind) -> tuple[Row, ...]:
    return read_components(kind, kind.printed)


def read_components(kind: ComponentKind, source: Source) -> tuple[Row, ...]:
    """Checked, read-only rows with all of the kind's columns, sorted by id."""
    if isinstance(source, str | PathLike):
        name, found = str(source), rows_of_file(kind, source)
    else:
        name = f"custom {kind.name}"
        found = _given_rows(kind, source, name)
    placed = list(islice(found, kind.most + 1))
    if not placed:
        raise InputError(f"{name}: there are no rows of {kind.name}")
    if len(placed) > kind.most:
        raise InputError(f"{name}: there are more than {kind.most} {kind.name}, which is the limit")
    rows = _with_ids([(place, _checked_row(kind, cells, place)) for place, cells in placed])
    ordered = tuple(
        MappingProxyType({column: row[column] for column in kind.column_names})
        for row in sorted(rows, key=lambda row: row["id"])
    )
    kind.check_all(ordered, name)
    return ordered


def _given_rows(kind: ComponentKind, rows: object, name: str) -> Iterator[tuple[str, Row]]:
    if hasattr(rows, "to_dicts"):  # Polars
        rows = rows.to_dicts()
    elif hasattr(rows, "columns") and hasattr(rows, "to_dict"):  # pandas
        rows = rows.to_dict("records")
    if not isinstance(rows, Iterable) or isinstance(rows, Mapping):
        raise InputError(
            f"{name}: give a CSV file, a DataFrame or a list of rows, not {shown(rows)}"
        )
    for number, row in enumerate(rows, start=1):
        place = f"{name}, row {number}"
        if not isinstance(row, Mapping):
            raise InputError(f"{place}: a row must map column names to values, not {shown(row)}")
        cells = list(row.values())
        positions = find_columns(kind, [str(key) for key in row], place)
        yield place, {column: cells[position] for column, position in positions.items()}


def _checked_row(kind: ComponentKind, cells: Row, place: str) -> Row:
    row = {}
    for column in kind.columns:
        cell = cells.get(column.name)
        if not _is_blank(cell):
            row[column.name] = _checked_cell(column, cell, place)
        elif column.blank is not None:
            row[column.name] = column.blank
        elif not column.optional:
            hint = f"; write one of {', '.join(column.words)}" if column.words else ""
            raise InputError(f"{place}: {column.name} is empty{hint}")
    return kind.finish_row(row, place)


def _is_blank(cell: object) -> bool:
    if isinstance(cell, str):
        return not cell.strip()
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def _checked_cell(column: Attribute, cell: object, place: str) -> int | str:
    if not column.words:
        return whole_number(cell, column.low, column.high, f"{place}: {column.name}")
    word = word_meant(str(cell))
    if word not in column.words:
        raise unknown(column.name, str(cell)[:40], column.words, place)
    return word


def _with_ids(placed: list[tuple[str, Row]]) -> list[Row]:
    if not any("id" in row for _, row in placed):
        return [{**row, "id": index} for index, (_, row) in enumerate(placed)]
    first_use: dict[int, str] = {}
    for place, row in placed:
        if "id" not in row:
            raise InputError(f"{place}: id is empty; give every row an id, or none")
        if row["id"] in first_use:
            raise InputError(f"{place}: id {row['id']} is already used in {first_use[row['id']]}")
        first_use[row["id"]] = place.rpartition(", ")[2]
    return [row for _, row in placed]
