"""What all charts share: colours, type, axes and legends."""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from splendor_sim.files.values import printable
from splendor_sim.rendering.numbers import Unit, scale

WIDTH = 6.0
"""Inches. With the type below, a chart shrunk to a phone's width can still be read."""
LETTERS_ACROSS = 64
LONGEST_LABEL = 30
INK, MUTED, FAINT = "#1f2328", "#59636e", "#e3e6ea"
# Okabe and Ito's colours stay distinct under colour blindness; shapes repeat the difference.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#333333")
MARKERS = ("o", "s", "^", "D", "v", "P")
DASHES = ("-", "--", "-.", ":")
HATCHES = ("", "//", "\\\\", "xx", "||")
REFERENCE: dict[str, Any] = {"color": MUTED, "linewidth": 1, "linestyle": (0, (4, 3))}

STYLE: dict[str, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "splendor-sim",
    "font.size": 11,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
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
    "ytick.left": False,
    "grid.color": FAINT,
    "hatch.linewidth": 0.6,
    "legend.frameon": False,
}


def new_figure(title: str, height: float, width: float = WIDTH) -> Figure:
    lines = textwrap.wrap(printable(title), int(0.85 * LETTERS_ACROSS * width / WIDTH))
    figure = Figure((width, height + 0.22 * len(lines)), layout="constrained")
    figure.suptitle("\n".join(lines), x=0.012, ha="left", fontsize=12, fontweight="bold")
    return figure


def short(label: str, longest: int = LONGEST_LABEL) -> str:
    """Cut in the middle, since labels of one family differ at their ends."""
    label = printable(label)
    if len(label) <= longest:
        return label
    return f"{label[: longest // 2 - 1]}…{label[-(longest // 2) :]}"


def tick_in(axis: Axis, unit: Unit, most: int = 6) -> None:
    def tick(value: float, _: object) -> str:
        number = round(value * scale(unit), 9) + 0.0
        sign = "+" if unit in ("points", "signed") and number else ""
        return f"{number:{sign},.10g}" + ("%" if unit == "percent" else "")

    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10], integer=unit == "count"))
    axis.set_major_formatter(FuncFormatter(tick))


def add_legend(figure: Figure, entries: Sequence[tuple[Artist, str]]) -> None:
    """Below the chart, which grows to make room. Entries without a label are left out."""
    handles = [handle for handle, label in entries if label]
    labels = [short(label, 2 * LONGEST_LABEL) for _, label in entries if label]
    if not labels:
        return
    room = LETTERS_ACROSS * figure.get_figwidth() / WIDTH
    fits = sum(len(label) + 6 for label in labels) <= room
    columns = len(labels) if fits else max(int(room // (max(map(len, labels)) + 6)), 1)
    figure.set_figheight(figure.get_figheight() + 0.1 + 0.26 * -(-len(labels) // columns))
    # Matplotlib drops labels that start with "_", so they are put in afterwards.
    legend = figure.legend(
        handles, ["x"] * len(labels), loc="outside lower center", ncols=columns, columnspacing=1.2
    )
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)


def nth_of(choices: Sequence[str], index: int) -> str:
    return choices[index % len(choices)]
