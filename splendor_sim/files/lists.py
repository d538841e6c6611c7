"""Lists of records, from JSON or from Python, as tables of text."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping

from splendor_sim.errors import InputError, typography_hint
from splendor_sim.files.sheet import MAX_ROWS, Sheet, SheetRow
from splendor_sim.files.values import shown

MAX_KEYS = 200


def json_lists(text: str, name: str) -> dict[str, list[object]]:
    """A file's lists of objects, each by the key that holds it. The file may be just one list."""
    try:
        lists = dict(_lists_in(json.loads(text, object_pairs_hook=_without_repeats), ""))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {error.lineno}: not valid JSON: {error.msg}{json_hint(error)}"
        ) from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{name}: a value is nested too deeply, or is too long") from None
    if not lists:
        raise InputError(f'{name}: there is no list of objects, such as [{{"points": 3, ...}}]')
    return lists


def json_hint(error: json.JSONDecodeError) -> str:
    """The end of a message, if JSON that was edited by hand has one of the usual faults."""
    text, at = error.doc, error.pos
    if text.startswith(("```", "//", "/*", "#"), at):
        return "; JSON can have no comments or ``` lines"
    if text.startswith(("]", "}"), at) and text[:at].rstrip().endswith(","):
        return f"; remove the comma before the {text[at]}"
    return typography_hint(text[at : at + 1])


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    record: dict[str, object] = {}
    for key, value in pairs:
        if key in record and record[key] != value:
            raise InputError(f"the key {shown(key)} is given twice in one object")
        record[key] = value
    return record


def _lists_in(value: object, path: str) -> Iterator[tuple[str, list[object]]]:
    if isinstance(value, list) and any(isinstance(each, dict) for each in value):
        yield path, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _lists_in(inner, f"{path}.{key}" if path else key)


def sheet_of_records(records: Iterable[object], name: str, title: str = "") -> Sheet:
    """A column for each key. `{"cost": {"red": 2}}` has the column `cost.red`."""
    flat: list[dict[str, str]] = []
    keys: dict[str, str] = {}
    for number, record in enumerate(records, start=1):
        if not isinstance(record, Mapping):
            raise InputError(
                f"{name}, row {number}: a row must map column names to values, not {shown(record)}"
            )
        flat.append(dict(_cells(record)))
        keys |= flat[-1]
        if number > MAX_ROWS or len(keys) > MAX_KEYS:
            raise InputError(f"{name}: the limit is {MAX_ROWS:,} rows and {MAX_KEYS} keys")
    rows = (
        SheetRow(number, tuple(cells.get(key, "") for key in keys))
        for number, cells in enumerate(flat, start=1)
    )
    return Sheet(name, title, SheetRow(0, tuple(keys)), tuple(rows))


def _cells(record: Mapping[object, object]) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, Mapping):
            yield from ((f"{key}.{inner}", _text(each)) for inner, each in value.items())
        else:
            yield str(key), _text(value)


def _text(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, list) and len(value) < 2:  # Such as "abilities": ["steal"].
        value = value[0] if value else ""
    return shown(value) if type(value) in (int, list, dict) else str(value).strip()
