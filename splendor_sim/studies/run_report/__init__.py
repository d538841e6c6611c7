"""A run's report. Each section turns the run's statistics into words, tables, charts and JSON."""

from splendor_sim.rendering.document import GridColumn, Row, Section

SectionResult = tuple[Section, dict[str, list[Row]]]
"""A section, and the lists of rows that it adds to the report's JSON."""

STRATEGY = GridColumn("strategy", "Strategy")
GAMES = GridColumn("games", "Games", "count")
