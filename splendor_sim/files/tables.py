"""Reads the tables in a CSV file, a JSON file or a workbook, as sheets of text."""

import json
import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from splendor_sim.errors import InputError, typography_hint, unknown
from splendor_sim.files import workbooks
from splendor_sim.files.sheet import MAX_ROWS, Sheet, SheetRow, sheet_of_cells, sheet_of_csv
from splendor_sim.files.text import decoded, read_bytes
from splendor_sim.files.values import shown

_Part = TypeVar("_Part")

MAX_KEYS = 200
_WITH_SHEET = re.compile(r"(.*?\.(?:xlsx|xlsm|ods|json)):([^\\/]+)", re.IGNORECASE)
_JSON_START = re.compile(r'\s*(\[\s*(\{|\]\s*$)|\{\s*["\'\u201c])')


def read_sheets(source: str | os.PathLike[str], is_heading: Callable[[str], bool]) -> list[Sheet]:
    """Reads every table of a file, or only the one named as in `deck.xlsx:Cards`.

    `is_heading` recognises the names of columns, by which a table's header is found.
    """
    path, wanted = os.fspath(source), None
    if named := _WITH_SHEET.fullmatch(path):
        path, wanted = named[1], named[2]
    raw = read_bytes(path, workbooks.MAX_BYTES)
    if workbooks.is_workbook(raw):
        grids = _chosen(workbooks.read_workbook(raw, path, bool(wanted)), wanted, path)
        return [
            sheet_of_cells(rows, f"{path}:{title}", title, is_heading)
            for title, rows in grids.items()
        ]
    text = decoded(raw, path)
    if wanted or path.lower().endswith(".json") or _JSON_START.match(text):
        return [
            sheet_of_records(records, f"{path}:{title}" if title else path, title)
            for title, records in _chosen(json_lists(text, path), wanted, path).items()
        ]
    return [sheet_of_csv(text, path, is_heading)]


def _chosen(parts: Mapping[str, _Part], wanted: str | None, path: str) -> Mapping[str, _Part]:
    if wanted is None:
        return parts
    for title in (wanted, *parts):
        if title in parts and title.strip().casefold() == wanted.strip().casefold():
            return {title: parts[title]}
    raise unknown("sheet", wanted, filter(None, parts), path)


def json_lists(text: str, name: str) -> dict[str, list[object]]:
    """Finds the lists of objects in JSON text, by their dotted keys. A bare list has ""."""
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
    """Advice to end an error message with, if the JSON has a common slip of hand editing."""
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
    """Makes a sheet with a column for each key. `{"cost": {"red": 2}}` gives `cost.red`."""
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
