"""The columns that several sections show."""

from splendor_sim.rendering.document import GridColumn

STRATEGY = GridColumn("strategy", "Strategy")
GAMES = GridColumn("games", "Games", "count")
