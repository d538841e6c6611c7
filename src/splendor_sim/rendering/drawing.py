"""Charts drawn by Matplotlib, as SVG that is the same every time."""

import io
import re
import warnings
from functools import singledispatch

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from splendor_sim.rendering import chart_style as style
from splendor_sim.rendering.chart_style import add_legend, new_figure, nth_of, short, tick_in
from splendor_sim.rendering.charts import Chart, Curve, Curves, Histogram, Intervals, Matrix, Shares
from splendor_sim.rendering.numbers import digits_for, figure

MOST_MARKED_POINTS = 15
DIVERGING = LinearSegmentedColormap.from_list("diverging", ["#e8891c", "#f7f7f7", "#4a9bd5"])


def to_svg(chart: Chart) -> str:
    text = io.StringIO()
    with matplotlib.style.context(["default", style.STYLE]), warnings.catch_warnings():
        # The text stays text, so the reader's fonts supply the letters that Matplotlib's lack.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        draw(chart).savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    svg = text.getvalue()
    svg = re.sub(r"<metadata>.*?</metadata>", "", svg[svg.index("<svg") :], count=1, flags=re.S)
    return re.sub(r"<[^>]*>", _compact_tag, re.sub(r">\s+<(?!/text)", "><", svg))


def _compact_tag(tag: re.Match[str]) -> str:
    return re.sub(r"\s+", " ", re.sub(r"(\.\d\d)\d+", r"\1", tag[0]))


@singledispatch
def draw(chart: object) -> Figure:
    raise TypeError(f"not a chart: {chart!r}")


@draw.register
def _intervals(chart: Intervals) -> Figure:
    labels = list(dict.fromkeys(dot.label for dot in chart.dots))
    groups = list(dict.fromkeys(dot.group for dot in chart.dots))
    shared = len(chart.dots) > len(labels)
    row_height = 0.15 * len(groups) + 0.12 if shared else 0.3 if len(labels) < 12 else 0.22
    page = new_figure(chart.title, 1 + row_height * len(labels))
    axes = page.add_subplot()
    entries: list[tuple[Artist, str]] = []
    for index, group in enumerate(groups):
        dots = [dot for dot in chart.dots if dot.group == group]
        shift = 0.7 * ((index + 0.5) / len(groups) - 0.5) if shared else 0
        rows = [labels.index(dot.label) + shift for dot in dots]
        colour, marker = nth_of(style.PALETTE, index), nth_of(style.MARKERS, index)
        lows, highs = [dot.low for dot in dots], [dot.high for dot in dots]
        axes.hlines(rows, lows, highs, color=colour, linewidth=2)
        (marks,) = axes.plot([dot.value for dot in dots], rows, marker, color=colour, zorder=3)
        entries.append((marks, group))
    if chart.reference is not None:
        entries.append((axes.axvline(chart.reference, **style.REFERENCE), chart.reference_label))
    _label_rows(axes, labels)
    if not shared and chart.dots:
        widths = [dot.high - dot.low for dot in chart.dots]
        digits = digits_for(float(np.median(widths)), chart.unit)
        values = axes.secondary_yaxis("right")
        values.set_yticks(
            range(len(labels)), [figure(dot.value, chart.unit, digits) for dot in chart.dots]
        )
        values.tick_params(length=0, pad=8, labelcolor=style.MUTED)
        values.spines["right"].set_visible(False)
    axes.grid()
    axes.set_xlabel(chart.axis)
    tick_in(axes.xaxis, chart.unit, 5)
    add_legend(page, entries)
    return page


@draw.register
def _curves(chart: Curves) -> Figure:
    panels = list(dict.fromkeys(curve.panel for curve in chart.curves)) or [""]
    labels = list(dict.fromkeys(curve.label for curve in chart.curves))
    across = len(panels) if len(panels) <= 3 else 2 if len(panels) == 4 else 3
    down = -(-len(panels) // across)
    page = new_figure(chart.title, 3.2 if down == 1 else 0.6 + 1.45 * down)
    grid = page.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel()
    entries: dict[str, Artist] = {}
    for curve in chart.curves:
        axes = grid[panels.index(curve.panel)]
        entries[curve.label] = _plot_curve(axes, curve, labels.index(curve.label))
    positions = [x for curve in chart.curves for x in curve.x]
    for panel, axes in zip(panels, grid, strict=False):
        axes.set_title(short(panel, 66 // across), size=11 if down == 1 else 9.5)
        axes.grid(axis="y")
        tick_in(axes.yaxis, chart.unit, 5 if down == 1 else 3)
        if not any(isinstance(x, str) for x in positions):
            whole = all(float(x).is_integer() for x in positions)
            tick_in(axes.xaxis, "count" if whole else "number", max(9 // across, 4))
        elif sum(len(str(x)) + 2 for x in set(positions)) > style.LETTERS_ACROSS * 0.8 / across:
            axes.tick_params(axis="x", labelrotation=90)
        if chart.reference is not None:
            entries[chart.reference_label] = axes.axhline(chart.reference, **style.REFERENCE)
    for index in range(len(panels), len(grid)):
        grid[index].set_visible(False)
        grid[index - across].tick_params(labelbottom=True)
    if len(panels) == 1:
        grid[0].set_ylabel(chart.y_axis)
    else:
        page.supylabel(chart.y_axis, fontsize=11, color=style.MUTED)
    for axes in grid[(down - 1) * across : len(panels)]:
        axes.set_xlabel(chart.x_axis)
    add_legend(page, [(handle, label) for label, handle in entries.items()])
    return page


def _plot_curve(axes: Axes, curve: Curve, index: int) -> Line2D:
    colour = nth_of(style.PALETTE, index)
    marker = nth_of(style.MARKERS, index) if len(curve.x) <= MOST_MARKED_POINTS else ""
    x = np.array([short(x) if isinstance(x, str) else x for x in curve.x])
    if len(curve.low):
        axes.fill_between(x, curve.low, curve.high, color=colour, alpha=0.18, linewidth=0)
    dashes = nth_of(style.DASHES, index)
    return axes.plot(x, curve.y, color=colour, marker=marker, linestyle=dashes, linewidth=2)[0]


@draw.register
def _histogram(chart: Histogram) -> Figure:
    page = new_figure(chart.title, 2.9)
    axes = page.add_subplot()
    axes.bar(chart.values, chart.shares, width=0.85, color=style.PALETTE[0])
    axes.set(xlabel=chart.x_axis, ylabel=chart.y_axis)
    axes.grid(axis="y")
    axes.set_xlim(min(chart.values) - 1.5, max(chart.values) + 1.5)
    tick_in(axes.xaxis, "count", 10)
    tick_in(axes.yaxis, "percent", 5)
    if chart.reference is not None:
        line = axes.axvline(chart.reference, color=style.PALETTE[1], linewidth=2)
        add_legend(page, [(line, chart.reference_label)])
    return page


@draw.register
def _shares(chart: Shares) -> Figure:
    page = new_figure(
        chart.title, 1 + (0.42 if len(chart.labels) < 8 else 0.28) * len(chart.labels)
    )
    axes = page.add_subplot()
    starts = np.zeros(len(chart.labels))
    entries: list[tuple[Artist, str]] = []
    for index, (part, shares) in enumerate(zip(chart.parts, np.array(chart.shares).T, strict=True)):
        colour = nth_of(style.PALETTE, index)
        bars = axes.barh(range(len(shares)), shares, 0.78, starts, color=colour, edgecolor="white")
        for bar in bars:
            bar.set_hatch(nth_of(style.HATCHES, index))
        for row in np.flatnonzero(shares >= 0.12).tolist():
            axes.text(
                starts[row] + shares[row] / 2,
                row,
                figure(shares[row], "percent", 0),
                color="white" if index == 0 else "black",
                bbox={"facecolor": colour, "linewidth": 0, "pad": 2},
                ha="center",
                va="center",
                size=10,
            )
        starts += shares
        entries.append((bars[0], part))
    _label_rows(axes, list(chart.labels))
    axes.set(xlabel=chart.axis, xlim=(0, max(1, starts.max())))
    tick_in(axes.xaxis, "percent", 5)
    add_legend(page, entries)
    return page


@draw.register
def _matrix(chart: Matrix) -> Figure:
    values = np.array(chart.values, dtype=float)
    rows, columns = values.shape
    heads = [short(label) for label in chart.columns]
    longest = max(map(len, heads))
    upright = columns * (longest + 2) <= style.LETTERS_ACROSS * 0.7
    width = max(
        style.WIDTH, 0.3 * columns + 0.09 * max(len(short(row)) for row in chart.rows) + 0.4
    )
    height = (0.45 if rows < 9 else 0.3) * rows + (0.3 if upright else 0.09 * longest) + 0.9
    page = new_figure(chart.title, height, width)
    axes = page.add_subplot()
    reach = float(np.abs(values[np.isfinite(values)] - chart.centre).max(initial=0)) or 0.5
    cells = axes.pcolormesh(
        range(columns),
        range(rows),
        np.ma.masked_invalid(values),
        shading="nearest",
        cmap=DIVERGING,
        vmin=chart.centre - reach,
        vmax=chart.centre + reach,
        edgecolor="white",
        linewidth=1,
    )
    digits, size = (1, 11) if columns <= 6 else (0, 10 if columns <= 12 else 8.5)
    for row, column in np.argwhere(np.isfinite(values)):
        text = figure(values[row, column], chart.unit, digits)
        text = text if columns <= 6 else text.removesuffix("%")
        axes.text(column, row, text, ha="center", va="center", size=size, color="black")
    _label_rows(axes, list(chart.rows))
    axes.set_xticks(range(columns), heads, rotation=0 if upright else 90)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines["bottom"].set_visible(False)
    key = page.colorbar(
        cells, location="bottom", aspect=35, shrink=0.7, pad=0.03, label=chart.legend
    )
    key.outline.set(visible=False)
    tick_in(key.ax.xaxis, chart.unit, 5)
    return page


def _label_rows(axes: Axes, labels: list[str]) -> None:
    axes.set_yticks(range(len(labels)), [short(label) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
