"""The `search` strategy."""

from collections.abc import Callable

import numpy as np

from splendor_sim.engine.batch import Decision
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.seats import CompiledPlayer
from splendor_sim.players.contract import GamesInPlay
from splendor_sim.players.playouts import halving
from splendor_sim.players.playouts.evaluation import Evaluator, Playouts
from splendor_sim.players.playouts.moves import Explorer, Move, without_short_takes
from splendor_sim.players.playouts.trials import Trials
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant

LATER_CHOICE_SHARE = 4
"""A choice after the action gets the rollouts divided by this."""


class Searcher:
    """Weighs moves with an evaluator. The strategy's rule list proposes one of them."""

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
