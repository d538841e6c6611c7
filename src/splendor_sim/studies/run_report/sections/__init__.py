"""The sections of a run's report. Each turns findings into words, tables, charts and JSON."""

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
