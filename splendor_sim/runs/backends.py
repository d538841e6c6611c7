"""Sets joblib up for threads and for processes. `cluster.py` does the same for Dask.

Each backend adds only what joblib lacks: a way to stop a thread's task, and processes that leave
Ctrl-C to their parent and end with it.
"""

import atexit
import multiprocessing
import os
import pickle
import shutil
import signal
import tempfile
import threading
import weakref
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Protocol

import cloudpickle
import joblib
from joblib.externals.loky import BrokenProcessPool

from splendor_sim.errors import RunError
from splendor_sim.runs.tasks import WORKER_DIED, Answer, Call, attempt, run_unless

_SECONDS_FOR_LAST_TASKS = 30


class Backend(Protocol):
    size: int
    """How many tasks can run at once."""

    def run(self, calls: Iterator[Call], count: int) -> Generator[Answer, None, None]:
        """The answers in order. `count` calls are ready now, and more may follow."""

    def close(self) -> None:
        """Ends the work, without waiting for tasks."""


def jobs_of(calls: Iterator[Callable[[], object]]) -> Iterator[object]:
    """The calls in the form that `joblib.Parallel` takes."""
    return (joblib.delayed(call)() for call in calls)


_threads: weakref.WeakSet[threading.Thread] = weakref.WeakSet()


@atexit.register
def _wait_for_threads() -> None:
    """Waits at exit for joblib's threads, or Python would unload the engine from under them."""
    for thread in list(_threads):
        thread.join(_SECONDS_FOR_LAST_TASKS)


class Threads:
    """joblib's threading backend. The engine releases Python's lock, so threads use every core."""

    def __init__(
        self,
        size: int,
        answer: Callable[[Call], Answer] = attempt,
        close: Callable[[], None] = lambda: None,
    ) -> None:
        """Prepares so many threads, which pass each call to `answer`.

        Foreign code has an `answer` of its own, whose processes `close` ends.
        """
        self.size, self._answer, self.close = size, answer, close

    def run(self, calls: Iterator[Call], count: int) -> Generator[Answer, None, None]:
        abandoned, reader = threading.Event(), threading.current_thread()

        def answer(call: Call) -> Answer:
            if threading.current_thread() is not reader:
                _threads.add(threading.current_thread())
            return run_unless(abandoned, partial(self._answer, call))

        # With `n_jobs=1`, joblib makes the calls in this very thread.
        threads, at_once = min(self.size, count), 2 * self.size
        if threads < min(2, count) and self._answer is attempt:
            threads, at_once = 2, 1  # One job plays on while this thread waits for the disk.
        parallel = joblib.Parallel(
            threads, "threading", return_as="generator", batch_size=1, pre_dispatch=at_once
        )
        with closing(parallel(jobs_of(partial(answer, call) for call in calls))) as answers:
            try:
                for each in answers:  # noqa: UP028 (`yield from` would close `answers` too early)
                    yield each
            finally:
                abandoned.set()


class Processes:
    """joblib's loky backend, for strategies that hold Python's lock.

    Answers come back in files. loky's workers share one pipe, and if one is killed half-way
    through a long message there, its parent waits for ever.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self._folder = Path(tempfile.mkdtemp(prefix="splendor-sim-"))

    def run(self, calls: Iterator[Call], count: int) -> Generator[Answer, None, None]:
        parallel = joblib.Parallel(
            self.size,
            "loky",
            return_as="generator",
            batch_size=1,
            max_nbytes=None,
            initializer=_follow_parent,
            initargs=_lifeline()[:1],
        )
        filed = (partial(_answer_in_file, self._folder, call) for call in calls)
        try:
            with _safe_path(), parallel, _started(parallel, jobs_of(filed)) as paths:
                for path in paths:
                    content = path.read_bytes()
                    path.unlink()
                    yield pickle.loads(content)
        except BrokenProcessPool as error:
            raise RunError(WORKER_DIED) from error

    def close(self) -> None:
        """The idle workers stay, as joblib reuses them."""
        shutil.rmtree(self._folder, ignore_errors=True)


def _started(
    parallel: joblib.Parallel, jobs: Iterator[object]
) -> "closing[Generator[Path, None, None]]":
    with interrupts_held():
        return closing(parallel(jobs))


@contextmanager
def _safe_path() -> Iterator[None]:
    """Python processes started in this block do not import from the working folder at start-up,
    where a user's `random.py` would shadow the standard one."""
    was_set = "PYTHONSAFEPATH" in os.environ
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    try:
        yield
    finally:
        if not was_set:
            os.environ.pop("PYTHONSAFEPATH", None)


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Processes started in this block ignore Ctrl-C, even while they are still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Started later, it would lift the hold.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@cache
def _lifeline() -> tuple[Connection, Connection]:
    """A pipe to which nothing is written. Workers read it, and see it close when we die."""
    return multiprocessing.Pipe(duplex=False)


_answer_folders: set[Path] = set()
"""In a worker: where it has put answers."""


def _follow_parent(lifeline: Connection) -> None:
    """Starts each worker. Left to loky, it would outlive a killed parent by minutes."""

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        for folder in list(_answer_folders):
            shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _answer_in_file(folder: Path, call: Call) -> Path:
    _answer_folders.add(folder)
    answer = attempt(call).for_another_process()
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
        cloudpickle.dump(answer, file)
    return Path(file.name)
