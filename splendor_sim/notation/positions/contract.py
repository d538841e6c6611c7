"""What each game adds to the handling of positions."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from splendor_sim.files.toml import Keys
from splendor_sim.games.state import MOST_SEATS
from splendor_sim.notation.positions.model import Board, Position
from splendor_sim.notation.records.referee import Referee
from splendor_sim.simd.layout import Numbers, view
from splendor_sim.variants.catalogue import Row
from splendor_sim.variants.variant import Variant


class Fault(NamedTuple):
    """Why a position cannot arise, and the key of a position file that is to blame."""

    keys: Keys
    reason: str


class OwnParts(NamedTuple):
    """The parts of a position that each game keeps in its own way."""

    prizes: tuple[int, ...]
    privileges: Sequence[int] = (0,) * MOST_SEATS
    board: Board = ()
    passes: int = 0


class FirstLane:
    """The first game of some blocks, by dotted path."""

    def __init__(self, blocks: Numbers) -> None:
        self.blocks = blocks

    def __setitem__(self, path: str, values: object) -> None:
        view(self.blocks, path)[0, ..., 0] = values


class Positions(ABC):
    spare: str
    """What holds the tokens that are out of play."""
    board_side: int = 0
    privileges: int = 0
    """How many the game has."""
    table_keys: tuple[str, ...]
    player_keys: tuple[str, ...]
    """The keys of a position file that are the game's own."""

    @abstractmethod
    def goals(self, variant: Variant) -> dict[str, int]:
        """The fields of `Totals` that can end the game, each with its target."""

    def may_hold(self, prize: Row, bonuses: Mapping[str, int]) -> bool:
        return True

    @abstractmethod
    def read(self, game: Referee) -> OwnParts: ...

    @abstractmethod
    def write(self, lane: FirstLane, position: Position) -> None:
        """Fills in the rows that are the game's own."""

    @abstractmethod
    def faults(self, position: Position) -> Iterator[Fault]:
        """What the game's own rules make impossible."""
