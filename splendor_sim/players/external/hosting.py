"""Runs foreign code under watch: loads it once, times its answers and describes its failures."""

import sys
import sysconfig
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from splendor_sim.errors import InputError, RunError
from splendor_sim.language.model import Strategy


class TimeLimit(NamedTuple):
    """How long one may take to load, or to give one answer."""

    seconds: float
    """0 is no limit."""
    for_each_further_game: float = 0
    """For a batched strategy, which is asked about many games at once."""

    def for_games(self, games: int) -> float:
        return self.seconds + self.for_each_further_game * (games - 1)


DEFAULT_TIME_LIMIT, NO_TIME_LIMIT = TimeLimit(60, 10), TimeLimit(0)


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


Loaded = TypeVar("Loaded")

_current: ContextVar["Host"] = ContextVar("host")


class Host:
    def __init__(self, watch: Watch, is_worker: bool = False) -> None:
        """A worker's process is there only to play, and is watched by the one that started it."""
        self.watch, self.is_worker = watch, is_worker
        self.on_closing = ExitStack()
        self._loaded: dict[Strategy, Any] = {}

    def loaded(self, strategy: Strategy, load: Callable[[], Loaded]) -> Loaded:
        """A strategy is loaded, or its program started, only once."""
        if strategy not in self._loaded:
            self._loaded[strategy] = load()
        found: Loaded = self._loaded[strategy]
        return found

    @contextmanager
    def asking(self, question: Question) -> Iterator[None]:
        """All foreign code runs in such a block."""
        self.watch.hear(question)
        try:
            with redirect_stdout(sys.stderr):
                yield
        finally:
            self.watch.hear(None)

    def run(self, call: Callable[[], Loaded]) -> Loaded:
        """The players that the call makes belong to this host."""
        token = _current.set(self)
        try:
            return call()
        finally:
            _current.reset(token)

    def close(self) -> None:
        self._loaded.clear()
        self.on_closing.close()


def current_host() -> Host:
    """Outside `Host.run`, each player has a host of its own."""
    return _current.get(None) or Host(Watch())


STORED_SOURCE = "<strategy>"
"""The file name of code that has no file."""


@cache
def is_users_file(name: str) -> bool:
    """It is no part of Python, of an installed library or of this package."""
    path = Path(name)
    if name.startswith("<frozen") or {"site-packages", "dist-packages"} & set(path.parts):
        return False
    ours, standard = Path(__file__).parents[2], sysconfig.get_path("stdlib")
    return not (path.is_relative_to(ours) or path.is_relative_to(standard))


def described(error: BaseException) -> str:
    """With the last line of the user's own code that it passed through."""
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        name = frame.f_code.co_filename
        if name == STORED_SOURCE:
            place = f" at line {line}"
        elif is_users_file(name):
            place = f" at line {line} of {Path(name).name}"
    words = " ".join(str(error).split())
    return f"{type(error).__name__}{place}" + (f": {words}" if words else "")
