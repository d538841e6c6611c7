"""Games as people write them down: positions, records, and moves in words."""

from functools import cache
from typing import TYPE_CHECKING

from splendor_sim.variants import game_module

if TYPE_CHECKING:
    from splendor_sim.notation.contract import Notation


@cache
def notation_of(game: str) -> "Notation":
    notation: Notation = game_module("notation.{}.notation", game).NOTATION
    return notation
