"""What runs tasks, and the joblib backend that feeds it."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from typing import Any, Protocol

from joblib.parallel import ParallelBackendBase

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
    """Has joblib send out a task when a result is read.

    joblib's own backends send one whenever another finishes, so results pile up before a slow
    disk. They also raise errors out of order, and wait for ever if a Dask cluster is lost.
    """

    supports_return_generator = True

    def __init__(self, pool: Pool) -> None:
        super().__init__(nesting_level=0)
        self._pool = pool
        self.unread: dict[Future[Any], Callable[[], None]] = {}

    @property
    def window(self) -> int:
        """How many tasks may be queued, running or waiting to be read."""
        return 2 * self._pool.size + 2

    def effective_n_jobs(self, n_jobs: int) -> int:
        return 2  # With 1, joblib would bypass the pool. Beyond that, the window decides.

    def submit(self, func: Callable[[], Any], callback: Callable[[], None]) -> Future[Any]:
        future = self._pool.submit(func)
        self.unread[future] = callback
        return future

    def retrieve_result(self, out: Future[Any], timeout: float | None = None) -> Any:
        while not wait([out], SECONDS_BETWEEN_CHECKS).done:
            self._pool.check(None)
        if error := CancelledError() if out.cancelled() else out.exception():
            self._pool.check(error)
            raise error
        send_next = self.unread.pop(out)
        send_next()
        return out.result()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        self._pool.abandon()
        self.unread.clear()
