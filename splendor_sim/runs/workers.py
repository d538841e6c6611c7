"""The interface of a pool of workers, and the joblib backend that gives one its tasks."""

import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, Protocol, TypeVar

import cloudpickle
import joblib
from joblib import ParallelBackendBase

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.values import whole_number
from splendor_sim.language.model import Strategy
from splendor_sim.players.external.hosting import (
    DEFAULT_TIME_LIMIT,
    NO_TIME_LIMIT,
    Host,
    TimeLimit,
    Watch,
)
from splendor_sim.players.external.passed_bots import PassedBot
from splendor_sim.players.registry import any_foreign, kind_of
from splendor_sim.runs import BACKENDS, MAX_JOBS
from splendor_sim.runs.progress import note
from splendor_sim.runs.supervised import Processes
from splendor_sim.variants.variant import Variant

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


class ProcessPool(ThreadPool):
    def __init__(self, size: int, time_limit: TimeLimit) -> None:
        super().__init__(size)
        self._processes = Processes(time_limit)

    def submit(self, call: Callable[[], Any]) -> Future[Any]:
        return super().submit(partial(self._processes.run, cloudpickle.dumps(call)))

    def close(self) -> None:
        super().close()
        self._processes.close()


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


Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Machines:
    """Where games are played, and whether progress is shown. It changes no result."""

    jobs: int | None = None
    backend: str | None = None
    scheduler: str | None = None
    progress: bool = False
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT

    def workers(
        self, strategies: Sequence[Strategy], many_tasks: bool = True
    ) -> AbstractContextManager["Workers"]:
        """On the backend that was asked for, or else the one that suits these strategies.

        Foreign code gets processes on any backend, since only there can it be stopped.
        """
        backend, is_foreign, jobs = self.backend, any_foreign(strategies), count_jobs(self.jobs)
        if self._stays_here(strategies):
            return closing(Workers(HostThread(self.time_limit)))
        if self.scheduler is None:
            # Threads start at once, but cannot share out strategies that hold Python's lock.
            holds_lock = any(kind_of(strategy).holds_python_lock for strategy in strategies)
            is_shared_out = backend is None and holds_lock and many_tasks and jobs > 1
            if is_shared_out or (is_foreign and backend in (None, "threads")):
                backend = "processes"
        return workers(jobs, backend, self.scheduler, self.time_limit if is_foreign else None)

    def _stays_here(self, strategies: Sequence[Strategy]) -> bool:
        """Whether foreign code is to be played in this very process, as a debugger needs."""
        passed = [each for each in strategies if isinstance(each.origin, PassedBot)]
        is_wanted = passed or (any_foreign(strategies) and self.time_limit == NO_TIME_LIMIT)
        if is_wanted and self.backend == "threads" and self.scheduler is None:
            return True
        for strategy in passed:
            if not strategy.origin.can_travel:
                problem = f"{strategy.label} cannot be pickled for a worker process"
                if self.backend or self.scheduler:
                    raise InputError(f'{problem}; use backend="threads"')
                note(f"{problem}, so it is played in this one, with no time limit.")
                return True
        return False


class Workers:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._current_map = ExitStack()

    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Generator[Result, None, None]:
        """The results in task order. Tasks are taken only a little ahead of the reader.

        Starting another map, or leaving the `with` block, abandons what is left of this one.
        A slow function should often call `threads.tick`, which then stops it.
        """
        self._current_map.close()
        return self._current_map.enter_context(closing(self._results(function, tasks)))

    def prepare(self, variant: Variant, strategies: Sequence[Strategy]) -> None:
        """Loads all that these games need, so that a fault or a wait comes before any progress."""
        from splendor_sim.players.matches import prepare

        if any_foreign(strategies):
            list(self.map(partial(prepare, variant), [strategies]))
        else:
            prepare(variant, strategies)

    def close(self) -> None:
        with closing(self._pool):
            self._current_map.close()

    def _results(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Generator[Result, None, None]:
        remaining = iter(tasks)
        for first in remaining:  # Again only if a cluster has grown, and can take more at once.
            size, backend = self._pool.size, PacedBackend(self._pool)
            parallel = joblib.Parallel(
                backend=backend, return_as="generator", batch_size=1, pre_dispatch=2 * size + 2
            )
            wanted = chain([first], self._until_larger_than(size, remaining))
            results = parallel(joblib.delayed(function)(task) for task in wanted)
            try:
                while backend.complete_oldest():
                    yield next(results)
                yield from results  # None are left, but joblib must see the end.
            finally:
                with warnings.catch_warnings(action="ignore"):  # joblib warns of unread tasks.
                    results.close()

    def _until_larger_than(self, size: int, tasks: Iterator[Task]) -> Iterator[Task]:
        for task in tasks:
            yield task
            if self._pool.size > size:
                return


def count_jobs(jobs: int | None) -> int:
    return int(joblib.cpu_count()) if jobs is None else whole_number(jobs, 1, MAX_JOBS, "jobs")


@contextmanager
def workers(
    jobs: int | None = None,
    backend: str | None = None,
    scheduler: str | None = None,
    time_limit: TimeLimit | None = None,
) -> Iterator[Workers]:
    """Workers for the `with` block: by default a thread for each core.

    For processes and Dask, functions, tasks and results must be picklable. `time_limit` is
    given if the tasks run foreign code.
    """
    if backend is not None and backend not in BACKENDS:
        raise unknown("backend", backend, BACKENDS)
    if scheduler is not None and backend not in (None, "dask"):
        raise InputError(f"a scheduler needs the dask backend, not {backend}")
    size = count_jobs(jobs)
    if backend == "dask" or scheduler is not None:
        pool = _cluster_pool(size, scheduler, time_limit)
    elif backend == "processes":
        pool = ProcessPool(size, time_limit or NO_TIME_LIMIT)
    else:
        pool = ThreadPool(size)
    with closing(Workers(pool)) as opened:
        yield opened


def _cluster_pool(size: int, scheduler: str | None, time_limit: TimeLimit | None) -> Pool:
    try:
        from splendor_sim.runs.cluster import ClusterPool
    except ImportError as error:
        raise InputError(
            "the dask backend needs the extra [dask]: pip install 'dask[distributed]'"
        ) from error
    return ClusterPool(size, scheduler, time_limit)
