"""Games turn by turn, as columns."""

from dataclasses import dataclass

import numpy as np

from splendor_sim.engine.outcomes import Outcomes
from splendor_sim.simd.layout import Numbers


@dataclass(frozen=True)
class TurnLog:
    """The game's `Ruleset.turn_log` and `setup_log` say what the columns are."""

    numbers: Numbers
    """The number of each game, with the shape (deals, seatings)."""
    outcomes: Outcomes
    setups: dict[str, Numbers]
    """A value for each game, in the order of `numbers.ravel()`."""
    turns: dict[str, Numbers]
    """A value for each turn, game by game, with `game` and `seat` among the columns."""
    starts: Numbers
    """The turns of the nth game are the rows from `starts[n]` up to `starts[n + 1]`."""


class TurnLogger:
    """Puts turns, which arrive as the lanes play them, into the order of their games."""

    def __init__(self, deals: int, seatings: int) -> None:
        self._games, self._seatings = deals * seatings, seatings
        self._turns: list[dict[str, Numbers]] = []
        self._setups: list[dict[str, Numbers]] = []

    def add_turns(self, seating: int, turns: dict[str, Numbers]) -> None:
        turns["game"] = turns.pop("ticket") * self._seatings + seating
        self._turns.append(turns)

    def add_setups(self, setups: dict[str, Numbers]) -> None:
        self._setups.append(setups)

    def finish(self, numbers: Numbers, outcomes: Outcomes) -> TurnLog:
        games, moves = self._joined("game"), self._joined("move")
        lengths = np.bincount(games, minlength=self._games)
        starts = np.concatenate([[0], np.cumsum(lengths)])
        order = np.empty(len(games), np.intp)
        order[starts[games] + moves - 1] = np.arange(len(games))
        turns = {"game": np.repeat(numbers.ravel(), lengths)}
        turns |= {name: self._joined(name).take(order) for name in self._turns[0] if name != "game"}
        setups = {
            name: np.stack([each[name] for each in self._setups], axis=1).ravel()
            for name in self._setups[0]
        }
        return TurnLog(numbers, outcomes, setups, turns, starts)

    def _joined(self, name: str) -> Numbers:
        return np.concatenate([each[name] for each in self._turns])
