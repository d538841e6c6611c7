"""Finds a table's header and rows among the titles, comments and totals around it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from splendor_sim.errors import InputError
from splendor_sim.files.values import is_number, plain_words

DELIMITERS = ",;\t|"
MAX_TITLE_ROWS = 50
MAX_ROWS = 10_000

_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'(.*?)'?""")
_DASHES = re.compile(r":?[-\u2013\u2014]+:?")
"""A cell of dashes is zero in an accounting format, or a line drawn under the header."""
_COMMENT = re.compile(r"```|#(?![A-Z/0]+[!?]|N/A|#+$)")
"""The start of a comment. A spreadsheet's errors, such as #REF!, are not comments."""
_NOTE = re.compile(r"(?!\d+\s+\d)(?!.*\d[,;\t|]\d).*\s.*", re.DOTALL)
"""Several words, unless they look like a row of numbers with the wrong delimiter."""
_TOTALS = ("total", "totals", "sum", "grand_total")


@dataclass(frozen=True)
class SheetRow:
    number: int
    """The row's number as a spreadsheet shows it, from 1."""
    cells: tuple[str, ...]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, position: int) -> str:
        """The text in a column, which is empty if the row stops short of it."""
        return self.cells[position] if position < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    """A table of text, with one header row."""

    name: str
    """What messages call it, such as `deck.xlsx:Cards`."""
    title: str
    """Its name within the file, if the file can hold several."""
    header: SheetRow
    rows: tuple[SheetRow, ...]

    @property
    def is_list(self) -> bool:
        """Whether it was a list of records, whose keys are the header."""
        return self.header.number == 0

    @property
    def header_place(self) -> str:
        return self.name if self.is_list else self.place(self.header)

    def place(self, row: SheetRow) -> str:
        return f"{self.name}, row {row.number}"

    def column(self, position: int) -> list[str]:
        return [row.cells[position] for row in self.rows if position < len(row.cells)]

    def check_widths(self, least: int) -> None:
        """Refuses a row with fewer than `least` cells, or with text beyond the last heading."""
        width = len(self.header.cells)
        for row in self.rows:
            if len(row.cells) < least or any(row.cells[width:]):
                advice = "it is not clear which are missing"
                if len(row.cells) > width:
                    advice = "a cell that contains the separator needs quotes"
                raise InputError(
                    f"{self.place(row)}: {len(row.cells)} cells, but the header has {width}; "
                    + advice
                )


def sheet_of_csv(text: str, name: str, is_heading: Callable[[str], bool]) -> Sheet:
    """Reads CSV text, with whichever delimiter gives the most known headings."""
    delimiters = DELIMITERS
    if declared := _DECLARED_DELIMITER.match(text):
        text = text[declared.end() :]
        delimiters = declared[1] if declared[1] in DELIMITERS else DELIMITERS

    def merit(delimiter: str) -> tuple[int, int]:
        known, header = _header(_filled_rows(_csv_cells(text, delimiter, name), name), is_heading)
        return known, len(header.filled)

    sheet = sheet_of_cells(_csv_cells(text, max(delimiters, key=merit), name), name, "", is_heading)
    if not sheet.header.cells:
        raise InputError(f"{name}: the file is empty")
    return sheet


def sheet_of_cells(
    cells: Iterable[Sequence[str]], name: str, title: str, is_heading: Callable[[str], bool]
) -> Sheet:
    """Finds the table in a grid of text, leaving out titles, comments and totals."""
    filled = list(_filled_rows(cells, name))
    _, header = _header(filled, is_heading)
    rows = [
        row
        for row in filled
        if row.number > header.number and row.filled != header.filled and not _is_comment(row)
    ]
    while rows and _is_footer(rows[-1].filled):
        rows.pop()
    return Sheet(name, title, header, tuple(rows))


def _header(rows: Iterable[SheetRow], is_heading: Callable[[str], bool]) -> tuple[int, SheetRow]:
    """Picks the row with the most known headings, and returns their number with it.

    If no row has two, it picks the first that has several cells, for the error message.
    """
    top = list(islice(rows, MAX_TITLE_ROWS))
    # A header may take two rows, with `Cost` merged above the colours.
    stacked = [
        SheetRow(low.number, tuple(b or a for a, b in zip(high.cells, low.cells, strict=True)))
        for high, low in pairwise(top)
        if len(high.cells) == len(low.cells) and not any(map(is_number, low.cells))
    ]
    scored = [(sum(map(is_heading, set(row.cells))), row) for row in (*top, *stacked)]
    known, header = max(scored, key=lambda pair: pair[0], default=(0, SheetRow(1, ())))
    if known < 2:
        return 0, next((row for row in top if len(row.filled) > 1), header)
    return known, header


def _filled_rows(cells: Iterable[Sequence[str]], name: str) -> Iterator[SheetRow]:
    numbered = ((number, row) for number, row in enumerate(cells, start=1) if any(row))
    for count, (number, row) in enumerate(numbered):
        if count == MAX_ROWS:
            raise InputError(f"{name}: there are more than {MAX_ROWS:,} rows, which is the limit")
        if any(cleaned := tuple(map(_clean, row))):
            yield SheetRow(number, cleaned)


def _csv_cells(text: str, delimiter: str, name: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, start=1):
            if any(_swallows_rows(cell, delimiter) for cell in cells):
                raise InputError(f"{name}, row {number}: a quotation mark is never closed")
            yield cells
    except csv.Error as error:
        raise InputError(f"{name}, line {reader.line_num}: not valid CSV: {error}") from None


def _swallows_rows(cell: str, delimiter: str) -> bool:
    """Whether a cell's later lines are rows of numbers, taken in by a stray quotation mark."""
    later_lines = cell.split("\n")[1:]
    return any(
        line.count(delimiter) > 1 and sum(part.isdigit() for part in line.split(delimiter)) > 1
        for line in later_lines
    )


def _clean(cell: str) -> str:
    """Strips a cell of invisible characters, and of a spreadsheet's marks for text and zero."""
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
