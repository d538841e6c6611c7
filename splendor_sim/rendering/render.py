"""Gives a document its format, and writes it where it can replace none of the user's work."""

import csv
import io
import json
import math
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.saving import check_writable, format_for, save_text
from splendor_sim.rendering.document import Document
from splendor_sim.rendering.html import to_html
from splendor_sim.rendering.markdown import chart_files, to_markdown
from splendor_sim.rendering.terminal import to_terminal
from splendor_sim.runs.folder import belongs_to_a_run

FORMATS = ("table", "json", "markdown", "csv", "html")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
RECORDS, POSITION = "game records", "a position"
_INPUT_SUFFIXES = (".toml", ".py", ".npz", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_MARKS = {
    POSITION: r"^\s*\[\[\s*player",
    RECORDS: r'\A\s*[\[{](?s:.*)"setup"\s*:|^\s*players\s*:',
    # A list of JSON rows, or a heading with costs or abilities but none of a turn table's columns.
    "components": r'\A\s*\[(?s:.*)"points"\s*:|\A(?:(?:sep=.|#.*)?\s*\n)*(?!.*\bseat\b)'
    r"(?![{<])(?=.*\bpoints\b)(?=.*[,;\t]).*\b(?:white|ability)\b",
}


def render(document: Document, format: str = "table") -> str:
    """Gives the document as text that ends in a newline. Only `write` adds Markdown's charts."""
    if format == "table":
        return to_terminal(document)
    if format == "json":
        return json.dumps(_plain(document.data), allow_nan=False) + "\n"
    if format == "markdown":
        return to_markdown(document)
    if format == "csv":
        return _to_csv(document)
    if format == "html":
        return to_html(document)
    raise unknown("format", format, FORMATS)


def publish(document: Document, format: str | None, out: str | os.PathLike[str] | None) -> str:
    """Gives the document as text, and also writes it to `out` if that is given."""
    format = format_for(format, out, FORMATS)
    return render(document, format) if out is None else write(document, format, out)


def check_destination(path: Path, writing: str | None = None) -> None:
    """Refuses a place where results cannot go, or where they would replace the user's work.

    Results replace only a file of their own kind. `writing` is `RECORDS` or `POSITION` for those,
    and None for a report.
    """
    suffix = path.suffix.lower()
    if suffix in _INPUT_SUFFIXES and (suffix, writing) != (".toml", POSITION):
        raise InputError(
            f"{path}: results cannot go in a {path.suffix} file; try .txt, .md, .html or .json"
        )
    check_writable(path)
    if belongs_to_a_run(path):
        raise InputError(f"{path}: writing there would damage a run; choose another place")
    if (held := _input_held_by(path)) not in (None, writing):
        raise InputError(
            f"{path} holds {held}, so writing there would damage an input; choose another place"
        )


def _input_held_by(path: Path) -> str | None:
    """Tells from a file's first lines which of the program's inputs it holds, if any."""
    if not path.is_file() or not path.stat().st_size:
        return None
    with path.open("rb") as file:
        # The marks are ASCII, so this finds them in UTF-16 too.
        start = file.read(2**14).replace(b"\0", b"").decode("ascii", "ignore")
    for kind, mark in _MARKS.items():
        if re.search(mark, start, re.IGNORECASE | re.MULTILINE):
            return kind
    return "a strategy or an experiment" if path.suffix.lower() == ".toml" else None


def write(document: Document, format: str, path: str | os.PathLike[str]) -> str:
    """Writes a file, and returns its text. Markdown's charts go beside it: `STEM-SECTION.svg`."""
    path = Path(path)
    check_destination(path)
    if format == "markdown":
        files = {path.with_name(name): svg for name, svg in chart_files(document, path.stem)}
        files = {path: to_markdown(document, path.stem), **files}
    else:
        files = {path: render(document, format)}
    for file, text in files.items():
        save_text(file, text)
    return files[path]


def _plain(value: Any) -> Any:
    """Converts a value to strict JSON's types, which have no NaN, infinity or NumPy numbers."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _to_csv(document: Document) -> str:
    sections = [part for part in document.sections if part.grids or part.rows is not None]
    if not sections:
        raise InputError("there is no table here to print as csv; use --format json")
    if len(sections) > 1:
        keys = ", ".join(section.key for section in sections)
        raise InputError(f"csv holds one section, and this has {keys}; name one, or use json")
    section = sections[0]
    rows = section.grids[0].rows if section.rows is None else section.rows
    header = list(dict.fromkeys(key for row in rows for key in row) or section.empty_columns)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(csv_cell, header))
    writer.writerows([csv_cell(row.get(key)) for key in header] for row in rows)
    return text.getvalue()


def csv_cell(value: Any) -> Any:
    """Converts a value to a CSV cell that a spreadsheet will not take for a formula."""
    value = _plain(value)
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False)
    # A spreadsheet would run such text as a formula; the apostrophe marks it as text.
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value
