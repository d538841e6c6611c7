"""What playouts need to know about Splendor."""

from splendor_sim.games.columns import Column, column
from splendor_sim.variants.variant import Variant

ROLLOUTS = 2000
"""The playouts for a move that `search` makes by default: about 10 ms' worth."""


def closeness(variant: Variant) -> Column:
    """A column for how far a seat has come towards its nearest victory, where 1 is all the way."""
    target = variant.rule("target_points")
    return column("closeness", "mover.points", decode=lambda points: points / target)
