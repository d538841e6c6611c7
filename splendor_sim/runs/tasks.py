"""What a worker's task returns, and how it learns that it is no longer wanted."""

import threading
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError
from contextvars import ContextVar
from typing import Any, NamedTuple

from splendor_sim.players.external.hosting import Host, MoveTimes

WORKER_DIED = "a worker process died, perhaps for lack of memory"

Call = Callable[[], Any]


class Answer(NamedTuple):
    """A task's result or error. Errors travel as values, so that they are raised in task order."""

    result: Any
    error: BaseException | None = None
    move_times: Mapping[str, MoveTimes] = {}
    """Of the foreign strategies in the task, by label."""

    def for_another_process(self) -> "Answer":
        """Copies an error's traceback into a note, since pickling drops it."""
        if self.error is not None:
            lines = traceback.format_exception(self.error)
            self.error.add_note(f"In a worker process:\n{''.join(lines)}")
        return self


def attempt(call: Call) -> Answer:
    """Makes a call. Even Ctrl-C is returned, or joblib would drop the earlier tasks' results."""
    try:
        return Answer(call())
    except BaseException as error:
        return Answer(None, error)


def attempt_hosted(host: Host, call: Call) -> Answer:
    """Makes a call that runs foreign code, which `host` keeps loaded and times."""
    return host.run(lambda: attempt(call))._replace(move_times=host.take_times())


_abandoned: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)


def tick() -> None:
    """Ends the calling task if its result is no longer wanted.

    A thread cannot be killed, so slow tasks call this often.
    """
    if (abandoned := _abandoned.get()) and abandoned.is_set():
        raise CancelledError


def run_unless(abandoned: threading.Event, answer: Callable[[], Answer]) -> Answer:
    """Runs a task in which `tick` raises once `abandoned` is set."""
    token = _abandoned.set(abandoned)
    try:
        tick()
        return answer()
    finally:
        _abandoned.reset(token)
