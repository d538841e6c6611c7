"""A document as plain text that fits the terminal."""

import shutil
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rich.cells import cell_len

from splendor_sim.files.values import printable
from splendor_sim.rendering.document import Document, Grid, GridColumn

WIDEST = 100
NARROWEST_TEXT = 28
"""A column of text is never wrapped to less than this."""
GAP = "  "


def to_terminal(document: Document) -> str:
    width = max(min(shutil.get_terminal_size().columns, WIDEST), 2 * NARROWEST_TEXT)
    blocks = [
        _wrapped(document.title, width) + _paragraphs([*document.notes, *document.cautions], width)
    ]
    for section in document.sections:
        title = printable(section.title)
        blocks.append([title, "=" * min(cell_len(title), width), *_wrapped(section.answer, width)])
        for grid in section.grids:
            blocks += _grid_blocks(grid, width)
        blocks.append(_paragraphs([*section.notes, *section.cautions], width))
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(printable(text), width, break_long_words=False, break_on_hyphens=False)


def _paragraphs(texts: Sequence[str], width: int) -> list[str]:
    return [line for text in texts for line in _wrapped(text, width)]


@dataclass
class _Strip:
    """A column being laid out."""

    column: GridColumn
    cells: list[str]
    width: int

    def lines(self, text: str) -> list[str]:
        lines = [text] if cell_len(text) <= self.width else _wrapped(text, self.width)
        return [self.padded(line) for line in lines]

    def padded(self, text: str) -> str:
        space = " " * (self.width - cell_len(text))
        return space + text if self.column.numeric else text + space

    @property
    def least(self) -> int:
        words = " ".join([self.column.title, *self.cells]).split()
        longest = max(map(cell_len, words), default=1)
        if self.column.kind == "text":
            return min(self.width, max(NARROWEST_TEXT, longest))
        return max(longest, *map(cell_len, self.cells))


def _grid_blocks(grid: Grid, width: int) -> list[list[str]]:
    """Columns that do not fit go on in a further block, which repeats the first column."""
    if not grid.rows:
        return []
    strips = []
    for column in grid.columns:
        cells = [printable(cell) for cell in column.cells(grid.rows)]
        strips.append(_Strip(column, cells, max(map(cell_len, [column.title, *cells]))))
    groups = [strips[:2]]
    for strip in strips[2:]:
        if sum(other.least + len(GAP) for other in groups[-1]) + strip.least > width:
            groups.append([strips[0]])
        groups[-1].append(strip)
    blocks = [_aligned(group, width) for group in groups]
    blocks[0][:0] = _wrapped(grid.title, width)
    return blocks


def _aligned(strips: list[_Strip], width: int) -> list[str]:
    excess = sum(strip.width + len(GAP) for strip in strips) - len(GAP) - width
    # Wrapping the heading of a number costs less than wrapping every cell of a text.
    for strip in sorted(strips, key=lambda strip: (not strip.column.numeric, -strip.width)):
        cut = max(min(excess, strip.width - strip.least), 0)
        strip.width -= cut
        excess -= cut
    rows = [
        [printable(strip.column.title) for strip in strips],
        ["-" * strip.width for strip in strips],
        *zip(*(strip.cells for strip in strips), strict=True),
    ]
    return [
        GAP.join(
            text or strip.padded("") for strip, text in zip(strips, line, strict=True)
        ).rstrip()
        for row in rows
        for line in zip_longest(*map(_Strip.lines, strips, row))
    ]
