"""Works out which column of a sheet holds each attribute of a component."""

import difflib
import unicodedata
from collections.abc import Sequence
from functools import cache

from splendor_sim.errors import InputError
from splendor_sim.files.sheet import Sheet
from splendor_sim.files.values import is_number, plain_words, shown
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.catalogue import COLOURS, Attribute, ComponentKind, catalogue_of
from splendor_sim.variants.spellings import (
    NO,
    column_meant,
    general_column,
    is_other_colour,
    possible_columns,
    possible_words,
    settled,
    word_meant,
)

_MOST_SHOWN = 16


def find_columns(kind: ComponentKind, sheet: Sheet) -> dict[str, int]:
    """Finds the position of each attribute's column. It refuses a sheet that lacks a needed one."""
    headings, meant = sheet.header.cells, _meanings(kind, sheet)
    present = {name or plain_words(heading) for name, heading in zip(meant, headings, strict=True)}
    _refuse_other_kind(kind, present, sheet.header_place)
    known = set(meant) & set(kind.column_names)
    # A row such as `3,Black,3,Red,3,Green,3` is a component, though it has the words of a header.
    is_component = sum(map(is_number, headings)) > len(known)
    if len(known) < 2 or (is_component and not _needed(kind) <= known):
        advice = "; add a first row that names them, in the file's own order" * is_component
        contrast = _contrast(kind, headings)
        raise InputError(f"{sheet.name}: no row names the columns; {contrast}{advice}")
    positions = {}
    for name in kind.column_names:
        found = _plainest(name, [at for at, each in enumerate(meant) if each == name], headings)
        _refuse_twins(name, found, sheet)
        if found:
            positions[name] = found[0]
    unknown = [at for at, name in enumerate(meant) if name not in kind.column_names]
    for attribute in kind.columns:
        if attribute.name in positions:
            _refuse_misspelt_key(attribute.name, positions[attribute.name], sheet, unknown)
        else:
            _check_left_out(attribute, kind, sheet, unknown)
    return positions


def find_general_columns(sheet: Sheet) -> dict[str, int]:
    """Finds the positions of the columns `name` and `copies`, where a sheet has them."""
    headings, positions = sheet.header.cells, {}
    for name in ("name", "copies"):
        found = [at for at, heading in enumerate(headings) if general_column(heading) == name]
        if name == "copies":
            _refuse_twins(name, found, sheet)
        if found:
            positions[name] = min(found, key=lambda at: plain_words(headings[at]) != name)
    return positions


def refuse_unplayable(kind: ComponentKind, sheet: Sheet, unused: Sequence[int]) -> None:
    """Refuses unused columns that would change the game, such as an ability or a sixth colour."""
    meant, faults = _meanings(kind, sheet), []
    for at in unused:
        heading = sheet.header.cells[at]
        rows = (row for row in sheet.rows if row.cell(at))
        found = (row for row in rows if _bears_on_play(kind, heading, meant[at], row.cells[at]))
        if row := next(found, None):
            faults.append(f"{shown(heading)} (row {row.number} has {shown(row.cells[at])})")
            if plain_words(heading) == "count":
                raise InputError(
                    f"{sheet.name}: the column {faults[-1]} may be the number of copies; "
                    "rename it, to 'copies' if so"
                )
    if faults:
        raise InputError(
            f"{sheet.name}: this game's {kind.name} cannot be played with "
            f"{' or '.join(faults[:_MOST_SHOWN])}; remove or rename a column to play without it"
        )


def _bears_on_play(kind: ComponentKind, heading: str, meant: str | None, cell: str) -> bool:
    """Whether a cell of an unused column says something that the game would have to obey."""
    number = (
        float(unicodedata.normalize("NFKC", cell).replace(",", ".")) if is_number(cell) else None
    )
    is_nothing = number == 0 or plain_words(cell) in NO or possible_words(cell) == {"none"}
    plain = plain_words(heading)
    if plain == "count":
        return number not in (None, 1)
    if meant is None or meant in kind.column_names:
        is_cost = number is not None and is_other_colour(heading)
        return not is_nothing and (is_cost or plain in _rule_columns())
    is_note = meant == "bonus_count" or meant == "bonus" != plain  # Such as a noble's `colour`.
    return meant in _rule_columns() and not is_nothing and not is_note


@cache
def _rule_columns() -> set[str]:
    """The columns of any game's cards that the rules act on."""
    cards = (catalogue_of(game).kinds["cards"] for game in GAME_NAMES)
    return {name for kind in cards for name in kind.column_names} - {"id", "level"}


def meanings_in_kind(kind: ComponentKind, heading: str) -> frozenset[str]:
    """The columns that a heading may stand for. A column's own name always means that column."""
    plain = plain_words(heading).replace("color", "colour")
    return frozenset([plain]) if plain in kind.column_names else possible_columns(heading)


def _refuse_twins(name: str, found: Sequence[int], sheet: Sheet) -> None:
    if len(found) > 1:
        first, second = (shown(sheet.header.cells[at]) for at in found[:2])
        raise InputError(
            f"{sheet.header_place}: the columns {first} and {second} both mean {name}; "
            "rename or remove one"
        )


def _meanings(kind: ComponentKind, sheet: Sheet) -> list[str | None]:
    """The attribute that each column holds, of any kind of component, or None."""
    by_heading = settled({each: meanings_in_kind(kind, each) for each in sheet.header.cells})
    meant = [by_heading.get(heading) for heading in sheet.header.cells]
    for at, heading in enumerate(sheet.header.cells):
        # Numbers under a heading such as `power` are a rating.
        if meant[at] == "ability" != plain_words(heading) and _holds_numbers(sheet, at):
            meant[at] = None
    bonuses = [at for at, name in enumerate(meant) if name == "bonus"]
    counts = [at for at in bonuses if _holds_numbers(sheet, at)]
    # Beside a column of colours, one of numbers with a heading such as `bonus` says how many.
    for at in counts if len(counts) < len(bonuses) else ():
        meant[at] = None if "bonus_count" in by_heading.values() else "bonus_count"
    # Whatever its heading, the only column of colours can be nothing but the bonus.
    coloured = [at for at, name in enumerate(meant) if not name and _holds_colours(sheet, at)]
    if not bonuses and len(coloured) == 1:
        meant[coloured[0]] = "bonus"
    return meant


def _holds_colours(sheet: Sheet, position: int) -> bool:
    """Whether every cell is a colour, and not always the same one, as a card's back would be."""
    words = {word_meant(cell) for cell in sheet.column(position)}
    return len(words) > 1 and words <= {*COLOURS, "joker", "copy", "none"}


def _holds_numbers(sheet: Sheet, position: int) -> bool:
    filled = list(filter(None, sheet.column(position)))
    return bool(filled) and all(map(is_number, filled))


def _plainest(name: str, found: list[int], headings: Sequence[str]) -> list[int]:
    """Of several columns that may hold an attribute, keeps those with the plainest heading.

    Beside `level`, a column such as `row` is only a note, and so is `gem` beside `bonus`.
    """
    is_word = name in ("bonus", "ability")
    exact = [at for at in found if is_word and plain_words(headings[at]) == name]
    return exact or [at for at in found if column_meant(headings[at]) == name] or found


def _check_left_out(
    attribute: Attribute, kind: ComponentKind, sheet: Sheet, unknown: Sequence[int]
) -> None:
    """Refuses a missing column, unless it may be left out and no heading looks meant for it."""
    name, place, headings = attribute.name, sheet.header_place, sheet.header.cells
    for heading in (headings[at] for at in unknown):
        if name in (possible := possible_columns(heading)) and len(possible) > 1:
            raise InputError(
                f"{place}: the column {shown(heading)} may be {' or '.join(sorted(possible))}; "
                "write its name in full"
            )
    strange = [
        at
        for at in unknown
        if not possible_columns(headings[at]) and not general_column(headings[at])
    ]
    cutoff = 0.85 if attribute.may_be_left_out else 0.6
    if misspelt := _nearest(name, [headings[at] for at in strange], cutoff):
        raise InputError(f"{place}: unknown column {shown(misspelt)}; did you mean {name!r}?")
    # A cost such as {"red": 2} names only the colours that it needs.
    is_unused = (
        name in (*COLOURS, "pearl") and sheet.is_list and any(map(_is_nested_cost, headings))
    )
    # Numbers under a heading that was not understood might be this very column.
    may_be_there = any(_holds_numbers(sheet, at) for at in strange)
    if not (attribute.may_be_left_out or is_unused or (attribute.usual and not may_be_there)):
        raise InputError(f"{place}: there is no column {name!r}; {_contrast(kind, headings)}")


def _is_nested_cost(heading: str) -> bool:
    return "." in heading and not possible_columns(heading).isdisjoint(COLOURS)


def _refuse_misspelt_key(name: str, position: int, sheet: Sheet, unknown: Sequence[int]) -> None:
    """Refuses a row of a JSON list that misspells a key which the other rows get right."""
    headings = sheet.header.cells
    for at in unknown if sheet.is_list else ():
        if _nearest(_last_part(headings[position]), [_last_part(headings[at])], 0.75):
            for row in sheet.rows:
                if row.cells[at] and not row.cells[position]:
                    raise InputError(
                        f"{sheet.place(row)}: unknown column {shown(headings[at])}; "
                        f"did you mean {name!r}?"
                    )


def _last_part(heading: str) -> str:
    return plain_words(heading.rpartition(".")[2])


def _nearest(name: str, headings: Sequence[str], cutoff: float) -> str | None:
    by_words = {plain_words(heading): heading for heading in headings}
    close = difflib.get_close_matches(name, by_words, n=1, cutoff=cutoff)
    return by_words[close[0]] if close else None


def listed_headings(headings: Sequence[str]) -> str:
    return ", ".join(map(shown, headings[:_MOST_SHOWN])) + ", ..." * (len(headings) > _MOST_SHOWN)


def _contrast(kind: ComponentKind, headings: Sequence[str]) -> str:
    """Says which columns were found, and which are needed."""
    found = listed_headings(list(filter(None, headings))) or "nothing"
    needed = [each.name for each in kind.columns if each.name in _needed(kind) or each.usual]
    return f"found {found}, but {kind.name} need {', '.join(needed)}"


def _refuse_other_kind(kind: ComponentKind, present: set[str], place: str) -> None:
    """Refuses a file of another kind, such as cards, which have every column of a noble."""
    for catalogue in map(catalogue_of, GAME_NAMES):
        for other in catalogue.components:
            if _needed(kind) < _needed(other) <= present:
                raise InputError(
                    f"{place}: these are the columns of {catalogue.title}'s {other.name}; "
                    f"the {kind.name} wanted here have {', '.join(kind.column_names)}"
                )


def _needed(kind: ComponentKind) -> set[str]:
    return {each.name for each in kind.columns if not each.may_be_left_out and not each.usual}
