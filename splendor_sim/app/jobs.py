"""Slow work, such as searching and compiling, done in the background while pages ask after it.

Each kind of work has a queue and threads of its own, so that none can hold up another, or a move.
"""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from splendor_sim import progress

Result = TypeVar("Result")

_THREADS = {"preparing": 3, "glancing": 1, "searching": 1, "reading": 1, "reviewing": 1}
_MOST_IN_A_QUEUE, _RESULTS_KEPT = 8, 64
_SECONDS_TO_WAIT = 0.5
_SECONDS_OF_SILENCE = 3
"""Work that nobody has asked about for so long is dropped, unless it has been begun."""


@dataclass
class Progress:
    text: str
    done: int = 0
    total: int = 0
    """0 if it is not known."""


class Waiting(Exception):
    """The work is not done yet. The same request is to be made again."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress


@dataclass
class _Job:
    queue: str
    progress: Progress
    is_wanted: Callable[[], bool]
    asked: float = 0
    future: Future[Any] = field(init=False)

    def run(self, work: Callable[[], Any]) -> Any:
        if time.monotonic() - self.asked > _SECONDS_OF_SILENCE or not self.is_wanted():
            raise Waiting(self.progress)
        progress.listener.set(self._advance)
        return work()

    def _advance(self, description: str, count: int, total: int) -> None:
        done = self.progress.done * (description == self.progress.text) + count
        self.progress = Progress(description, done, total)


class Jobs:
    def __init__(self) -> None:
        self._pools = {queue: ThreadPoolExecutor(size) for queue, size in _THREADS.items()}
        self._jobs: dict[Hashable, _Job] = {}
        self._lock = threading.Lock()

    def result(
        self,
        queue: str,
        key: Hashable,
        work: Callable[[], Result],
        text: str,
        is_wanted: Callable[[], bool] = lambda: True,
        seconds: float = _SECONDS_TO_WAIT,
    ) -> Result:
        """Gives the result of the work with this key, or starts it and raises `Waiting`."""
        with self._lock:
            job = self._jobs.pop((queue, key), None) or _Job(queue, Progress(text), is_wanted)
            is_new, job.asked = not job.asked, time.monotonic()
            if is_new:
                self._make_room(job)
                job.future = self._pools[queue].submit(job.run, work)
            self._jobs[queue, key] = job
        if not wait([job.future], seconds).done:
            raise Waiting(job.progress)
        if job.future.exception():
            with self._lock:
                self._jobs.pop((queue, key), None)
        result: Result = job.future.result()
        return result

    def close(self) -> None:
        for pool in self._pools.values():
            pool.shutdown(wait=False, cancel_futures=True)

    def _make_room(self, new: _Job) -> None:
        """Forgets the oldest results. If the queue is full, the new job has to ask again."""
        done = [key for key, job in self._jobs.items() if job.future.done()]
        for key in done[:-_RESULTS_KEPT]:
            del self._jobs[key]
        queued = (job for job in self._jobs.values() if job.queue == new.queue)
        if sum(not job.future.done() and job.is_wanted() for job in queued) >= _MOST_IN_A_QUEUE:
            raise Waiting(Progress("Waiting for other tabs"))
