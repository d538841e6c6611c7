"""Running tasks on threads, processes or a Dask cluster, through joblib."""

import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import joblib

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.values import whole_number
from splendor_sim.language.model import Strategy
from splendor_sim.players.registry import kind_of
from splendor_sim.runs import BACKENDS, MAX_JOBS
from splendor_sim.runs.workers.pool import PacedBackend, Pool
from splendor_sim.runs.workers.processes import ProcessPool
from splendor_sim.runs.workers.threads import ThreadPool

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Machines:
    """Where games are played, and whether progress is shown. It changes no result."""

    jobs: int | None = None
    backend: str | None = None
    scheduler: str | None = None
    progress: bool = False

    def workers(self, strategies: Iterable[Strategy]) -> AbstractContextManager["Workers"]:
        """On the backend that was asked for, or else the one that suits these strategies."""
        backend = self.backend
        if backend is None and self.scheduler is None:
            backend = best_backend(strategies, self.jobs)
        return workers(self.jobs, backend, self.scheduler)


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


def best_backend(strategies: Iterable[Strategy], jobs: int | None = None) -> str:
    """Threads start at once, but cannot share out strategies that hold Python's lock."""
    holds_lock = any(kind_of(strategy).holds_python_lock for strategy in strategies)
    return "processes" if holds_lock and count_jobs(jobs) > 1 else "threads"


@contextmanager
def workers(
    jobs: int | None = None, backend: str | None = None, scheduler: str | None = None
) -> Iterator[Workers]:
    """Workers for the `with` block: by default a thread for each core.

    For processes and Dask, functions, tasks and results must be picklable.
    """
    if backend is not None and backend not in BACKENDS:
        raise unknown("backend", backend, BACKENDS)
    if scheduler is not None and backend not in (None, "dask"):
        raise InputError(f"a scheduler needs the dask backend, not {backend}")
    size = count_jobs(jobs)
    if backend == "dask" or scheduler is not None:
        pool = _cluster_pool(size, scheduler)
    else:
        pool = ProcessPool(size) if backend == "processes" else ThreadPool(size)
    with closing(Workers(pool)) as opened:
        yield opened


def _cluster_pool(size: int, scheduler: str | None) -> Pool:
    try:
        from splendor_sim.runs.workers.cluster import ClusterPool
    except ImportError as error:
        raise InputError(
            "the dask backend needs the extra [dask]: pip install 'dask[distributed]'"
        ) from error
    return ClusterPool(size, scheduler)
