"""Games as people write them down: positions, records, the short notation, and moves in words."""

from functools import cache
from typing import TYPE_CHECKING

from splendor_sim.variants import game_module

if TYPE_CHECKING:
    from splendor_sim.notation.game_notation import Notation


@cache
def notation_of(game: str) -> "Notation":
    """Finds how the game of this name is written down."""
    notation: Notation = game_module("notation.{}", game).NOTATION
    return notation
