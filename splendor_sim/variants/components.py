"""Reads, joins and checks sets of components, such as cards, and exports the printed ones."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import count, groupby
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import Any

from splendor_sim.arguments import public
from splendor_sim.errors import InputError, unknown
from splendor_sim.files.saving import check_writable, save_text
from splendor_sim.files.tables import read_sheets, sheet_of_records
from splendor_sim.files.text import read_text
from splendor_sim.files.values import note_once, printable, shown, whole_number
from splendor_sim.variants import DEFAULT_GAME, GAME_NAMES, ComponentSource
from splendor_sim.variants.catalogue import (
    Attribute,
    ComponentKind,
    Row,
    catalogue_of,
    component_kinds,
    title_of_game_with,
)
from splendor_sim.variants.columns import meanings_in_kind
from splendor_sim.variants.component_files import cells_of
from splendor_sim.variants.differences import differences

PRINTED = "printed"
"""The source that stands for the printed set."""
LONGEST_NAME = 80


def components_of(options: Mapping[str, Any]) -> dict[str, ComponentSource | None]:
    """Picks the sources of components out of a public function's keywords."""
    return {kind: options.get(kind) for kind in component_kinds()}


def component_kind(game: str, name: str) -> ComponentKind:
    """Looks up a kind of component in a game's catalogue."""
    catalogue = catalogue_of(game)
    if name in catalogue.kinds:
        return catalogue.kinds[name]
    if owner := title_of_game_with(lambda other: name in other.kinds):
        raise InputError(
            f"{name} belong to {owner}; {catalogue.title} has {', '.join(catalogue.kinds)}"
        )
    raise unknown("kind of component", str(name), component_kinds())


@public
def export_components(
    kind: str,
    *,
    game: str | None = None,
    out: str | PathLike[str] | None = None,
    force: bool = False,
) -> str:
    """Returns the printed components of a kind as CSV text, and writes it to `out` if given.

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


def located_sources(given: Any, folder: Path) -> Any:
    """Takes each path among the components that a TOML file gives from that file's folder."""
    if isinstance(given, list):
        return [located_sources(each, folder) if isinstance(each, str) else each for each in given]
    if not isinstance(given, str) or _is_printed(given):
        return given
    # A file written on Windows must find its paths on other systems too.
    return folder / os.path.expanduser(given.replace("\\", "/"))  # noqa: PTH111 (never raises)


def file_names(components: Mapping[str, ComponentSource | None]) -> dict[str, str]:
    """The files that each set came from, for a run to show: under `cards`, `cards.2` and so on."""
    names: dict[str, str] = {}
    for kind, given in components.items():
        sources = _sources(given)
        paths = [os.fspath(each) for each in sources if isinstance(each, str | PathLike)]
        if len(paths) == len(sources):
            names |= {f"{kind}.{n}" if n > 1 else kind: path for n, path in enumerate(paths, 1)}
    return names


def read_components(
    kind: ComponentKind, given: ComponentSource, taken: Collection[int] = ()
) -> tuple[Row, ...]:
    """Reads and checks a set of components, joined from all its sources.

    The rows are read-only and sorted by id. They have all of the kind's columns, and also `name`
    if any of them has a name. No row is given one of the ids that are `taken`.
    """
    sources, notes = _sources(given), list[str]()
    name = " and ".join(_name_of(kind, source) for source in sources)
    placed: list[tuple[str, Row]] = []
    for source in sources:
        own = [(place, row) for place, row in _read_source(kind, source, notes) if row["copies"]]
        if len(sources) == 1 and not any("id" in row for _, row in own):
            first = printed_components(kind)[0]["id"]
            free = (number for number in count(first) if number not in taken)
            own = [(place, {**row, "id": next(free)}) for place, row in own]
        placed += own
        if sum(row["copies"] for _, row in placed) > kind.most:
            raise InputError(
                f"{name}: there are more than {kind.most} {kind.name}, which is the limit"
            )
    placed = _with_new_ids(kind, placed, taken)
    if not placed:
        raise InputError(f"{name}: every row has 0 copies")
    columns = (*kind.column_names, *["name"] * any(row["name"] for _, row in placed))
    rows = tuple(
        MappingProxyType({column: row[column] for column in columns})
        for _, row in sorted(placed, key=lambda pair: pair[1]["id"])
    )
    kind.check_all(rows, name)
    if len(sources) == 1 and isinstance(sources[0], str | PathLike) and sources[0] != kind.printed:
        within = [(place.removeprefix(name).lstrip(":, "), row) for place, row in placed]
        if changes := differences(kind, within, printed_components(kind)):
            notes.append(f"{name}: {changes}")
    for note in notes:
        note_once(note)
    return rows


def is_only_printed(given: object) -> bool:
    """Whether what a user gave for a kind of component is just the word `printed`."""
    return all(map(_is_printed, _sources(given)))


def _is_printed(source: object) -> bool:
    return isinstance(source, str) and source.strip().lower() == PRINTED


def _sources(given: object) -> list[object]:
    """Splits what a user gave into the sources to join. Loose rows in a list make one source."""
    if not isinstance(given, list | tuple) or not any(map(_is_source, given)):
        return [given]
    sources: list[object] = []
    for are_sources, items in groupby(given, _is_source):
        group = list(items)
        sources += group if are_sources else [group]
    return sources


def _is_source(item: object) -> bool:
    if isinstance(item, list | tuple):
        return any(isinstance(row, Mapping) for row in item)
    return isinstance(item, str | PathLike) or hasattr(item, "columns")


def _name_of(kind: ComponentKind, source: object) -> str:
    if _is_printed(source):
        return f"the printed {kind.name}"
    return str(source) if isinstance(source, str | PathLike) else f"custom {kind.name}"


def _read_source(kind: ComponentKind, source: object, notes: list[str]) -> list[tuple[str, Row]]:
    """Reads one file or list, and returns each checked row with its place. It adds to `notes`."""
    name = _name_of(kind, source)
    if _is_printed(source):
        return [(name, {"name": "", "copies": 1, **row}) for row in printed_components(kind)]
    if isinstance(source, str | PathLike):
        sheets = read_sheets(source, lambda heading: bool(meanings_in_kind(kind, heading)))
    else:
        sheets = [sheet_of_records(_given_rows(source, name), name)]
    cells = cells_of(kind, sheets, name)
    if not cells.rows:
        raise InputError(f"{name}: there are no rows of {kind.name}")
    notes += cells.notes
    placed = [
        (place, _checked_row(kind, row, place))
        for place, row in zip(cells.places, cells.rows, strict=True)
    ]
    without_id = [place for place, row in placed if "id" not in row]
    if 0 < len(without_id) < len(placed):
        raise InputError(f"{without_id[0]}: id is empty; give every row an id, or none")
    return placed


def _given_rows(rows: object, name: str) -> Iterable[object]:
    if hasattr(rows, "to_dicts"):  # Polars
        rows = rows.to_dicts()
    elif hasattr(rows, "columns") and hasattr(rows, "to_dict"):  # pandas
        rows = rows.to_dict("records")
    if not isinstance(rows, Iterable) or isinstance(rows, Mapping):
        raise InputError(f"{name}: give a file, a DataFrame or a list of rows, not {shown(rows)}")
    return rows


def _checked_row(kind: ComponentKind, cells: Mapping[str, str], place: str) -> Row:
    """Checks one component's cells, and fills in what is left out."""
    row = {}
    for column in kind.columns:
        if cell := cells.get(column.name):
            row[column.name] = _checked_cell(column, cell, place)
        elif column.blank is not None:
            row[column.name] = column.blank
        elif column.default is not None and not column.optional:
            row[column.name] = column.default
        elif not column.optional:
            hint = f"; write one of {', '.join(column.words)}" if column.words else ""
            raise InputError(f"{place}: {column.name} is empty{hint}")
    defaults = {each.name: each.default for each in kind.columns if each.default is not None}
    name = unicodedata.normalize("NFC", cells.get("name", ""))  # macOS stores accents apart.
    name = printable(name).encode(errors="replace").decode()
    name = re.sub(r"^'(?=[-=+@])", "", name)  # A spreadsheet's mark for text that is no formula.
    return {
        **defaults,
        **kind.finish_row(row, place),
        "name": " ".join(name[:LONGEST_NAME].split()),
        "copies": whole_number(cells.get("copies") or 1, 0, kind.most, f"{place}: copies"),
    }


def _checked_cell(column: Attribute, cell: str, place: str) -> int | str:
    if not column.words:
        return whole_number(cell, column.low, column.high, f"{place}: {column.name}")
    if cell not in column.words:
        raise unknown(column.name, cell[:40], column.words, place)
    return cell


def _with_new_ids(
    kind: ComponentKind, placed: list[tuple[str, Row]], taken: Collection[int]
) -> list[tuple[str, Row]]:
    """Makes a row of each copy, and numbers the further copies and the rows that have no id."""
    used: dict[int, str] = {}
    for place, row in placed:
        if "id" not in row:
            continue
        if first := used.get(row["id"]):
            file, _, line = first.rpartition(", ")
            where = line if file == place.rpartition(", ")[0] and first != place else first
            raise InputError(f"{place}: id {row['id']} is already used in {where}")
        used[row["id"]] = place
    highest = next(column.high for column in kind.columns if column.name == "id")
    free = (n for n in range(kind.first_new_id, highest + 1) if n not in used and n not in taken)
    numbered: list[tuple[str, Row]] = []
    for place, row in placed:
        for copy in range(row["copies"]):
            number = next(free, None) if copy or "id" not in row else row["id"]
            if number is None:
                raise InputError(
                    f"{place}: there is no id left from {kind.first_new_id} to {highest}; "
                    "give each its own row and id"
                )
            numbered.append((place, {**row, "id": number}))
    return numbered
