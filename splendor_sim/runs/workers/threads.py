"""Worker threads. A thread cannot be killed, so a slow task asks whether it is still wanted."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from splendor_sim.players.external.hosting import Host, TimeLimit, Watch

_current = threading.local()


def tick() -> None:
    """Ends the calling task if its result is no longer wanted. Slow tasks call this often."""
    abandoned = getattr(_current, "abandoned", None)
    if abandoned is not None and abandoned.is_set():
        raise CancelledError


def _run(call: Callable[[], Any], abandoned: threading.Event) -> Any:
    _current.abandoned = abandoned
    tick()
    return call()


class ThreadPool:
    def __init__(self, size: int) -> None:
        self.size = size
        self._executor = ThreadPoolExecutor(size)
        self._abandoned = threading.Event()

    def submit(self, call: Callable[[], Any]) -> Future[Any]:
        return self._executor.submit(_run, call, self._abandoned)

    def check(self, error: BaseException | None) -> None:
        """A task that fails says why itself."""

    def abandon(self) -> None:
        self._abandoned.set()
        self._abandoned = threading.Event()

    def close(self) -> None:
        self._abandoned.set()
        self._executor.shutdown(wait=False)


class HostThread(ThreadPool):
    """One thread that runs foreign code in this process. Only a program can be timed here."""

    def __init__(self, time_limit: TimeLimit) -> None:
        super().__init__(1)
        self._host = Host(Watch(time_limit))

    def submit(self, call: Callable[[], Any]) -> Future[Any]:
        return super().submit(partial(self._host.run, call))

    def close(self) -> None:
        super().close()
        self._host.close()
