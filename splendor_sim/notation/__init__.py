"""Games as people write them down: positions, records, the short notation, and moves in words."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from splendor_sim.games.ruleset import Ruleset, base_ruleset, ruleset_of
from splendor_sim.variants.variant import Variant

if TYPE_CHECKING:
    from splendor_sim.notation.game_notation import Notation


@lru_cache(maxsize=64)
def notation_of(variant: Variant) -> "Notation":
    """Finds how the games of a variant are written down."""
    return _notation(ruleset_of(variant))


def base_notation(game: str) -> "Notation":
    """Finds how a game is written down as printed, for when its variant is not yet known."""
    return _notation(base_ruleset(game))


@cache
def _notation(ruleset: Ruleset) -> "Notation":
    notation: Notation = ruleset.module("notation.{}").NOTATION(ruleset)
    return notation
