"""What is needed to play some stepped games again: their deals and their actions."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from splendor_sim.simd.layout import Numbers

_FIRST_ROOM = 128


class Redraw(NamedTuple):
    """A game was determinised after so many actions."""

    after: int
    seed: int
    sample: int


@dataclass
class History:
    """Each array and list has an entry for each game."""

    deals: Numbers
    """-1 for a game that was taken up in the middle, and so has no record."""
    lengths: Numbers
    actions: Numbers
    redraws: list[tuple[Redraw, ...]]
    is_secret: bool = False
    """A bot holds these games, so their records must not give away their deals' numbers."""

    @classmethod
    def of(cls, deals: Numbers) -> "History":
        count = len(deals)
        actions = np.zeros((count, _FIRST_ROOM), np.int16)
        return cls(np.array(deals, np.int64), np.zeros(count, np.int64), actions, [()] * count)

    def select(self, games: Numbers) -> "History":
        redraws = [self.redraws[game] for game in games.tolist()]
        deals, lengths = self.deals[games], self.lengths[games]
        return History(deals, lengths, self.actions[games], redraws, self.is_secret)

    def add(self, games: Numbers, actions: Numbers) -> None:
        lengths = self.lengths[games]
        if lengths.max(initial=0) == self.actions.shape[1]:
            self.actions = np.hstack([self.actions, np.zeros_like(self.actions)])
        self.actions[games, lengths] = actions
        self.lengths[games] = lengths + 1

    def redraw(self, seed: int) -> None:
        for game, length in enumerate(self.lengths.tolist()):
            self.redraws[game] += (Redraw(length, seed, game),)

    def restart(self, games: Numbers, deals: Numbers) -> None:
        self.deals[games], self.lengths[games] = deals, 0
        for game in games.tolist():
            self.redraws[game] = ()
