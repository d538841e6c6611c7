"""Knowing which foreign strategy is being waited for, so that a failure can name it."""

import sys
import time
from typing import NamedTuple

from splendor_sim.errors import InputError, RunError
from splendor_sim.players.foreign import DEFAULT_TIME_LIMIT, TimeLimit

SECONDS_BEFORE_A_NOTE = 5.0
_LONGEST_GAP = 1.0
"""A longer gap between two checks means that this process was suspended, which is not counted."""


class Question(NamedTuple):
    """What a strategy has been asked."""

    label: str
    place: str
    """Such as `game 4, turn 7`."""
    games: int = 1

    def failure(self, problem: str) -> RunError:
        return RunError(f"{self.label}: {self.place}: {problem}")


def time_limit_of(seconds: float | None) -> TimeLimit:
    """A limit that is given holds for every answer, however many games that is about."""
    if seconds is None:
        return DEFAULT_TIME_LIMIT
    if not seconds >= 0:
        raise InputError(f"the time limit is a number of seconds, or 0 for none, not {seconds:g}")
    return TimeLimit(float(seconds))


class Watch:
    """Times each question. It has no thread of its own: whoever waits calls `check` often."""

    def __init__(
        self, limit: TimeLimit = DEFAULT_TIME_LIMIT, noted: set[str] | None = None
    ) -> None:
        """Watches that share `noted` name a slow strategy once in all."""
        self._limit, self._noted = limit, set() if noted is None else noted
        self.hear(None)

    def hear(self, question: Question | None) -> None:
        """A question has been put or, for None, answered."""
        self.question, self._silence, self._checked = question, 0.0, time.monotonic()

    def check(self) -> None:
        before, self._checked = self._checked, time.monotonic()
        if (question := self.question) is None:
            return
        self._silence += min(self._checked - before, _LONGEST_GAP)
        limit = self._limit.for_games(question.games)
        if 0 < limit < self._silence:
            raise question.failure(
                f"it gave no answer within {limit:g} s; --time-limit allows more"
            )
        if self._silence > SECONDS_BEFORE_A_NOTE and question.label not in self._noted:
            self._noted.add(question.label)
            until = f" It has {limit:g} s; --time-limit changes that." if limit else ""
            print(f"Waiting for {question.label} ({question.place}).{until}", file=sys.stderr)
