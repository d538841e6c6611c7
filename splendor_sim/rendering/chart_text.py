"""Fitting words into a chart. Text is measured and wrapped, so that names stay whole."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from rich.cells import cell_len

from splendor_sim.files.values import printable

FONT, FONT_SIZE = "DejaVu Sans", 11
LINE_HEIGHT = 0.185
"""Inches, as are all lengths here."""
MOST_LINES = 4
_WORDS = re.compile(r".+?(?:[,:_] *|(?<=\w)[-/\\]| +|$)")


def width_of(text: str, size: float = FONT_SIZE, bold: bool = False) -> float:
    """The width of the longest line."""
    ems = max(sum(_letter_width(letter, bold) for letter in line) for line in text.split("\n"))
    return ems * size / 72


def height_of(text: str) -> float:
    return LINE_HEIGHT * (text.count("\n") + 1)


def wrapped(text: str, width: float, size: float = FONT_SIZE, bold: bool = False) -> str:
    """Lines break after a space or punctuation, or else inside a word too long for a line."""

    def fits(line: str) -> bool:
        return width_of(line.rstrip(), size, bold) <= width

    lines = [""]
    for word in _WORDS.findall(printable(text)):
        for piece in [word] if fits(word) else word:
            if lines[-1] and not fits(lines[-1] + piece):
                lines.append("")
            lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines)


def fitted(labels: Iterable[str], width: float, size: float = FONT_SIZE) -> list[str]:
    """The labels, wrapped. A very long one loses its middle lines, unless it would then look
    the same as another."""
    whole = [wrapped(label, width, size) for label in labels]
    cut = [_without_middle(label) for label in whole]
    uses = Counter(cut)
    return [short if uses[short] == 1 else label for short, label in zip(cut, whole, strict=True)]


def _without_middle(label: str) -> str:
    lines = label.split("\n")
    if len(lines) <= MOST_LINES:
        return label
    return "\n".join([*lines[: MOST_LINES - 2], "…", lines[-1]])


@cache
def _letter_width(letter: str, bold: bool) -> float:
    """In ems. The font lacks East Asian letters, which the reader's fonts draw about square."""
    if cell_len(letter) == 2:
        return 1.15
    font = FontProperties(family=FONT, weight="bold" if bold else "normal", size=100)
    # Between two bars, a letter's side bearings and a space are measured too.
    both, bars = (
        text_to_path.get_text_width_height_descent(text, font, False)[0]
        for text in (f"|{letter}|", "||")
    )
    return (both - bars) / 100
