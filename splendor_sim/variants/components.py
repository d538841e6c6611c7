"""Cards, nobles and royal cards: the printed ones, and checked custom ones."""

from collections.abc import Iterable, Mapping
from functools import cache
from os import PathLike
from pathlib import Path
from types import MappingProxyType

from splendor_sim.arguments import public
from splendor_sim.errors import InputError, unknown
from splendor_sim.files.saving import check_writable, save_text
from splendor_sim.files.tables import read_sheets, sheet_of_records
from splendor_sim.files.text import read_text
from splendor_sim.files.values import note_once, shown, whole_number
from splendor_sim.variants import DEFAULT_GAME, GAME_NAMES
from splendor_sim.variants.catalogue import (
    Attribute,
    ComponentKind,
    Row,
    catalogue_of,
    title_of_game_with,
)
from splendor_sim.variants.component_files import cells_of
from splendor_sim.variants.differences import differences
from splendor_sim.variants.spellings import possible_columns

ComponentSource = str | PathLike[str] | Iterable[Row]
"""The path of a file, or the rows themselves, which may be in a DataFrame."""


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


@public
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


def read_components(kind: ComponentKind, source: ComponentSource) -> tuple[Row, ...]:
    """Checked, read-only rows with all of the kind's columns, sorted by id."""
    if isinstance(source, str | PathLike):
        name = str(source)
        sheets = read_sheets(source, lambda heading: bool(possible_columns(heading)))
    else:
        name = f"custom {kind.name}"
        sheets = [sheet_of_records(_given_rows(source, name), name)]
    cells = cells_of(kind, sheets, name)
    if not cells.rows:
        raise InputError(f"{name}: there are no rows of {kind.name}")
    if len(cells.rows) > kind.most:
        raise InputError(f"{name}: there are more than {kind.most} {kind.name}, which is the limit")
    placed = [
        (place, _checked_row(kind, row, place))
        for place, row in zip(cells.places, cells.rows, strict=True)
    ]
    rows = _with_ids(placed)
    ordered = tuple(
        MappingProxyType({column: row[column] for column in kind.column_names})
        for row in sorted(rows, key=lambda row: row["id"])
    )
    kind.check_all(ordered, name)
    if isinstance(source, str | PathLike) and source != kind.printed:
        within = [(place.removeprefix(name).lstrip(":, "), row) for place, row in placed]
        if changes := differences(kind, within, printed_components(kind)):
            cells.notes.append(f"{name}: {changes}")
    for note in cells.notes:
        note_once(note)
    return ordered


def _given_rows(rows: object, name: str) -> Iterable[object]:
    if hasattr(rows, "to_dicts"):  # Polars
        rows = rows.to_dicts()
    elif hasattr(rows, "columns") and hasattr(rows, "to_dict"):  # pandas
        rows = rows.to_dict("records")
    if not isinstance(rows, Iterable) or isinstance(rows, Mapping):
        raise InputError(f"{name}: give a file, a DataFrame or a list of rows, not {shown(rows)}")
    return rows


def _checked_row(kind: ComponentKind, cells: Mapping[str, str], place: str) -> Row:
    row = {}
    for column in kind.columns:
        if cell := cells.get(column.name):
            row[column.name] = _checked_cell(column, cell, place)
        elif column.blank is not None:
            row[column.name] = column.blank
        elif not column.optional:
            hint = f"; write one of {', '.join(column.words)}" if column.words else ""
            raise InputError(f"{place}: {column.name} is empty{hint}")
    return kind.finish_row(row, place)


def _checked_cell(column: Attribute, cell: str, place: str) -> int | str:
    if not column.words:
        return whole_number(cell, column.low, column.high, f"{place}: {column.name}")
    if cell not in column.words:
        raise unknown(column.name, cell[:40], column.words, place)
    return cell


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
