"""Runs tasks in order on threads, processes or a Dask cluster, through joblib."""

import warnings
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import joblib

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.values import whole_number
from splendor_sim.language.model import Strategy
from splendor_sim.players.external.hosting import (
    DEFAULT_TIME_LIMIT,
    NO_TIME_LIMIT,
    Host,
    MoveTimes,
    TimeLimit,
    Watchdog,
)
from splendor_sim.players.external.passed_bots import PassedBot
from splendor_sim.players.registry import any_foreign, kind_of
from splendor_sim.progress import note
from splendor_sim.runs import BACKENDS, MAX_JOBS
from splendor_sim.runs.backends import Backend, Processes, Threads
from splendor_sim.runs.supervised import Supervisor
from splendor_sim.runs.tasks import Answer, Call, attempt_hosted, tick
from splendor_sim.variants.variant import Variant

__all__ = ["Machines", "Workers", "count_jobs", "tick", "workers"]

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
        """Workers on the backend that was asked for, or else the one that suits the strategies."""
        backend, jobs = self.backend, count_jobs(self.jobs)
        if self._stays_here(strategies):
            host = Host(Watchdog(self.time_limit))
            here = Threads(1, partial(attempt_hosted, host), host.close)
            return closing(Workers(here, strategies))
        # Threads start at once, but cannot share out strategies that hold Python's lock.
        holds_lock = any(kind_of(strategy).holds_python_lock for strategy in strategies)
        if backend is None and self.scheduler is None and holds_lock and many_tasks:
            backend = "processes"
        time_limit = self.time_limit if any_foreign(strategies) else None
        return closing(Workers(_backend(jobs, backend, self.scheduler, time_limit), strategies))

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
    """Runs tasks in parallel, and gives their results in order. `Machines.workers` makes one."""

    def __init__(self, backend: Backend, strategies: Sequence[Strategy] = ()) -> None:
        self._backend, self._current_map = backend, ExitStack()
        self.strategies = strategies
        """Those that it was opened for."""
        self.move_times: defaultdict[str, MoveTimes] = defaultdict(MoveTimes)
        """Of each foreign strategy, by label, in the results read so far."""

    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Generator[Result, None, None]:
        """The results in task order. Tasks are taken only a little ahead of the reader.

        Starting another map, or leaving the `with` block, abandons what is left of this one.
        A slow function should often call `tick`, which then stops it.
        """
        self._current_map.close()
        calls = (partial(function, task) for task in tasks)
        return self._current_map.enter_context(closing(self._results(calls)))

    def prepare(self, variant: Variant, strategies: Sequence[Strategy]) -> None:
        """Loads all that these games need, so that a fault or a wait comes before any progress."""
        from splendor_sim.players.matches import prepare

        if any_foreign(strategies):
            list(self.map(partial(prepare, variant), [strategies]))
        else:
            prepare(variant, strategies)

    def close(self) -> None:
        with closing(self._backend):
            self._current_map.close()

    def _results(self, calls: Iterator[Call]) -> Generator[Result, None, None]:
        """Feeds joblib through a window of calls, which moves on as each result is read.

        Left alone, joblib starts a task whenever another ends, and results pile up before a slow
        disk. If it reaches the end of the window, its call finishes, and we make another.
        """
        backend, window = self._backend, deque[Call]()

        def drained(size: int) -> Iterator[Call]:
            while window and backend.size <= size:  # A cluster that grows gets a wider window.
                yield window.popleft()

        while True:
            size = backend.size
            window.extend(islice(calls, max(4 * size + 4 - len(window), 0)))
            if not window:
                return
            answers = backend.run(drained(size), len(window))
            try:
                for answer in answers:
                    yield self._opened(answer)
                    window.extend(islice(calls, 1))
            finally:
                with warnings.catch_warnings(action="ignore"):  # joblib warns of unread tasks.
                    answers.close()

    def _opened(self, answer: Answer) -> Any:
        if answer.error is not None:
            raise answer.error
        for label, times in answer.move_times.items():
            self.move_times[label] += times
        return answer.result


def count_jobs(jobs: int | None) -> int:
    """Checks a number of jobs. The default is one for each core."""
    return int(joblib.cpu_count()) if jobs is None else whole_number(jobs, 1, MAX_JOBS, "jobs")


def workers(
    jobs: int | None = None,
    backend: str | None = None,
    scheduler: str | None = None,
    time_limit: TimeLimit | None = None,
) -> AbstractContextManager[Workers]:
    """Workers for a `with` block: by default a thread for each core.

    Give `time_limit` if the tasks run foreign code. For that, for processes and for Dask,
    functions, tasks and results must be picklable.
    """
    return closing(Workers(_backend(count_jobs(jobs), backend, scheduler, time_limit)))


def _backend(
    size: int, name: str | None, scheduler: str | None, time_limit: TimeLimit | None
) -> Backend:
    if name is not None and name not in BACKENDS:
        raise unknown("backend", name, BACKENDS)
    if scheduler is not None and name not in (None, "dask"):
        raise InputError(f"a scheduler needs the dask backend, not {name}")
    if name == "dask" or scheduler is not None:
        try:
            from splendor_sim.runs.cluster import Cluster
        except ImportError as error:
            raise InputError(
                "the dask backend needs the extra [dask]: pip install 'dask[distributed]'"
            ) from error
        return Cluster(size, scheduler, time_limit)
    if time_limit is not None:  # Each thread only waits for its supervised process.
        supervisor = Supervisor(time_limit)
        return Threads(size, supervisor.answer, supervisor.close)
    return Processes(size) if name == "processes" and size > 1 else Threads(size)
