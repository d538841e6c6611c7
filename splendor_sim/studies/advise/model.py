"""What advice consists of, whether it comes from a search or from playouts."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.language.model import Strategy
from splendor_sim.notation.positions.model import Position
from splendor_sim.notation.records.claims import Json

DEFAULT_EFFORT = 120_000
"""Positions searched, or playouts of a rule list. They take about as long."""
FEWEST_PLAYOUTS, MOST_PLAYOUTS = 1000, 10_000_000

Proof = Literal["win", "loss"] | None
"""The mover can force a whole win, or an opponent can leave them no share, whatever is drawn."""


class DescribedMove(NamedTuple):
    move: Json
    text: str
    proven: Proof


@dataclass(frozen=True)
class RatedMove:
    move: Json
    """The keys of a record's turn, as far as the player can know them."""
    text: str
    rate: float
    low: float
    high: float
    playouts: int
    """Or in a search, the positions behind its figure."""
    proven: Proof

    @classmethod
    def of(cls, described: DescribedMove, rate: Estimate, playouts: int) -> "RatedMove":
        move, text, proven = described
        return cls(move, text, rate.value, rate.low, rate.high, playouts, proven)


class ExpectedTurn(NamedTuple):
    seat: int
    text: str


@dataclass(frozen=True)
class Advice:
    position: Position
    strategy: Strategy
    """It searched, or it played on in every seat."""
    moves: list[RatedMove]
    """Best first."""
    lead: Estimate | None
    """The first move's win share less the second's."""
    line: list[ExpectedTurn] | None
    """What a search expects after the first move. Playouts have None."""

    @property
    def assumed(self) -> str:
        return self.strategy.label
