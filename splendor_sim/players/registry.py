"""Lists the kinds of player, and answers questions about strategies by asking their kinds."""

from collections.abc import Iterable
from dataclasses import astuple

from splendor_sim.engine.compiled import engine_recipe
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.language.model import Strategy
from splendor_sim.language.strategy_files import rule_list_names
from splendor_sim.players.contract import Kind, Pace, Player
from splendor_sim.players.external.batched import BATCHED
from splendor_sim.players.external.bots import BOT
from splendor_sim.players.external.programs import PROGRAM
from splendor_sim.players.master.kind import MASTER
from splendor_sim.players.playouts.kind import SEARCH
from splendor_sim.players.random.kind import RANDOM
from splendor_sim.players.rule_list.kind import RULES
from splendor_sim.simd.library import load_all
from splendor_sim.variants.variant import Variant

KINDS = {kind.name: kind for kind in (RANDOM, SEARCH, MASTER, PROGRAM, BOT, BATCHED, RULES)}
"""By name. What a user typed is loaded by the first kind that recognises it."""


def kind_of(strategy: Strategy) -> Kind:
    return KINDS[strategy.kind]


def player_for(strategy: Strategy, variant: Variant) -> Player:
    return kind_of(strategy).player(strategy, variant)


def compile_for(strategies: Iterable[Strategy], variant: Variant) -> None:
    """Loads the engine and these strategies' libraries. Any that are new compile side by side."""
    recipes = [recipe for each in strategies for recipe in kind_of(each).recipes(each, variant)]
    load_all([*recipes, engine_recipe(ruleset_of(variant))])


def caveats_of(strategies: Iterable[Strategy], variant: Variant) -> list[str]:
    """What a report should say about how well these strategies suit the variant."""
    found = (kind_of(each).caveats(each, variant) for each in dict.fromkeys(strategies))
    return [caveat for caveats in found for caveat in caveats]


def any_foreign(strategies: Iterable[Strategy]) -> bool:
    """Whether any of these strategies runs a user's own code."""
    return any(kind_of(strategy).runs_foreign_code for strategy in strategies)


def any_single_games(strategies: Iterable[Strategy]) -> bool:
    """Whether any of these must be shown one whole game after another."""
    return any(kind_of(strategy).plays_single_games for strategy in strategies)


def pace_of(strategies: Iterable[Strategy]) -> Pace:
    """The numbers of games that suit the slowest of some strategies."""
    paces = (astuple(kind_of(strategy).pace(strategy)) for strategy in strategies)
    return Pace(*map(min, zip(*paces, strict=True)))


def builtin_names(game: str) -> tuple[str, ...]:
    """Every built-in of a game: `random`, the rule lists by name, and the stronger kinds."""
    weakest, *stronger = (kind.name for kind in KINDS.values() if kind.builtin)
    return (weakest, *rule_list_names(game), *stronger)
