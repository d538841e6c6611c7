"""Knowing which foreign strategy is being waited for, so that a failure can name it."""

import sys
import time
from typing import NamedTuple

from splendor_sim.errors import InputError, RunError
from splendor_sim.players.foreign import DEFAULT_TIME_LIMIT

SECONDS_BEFORE_A_NOTE = 5.0
_LONGEST_GAP = 1.0
"""A longer gap between two checks means that this process was suspended, which is not counted."""


class Question(NamedTuple):
    """What a strategy has been asked."""

    label: str
    place: str
    """Such as `game 4, turn 7`."""

    def failure(self, problem: str) -> RunError:
        return RunError(f"{self.label}: {self.place}: {problem}")


def check_time_limit(seconds: float) -> float:
    if not seconds >= 0:
        raise InputError(f"the time limit is a number of seconds, or 0 for none, not {seconds:g}")
    return float(seconds)


class Watch:
    """Times each question. It has no thread of its own: whoever waits calls `check` often."""

    def __init__(self, limit: float = DEFAULT_TIME_LIMIT, noted: set[str] | None = None) -> None:
        """A limit of 0 is none. Watches that share `noted` name a slow strategy once in all."""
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
        if 0 < self._limit < self._silence:
            raise question.failure(
                f"it gave no answer within {self._limit:g} s; --time-limit allows more"
            )
        if self._silence > SECONDS_BEFORE_A_NOTE and question.label not in self._noted:
            self._noted.add(question.label)
            limit = f" The time limit is {self._limit:g} s." if self._limit else ""
            print(f"Waiting for {question.label} ({question.place}).{limit}", file=sys.stderr)
