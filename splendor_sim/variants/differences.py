"""Says how custom components differ from the printed ones, if so little that it may be a slip."""

from collections import Counter
from collections.abc import Sequence

from splendor_sim.variants.catalogue import ComponentKind, Row

_MOST_SHOWN = 5
_NEAR = 1 / 2
"""If more than this share of the printed set differs, the user meant it."""


def differences(
    kind: ComponentKind, placed: Sequence[tuple[str, Row]], printed: Sequence[Row]
) -> str | None:
    """Lists the differences, or returns None if there are none or very many.

    `placed` gives each custom row with its place in the file. Ids and order do not count.
    """
    names = [name for name in kind.column_names if name != "id"]
    rows = [row for _, row in placed]
    added, missing = _unmatched(rows, printed, names), _unmatched(printed, rows, names)
    if not added and not missing:
        return None
    if max(len(added), len(missing)) > _NEAR * len(printed):
        for name in names if len(rows) == len(printed) else ():
            left = _unmatched(rows, printed, [other for other in names if other != name])
            if len(left) <= len(printed) // 10:
                others = f", and {len(left)} in other ways" if left else ""
                count = len(added) - len(left)
                return f"these are the printed {kind.name}, but {count} differ in {name}{others}"
        return None

    def changed(row: Row, original: Row) -> list[str]:
        return [name for name in names if row[name] != original[name]]

    def said(row: Row, keys: Sequence[str]) -> str:
        return ", ".join(f"{key} {row[key]}" for key in keys)

    found, originals = [], [printed[index] for index in missing]
    for place, row in (placed[index] for index in added):
        if not originals:
            found.append(f"{place} is extra")
            continue
        original = min(originals, key=lambda each: len(changed(row, each)))
        originals.remove(original)
        keys = changed(row, original)
        found.append(f"{place} has {said(row, keys)} in place of {said(original, keys)}")
    for row in originals:
        telling = [each for each in kind.columns if row[each.name] not in (0, "none", each.default)]
        found.append(f"none has {said(row, [each.name for each in telling if each.name != 'id'])}")
    more = f"; and {len(found) - _MOST_SHOWN} more" * (len(found) > _MOST_SHOWN)
    return f"these are the printed {kind.name}, except that {'; '.join(found[:_MOST_SHOWN])}{more}"


def _unmatched(rows: Sequence[Row], others: Sequence[Row], names: Sequence[str]) -> list[int]:
    """The indices of the rows for which `others` has no twin left."""
    twins = Counter(tuple(row[name] for name in names) for row in others)
    unmatched = []
    for index, row in enumerate(rows):
        twins[values := tuple(row[name] for name in names)] -= 1
        if twins[values] < 0:
            unmatched.append(index)
    return unmatched
