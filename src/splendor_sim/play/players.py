"""Seats a strategy: the program that the engine runs, and what Python decides in its place."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from splendor_sim.engine.session import Handicap, Numbers, Pause, Session, Sitter
from splendor_sim.games.variant import Variant
from splendor_sim.strategies.model import Strategy
from splendor_sim.strategies.program import compiled


@dataclass(frozen=True)
class Sitting:
    """The games of one seating that a session is playing."""

    session: Session
    seed: int
    deals: Numbers
    numbers: Numbers
    """The number of each game in its run. Like `deals`, it is indexed by ticket."""
    tick: Callable[[], None]


class Driver(Protocol):
    """A player that lives in Python."""

    steps: frozenset[int]
    """The steps of a turn at which it is asked."""
    blocks: int
    """How many blocks of games it is best shown at once."""

    def choose(self, sitting: Sitting, pause: Pause) -> Numbers:
        """A legal option for each lane of the pause."""
        ...


@dataclass(frozen=True)
class Player:
    sitter: Sitter
    driver: Driver | None


def player_for(strategy: Strategy, variant: Variant, handicap: Handicap | None) -> Player:
    driver = _driver(strategy, variant)
    pauses = driver.steps if driver else frozenset()
    return Player(Sitter(compiled(strategy, variant), pauses, handicap), driver)


def _driver(strategy: Strategy, variant: Variant) -> Driver | None:
    return None
