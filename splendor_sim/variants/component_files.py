"""Turns the sheets of a file into a row of text for each component, in the usual spellings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from splendor_sim.errors import InputError
from splendor_sim.files.sheet import Sheet, SheetRow
from splendor_sim.files.values import is_number, plain_words, shown
from splendor_sim.variants.catalogue import Attribute, ComponentKind
from splendor_sim.variants.columns import (
    find_columns,
    find_general_columns,
    listed_headings,
    meanings_in_kind,
    refuse_unplayable,
)
from splendor_sim.variants.spellings import (
    NO,
    YES,
    level_meant,
    possible_columns,
    possible_words,
    settled,
)


@dataclass
class Cells:
    """The unchecked text of each component, by column, with its place in the file."""

    places: list[str] = field(default_factory=list)
    rows: list[dict[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the user should know about how the rows were read."""

    def column(self, name: str) -> list[str]:
        return [row.get(name, "") for row in self.rows]


def cells_of(kind: ComponentKind, sheets: Sequence[Sheet], name: str) -> Cells:
    """Picks the sheets that hold a kind of component, and reads their rows."""
    cells, letters = Cells(), list[str]()
    chosen = _chosen(kind, list(map(_with_level_of_title, sheets)), name)
    if len(chosen) < sum(bool(sheet.rows) for sheet in sheets):
        titles = listed_headings([sheet.title for sheet in chosen])
        cells.notes.append(f"{name}: the {kind.name} are read from {titles}")
    for sheet in chosen:
        _add_sheet(cells, kind, sheet)
        letters += [heading for heading in sheet.header.cells if len(heading) <= 2]
    if any(ids := cells.column("id")) and not any(map(is_number, ids)):
        cells.notes.append(f"{name}: the ids are not numbers, so the rows are numbered from 0")
        cells.rows = [row | {"id": ""} for row in cells.rows]
    cells.rows = [kind.tidy_cells(row) for row in cells.rows]
    for attribute in kind.columns:
        if attribute.words:
            _respell_words(cells, attribute, letters)
    return cells


def _level_of(sheet: Sheet) -> str | None:
    return level_meant(sheet.title.rpartition(".")[2])


def _with_level_of_title(sheet: Sheet) -> Sheet:
    """Adds a `level` column to a sheet of cards whose title, such as `Level 2`, gives it."""
    level = _level_of(sheet)
    if not level or any("level" in possible_columns(each) for each in sheet.header.cells):
        return sheet
    header = SheetRow(sheet.header.number, ("level", *sheet.header.cells))
    rows = tuple(SheetRow(row.number, (level, *row.cells)) for row in sheet.rows)
    is_of_cards = any("bonus" in possible_columns(each) for each in sheet.header.cells)
    return replace(sheet, header=header, rows=rows) if is_of_cards else sheet


def _chosen(kind: ComponentKind, sheets: list[Sheet], name: str) -> list[Sheet]:
    """Picks the one sheet that has the kind's columns, or one sheet for each level."""
    fitting, refusals = [], []
    sheets = [sheet for sheet in sheets if sheet.header.cells]
    for sheet in sheets:
        try:
            find_columns(kind, sheet)
            fitting.append(sheet)
        except InputError as error:
            if _level_of(sheet) and "level" in kind.column_names:
                raise
            known = {
                each for heading in sheet.header.cells for each in meanings_in_kind(kind, heading)
            }
            refusals.append((len(known ^ set(kind.column_names)), str(error)))
    if not fitting:
        raise InputError(
            min(refusals)[1] if refusals else f"{name}: there are no rows of {kind.name}"
        )
    levels = {_level_of(sheet) for sheet in fitting} - {None}
    if len(fitting) == 1 or ("level" in kind.column_names and len(levels) == len(fitting)):
        return fitting
    raise InputError(
        f"{name}: {listed_headings([sheet.title for sheet in fitting])} all hold {kind.name}; "
        f"choose one, as in {fitting[0].name!r}"
    )


def _add_sheet(cells: Cells, kind: ComponentKind, sheet: Sheet) -> None:
    """Adds a sheet's rows to `cells`, with notes on what was filled in or left out."""
    positions, headings = find_columns(kind, sheet), sheet.header.cells
    sheet.check_widths(max(positions.values()) + 1)
    general = find_general_columns(sheet)
    unused = [at for at in range(len(headings)) if at not in (positions | general).values()]
    refuse_unplayable(kind, sheet, unused)
    rows = []
    for whole in sheet.rows:
        own = {name: whole.cells[at] for name, at in positions.items()}
        if any(own.values()) or sheet.is_list:
            cells.places.append(sheet.place(whole))
            rows.append(own | {name: whole.cell(at) for name, at in general.items()})
    cells.rows += rows

    def respell(name: str, meant: Callable[[str], str | None]) -> None:
        for row in rows if name in positions else ():
            row[name] = meant(row[name]) or row[name]

    respell("level", level_meant)
    if "bonus_count" in positions and "double" in headings[positions["bonus_count"]].lower():
        for row in rows:
            answer = plain_words(row["bonus_count"])
            row["bonus_count"] = "2" if answer in YES else "" if answer in NO else answer
    if not sheet.is_list and (merged := _carry_down(kind, rows)):
        cells.notes.append(
            f"{sheet.name}: the cells of {' and '.join(merged)} look merged, "
            "so an empty one repeats the one above"
        )
    for attribute in kind.columns:
        if attribute.usual and attribute.name not in positions:
            cells.notes.append(
                f"{sheet.name}: with no {attribute.name} given, each has {attribute.usual}"
            )
            for row in rows:
                row[attribute.name] = str(attribute.usual)
    if ignored := [headings[at] or f"column {at + 1}" for at in unused if any(sheet.column(at))]:
        cells.notes.append(f"{sheet.name}: these columns are not used: {listed_headings(ignored)}")


def _carry_down(kind: ComponentKind, rows: list[dict[str, str]]) -> list[str]:
    """Fills the gaps that merged cells leave in a CSV file, and returns their columns."""
    merged = [each.name for each in kind.columns if _looks_merged(each, rows)]
    for above, row in pairwise(rows):
        for name in ["level"] if row.get("level") and "level" in merged else merged:
            row[name] = row[name] or above[name]
    return merged


def _looks_merged(attribute: Attribute, rows: list[dict[str, str]]) -> bool:
    """Whether a column's empty cells come from merging, and were not merely forgotten.

    They do if there are many, and no cell repeats the one above.
    """
    if attribute.blank is not None or attribute.may_be_left_out or not rows:
        return False
    cells = [row[attribute.name] for row in rows]
    has_powers = "ability" in rows[0] or "bonus_count" in rows[0]
    may_be_none = has_powers and "none" in attribute.words
    if may_be_none and not any(possible_words(c) == {"none"} for c in cells):
        return False  # The empty cells may be the ones that mean none.
    repeats = any(above == cell != "" for above, cell in pairwise(cells))
    return not repeats and cells.count("") >= max(len(cells) / 3, 1)


def _respell_words(cells: Cells, attribute: Attribute, letters: Sequence[str]) -> None:
    """Gives each word of a column its usual spelling.

    `letters` are the short headings, since `b` means in a cell what it means in the header.
    """
    name = attribute.name
    possible = {
        cell: frozenset([plain_words(cell)]).intersection(attribute.words) or possible_words(cell)
        for cell in (*cells.column(name), *letters)
    }
    meant = settled({cell: each.intersection(attribute.words) for cell, each in possible.items()})
    for place, row in zip(cells.places, cells.rows, strict=True):
        cell = row.get(name, "")
        if cell not in meant and len(possible[cell].intersection(attribute.words)) > 1:
            choices = " or ".join(sorted(possible[cell]))
            raise InputError(f"{place}: the {name} {shown(cell)} may be {choices}; write which")
        row[name] = meant.get(cell, cell)
