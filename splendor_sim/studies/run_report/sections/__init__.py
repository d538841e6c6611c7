"""The sections of a run's report. Each turns findings into words, tables, charts and JSON."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from splendor_sim.rendering.document import Row, Section

SectionResult = tuple["Section", dict[str, list["Row"]]]
"""What `build` returns: the section, and the lists of rows that it adds to the JSON object."""

SECTIONS = (
    "win-rate",
    "first-player",
    "ratings",
    "head-to-head",
    "timing",
    "length",
    "endings",
    "highlights",
)
"""Each has a module of its name, with `COUNTERS` (the tallies that it reads) and `build`."""
