"""Games as people write them down: positions, records, the short notation, and moves in words."""

from functools import cache
from typing import TYPE_CHECKING

from splendor_sim.variants import game_module
from splendor_sim.variants.variant import Variant

if TYPE_CHECKING:
    from splendor_sim.notation.game_notation import Notation


def notation_of(variant: Variant) -> "Notation":
    """Finds how the games of a variant are written down."""
    return base_notation(variant.ruleset)


@cache
def base_notation(game: str) -> "Notation":
    """Finds how a game is written down as printed, for when its variant is not yet known."""
    notation: Notation = game_module("notation.{}", game).NOTATION
    return notation
