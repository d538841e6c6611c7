"""Keeping the actions of games that do not follow from the seed, and playing them again."""

from dataclasses import replace

import numpy as np

from splendor_sim.engine.batch import Decision
from splendor_sim.engine.stepping import History
from splendor_sim.games.state import OVER
from splendor_sim.players.contract import GamesInPlay, Player
from splendor_sim.players.stored import KeptActions, KeptDriver
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH


class Keeper:
    """Has a block play one game after another, and notes each action. All its seats must wait
    at every decision, so that a bot's game has its whole history."""

    def __init__(self, in_play: GamesInPlay, history: History, earlier: KeptActions) -> None:
        """No player is asked about a game and seat whose actions `earlier` has."""
        self._in_play, self._history = replace(in_play, history=history), history
        self._earlier, self._repeater = earlier, KeptDriver(in_play.batch.engine.variant, earlier)
        in_play.batch.write("progress.status", np.arange(1, WIDTH), OVER)  # One lane stays open.

    def choose(self, player: Player, decision: Decision) -> Numbers:
        batch, seat = self._in_play.batch, decision.seat
        (ticket,) = tickets = batch.tickets(decision.lanes)
        is_repeated = (int(self._in_play.numbers[ticket]), seat) in self._earlier
        options = (self._repeater if is_repeated else player).choose(self._in_play, decision)
        actions = batch.engine.first_actions[decision.step] + options
        self._history.add(tickets, actions)
        return options
