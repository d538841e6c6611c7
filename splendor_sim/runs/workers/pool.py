"""The interface of a pool of workers, and the joblib backend that gives one its tasks."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from typing import Any, Protocol

from joblib import ParallelBackendBase

SECONDS_BETWEEN_CHECKS = 0.25


class Pool(Protocol):
    @property
    def size(self) -> int:
        """How many tasks can run at once."""

    def submit(self, call: Callable[[], Any]) -> Future[Any]: ...

    def check(self, error: BaseException | None) -> None:
        """Raises RunError if the workers are lost, or if a task's error means that they are."""

    def abandon(self) -> None:
        """Says that the results of the tasks sent so far are no longer wanted."""

    def close(self) -> None:
        """Ends the workers, without waiting for their tasks."""


class PacedBackend(ParallelBackendBase):  # type: ignore[misc]
    """Tells joblib that a task is complete only when its result is wanted.

    joblib sends out a task whenever another completes. With its own backends, results therefore
    pile up before a slow disk. They also raise errors out of order, and wait for ever if a Dask
    cluster is lost.
    """

    supports_retrieve_callback = True

    def __init__(self, pool: Pool) -> None:
        super().__init__(nesting_level=0)
        self._pool = pool
        self._sent: deque[tuple[Future[Any], Callable[[Future[Any]], None]]] = deque()

    def effective_n_jobs(self, n_jobs: int) -> int:
        return 2  # With 1, joblib would bypass the pool. Beyond that, `pre_dispatch` decides.

    def submit(self, func: Callable[[], Any], callback: Callable[[Any], None]) -> Future[Any]:
        future = self._pool.submit(func)
        self._sent.append((future, callback))
        return future

    def complete_oldest(self) -> bool:
        """Waits for the oldest task, and raises its error if it has one. False if none is left."""
        if not self._sent:
            return False
        future, callback = self._sent.popleft()
        while not wait([future], SECONDS_BETWEEN_CHECKS).done:
            self._pool.check(None)
        if error := CancelledError() if future.cancelled() else future.exception():
            self._pool.check(error)
            raise error
        callback(future)
        return True

    def retrieve_result_callback(self, out: Future[Any]) -> Any:
        return out.result()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        self._pool.abandon()
