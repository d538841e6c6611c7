"""Stepped games in which strategies hold some of the seats, and the caller plays the others."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from splendor_sim.engine.compiled import Snapshots
from splendor_sim.engine.stepping import History, SteppedGames
from splendor_sim.errors import InputError
from splendor_sim.interface.transcripts import Start
from splendor_sim.language.model import Strategy
from splendor_sim.notation.position import Position
from splendor_sim.notation.recorded_game import RecordedGame
from splendor_sim.players.contract import GamesInPlay
from splendor_sim.players.external.hosting import Host
from splendor_sim.players.external.passed_bots import PassedBot
from splendor_sim.players.registry import compile_for, player_for
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant


class SeatedGames:
    """Games in which the strategies move by themselves. They can be copied and pickled."""

    stepped: SteppedGames
    """Set by `deal` or `resume`."""

    def __init__(self, variant: Variant, seats: Sequence[Strategy | None], host: Host) -> None:
        """Readies a player for each seat.

        None leaves a seat to the caller. Foreign code runs in this process.
        """
        self._variant, self._seats, self._host = variant, seats, host
        compile_for(filter(None, seats), variant)
        self._players = [
            host.run(partial(player_for, each, variant)) if each else None for each in seats
        ]
        self.proposers = [player.compiled if player else None for player in self._players]

    def deal(self, seed: int, deals: Numbers) -> None:
        """Starts a new game for each deal, in the place of all earlier games."""
        self.resume(self._unstarted(seed, deals).deal())

    def restart(self, games: Numbers, deals: Numbers) -> None:
        """Starts new games in the place of some, which must be in order and distinct."""
        self.stepped.restart(games, deals)
        for game in self._in_play.transcripts.keys() & games.tolist():
            del self._in_play.transcripts[game]

    def resume(self, stepped: SteppedGames, position: Position | None = None) -> None:
        """Goes on with other games, such as an earlier copy. Bots take them for new games.

        A `RecordedGame` need not have been dealt. `position` is the table before its first turn.
        """
        self.stepped, history = stepped, stepped.history
        self._in_play = GamesInPlay(
            stepped.batch, stepped.seed, history.deals, history.deals, lambda: None, history
        )
        if isinstance(stepped, RecordedGame):
            self._in_play.transcript(0, Start(stepped.twin(), position))

    def let_strategies_move(self) -> None:
        """Plays the strategies' moves until every game waits for the caller, or is over."""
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
        transcripts = self._in_play.transcripts
        for game in [game for game in transcripts if self.stepped.over[game]]:
            transcripts.pop(game).end()

    def _unstarted(self, seed: int, deals: Numbers) -> SteppedGames:
        return SteppedGames(self._variant, seed, deals, self.proposers)

    def __reduce__(self) -> tuple[Any, ...]:
        """Players hold addresses and processes, so a copy makes its own, and takes up the games."""
        # A bot may have learned since it was last pickled.
        seats = [
            replace(each, origin=PassedBot(each.origin.bot()))
            if each and isinstance(each.origin, PassedBot)
            else each
            for each in self._seats
        ]
        state = None
        if hasattr(self, "stepped"):
            stepped, engine = self.stepped, self.stepped.batch.engine
            games = engine.snapshot(stepped.batch.blocks, stepped.lanes, engine.game_rows)
            state = stepped.seed, stepped.history, games
        return SeatedGames, (self._variant, seats, self._host), state

    def __setstate__(self, state: tuple[int, History, Snapshots]) -> None:
        seed, history, games = state
        stepped = self._unstarted(seed, history.deals)
        stepped.history, rows = history, stepped.batch.engine.game_rows
        if not np.array_equal(games.row_list, rows):
            raise InputError("these games were pickled by another version of splendor-sim")
        # Joining copies the arrays to memory that is aligned as the engine needs it.
        self.resume(stepped.resume(Snapshots.joined([replace(games, row_list=rows)])))
