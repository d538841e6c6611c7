"""What a game gives to the rest of the package. A new game is a folder that fills this in."""

from dataclasses import dataclass

from splendor_sim.games.mechanics import Mechanics
from splendor_sim.games.views import Views
from splendor_sim.language.vocabulary import Vocabulary
from splendor_sim.notation.positions.contract import Positions
from splendor_sim.notation.records.claims import Notation
from splendor_sim.notation.wording import Wording
from splendor_sim.variants.catalogue import Catalogue


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    catalogue: Catalogue
    """Its table sizes, house rules and components."""
    vocabulary: Vocabulary
    mechanics: Mechanics
    positions: Positions
    wording: Wording
    notation: Notation
    """Its part of a game record."""
    views: Views
    """Its options and state, for the players that live in Python."""
    endings: tuple[str, ...]
    """The values of the `ending` column. The last is `unfinished`."""
    victories: tuple[str, ...]
    """The ways to win that have a `won_by_` column."""
    prize: str
    """`noble` or `royal`: the stem of columns such as `noble_1_turn`."""
    first_prize_order: tuple[str, ...]
    """The columns that sort a game's seats by who got a prize first."""
