"""The tables in a file, whether it is CSV, JSON or a workbook."""

import os
import re
from collections.abc import Callable, Mapping
from typing import TypeVar

from splendor_sim.errors import unknown
from splendor_sim.files import workbooks
from splendor_sim.files.lists import json_lists, sheet_of_records
from splendor_sim.files.sheet import Sheet, sheet_of_cells, sheet_of_csv
from splendor_sim.files.text import decoded, read_bytes

_Part = TypeVar("_Part")

_WITH_SHEET = re.compile(r"(.*?\.(?:xlsx|xlsm|ods|json)):([^\\/]+)", re.IGNORECASE)
_JSON_START = re.compile(r'\s*(\[\s*(\{|\]\s*$)|\{\s*["\'\u201c])')


def read_sheets(source: str | os.PathLike[str], is_heading: Callable[[str], bool]) -> list[Sheet]:
    """Each sheet of a workbook or list of a JSON file, or the one named as in `deck.xlsx:Cards`."""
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
