"""Compares components by what is printed on them, changes them, and writes the changed sets."""

import csv
import io
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from splendor_sim.errors import InputError
from splendor_sim.files.saving import check_writable, save_text
from splendor_sim.rendering.render import csv_cell
from splendor_sim.runs.folder import belongs_to_a_run
from splendor_sim.studies.bans import Component, in_play
from splendor_sim.variants.catalogue import Row, catalogue_of
from splendor_sim.variants.variant import Variant, make_variant

Change = tuple[tuple[str, int], ...]
"""Columns of a component, with their new values."""
_LABELS = ("id", "name", "tile")
"""The columns that say nothing of what a component does."""
_BYTE_ORDER_MARK = "\N{ZERO WIDTH NO-BREAK SPACE}"
"""Without it, Excel garbles names that are not ASCII."""


def face(component: Component, row: Row) -> tuple[object, ...]:
    """All that a component does. Copies have the same face."""
    return component.kind, *(value for column, value in row.items() if column not in _LABELS)


def printed_set(variant: Variant) -> Mapping[Component, Row]:
    """The components that the variant's rules would have, if none were custom."""
    return in_play(Variant(variant.game, variant.players, variant.changed_rules))


def new_in(variant: Variant, earlier: Mapping[Component, Row]) -> list[Component]:
    """The components that are changed from an earlier set, or added to it. Ids need not match."""
    rows = in_play(variant)
    faces = {each: face(each, row) for each, row in rows.items()}
    earlier_faces = {each: face(each, row) for each, row in earlier.items()}
    left, new = Counter(earlier_faces.values()), set()
    # Of several copies, the one that has kept its id is the original.
    for each in sorted(rows, key=lambda each: earlier_faces.get(each) != faces[each]):
        left[faces[each]] -= 1
        if left[faces[each]] < 0:
            new.add(each)
    return [each for each in rows if each in new]


def _sets_changed(variant: Variant, changes: Mapping[Component, Change]) -> dict[str, list[Row]]:
    """The rows of each set that is custom or has a change, by the option that takes it.

    A change goes to a component and to all its copies that are as new, or as old, as it is.
    """
    rows, new = in_play(variant), set(new_in(variant, printed_set(variant)))
    by_face = {(face(each, rows[each]), each in new): change for each, change in changes.items()}
    of_each = {each: by_face.get((face(each, row), each in new), ()) for each, row in rows.items()}
    sets: dict[str, list[Row]] = {}
    for name, kind in catalogue_of(variant.game).kinds.items():
        own = variant.own_set(name)
        made = [of_each.get(Component(kind.shares_ids_with or name, row["id"]), ()) for row in own]
        is_used = kind.module in (None, *variant.modules)
        if is_used and (any(made) or name in variant.custom):
            sets[name] = [{**row, **dict(change)} for row, change in zip(own, made, strict=True)]
    return sets


def edited(variant: Variant, changes: Mapping[Component, Change]) -> Variant:
    """The variant with some components changed. Raises an InputError if it cannot be played."""
    if not any(changes.values()):
        return variant
    sets = _sets_changed(variant, changes)
    return make_variant(variant.game, variant.players, variant.house_rules, sets)


def without(variant: Variant, gone: Sequence[Component]) -> Variant:
    """The variant less some custom components. Raises an InputError if it cannot be played."""
    kinds = catalogue_of(variant.game).kinds
    sets = {
        name: [row for row in rows if (kinds[name].shares_ids_with or name, row["id"]) not in gone]
        for name, rows in _sets_changed(variant, {}).items()
    }
    return make_variant(variant.game, variant.players, variant.house_rules, sets)


def fixed_files(path: Path, variant: Variant) -> dict[str, Path]:
    """Where `--fixed` writes each set that may get a suggestion: the first to `path`, and any
    others beside it, as in `fixed-nobles.csv`.
    """
    kinds = [kind for kind in catalogue_of(variant.game).kinds if kind in variant.custom]
    if not new_in(variant, printed_set(variant)):  # Then every component is judged.
        used = {each.kind for each in in_play(variant)}
        kinds = [
            name
            for name, kind in catalogue_of(variant.game).kinds.items()
            if (kind.shares_ids_with or name) in used and variant.components(name)
        ]
    first, *others = kinds
    return {first: path} | {kind: path.with_stem(f"{path.stem}-{kind}") for kind in others}


def check_fixed(path: Path, force: bool) -> None:
    """Refuses a file that `--fixed` could not write, or should not replace."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: the fixed deck is written as CSV; end the name in .csv")
    check_writable(path)
    if belongs_to_a_run(path):
        raise InputError(f"{path}: writing there would damage a run; choose another place")
    if path.is_file() and not force:
        raise InputError(f"{path} already exists; choose another name, or add --force")


def write_set(variant: Variant, kind: str, path: Path) -> None:
    """Writes one set of components as CSV, with names beside the ids and no idle column."""
    described = catalogue_of(variant.game).kinds[kind]
    rows = variant.own_set(kind)
    columns = [
        each.name
        for each in described.columns
        if any(row[each.name] != each.default for row in rows)
    ]
    columns[1:1] = ["name"] * ("name" in rows[0])
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([columns, *([csv_cell(row[column]) for column in columns] for row in rows)])
    save_text(path, _BYTE_ORDER_MARK * (not text.getvalue().isascii()) + text.getvalue())
