"""Runs foreign code under watch: loads it once, times its answers and describes its failures."""

import sys
import sysconfig
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from splendor_sim.errors import InputError, RunError

Result = TypeVar("Result")

SECONDS_BEFORE_A_NOTE = 5.0
STORED_SOURCE = "<strategy>"
"""The file name that tracebacks give to code that has no file."""
_LONGEST_GAP = 1.0
"""A longer gap between two checks means that this process was suspended, which is not counted."""
_SLOWDOWN_ALLOWED = 4
"""A piece of a split batch may take this many times as long as the slowest piece before it."""


class TimeLimit(NamedTuple):
    """How long a foreign strategy may take to load, or to give one answer."""

    seconds: float
    """0 is no limit."""
    for_one_game: float = 0
    """If set, a batch that overruns `seconds` is split, and its first game gets this long."""


DEFAULT_TIME_LIMIT, NO_TIME_LIMIT = TimeLimit(60, 10), TimeLimit(0)


def time_limit_of(seconds: float | None) -> TimeLimit:
    """Checks a user's limit. It holds for every answer, however many games that is about."""
    if seconds is None:
        return DEFAULT_TIME_LIMIT
    if not seconds >= 0:
        raise InputError(f"the time limit is a number of seconds, or 0 for none, not {seconds:g}")
    return TimeLimit(float(seconds))


class Question(NamedTuple):
    """Says which strategy is being asked, and about what, so that a failure can name both."""

    label: str
    place: str
    """Such as `game 4, turn 7`."""
    games: int = 1
    slowest_piece: float | None = None
    """Only for a piece of a split batch: the seconds that the slowest earlier piece took."""
    hint: str = ""
    """Added to the error if no answer comes."""

    def failure(self, problem: str) -> RunError:
        return RunError(f"{self.label}: {self.place}: {problem}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turns whatever foreign code raises, but for Ctrl-C, into a failure of this question."""
        try:
            yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise self.failure(f"it raised {described(error)}") from error


class BatchTooSlow(RunError):
    """A batched strategy has overrun the default limit, and may be either stuck or slow.

    To find out which, run the task again in a new worker, with `label` in `Host.split_labels`.
    """

    label: str


class Watchdog:
    """Enforces the time limit. It has no thread of its own: whoever waits calls `check` often."""

    def __init__(
        self, limit: TimeLimit = DEFAULT_TIME_LIMIT, noted: set[str] | None = None
    ) -> None:
        """Starts with no question open.

        `noted` has the labels of the slow strategies that the user has been told about.
        """
        self._limit, self._noted = limit, set() if noted is None else noted
        self.start_clock(None)

    def start_clock(self, question: Question | None) -> None:
        """Starts the clock for a question. None means that the last one has been answered."""
        self.question, self._silence, self._checked = question, 0.0, time.monotonic()

    def check(self) -> None:
        """Raises RunError if the answer is overdue. Before that, says once who is waited for."""
        before, self._checked = self._checked, time.monotonic()
        if (question := self.question) is None:
            return
        self._silence += min(self._checked - before, _LONGEST_GAP)
        limit = self._limit.seconds
        if question.slowest_piece is not None:
            limit = self._limit.for_one_game + round(_SLOWDOWN_ALLOWED * question.slowest_piece)
        if 0 < limit < self._silence:
            raise self._overdue(question, limit)
        if self._silence > SECONDS_BEFORE_A_NOTE and question.label not in self._noted:
            self._noted.add(question.label)
            until = f" It has {limit:g} s; --time-limit changes that." if limit else ""
            print(f"Waiting for {question.label} ({question.place}).{until}", file=sys.stderr)

    def _overdue(self, question: Question, limit: float) -> RunError:
        if self._limit.for_one_game and question.games > 1 and question.slowest_piece is None:
            slow = BatchTooSlow(
                f"{question.label} gave no answer for {question.games:,} games within {limit:g} s, "
                "so it is asked about fewer at a time."
            )
            slow.label = question.label
            return slow
        problem = f"it gave no answer within {limit:g} s; --time-limit allows more"
        return question.failure(problem + question.hint)


@dataclass(frozen=True)
class MoveTimes:
    """How long a foreign strategy took over its answers, without loading or the engine's work."""

    seconds: float = 0.0
    moves: int = 0
    """The turns in which it made at least one decision."""
    longest: float = 0.0
    """The seconds of its slowest answer, which for a batched strategy is about many games."""

    def __add__(self, other: "MoveTimes") -> "MoveTimes":
        return MoveTimes(
            self.seconds + other.seconds, self.moves + other.moves, max(self.longest, other.longest)
        )


class Host:
    """Keeps loaded bots and running programs between games. Each worker has one."""

    def __init__(self, watchdog: Watchdog, is_worker: bool = False) -> None:
        """Starts with nothing loaded.

        `is_worker` says that this process exists only to play, and that its parent times it.
        """
        self.watchdog, self.is_worker = watchdog, is_worker
        self.on_closing = ExitStack()
        self.split_labels: set[str] = set()
        """The batched strategies that are too slow to be shown a whole batch at once."""
        self._loaded: dict[Hashable, Any] = {}
        self._times: defaultdict[str, MoveTimes] = defaultdict(MoveTimes)

    def loaded(self, strategy: Hashable, load: Callable[[], Result]) -> Result:
        """Calls `load` the first time that a strategy is wanted, and then reuses the result."""
        if strategy not in self._loaded:
            self._loaded[strategy] = load()
        found: Result = self._loaded[strategy]
        return found

    @contextmanager
    def asking(self, question: Question, moves: int | None = None) -> Iterator[None]:
        """Puts a block of foreign code under the time limit, and its prints on standard error.

        For a decision, give how many new `moves` it begins. Its time is then counted.
        """
        self.watchdog.start_clock(question)
        try:
            with redirect_stdout(sys.stderr):
                started = time.perf_counter()
                yield
                seconds = time.perf_counter() - started
        finally:
            self.watchdog.start_clock(None)
        if moves is not None:
            self._times[question.label] += MoveTimes(seconds, moves, seconds)

    def take_times(self) -> dict[str, MoveTimes]:
        """Returns each strategy's times since the last call, by label."""
        times, self._times = self._times, defaultdict(MoveTimes)
        return dict(times)

    def run(self, call: Callable[[], Result]) -> Result:
        """Makes a call, during which `current_host` is this host."""
        token = _current.set(self)
        try:
            return call()
        finally:
            _current.reset(token)

    def close(self) -> None:
        """Forgets the bots, and stops the programs."""
        self._loaded.clear()
        self.on_closing.close()

    def __reduce__(self) -> tuple[type["Host"], tuple[Watchdog]]:
        """A copy has the same time limit, and loads its own bots and programs."""
        return Host, (self.watchdog,)


_current: ContextVar[Host] = ContextVar("host")


def current_host() -> Host:
    """The host of the enclosing `Host.run`, or else a new one."""
    return _current.get(None) or Host(Watchdog())


@cache
def is_users_file(name: str) -> bool:
    """Whether a source file is no part of Python, of an installed library or of this package."""
    path = Path(name)
    if name.startswith("<frozen") or {"site-packages", "dist-packages"} & set(path.parts):
        return False
    ours, standard = Path(__file__).parents[2], sysconfig.get_path("stdlib")
    return not (path.is_relative_to(ours) or path.is_relative_to(standard))


def described(error: BaseException) -> str:
    """An exception in one line, with the last line of the user's code that it passed through."""
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        name = frame.f_code.co_filename
        if name == STORED_SOURCE:
            place = f" at line {line}"
        elif is_users_file(name):
            place = f" at line {line} of {Path(name).name}"
    words = " ".join(str(error).split())
    return f"{type(error).__name__}{place}" + (f": {words}" if words else "")
