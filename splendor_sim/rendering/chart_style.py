"""What all charts share: colours, type, axes, legends, and the wrapping of their words.

Lengths are in inches, as in Matplotlib.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FuncFormatter, MaxNLocator
from rich.cells import cell_len

from splendor_sim.arithmetic import divide_up
from splendor_sim.files.values import printable
from splendor_sim.rendering.numbers import Unit, scale

FONT, FONT_SIZE = "DejaVu Sans", 11
LINE_HEIGHT = 0.185
MOST_LINES = 5
_WORDS = re.compile(r".+?(?:[,:_] *|(?<=\w)[-/\\]| +|$)")
WIDTH = 4.6
"""The width of a chart. At this width, a phone of 360 pixels shows its type at 11 pixels."""
LABEL_WIDTH = 1.95
INK, MUTED, FAINT, PAPER = "#1f2328", "#59636e", "#e3e6ea", "#ffffff"
IN_THE_DARK = {INK: "#e6e9ed", MUTED: "#a3adb8", FAINT: "#353c44", PAPER: "#15191e"}
"""What each of those becomes for a reader whose theme is dark."""
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", INK)
MARKERS = ("o", "s", "^", "D", "v", "P")
LINE_STYLES = ("-", "--", "-.", ":")
HATCHES = ("", "//", "\\\\", "xx", "||")
REFERENCE: dict[str, Any] = {"color": MUTED, "linewidth": 1, "linestyle": (0, (4, 3))}
STYLE: dict[str, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "splendor-sim",
    "font.size": FONT_SIZE,
    "font.sans-serif": [FONT, "Verdana"],
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": MUTED,
    "axes.titlesize": 11,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "xtick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "ytick.left": False,
    "grid.color": FAINT,
    "hatch.linewidth": 0.6,
    "legend.frameon": False,
}


def width_of(text: str, size: float = FONT_SIZE, bold: bool = False) -> float:
    """Measures the longest line of the text."""
    ems = max(sum(_letter_width(letter, bold) for letter in line) for line in text.split("\n"))
    return ems * size / 72


def height_of(text: str) -> float:
    return LINE_HEIGHT * (text.count("\n") + 1)


def wrapped(text: str, width: float, size: float = FONT_SIZE, bold: bool = False) -> str:
    """Wraps text to a width: after a space or punctuation, or inside a word that is too long."""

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
    """Wraps labels. A very long one loses its middle lines, unless two would then look alike."""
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
    """Measures a letter in ems. The font lacks East Asian letters, which are about square."""
    if cell_len(letter) == 2:
        return 1.15
    font = FontProperties(family=FONT, weight="bold" if bold else "normal", size=100)
    # Between two bars, a letter's side bearings and a space are measured too.
    both, bars = (
        text_to_path.get_text_width_height_descent(text, font, False)[0]
        for text in (f"|{letter}|", "||")
    )
    return (both - bars) / 100


# Okabe and Ito's colours stay distinct under colour blindness; shapes repeat the difference.


def dark_theme() -> str:
    """Gives the style sheet that turns an SVG dark. A viewer that ignores it stays light."""
    rules = [
        f'[style*="{paint}: {light}"]{{{paint}:{dark}!important}}'
        for light, dark in IN_THE_DARK.items()
        for paint in ("fill", "stroke")
    ]
    return f"<style>@media(prefers-color-scheme:dark){{{''.join(rules)}}}</style>"


def new_figure(title: str, height: float, width: float = WIDTH) -> Figure:
    title = wrapped(title, width - 0.2, 12, bold=True)
    figure = Figure((width, height + 1.2 * height_of(title)), layout="constrained")
    figure.suptitle(title, x=0.012, ha="left", fontsize=12, fontweight="bold")
    return figure


def caption(figure: Figure, text: str, width: float) -> str:
    """Wraps an axis's caption, and makes the figure taller by the lines that this adds."""
    text = wrapped(text, width)
    figure.set_figheight(figure.get_figheight() + height_of(text) - height_of(""))
    return text


def tick_in(axis: Axis, unit: Unit, most: int = 6) -> None:
    """Gives an axis at most so many round ticks, labelled in this unit."""

    def tick(value: float, _: object) -> str:
        number = round(value * scale(unit), 9) + 0.0
        sign = "+" if unit in ("points", "signed") and number else ""
        return f"{number:{sign},.10g}" + ("%" if unit == "percent" else "")

    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10], integer=unit == "count"))
    axis.set_major_formatter(FuncFormatter(tick))


def add_legend(figure: Figure, entries: Sequence[tuple[Artist, str]]) -> None:
    """Adds a legend below the chart, which grows to fit it. Unlabelled entries are left out."""
    handles = [handle for handle, label in entries if label]
    room, key = figure.get_figwidth() - 0.2, 0.62
    labels = fitted((label for _, label in entries if label), room - key)
    if not labels:
        return
    widths = [width_of(label) + key for label in labels]
    columns = len(labels) if sum(widths) <= room else max(int(room // max(widths)), 1)
    tallest = sorted(map(height_of, labels), reverse=True)[: divide_up(len(labels), columns)]
    figure.set_figheight(figure.get_figheight() + 0.1 + sum(each + 0.075 for each in tallest))
    # Matplotlib drops labels that start with "_", so they are put in afterwards.
    legend = figure.legend(
        handles, ["x"] * len(labels), loc="outside lower center", ncols=columns, columnspacing=1.2
    )
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)


def nth_of(choices: Sequence[str], index: int) -> str:
    return choices[index % len(choices)]
