"""A document as plain text that fits the terminal."""

import io
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.box import Box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from splendor_sim.files.values import printable
from splendor_sim.rendering.document import Document, Grid, GridColumn

WIDEST = 100
NARROWEST_TEXT = 28
"""A column of text is given at least this much room to wrap in."""
GAP = 2
_RULE_UNDER_HEADINGS = Box("    \n    \n -- \n" + "    \n" * 5, ascii=True)


def to_terminal(document: Document) -> str:
    width = max(min(shutil.get_terminal_size().columns, WIDEST), 2 * NARROWEST_TEXT)
    blocks = [_wrapped([document.title, *document.notes, *document.cautions], width)]
    for section in document.sections:
        title = printable(section.title)
        answer = _wrapped([section.answer, *section.cautions], width)
        blocks.append([title, "=" * min(cell_len(title), width), *answer])
        blocks.append(list(map(printable, section.drawing)))
        for grid in section.grids:
            blocks += _grid_blocks(grid, width)
        blocks.append(_wrapped(section.notes, width))
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _wrapped(paragraphs: Sequence[str], width: int) -> list[str]:
    """Wraps text into lines. A path or a name stays whole, so that it can be copied."""
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    return [line for text in paragraphs for line in wrapper.wrap(printable(text))]


class _Cells(NamedTuple):
    """One column's texts, its heading first, and the least width in which they can be read."""

    column: GridColumn
    texts: list[str]
    least_width: int

    @property
    def full_width(self) -> int:
        return max(map(cell_len, self.texts))


def _cells(column: GridColumn, grid: Grid) -> _Cells:
    texts = [printable(text) for text in (column.title, *column.cells(grid.rows))]
    longest_word = max(map(cell_len, " ".join(texts).split()), default=1)
    longest_cell = max(map(cell_len, texts[1:]))
    unbroken = min(longest_cell, NARROWEST_TEXT) if column.kind == "text" else longest_cell
    return _Cells(column, texts, max(longest_word, unbroken))


def _grid_blocks(grid: Grid, width: int) -> Iterator[list[str]]:
    """Gives the lines of a grid. Columns that do not fit go on below, beside the first again."""
    if not grid.rows:
        return
    columns = [_cells(column, grid) for column in grid.columns]
    shown, title = columns[:2], _wrapped([grid.title], width)
    for column in columns[2:]:
        if sum(each.least_width + GAP for each in shown) + column.least_width > width:
            yield title + _table(shown, width)
            shown, title = columns[:1], []
        shown.append(column)
    yield title + _table(shown, width)


def _table(columns: Sequence[_Cells], width: int) -> list[str]:
    gaps = GAP * (len(columns) - 1)
    fits = sum(each.full_width for each in columns) + gaps <= width
    table = Table(box=_RULE_UNDER_HEADINGS, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for each in columns:
        # If room is short, Rich shares it among the long texts, and only headings wrap elsewhere.
        is_fixed = not fits and each.least_width >= max(map(cell_len, each.texts[1:]))
        table.add_column(
            Text(each.texts[0]),
            justify="right" if each.column.numeric else "left",
            overflow="fold",
            width=each.least_width if is_fixed else None,
        )
    for row in zip(*(each.texts[1:] for each in columns), strict=True):
        table.add_row(*map(Text, row))
    text, width = io.StringIO(), max(width, sum(each.least_width for each in columns) + gaps)
    Console(file=text, width=width, color_system=None, force_jupyter=False).print(table)
    return [line.rstrip() for line in text.getvalue().splitlines()]
