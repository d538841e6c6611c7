"""Finds out what follows each of some moves in one position."""

from collections.abc import Callable, Sequence

import numpy as np

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.seats import CompiledPlayer
from splendor_sim.players.playouts.evaluation import MOST_AT_ONCE, Evaluator, Outlook
from splendor_sim.players.playouts.lookahead import ROOT, Lookahead
from splendor_sim.players.playouts.moves import Move
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant

Trial = Callable[[Numbers, Numbers], Outlook]
"""Takes the numbers of moves and of samples, pair by pair."""
_REMADE_AT_ONCE = 1024


class Trials:
    def __init__(self, variant: Variant, player: CompiledPlayer, evaluator: Evaluator) -> None:
        self.lookahead, self._spare = Lookahead(variant, player), Lookahead(variant, player)
        self._evaluator, self._seed = evaluator, 0

    def load(self, source: Batch, lane: int, seed: int) -> None:
        self.lookahead.load(source, lane, seed)
        self._seed = seed

    def of(self, moves: Sequence[Move]) -> Trial:
        """It is valid until the lookahead is used again."""
        lookahead, scripts = self.lookahead, [move.choices for move in moves]
        lanes = lookahead.follow(scripts, np.arange(len(moves)), np.zeros(len(moves)))
        decks = lookahead.batch.read("deck_sizes", np.append(ROOT, lanes))
        # A move that goes on after a card is drawn must be made afresh for each sample.
        draws = (decks[1:] != decks[0]).any(axis=1)
        if not draws.all():
            lookahead.batch.conceal(lanes[~draws])

        def kept(which: Numbers, samples: Numbers) -> Outlook:
            return self._evaluate(lookahead, lanes[which], samples)

        def remade(which: Numbers, samples: Numbers) -> Outlook:
            self._spare.load(lookahead.batch, ROOT, self._seed)
            return self._evaluate(self._spare, self._spare.follow(scripts, which, samples), samples)

        def trial(which: Numbers, samples: Numbers) -> Outlook:
            outlook = np.empty((len(Outlook._fields), len(which)))
            for evaluate, places, size in (
                (kept, np.flatnonzero(~draws[which]), MOST_AT_ONCE),
                (remade, np.flatnonzero(draws[which]), _REMADE_AT_ONCE),
            ):
                for start in range(0, len(places), size):
                    batch = places[start : start + size]
                    outlook[:, batch] = evaluate(which[batch], samples[batch])
            return Outlook(*outlook)

        return trial

    def _evaluate(self, lookahead: Lookahead, lanes: Numbers, samples: Numbers) -> Outlook:
        return self._evaluator.evaluate(lookahead.batch, lanes, lookahead.seat, self._seed, samples)
