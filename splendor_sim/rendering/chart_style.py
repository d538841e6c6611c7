"""What all charts share: colours, type, axes and legends."""

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from splendor_sim.rendering.chart_text import FONT, FONT_SIZE, fitted, height_of, width_of, wrapped
from splendor_sim.rendering.numbers import Unit, scale

WIDTH = 6.0
"""Inches. With the type below, a chart shrunk to a phone's width can still be read."""
LABEL_WIDTH = 2.5
INK, MUTED, FAINT, PAPER = "#1f2328", "#59636e", "#e3e6ea", "#ffffff"
IN_THE_DARK = {INK: "#e6e9ed", MUTED: "#a3adb8", FAINT: "#353c44", PAPER: "#15191e"}
"""What each of those becomes for a reader whose theme is dark."""
# Okabe and Ito's colours stay distinct under colour blindness; shapes repeat the difference.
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


def dark_theme() -> str:
    """An SVG's style sheet. A viewer that ignores it shows the light colours."""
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
    """An axis's caption, wrapped. The figure grows by the lines that this adds."""
    text = wrapped(text, width)
    figure.set_figheight(figure.get_figheight() + height_of(text) - height_of(""))
    return text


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
    room, key = figure.get_figwidth() - 0.2, 0.62
    labels = fitted((label for _, label in entries if label), room - key)
    if not labels:
        return
    widths = [width_of(label) + key for label in labels]
    columns = len(labels) if sum(widths) <= room else max(int(room // max(widths)), 1)
    tallest = sorted(map(height_of, labels), reverse=True)[: -(-len(labels) // columns)]
    figure.set_figheight(figure.get_figheight() + 0.1 + sum(each + 0.075 for each in tallest))
    # Matplotlib drops labels that start with "_", so they are put in afterwards.
    legend = figure.legend(
        handles, ["x"] * len(labels), loc="outside lower center", ncols=columns, columnspacing=1.2
    )
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)


def nth_of(choices: Sequence[str], index: int) -> str:
    return choices[index % len(choices)]
