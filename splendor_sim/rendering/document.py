"""A report's sections, tables and charts, before it is given a format.

Every string is plain text: each format escapes it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.rendering.charts import Chart
from splendor_sim.rendering.numbers import Unit, adding_up, figure, shared_digits, span

Row = Mapping[str, Any]


@dataclass(frozen=True)
class GridColumn:
    """How to show the value that each row holds under `key`."""

    key: str
    title: str
    kind: Unit | Literal["text", "code"] = "text"
    """`code` is text to copy, which is never wrapped."""
    digits: int = 1
    """The decimals shown. A column with an interval shows more where the interval needs them."""
    interval: tuple[str, str] | None = None
    """The keys of the interval's ends, such as `INTERVAL`. It is shown after the value."""
    drawn_from: str = ""
    """The key of a card, noble or royal that a web page draws in place of the text."""

    @property
    def numeric(self) -> bool:
        return self.kind not in ("text", "code")

    def cells(self, rows: Sequence[Row]) -> list[str]:
        """Formats the column's value in each row. A missing value is a dash."""
        values = [row.get(self.key) for row in rows]
        if self.kind == "text" or self.kind == "code":
            return [_word(value) for value in values]
        unit, ends = self.kind, [self._ends(row) for row in rows]
        digits = shared_digits([high - low for low, high in filter(None, ends)], unit, self.digits)
        if unit == "percent" and None not in values:
            values = [*adding_up([row[self.key] for row in rows], digits)]
        spans = [f"({span(*pair, unit, digits)})" if pair else "" for pair in ends]
        longest = max(map(len, spans), default=0)
        return [
            "-" if value is None else f"{figure(value, unit, digits)} {text:>{longest}}".rstrip()
            for value, text in zip(values, spans, strict=True)
        ]

    def _ends(self, row: Row) -> tuple[float, float] | None:
        if self.interval is None or row.get(self.interval[0]) is None:
            return None
        return row[self.interval[0]], row[self.interval[1]]


INTERVAL = ("low", "high")


@dataclass(frozen=True)
class Grid:
    """A table of figures and words. In the code, a "table" is where players sit."""

    columns: Sequence[GridColumn]
    rows: Sequence[Row]
    title: str = ""

    def cells(self) -> list[tuple[str, ...]]:
        """Formats every row."""
        return list(zip(*(column.cells(self.rows) for column in self.columns), strict=True))


@dataclass(frozen=True)
class Scale:
    """A line of percentage points from `low` to `high`, which shows a figure among its peers."""

    low: float
    high: float
    estimate: Estimate | None = None
    peers: Sequence[float] = ()
    band: tuple[float, float] | None = None
    """The stretch that is shaded."""
    later: float | None = None
    """Where a change takes the figure."""

    def place(self, value: float) -> str:
        """Says how far along a value lies, as CSS."""
        return f"{(value - self.low) / (self.high - self.low):.1%}"


@dataclass(frozen=True)
class Panel:
    """A component that a web page draws, with words about it. Without `lines` it is small."""

    component: Row
    text: str
    """The drawing in words."""
    title: str
    tags: Sequence[str] = ()
    """Single words, such as `new`. Each is shown, and is a class for the style sheet."""
    subtitle: str = ""
    lines: Sequence[str] = ()
    scale: Scale | None = None
    advice: Sequence[str] = ()
    """What to change, and then any lines about that."""
    changed: tuple[Row, str] | None = None
    """The component and its text, after the advice has been taken."""


@dataclass(frozen=True)
class Section:
    """One finding of a report: a sentence, with the tables, charts and notes behind it."""

    key: str
    title: str
    answer: str
    """The finding, in a plain sentence or two."""
    grids: Sequence[Grid] = ()
    charts: Sequence[Chart] = ()
    notes: Sequence[str] = ()
    command: str = ""
    """The commands that reproduce the section, a line each."""
    rows: Sequence[Row] | None = None
    """The rows that CSV prints, with every key. By default, those of the first grid."""
    empty_columns: Mapping[str, type] = field(default_factory=dict)
    """The keys and types of `rows`, where there may be none to show them."""
    cautions: Sequence[str] = ()
    """Warnings about this section's result. They follow `answer`."""
    drawing: Sequence[str] = ()
    """Lines of text to show as they are, in a font of fixed width."""
    panels: Mapping[str, Sequence[Panel]] = field(default_factory=dict)
    """What a web page shows in place of the grids, by heading."""


@dataclass(frozen=True)
class Document:
    """A whole report, which `render` can give any format."""

    title: str
    notes: Sequence[str] = ()
    sections: Sequence[Section] = ()
    data: Mapping[str, Any] = field(default_factory=dict)
    """The object that JSON prints."""
    cautions: Sequence[str] = ()
    """Warnings about the whole result, such as that games were unfinished. They follow `notes`."""
    parent: tuple[str, str] | None = None
    """The title and file name of an index that this page belongs to. Markdown links back to it."""

    def all_cautions(self) -> list[str]:
        """Lists the warnings of the document and its sections, which CSV has no place for."""
        of_sections = (caution for section in self.sections for caution in section.cautions)
        return list(dict.fromkeys([*self.cautions, *of_sections]))


def _word(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else str(value)
