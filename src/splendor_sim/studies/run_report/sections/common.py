"""What the sections share."""

import os
from typing import Any

from splendor_sim.rendering.document import Column, Row, Section
from splendor_sim.runs.store.command_line import path_word, shell_line

Built = tuple[Section, dict[str, list[Row]]]
"""A section, and the lists of rows that it adds to the JSON object."""

STRATEGY = Column("strategy", "Strategy")
GAMES = Column("games", "Games", "count")
UNKNOWN: dict[str, Any] = {"share": None, "low": None, "high": None}
"""A share of nothing."""


def command_on(folder: os.PathLike[str], name: str, *arguments: str) -> str:
    """A command line about a run, quoted for this system's shell."""
    return shell_line(["splendor-sim", name, path_word(folder), *arguments])
