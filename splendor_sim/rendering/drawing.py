"""Charts drawn by Matplotlib, as SVG that is the same every time."""

import io
import re
import warnings
from collections.abc import Sequence
from functools import singledispatch

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.arithmetic import divide_up
from splendor_sim.rendering import chart_style as style
from splendor_sim.rendering.chart_style import (
    add_legend,
    caption,
    fitted,
    height_of,
    new_figure,
    nth_of,
    tick_in,
    width_of,
    wrapped,
)
from splendor_sim.rendering.charts import Chart, Curve, Curves, Histogram, Intervals, Matrix, Shares
from splendor_sim.rendering.numbers import adding_up, figure, rounded_together

MOST_MARKED_POINTS = 15
# Translucent, so that a heat map suits light paper and dark.
DIVERGING = LinearSegmentedColormap.from_list("diverging", ["#f07c00a6", "#8c8c8c14", "#1a88d9a6"])
ON_A_BAR = ("#fefefe", "#000000")
"""The colours of text on a bar. Unlike the paper's white, they do not change in the dark."""


def to_svg(chart: Chart) -> str:
    text = io.StringIO()
    with matplotlib.style.context(["default", style.STYLE]), warnings.catch_warnings():
        # The text stays text, so the reader's fonts supply the letters that Matplotlib's lack.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        draw(chart).savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    svg = text.getvalue()
    svg = svg[svg.index("<svg") :]
    svg = re.sub(r"<metadata>.*?</metadata>", style.dark_theme(), svg, count=1, flags=re.S)
    return re.sub(r"<[^>]*>", _compact_tag, re.sub(r">\s+<(?!/text)", "><", svg))


def _compact_tag(tag: re.Match[str]) -> str:
    return re.sub(r"\s+", " ", re.sub(r"(\.\d\d)\d+", r"\1", tag[0]))


class _Rows:
    """The labelled rows of a chart, from the top down in inches. Each is as tall as its label."""

    def __init__(self, labels: Sequence[str], least_height: float) -> None:
        self.labels = fitted(labels, style.LABEL_WIDTH)
        heights = [max(height_of(label) + 0.06, least_height) for label in self.labels]
        self.edges = np.cumsum([0, *heights])
        self.middles = (self.edges[:-1] + self.edges[1:]) / 2
        self.height = float(self.edges[-1])
        self.width = max(map(width_of, self.labels), default=0) + 0.2

    def label(self, axes: Axes) -> None:
        axes.set_yticks(self.middles, self.labels)
        axes.set_ylim(self.height, 0)


@singledispatch
def draw(chart: object) -> Figure:
    raise TypeError(f"not a chart: {chart!r}")


@draw.register
def _intervals(chart: Intervals) -> Figure:
    labels = list(dict.fromkeys(dot.label for dot in chart.dots))
    groups = list(dict.fromkeys(dot.group for dot in chart.dots))
    shared = len(chart.dots) > len(labels)
    row_height = 0.15 * len(groups) + 0.12 if shared else 0.3 if len(labels) < 12 else 0.22
    rows = _Rows(labels, row_height)
    page = new_figure(chart.title, 0.9 + rows.height)
    axes = page.add_subplot()
    entries: list[tuple[Artist, str]] = []
    for index, group in enumerate(groups):
        dots = [dot for dot in chart.dots if dot.group == group]
        shift = 0.7 * row_height * ((index + 0.5) / len(groups) - 0.5) if shared else 0
        ys = [rows.middles[labels.index(dot.label)] + shift for dot in dots]
        colour, marker = nth_of(style.PALETTE, index), nth_of(style.MARKERS, index)
        lows, highs = [dot.low for dot in dots], [dot.high for dot in dots]
        axes.hlines(ys, lows, highs, color=colour, linewidth=2)
        (marks,) = axes.plot([dot.value for dot in dots], ys, marker, color=colour, zorder=3)
        entries.append((marks, group))
    if chart.reference is not None:
        entries.append((axes.axvline(chart.reference, **style.REFERENCE), chart.reference_label))
    rows.label(axes)
    if not shared and chart.dots:
        estimates = [Estimate(dot.value, dot.low, dot.high) for dot in chart.dots]
        shown, digits = rounded_together(estimates, chart.unit)
        values = axes.secondary_yaxis("right")
        values.set_yticks(rows.middles, [figure(each.value, chart.unit, digits) for each in shown])
        values.tick_params(length=0, pad=8, labelcolor=style.MUTED)
        values.spines["right"].set_visible(False)
    axes.grid()
    axes.set_xlabel(caption(page, chart.axis, style.WIDTH - rows.width - 0.5))
    tick_in(axes.xaxis, chart.unit, 5 if rows.width < 1.5 else 4)
    add_legend(page, entries)
    return page


@draw.register
def _curves(chart: Curves) -> Figure:
    panels = list(dict.fromkeys(curve.panel for curve in chart.curves)) or [""]
    labels = list(dict.fromkeys(curve.label for curve in chart.curves))
    across = 1 if len(panels) <= 3 else 2
    down = divide_up(len(panels), across)
    room = (style.WIDTH - 1) / across - 0.1
    titles = fitted(panels, room)
    height = (3 if down == 1 else 0.6 + 1.27 * down) + down * max(map(height_of, titles))
    page = new_figure(chart.title, height)
    grid = page.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel()
    entries: dict[str, Artist] = {}
    for curve in chart.curves:
        axes = grid[panels.index(curve.panel)]
        entries[curve.label] = _plot_curve(axes, curve, labels.index(curve.label))
    whole = all(float(x).is_integer() for curve in chart.curves for x in curve.x)
    for title, axes in zip(titles, grid, strict=False):
        axes.set_title(title)
        axes.grid(axis="y")
        tick_in(axes.yaxis, chart.unit, 5 if down == 1 else 3)
        tick_in(axes.xaxis, "count" if whole else "number", 8 // across)
        if chart.reference is not None:
            entries[chart.reference_label] = axes.axhline(chart.reference, **style.REFERENCE)
    for index in range(len(panels), len(grid)):
        grid[index].set_visible(False)
        grid[index - across].tick_params(labelbottom=True)
    x_axis, y_axis = caption(page, chart.x_axis, room), wrapped(chart.y_axis, height - 0.7)
    if len(panels) == 1:
        grid[0].set_ylabel(y_axis)
    else:
        page.supylabel(y_axis, fontsize=11, color=style.MUTED)
    for axes in grid[(down - 1) * across : len(panels)]:
        axes.set_xlabel(x_axis)
    add_legend(page, [(handle, label) for label, handle in entries.items()])
    return page


def _plot_curve(axes: Axes, curve: Curve, index: int) -> Line2D:
    colour = nth_of(style.PALETTE, index)
    marker = nth_of(style.MARKERS, index) if len(curve.x) <= MOST_MARKED_POINTS else ""
    x = np.array(curve.x)
    if len(curve.low):
        axes.fill_between(x, curve.low, curve.high, color=colour, alpha=0.18, linewidth=0)
    dashes = nth_of(style.LINE_STYLES, index)
    return axes.plot(x, curve.y, color=colour, marker=marker, linestyle=dashes, linewidth=2)[0]


@draw.register
def _histogram(chart: Histogram) -> Figure:
    page = new_figure(chart.title, 2.9)
    axes = page.add_subplot()
    axes.bar(chart.values, chart.shares, width=0.85, color=style.PALETTE[0])
    axes.set_xlabel(caption(page, chart.x_axis, style.WIDTH - 1.2))
    axes.set_ylabel(wrapped(chart.y_axis, 2.2))
    axes.grid(axis="y")
    axes.set_xlim(min(chart.values) - 1.5, max(chart.values) + 1.5)
    tick_in(axes.xaxis, "count", 8)
    tick_in(axes.yaxis, "percent", 5)
    if chart.reference is not None:
        line = axes.axvline(chart.reference, color=style.PALETTE[1], linewidth=2)
        add_legend(page, [(line, chart.reference_label)])
    return page


@draw.register
def _shares(chart: Shares) -> Figure:
    row_height = 0.42 if len(chart.labels) < 8 else 0.28
    rows = _Rows(chart.labels, row_height)
    page = new_figure(chart.title, 0.9 + rows.height)
    by_part = np.array([adding_up(shares, 0) for shares in chart.shares]).T
    axes = page.add_subplot()
    starts = np.zeros(len(chart.labels))
    entries: list[tuple[Artist, str]] = []
    for index, (part, shares) in enumerate(zip(chart.parts, by_part, strict=True)):
        colour = nth_of(style.PALETTE, index)
        bars = axes.barh(
            rows.middles, shares, 0.78 * row_height, starts, color=colour, edgecolor=style.PAPER
        )
        for bar in bars:
            bar.set_hatch(nth_of(style.HATCHES, index))
        for row in np.flatnonzero(shares >= 0.2).tolist():
            axes.text(
                starts[row] + shares[row] / 2,
                rows.middles[row],
                figure(shares[row], "percent", 0),
                color=ON_A_BAR[index > 0],
                bbox={"facecolor": colour, "linewidth": 0, "pad": 2},
                ha="center",
                va="center",
            )
        starts += shares
        entries.append((bars[0], part))
    rows.label(axes)
    axes.set_xlabel(caption(page, chart.axis, style.WIDTH - rows.width - 0.2))
    axes.set_xlim(0, max(1, starts.max()))
    tick_in(axes.xaxis, "percent", 4)
    add_legend(page, entries)
    return page


@draw.register
def _matrix(chart: Matrix) -> Figure:
    values, columns = np.array(chart.values, dtype=float), len(chart.names)
    rows = _Rows(chart.names, 0.45 if columns < 9 else 0.3)
    heads = rows.labels
    if columns * (max(map(width_of, heads)) + 0.1) > style.WIDTH - rows.width:
        heads = [str(place) for place in range(1, columns + 1)]
        numbered = [f"{head}. {name}" for head, name in zip(heads, chart.names, strict=True)]
        rows = _Rows(numbered, 0.45 if columns < 9 else 0.3)
    width = max(style.WIDTH, rows.width + columns * 0.3)
    page = new_figure(chart.title, rows.height + max(map(height_of, heads)) + 1, width)
    axes = page.add_subplot()
    reach = float(np.abs(values[np.isfinite(values)] - 0.5).max(initial=0)) or 0.5
    cells = axes.pcolormesh(
        np.arange(columns + 1) - 0.5,
        rows.edges,
        np.ma.masked_invalid(values),
        cmap=DIVERGING,
        vmin=0.5 - reach,
        vmax=0.5 + reach,
        edgecolor=style.PAPER,
        linewidth=1,
    )
    is_roomy = columns * 0.62 <= width - rows.width
    for row, column in np.argwhere(np.isfinite(values)):
        text = figure(values[row, column], "percent", int(is_roomy))
        text = text if is_roomy else text.removesuffix("%")
        axes.text(column, rows.middles[row], text, ha="center", va="center")
    rows.label(axes)
    axes.set_xticks(range(columns), heads)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines["bottom"].set_visible(False)
    legend = caption(page, chart.legend, width - rows.width - 0.2)
    key = page.colorbar(cells, location="bottom", aspect=35, shrink=0.7, pad=0.03, label=legend)
    key.outline.set(visible=False)
    tick_in(key.ax.xaxis, "percent", 4)
    return page
