"""How good a position is for a seat. Playouts are one way to tell."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from splendor_sim.engine.batch import VERDICT, Batch
from splendor_sim.engine.seats import CompiledPlayer, SeatConfig
from splendor_sim.games.columns import column
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants import game_module
from splendor_sim.variants.variant import Variant

MOST_AT_ONCE = 8192


class Outlook(NamedTuple):
    """One estimate for each position. It may be noisy, since many are averaged."""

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
        self._batch = Batch(variant, [SeatConfig(player)] * self._players)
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
