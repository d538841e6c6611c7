"""Seats a strategy: the program that the engine runs, and what Python decides in its place."""

from dataclasses import dataclass

from splendor_sim.engine.driving import Driver
from splendor_sim.engine.session import Handicap, Sitter
from splendor_sim.games.variant import Variant
from splendor_sim.play.python_player import PythonPlayer
from splendor_sim.search.player import Searcher
from splendor_sim.strategies.model import Strategy
from splendor_sim.strategies.program import compiled

_DRIVERS = {"python": PythonPlayer, "search": Searcher}


@dataclass(frozen=True)
class Player:
    sitter: Sitter
    driver: Driver | None


def player_for(strategy: Strategy, variant: Variant, handicap: Handicap | None) -> Player:
    make = _DRIVERS.get(strategy.kind)
    driver: Driver | None = make(strategy, variant) if make else None
    pauses = driver.steps if driver else frozenset()
    return Player(Sitter(compiled(strategy, variant), pauses, handicap), driver)
