"""`search`. Its strategy holds the texts of the rule list that plays its playouts."""

from dataclasses import replace

from splendor_sim.errors import unknown
from splendor_sim.files.values import whole_number
from splendor_sim.language.model import Strategy
from splendor_sim.language.rule_lists import rule_list
from splendor_sim.language.specs import Spec
from splendor_sim.language.strategy_files import FIRST_EXPERT, Chain
from splendor_sim.players.contract import Kind, Pace, Player
from splendor_sim.players.playouts.player import Searcher
from splendor_sim.players.rule_list.player import rule_list_player
from splendor_sim.variants import game_module
from splendor_sim.variants.variant import Variant

MIN_ROLLOUTS, MAX_ROLLOUTS = 16, 1_000_000


def _load(spec: Spec, chain: Chain, game: str) -> Strategy:
    texts = tuple(file.text for file in Chain(builtin=FIRST_EXPERT).completed(game))
    return Strategy(spec.label, "search", texts, spec.parameters)


def _playout_rules(strategy: Strategy) -> Strategy:
    return Strategy(strategy.label, "rules", strategy.texts)


def _check(strategy: Strategy, game: str) -> Strategy:
    rule_list(_playout_rules(strategy), game)
    values = dict(strategy.parameters)
    rollouts = values.pop("rollouts", game_module("players.playouts.{}", game).ROLLOUTS)
    for name in values:
        raise unknown("parameter", name, ["rollouts"], strategy.label)
    typed = int(rollouts) if type(rollouts) is float and rollouts.is_integer() else rollouts
    rollouts = whole_number(typed, MIN_ROLLOUTS, MAX_ROLLOUTS, f"{strategy.label}: rollouts")
    return replace(strategy, parameters=(("rollouts", float(rollouts)),))


def _player(strategy: Strategy, variant: Variant) -> Player:
    proposer = rule_list_player(_playout_rules(strategy), variant)
    return Player(proposer, Searcher(variant, proposer, int(dict(strategy.parameters)["rollouts"])))


SEARCH = Kind(
    "search",
    recognises=lambda spec, chain: spec.source == "search",
    load=_load,
    check=_check,
    player=_player,
    pace=lambda strategy: Pace(run=24, card=2, task=2, part=4),
    builtin="Looks ahead by playing games out; search:rollouts=N sets the playouts for a move.",
    holds_python_lock=True,
    is_compiled=False,
)
