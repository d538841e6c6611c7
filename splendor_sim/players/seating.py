"""Stepped games in which strategies hold some of the seats, and the caller plays the others."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from splendor_sim.engine.stepping import SteppedGames
from splendor_sim.language.model import Strategy
from splendor_sim.players.contract import GamesInPlay
from splendor_sim.players.external.hosting import Host
from splendor_sim.players.registry import player_for
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant


class SeatedGames:
    stepped: SteppedGames
    """Set by `deal` or `resume`."""

    def __init__(self, variant: Variant, seats: Sequence[Strategy | None], host: Host) -> None:
        """The caller's seats are None. Foreign code runs in this process."""
        self._variant = variant
        self._players = [
            host.run(partial(player_for, each, variant)) if each else None for each in seats
        ]

    def deal(self, seed: int, deals: Numbers) -> None:
        proposers = [player.compiled if player else None for player in self._players]
        self.resume(SteppedGames(self._variant, seed, deals, proposers).deal())

    def resume(self, stepped: SteppedGames) -> None:
        """Goes on from a copy of `stepped` that was taken earlier. Bots take it for a new game."""
        self.stepped, history = stepped, stepped.history
        self._in_play = GamesInPlay(
            stepped.batch, stepped.seed, history.deals, history.deals, lambda: None, history
        )

    def let_strategies_move(self) -> None:
        """Until every game waits for the caller, or is over."""
        batch = self.stepped.batch
        while chosen := [
            (decision, player.choose(self._in_play, decision))
            for decision in batch.decisions()
            if (player := self._players[decision.seat])
        ]:
            for decision, options in chosen:
                batch.decide(decision, options)  # Tells a rule list where it was overruled.
            firsts = batch.engine.first_actions
            self.stepped.step(
                np.concatenate([decision.lanes for decision, _ in chosen]),
                np.concatenate([firsts[decision.step] + options for decision, options in chosen]),
            )
