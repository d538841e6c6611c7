"""Tries whole moves on a position that waits for its mover's first decision."""

from collections.abc import Callable, Sequence

import numpy as np

from splendor_sim.engine.session import Numbers, Session
from splendor_sim.search.bench import Bench
from splendor_sim.search.evaluation import Outlook, Playouts, in_batches
from splendor_sim.search.moves import Move
from splendor_sim.strategies.program import Compiled

_LANES_AT_ONCE = 1024


class Trials:
    """Every sample makes the move afresh, so a move may go on after a card has been drawn."""

    def __init__(self, position: Session, program: Compiled, tick: Callable[[], None]) -> None:
        self._position = position
        self._bench = Bench(position.kit, program)
        self._evaluator = Playouts(position.kit, program, tick)

    def run(self, moves: Sequence[Move], which: Numbers, samples: Numbers, seed: int) -> Outlook:
        """The outlook after `moves[which[n]]` with the luck of `samples[n]`."""
        bench = self._bench
        bench.load(self._position, 0, seed)

        def evaluate(which: Numbers, samples: Numbers) -> Outlook:
            needed, places = np.unique(which, return_inverse=True)
            lanes = bench.follow([moves[move].choices for move in needed], places, samples)
            return self._evaluator.evaluate(bench.session, lanes, bench.seat, seed, samples)

        return in_batches(evaluate, which, samples, _LANES_AT_ONCE)
