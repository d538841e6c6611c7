"""Tables in CSV files, as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike

from splendor_sim.errors import InputError
from splendor_sim.files.text import read_text
from splendor_sim.files.values import plain_words

DELIMITERS = ",;\t|"
MAX_TITLE_ROWS = 50
MAX_ROWS = 10_000

_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'(.*?)'?""")
_DASHES = re.compile(r":?[-\u2013\u2014]+:?")
"""Zero in an accounting format, or a line drawn under the header."""
_COMMENT = re.compile(r"```|#(?![A-Z/0]+[!?]|N/A|#+$)")
"""Not the errors that spreadsheets leave in cells, such as #REF!."""
_NOTE = re.compile(r"(?!\d+\s+\d)(?!.*\d[,;\t|]\d).*\s.*", re.DOTALL)
"""Words, and not a row of numbers typed with the wrong delimiter."""
_TOTALS = ("total", "totals", "sum", "grand_total")


@dataclass(frozen=True)
class SheetRow:
    number: int
    """As a spreadsheet numbers it, from 1."""
    cells: tuple[str, ...]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Sheet:
    header: SheetRow
    rows: tuple[SheetRow, ...]


def read_sheet(path: str | PathLike[str], is_heading: Callable[[str], bool]) -> Sheet:
    """The table in a file, without its titles, blank rows, comments and totals.

    The delimiter and the header are those that give the most headings that the caller knows.
    """
    text = read_text(path)
    delimiters = DELIMITERS
    if declared := _DECLARED_DELIMITER.match(text):
        text = text[declared.end() :]
        delimiters = declared[1] if declared[1] in DELIMITERS else DELIMITERS
    candidates = [
        (sum(map(is_heading, set(row.cells))), delimiter, row)
        for delimiter in delimiters
        for row in islice(_rows(text, delimiter, path), MAX_TITLE_ROWS)
    ]
    if not candidates:
        raise InputError(f"{path}: the file is empty")
    known, delimiter, header = max(candidates, key=lambda candidate: candidate[0])
    if known < 2:
        raise InputError(
            f"{path}: no row names the columns; a header is needed, "
            "with commas, semicolons or tabs between the names"
        )
    rows = [
        row
        for row in _rows(text, delimiter, path)
        if row.number > header.number and row.filled != header.filled and not _is_comment(row)
    ]
    while rows and _is_footer(rows[-1].filled):
        rows.pop()
    for row in rows:
        if any(row.cells[len(header.cells) :]):
            raise InputError(
                f"{path}, row {row.number}: {len(row.cells)} cells, but the header has "
                f"{len(header.cells)}; a cell that contains {delimiter!r} needs quotes"
            )
    return Sheet(header, tuple(rows))


def _rows(text: str, delimiter: str, path: str | PathLike[str]) -> Iterator[SheetRow]:
    """The rows that are not blank."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    numbered = ((number, cells) for number, cells in enumerate(reader, start=1) if any(cells))
    try:
        for count, (number, cells) in enumerate(numbered):
            if count == MAX_ROWS:
                raise InputError(
                    f"{path}: there are more than {MAX_ROWS:,} rows, which is the limit"
                )
            row = SheetRow(number, tuple(map(_clean, cells)))
            if any(_swallows_rows(cell, delimiter) for cell in cells):
                raise InputError(f"{path}, row {number}: a quotation mark is never closed")
            if row.filled:
                yield row
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: not valid CSV: {error}") from None


def _swallows_rows(cell: str, delimiter: str) -> bool:
    """Whether a cell's later lines are rows of numbers, taken in by a stray quotation mark."""
    later_lines = cell.split("\n")[1:]
    return any(
        line.count(delimiter) > 1 and sum(part.isdigit() for part in line.split(delimiter)) > 1
        for line in later_lines
    )


def _clean(cell: str) -> str:
    cell = cell.translate(_INVISIBLE).strip()
    if _DASHES.fullmatch(cell):
        return ""
    marked = _KEPT_AS_TEXT.fullmatch(cell)
    return (marked[1] or marked[2] or "").strip() if marked else cell


def _is_comment(row: SheetRow) -> bool:
    return bool(_COMMENT.match(row.cells[0])) and not any(map(str.isdigit, row.cells[1:]))


def _is_footer(filled: Sequence[str]) -> bool:
    is_note = len(filled) == 1 and bool(_NOTE.match(filled[0]))
    return is_note or plain_words(filled[0]) in _TOTALS
