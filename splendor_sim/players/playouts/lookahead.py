"""Copies of one position in the lanes of a batch, in which the search tries moves."""

from collections.abc import Iterator, Sequence

import numpy as np

from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.compiled import blocks_for, compiled_variant
from splendor_sim.engine.seats import CompiledPlayer, SeatConfig
from splendor_sim.games.state import IDLE
from splendor_sim.players.rule_list.player import hide_aims
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

StepOption = tuple[int, int]
"""A step, and an option at it."""
ROOT = 0
TURN_OVER = 0
"""The step at which a lane waits between turns, or after its game."""


class Lookahead:
    """Every lane waits at every decision. Lane `ROOT` holds what the mover knows, and no more."""

    def __init__(self, variant: Variant, proposer: CompiledPlayer) -> None:
        seat = SeatConfig(proposer, compiled_variant(variant).decisions | {TURN_OVER})
        self.batch = Batch(variant, [seat] * variant.players)
        self._used = self._seed = self.seat = 0

    def load(self, source: Batch, lane: int, seed: int) -> None:
        """Takes up a game that waits at a decision. `seed` seeds the cards drawn after it."""
        self._seed = seed
        self._keep(0)
        root = self._fork(source, np.array([lane]), np.zeros(1))
        self.seat = int(self.batch.read("progress.seat", root)[0])
        self.batch.conceal(root)
        hide_aims(self.batch, root, self.seat)

    def copy(self, lanes: Numbers, samples: Numbers | None = None) -> Numbers:
        """New lanes like these. Each sample has its own hidden cards and its own luck."""
        old, needed = self.batch, self._used + len(lanes)
        if needed > len(old.blocks) * WIDTH:
            self.batch = Batch(old.engine.variant, old.seats, blocks_for(needed))
            self.batch.blocks[: len(old.blocks)] = old.blocks
        return self._fork(old, lanes, np.zeros(len(lanes)) if samples is None else samples)

    def step(self, lanes: Numbers, choices: Numbers) -> None:
        """Makes a choice in each lane, and takes it to its next decision or the end of the turn."""
        self._decide(lanes, choices)
        self.batch.advance()

    def follow(
        self, scripts: Sequence[Sequence[StepOption]], which: Numbers, samples: Numbers
    ) -> Numbers:
        """Drops all copies, and gives lanes that are about to apply the last choice of a script."""
        self._keep(1)
        lanes = self.copy(np.full(len(which), ROOT), samples)
        lengths = np.array([len(script) for script in scripts])
        longest = lengths.max()
        padded = [[*[(0, 0)] * (longest - len(script)), *script] for script in scripts]
        choices, starts = np.array(padded)[which], (longest - lengths)[which]
        for nth in range(starts.min(), longest - 1):
            self.step(lanes[starts <= nth], choices[starts <= nth, nth])
        self._decide(lanes, choices[:, -1])
        return lanes

    def played(self, scripts: Sequence[Sequence[StepOption]]) -> Numbers:
        """As `follow`, with a lane for each script, and its last choice applied."""
        lanes = self.follow(scripts, np.arange(len(scripts)), np.zeros(len(scripts)))
        self.batch.advance()
        return lanes

    def decisions(self, lanes: Numbers) -> Iterator[tuple[Decision, Numbers]]:
        """These lanes by the step that they wait at, each time with their places in `lanes`."""
        yield from self._by_step(lanes, self.batch.read("progress.step", lanes))

    def _by_step(self, lanes: Numbers, steps: Numbers) -> Iterator[tuple[Decision, Numbers]]:
        for step in np.flatnonzero(np.bincount(steps)):
            places = np.flatnonzero(steps == step)
            yield Decision(self.seat, int(step), lanes[places]), places

    def _decide(self, lanes: Numbers, choices: Numbers) -> None:
        for decision, places in self._by_step(lanes, choices[:, 0]):
            self.batch.decide(decision, choices[places, 1])

    def _fork(self, source: Batch, lanes: Numbers, samples: Numbers) -> Numbers:
        # Idle lanes are filled in order, and a copy of a waiting lane goes on waiting.
        self.batch.fork(source, lanes, self._seed, samples)
        self.batch.advance()
        self._used += len(lanes)
        return np.arange(self._used - len(lanes), self._used)

    def _keep(self, lanes: int) -> None:
        self.batch.write("progress.status", np.arange(lanes, self._used), IDLE)
        self._used = lanes
