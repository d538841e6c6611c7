"""The `search` strategy. What a run stores of it is the rule list that plays its playouts."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from splendor_sim.engine.batch import Decision
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.moves import Explorer, Move, without_short_takes
from splendor_sim.engine.seats import CompiledPlayer
from splendor_sim.errors import unknown
from splendor_sim.files.values import whole_number
from splendor_sim.language.model import Strategy
from splendor_sim.language.rule_lists import rule_list
from splendor_sim.language.specs import Spec
from splendor_sim.language.strategy_files import FIRST_EXPERT, Chain
from splendor_sim.players.contract import GamesInPlay, Kind, Pace, Player
from splendor_sim.players.playouts import halving
from splendor_sim.players.playouts.playouts import Evaluator, Playouts, Trials
from splendor_sim.players.rule_list.player import rule_list_player, rule_list_recipes
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants import game_module
from splendor_sim.variants.variant import Variant

LATER_CHOICE_SHARE = 4
"""A choice after the action gets the rollouts divided by this."""


class Searcher:
    """Weighs moves by playouts. The strategy's rule list proposes one of them."""

    blocks = 1

    def __init__(
        self,
        variant: Variant,
        proposer: CompiledPlayer,
        rollouts: int,
        evaluator: Callable[[Variant, CompiledPlayer, Callable[[], None]], Evaluator] = Playouts,
    ) -> None:
        engine = compiled_variant(variant)
        self.steps, self._rollouts = engine.decisions, rollouts
        self._action, self._players = engine.ruleset.step("action"), variant.players
        self._tick: Callable[[], None] = lambda: None
        self._trials = Trials(variant, proposer, evaluator(variant, proposer, lambda: self._tick()))
        self._explorer = Explorer(self._trials.lookahead)
        self._unplayed: dict[int, list[int]] = {}
        """For each lane, the options still to come of the move that it has begun."""

    def choose(self, in_play: GamesInPlay, decision: Decision) -> Numbers:
        self._tick, options = in_play.tick, []
        for lane, key in zip(decision.lanes.tolist(), in_play.keys(decision).tolist(), strict=True):
            if not self._unplayed.get(lane):
                self._trials.load(in_play.batch, lane, key)
                move = self._best_move(decision.step)
                self._unplayed[lane] = [option for _, option in move.choices]
            options.append(self._unplayed[lane].pop(0))
        return np.array(options)

    def _best_move(self, step: int) -> Move:
        rollouts = self._rollouts // (LATER_CHOICE_SHARE if step > self._action else 1)
        moves = without_short_takes(self._explorer.openings(breadth=0))
        moves = moves[: halving.most_moves(rollouts)]
        if len(moves) == 1:
            return moves[0]
        trial = self._trials.of(moves)

        def score(which: Numbers, samples: Numbers) -> Numbers:
            return halving.scores(trial(which, samples), self._players)

        return moves[halving.ranking(len(moves), rollouts, score)[0]]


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
    recipes=lambda strategy, variant: rule_list_recipes(_playout_rules(strategy), variant),
    pace=lambda strategy: Pace(run=24, card=2, task=2, part=4),
    builtin="Looks ahead by playing games out; search:rollouts=N sets the playouts for a move.",
    keeps_actions=True,
    holds_python_lock=True,
    is_compiled=False,
)
