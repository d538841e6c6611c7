"""A record as the decisions that were made in it, each with the game as it then stood."""

from dataclasses import dataclass

import numpy as np

from splendor_sim.engine.compiled import Snapshots
from splendor_sim.engine.stepping import NO_DEAL, SteppedGames
from splendor_sim.notation.records.following import Follower, follow_legal
from splendor_sim.notation.records.writing import Record
from splendor_sim.simd.layout import Numbers


@dataclass(frozen=True)
class RecordedDecisions:
    """Each array has an entry for each decision, in the order of play."""

    record: Record
    """With its result if it is over, and the blind cards that came to light."""
    games: SteppedGames
    """Game n waits at decision n, and one more at the end holds the game as the record leaves it.
    They hold the blind cards, so determinise them for a player. Their draws to come are random."""
    actions: Numbers
    turns: Numbers
    """Indices into the record's `turns`."""


class _Keeper(Follower):
    def __init__(self, record: Record) -> None:
        super().__init__(record)
        self.states: list[Snapshots] = []
        self.made: list[tuple[int, int]] = []

    def before_action(self, action: int) -> None:
        self.states.append(self.state())
        self.made.append((action, self.game.turns_begun - 1))

    def state(self) -> Snapshots:
        return self.game.games.snapshot(np.array([self.game.game]))


def decisions_of(record: Record) -> RecordedDecisions:
    """Raises an InputError if the record is not legal."""
    (kept,) = follow_legal([record], _Keeper)
    states = [*kept.states, kept.state()]
    games = SteppedGames(kept.variant, 0, np.full(len(states), NO_DEAL))
    actions, turns = np.array(kept.made, np.int64).reshape(-1, 2).T
    games.resume(Snapshots.joined(states))
    return RecordedDecisions(kept.record, games, actions, turns)
