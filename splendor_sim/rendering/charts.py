"""Charts described as data. Making one costs nothing until it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass

from splendor_sim.rendering.numbers import Unit


@dataclass(frozen=True)
class Dot:
    """One estimate of an `Intervals` chart, with its interval."""

    label: str
    value: float
    low: float
    high: float
    group: str = ""
    """Groups get a colour, a marker and a line of the legend. Dots may share a label."""


@dataclass(frozen=True)
class Intervals:
    """A dot plot: a row for each label, top to bottom, with its dots and their intervals."""

    title: str
    axis: str
    dots: Sequence[Dot]
    unit: Unit = "percent"
    reference: float | None = None
    reference_label: str = ""


@dataclass(frozen=True)
class Curve:
    """One line of a `Curves` chart."""

    label: str
    x: Sequence[float]
    y: Sequence[float]
    low: Sequence[float] = ()
    high: Sequence[float] = ()
    panel: str = ""
    """Curves are drawn in one small chart for each panel, all on the same scales."""


@dataclass(frozen=True)
class Curves:
    """A line chart. A curve that has `low` and `high` gets a band."""

    title: str
    x_axis: str
    y_axis: str
    curves: Sequence[Curve]
    unit: Unit = "percent"
    reference: float | None = None
    reference_label: str = ""


@dataclass(frozen=True)
class Histogram:
    """A bar chart of the share of the whole at each whole number."""

    title: str
    x_axis: str
    y_axis: str
    values: Sequence[int]
    shares: Sequence[float]
    reference: float | None = None
    reference_label: str = ""


@dataclass(frozen=True)
class Shares:
    """A stacked bar for each label, split into parts: `shares[label][part]`."""

    title: str
    axis: str
    labels: Sequence[str]
    parts: Sequence[str]
    shares: Sequence[Sequence[float]]


@dataclass(frozen=True)
class Matrix:
    """A heat map of each name's share against each other: blue above a half, orange below."""

    title: str
    legend: str
    names: Sequence[str]
    values: Sequence[Sequence[float | None]]


Chart = Intervals | Curves | Histogram | Shares | Matrix
