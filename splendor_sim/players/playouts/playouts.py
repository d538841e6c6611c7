"""Rates moves by playing the game out after each, many times over."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from splendor_sim.engine.batch import VERDICT, Batch
from splendor_sim.engine.moves import ROOT, Lookahead, Move
from splendor_sim.engine.seats import CompiledPlayer, SeatConfig
from splendor_sim.games.columns import column
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants import game_module
from splendor_sim.variants.variant import Variant

MOST_AT_ONCE = 8192


class Outlook(NamedTuple):
    """How each of some positions turned out. It may be noisy, since many are averaged."""

    share: Numbers
    """The seat's win share, from 0 to 1."""
    lead: Numbers
    """How much nearer to a victory it ends than its best opponent, where 1 is the whole way."""
    moves: Numbers
    """The turns that are played, by anyone, after the current one."""


class Evaluator(Protocol):
    def evaluate(
        self, positions: Batch, lanes: Numbers, seat: int, seed: int, samples: Numbers
    ) -> Outlook:
        """Judges up to `MOST_AT_ONCE` lanes, which it must not change, and which may repeat.

        Each is about to apply the choice in `progress`. Whatever `seat` does not know is left
        undrawn, or drawn at random. All luck must come from `seed` and the lane's sample, so that
        moves which are given the same samples are compared on the same luck.
        """
        ...


class Playouts:
    """Plays each position to its end once, with one player in every seat."""

    def __init__(self, variant: Variant, player: CompiledPlayer, tick: Callable[[], None]) -> None:
        self._players, self._tick = variant.players, tick
        closeness = game_module("players.playouts.{}", variant.game).closeness(variant)
        columns = (VERDICT[0], closeness, column("moves", "progress.moves"))
        self._batch = Batch(variant, [SeatConfig(player)] * self._players, player.blocks)
        self._results = self._batch.recording(columns, MOST_AT_ONCE * self._players)
        self._batch.record_results(self._results, 0, self._players)

    def evaluate(
        self, positions: Batch, lanes: Numbers, seat: int, seed: int, samples: Numbers
    ) -> Outlook:
        if len(lanes) > MOST_AT_ONCE:
            raise ValueError(f"at most {MOST_AT_ONCE} positions fit")
        batch, players = self._batch, self._players
        batch.fork(positions, lanes, seed, samples)
        while not batch.done:
            self._tick()
            batch.advance()
        results = self._results.read(len(lanes) * players)
        closeness = results["closeness"]
        rivals = [closeness[other::players] for other in range(players) if other != seat]
        return Outlook(
            results["twelfths"][seat::players] / WHOLE_WIN,
            closeness[seat::players] - np.maximum.reduce(rivals),
            results["moves"][seat::players] - positions.read("progress.moves", lanes[:1]),
        )


Trial = Callable[[Numbers, Numbers], Outlook]
"""Takes the numbers of moves and of samples, pair by pair."""
_REMADE_AT_ONCE = 1024


class Trials:
    """Tries moves in one position, and has an evaluator judge what follows each."""

    def __init__(self, variant: Variant, player: CompiledPlayer, evaluator: Evaluator) -> None:
        self.lookahead, self._spare = Lookahead(variant, player), Lookahead(variant, player)
        self._evaluator, self._seed = evaluator, 0

    def load(self, source: Batch, lane: int, seed: int) -> None:
        self.lookahead.load(source, lane, seed)
        self._seed = seed

    def of(self, moves: Sequence[Move]) -> Trial:
        """Makes a trial of these moves, which is valid until the lookahead is used again."""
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
