"""Which column of a sheet holds each attribute of a component."""

import difflib
from collections.abc import Sequence

from splendor_sim.errors import InputError
from splendor_sim.files.sheet import Sheet
from splendor_sim.files.values import is_number, plain_words, shown
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.catalogue import COLOURS, Attribute, ComponentKind, catalogue_of
from splendor_sim.variants.spellings import column_meant, possible_columns, settled, word_meant

_MOST_SHOWN = 16


def find_columns(kind: ComponentKind, sheet: Sheet) -> dict[str, int]:
    """The position of each attribute's column. Only those that may be left out are missing."""
    headings, meant = sheet.header.cells, _meanings(sheet)
    _refuse_other_kind(kind, set(meant), sheet.header_place)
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
        if len(found) > 1:
            first, second = (shown(headings[at]) for at in found[:2])
            raise InputError(
                f"{sheet.header_place}: the columns {first} and {second} both mean {name}; "
                "rename or remove one"
            )
        if found:
            positions[name] = found[0]
    unknown = [at for at, name in enumerate(meant) if name not in kind.column_names]
    for attribute in kind.columns:
        if attribute.name in positions:
            _refuse_misspelt_key(attribute.name, positions[attribute.name], sheet, unknown)
        else:
            _check_left_out(attribute, kind, sheet, unknown)
    return positions


def _meanings(sheet: Sheet) -> list[str | None]:
    by_heading = settled({heading: possible_columns(heading) for heading in sheet.header.cells})
    meant = [by_heading.get(heading) for heading in sheet.header.cells]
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
    """One in every row, and not always the same, as the colour of a card's back would be."""
    words = {word_meant(cell) for cell in sheet.column(position)}
    return len(words) > 1 and words <= {*COLOURS, "joker", "none"}


def _holds_numbers(sheet: Sheet, position: int) -> bool:
    filled = list(filter(None, sheet.column(position)))
    return bool(filled) and all(map(is_number, filled))


def _plainest(name: str, found: list[int], headings: Sequence[str]) -> list[int]:
    """Beside `level`, a column such as `row` is only a note, and so is `gem` beside `bonus`."""
    is_word = name in ("bonus", "ability")
    exact = [at for at in found if is_word and plain_words(headings[at]) == name]
    return exact or [at for at in found if column_meant(headings[at]) == name] or found


def _check_left_out(
    attribute: Attribute, kind: ComponentKind, sheet: Sheet, unknown: Sequence[int]
) -> None:
    name, place, headings = attribute.name, sheet.header_place, sheet.header.cells
    for heading in (headings[at] for at in unknown):
        if name in (possible := possible_columns(heading)):
            raise InputError(
                f"{place}: the column {shown(heading)} may be {' or '.join(sorted(possible))}; "
                "write its name in full"
            )
    strange = [at for at in unknown if not possible_columns(headings[at])]
    cutoff = 0.85 if attribute.optional else 0.6
    if misspelt := _nearest(name, [headings[at] for at in strange], cutoff):
        raise InputError(f"{place}: unknown column {shown(misspelt)}; did you mean {name!r}?")
    # A cost such as {"red": 2} names only the colours that it needs.
    is_unused = (
        name in (*COLOURS, "pearl") and sheet.is_list and any(map(_is_nested_cost, headings))
    )
    # Numbers under a heading that was not understood might be this very column.
    may_be_there = any(_holds_numbers(sheet, at) for at in strange)
    if not (attribute.optional or is_unused or (attribute.usual and not may_be_there)):
        raise InputError(f"{place}: there is no column {name!r}; {_contrast(kind, headings)}")


def _is_nested_cost(heading: str) -> bool:
    return "." in heading and not possible_columns(heading).isdisjoint(COLOURS)


def _refuse_misspelt_key(name: str, position: int, sheet: Sheet, unknown: Sequence[int]) -> None:
    """In a list each row has keys of its own, so one row can misspell what the rest get right."""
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
    found = listed_headings(list(filter(None, headings))) or "nothing"
    needed = [each.name for each in kind.columns if each.name in _needed(kind) or each.usual]
    return f"found {found}, but {kind.name} need {', '.join(needed)}"


def _refuse_other_kind(kind: ComponentKind, present: set[str | None], place: str) -> None:
    """A file of cards has every column that a noble needs, and must not pass for nobles."""
    for catalogue in map(catalogue_of, GAME_NAMES):
        for other in catalogue.components:
            if _needed(kind) < _needed(other) <= present:
                raise InputError(
                    f"{place}: these are the columns of {catalogue.title}'s {other.name}; "
                    f"the {kind.name} wanted here have {', '.join(kind.column_names)}"
                )


def _needed(kind: ComponentKind) -> set[str]:
    return {each.name for each in kind.columns if not each.optional and not each.usual}
