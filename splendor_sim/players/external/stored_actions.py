"""Keeping the actions of games that do not follow from the seed, and playing them again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from splendor_sim.engine.batch import Decision
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.stepping import History
from splendor_sim.errors import RunError
from splendor_sim.games.state import OVER
from splendor_sim.players.contract import GamesInPlay, Player
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

KeptActions = Mapping[tuple[int, int], Sequence[int]]
"""The actions of a foreign strategy, by the number of the game and its seat."""


class Keeper:
    """Has a block play one game after another, and notes each action. All its seats must wait
    at every decision, so that a bot's game has its whole history."""

    def __init__(
        self, in_play: GamesInPlay, history: History, foreign: Sequence[bool], earlier: KeptActions
    ) -> None:
        """`foreign` marks seats. They are not asked about the games that `earlier` has."""
        self._in_play, self._history = replace(in_play, history=history), history
        self._earlier, self._repeater = earlier, KeptDriver(in_play.batch.engine.variant, earlier)
        self.kept = np.full((len(in_play.deals), len(foreign)), None)
        """For each game, a list for each foreign seat."""
        for ticket, seat in np.ndindex(self.kept.shape):
            self.kept[ticket, seat] = [] if foreign[seat] else None
        in_play.batch.write("progress.status", np.arange(1, WIDTH), OVER)  # One lane stays open.

    def choose(self, player: Player, decision: Decision) -> Numbers:
        batch, seat = self._in_play.batch, decision.seat
        (ticket,) = tickets = batch.tickets(decision.lanes)
        is_repeated = (int(self._in_play.numbers[ticket]), seat) in self._earlier
        options = (self._repeater if is_repeated else player).choose(self._in_play, decision)
        actions = batch.engine.first_actions[decision.step] + options
        self._history.add(tickets, actions)
        if self.kept[ticket, seat] is not None:
            self.kept[ticket, seat].append(int(actions[0]))
        return options


class KeptDriver:
    """Plays a seat's stored actions again, in the place of the code that chose them."""

    blocks = 1

    def __init__(self, variant: Variant, kept: KeptActions) -> None:
        self.steps = compiled_variant(variant).decisions
        self._unplayed = {place: iter(actions) for place, actions in kept.items()}

    def choose(self, in_play: GamesInPlay, decision: Decision) -> Numbers:
        batch = in_play.batch
        first_action = int(batch.engine.first_actions[decision.step])
        games, options = in_play.numbers[batch.tickets(decision.lanes)].tolist(), []
        for game, faults in zip(games, batch.faults(decision), strict=True):
            option = next(self._unplayed.get((game, decision.seat), iter(())), -1) - first_action
            if not 0 <= option < len(faults) or faults[option]:
                raise RunError(
                    f"the actions stored for game {game} do not make a legal game; "
                    "the run has been altered"
                )
            options.append(option)
        return np.array(options)
