"""The `search` strategy."""

from collections.abc import Callable

import numpy as np

from splendor_sim.engine.batch import Pause
from splendor_sim.engine.compiled import Kit, kit_for
from splendor_sim.games.mechanics import Numbers
from splendor_sim.language.model import Strategy
from splendor_sim.players.contract import Sitting
from splendor_sim.players.playouts import halving
from splendor_sim.players.playouts.evaluation import Evaluator, Playouts
from splendor_sim.players.playouts.moves import Explorer, Move, without_short_takes
from splendor_sim.players.playouts.trials import Trials
from splendor_sim.players.rule_list.program import Compiled, compiled
from splendor_sim.variants.variant import Variant

LATER_CHOICE_SHARE = 4
"""A choice after the action gets the rollouts divided by this."""


class Searcher:
    """Weighs moves with an evaluator. The strategy's rule list proposes one of them."""

    blocks = 1

    def __init__(
        self,
        strategy: Strategy,
        variant: Variant,
        evaluator: Callable[[Kit, Compiled, Callable[[], None]], Evaluator] = Playouts,
    ) -> None:
        kit, program = kit_for(variant), compiled(strategy, variant)
        self.steps = kit.decisions
        self._rollouts = int(dict(strategy.parameters)["rollouts"])
        self._action, self._players = kit.mechanics.step("action"), variant.players
        self._tick: Callable[[], None] = lambda: None
        self._trials = Trials(kit, program, evaluator(kit, program, lambda: self._tick()))
        self._explorer = Explorer(self._trials.bench)
        self._unplayed: dict[int, list[int]] = {}
        """For each lane, the options still to come of the move that it has begun."""

    def choose(self, sitting: Sitting, pause: Pause) -> Numbers:
        self._tick, options = sitting.tick, []
        for lane, key in zip(pause.lanes.tolist(), sitting.keys(pause).tolist(), strict=True):
            if not self._unplayed.get(lane):
                self._trials.load(sitting.session, lane, key)
                move = self._best_move(pause.step)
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
