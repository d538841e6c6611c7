"""Seats a strategy: the program that the engine runs, and what Python decides in its place."""

from dataclasses import dataclass

from splendor_sim.engine.batch import Handicap, Sitter
from splendor_sim.language.model import Strategy
from splendor_sim.players.contract import Driver
from splendor_sim.players.playouts.player import Searcher
from splendor_sim.players.python.player import PythonPlayer
from splendor_sim.players.rule_list.program import compiled
from splendor_sim.variants.variant import Variant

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
