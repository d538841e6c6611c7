"""The `random` strategy."""

from splendor_sim.engine.seats import CompiledPlayer
from splendor_sim.errors import InputError
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.language.model import Strategy
from splendor_sim.players.contract import Kind, Pace, Player
from splendor_sim.players.random import choosing
from splendor_sim.simd import layout, library
from splendor_sim.variants.variant import Variant


def _check(strategy: Strategy, game: str) -> Strategy:
    if strategy.parameters:
        raise InputError(f"{strategy.label}: random has no parameters")
    return strategy


def _recipe(variant: Variant) -> library.Recipe:
    ruleset = ruleset_of(variant)
    return library.Recipe((choosing.__name__, *ruleset.kernels), f"random for {ruleset.title}")


def _player(strategy: Strategy, variant: Variant) -> Player:
    loaded = library.load(*_recipe(variant))
    settings = layout.allocate(choosing.GroupSizes)
    return Player(CompiledPlayer(loaded.address("choose"), settings, is_movable=True))


RANDOM = Kind(
    "random",
    recognises=lambda spec, chain: spec.source == "random",
    load=lambda spec, chain, game: Strategy(spec.label, "random", (), spec.parameters),
    check=_check,
    player=_player,
    recipes=lambda strategy, variant: [_recipe(variant)],
    pace=lambda strategy: Pace(card=20_000),
    builtin="Plays at random, and can reach every legal move, payment and return of tokens.",
)
