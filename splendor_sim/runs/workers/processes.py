"""Worker processes that leave Ctrl-C to their parent, and do not outlive it."""

import os
import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from functools import partial
from typing import Any

import cloudpickle

from splendor_sim.errors import RunError
from splendor_sim.players.external.children import Child, ChildEnded
from splendor_sim.players.external.hosting import TimeLimit, Watch
from splendor_sim.runs.workers import serving
from splendor_sim.runs.workers.threads import ThreadPool

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"), "1"
)
_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {serving.__name__} import serve; serve()"


class Processes:
    """Each calling thread hands its task to a process, over pipes that only those two hold.

    So a worker that dies is always noticed, and one that stays silent can be ended. A worker says
    when it asks a foreign strategy something, so that either can be laid at the strategy's door.
    """

    def __init__(self, time_limit: TimeLimit) -> None:
        self._new_watch = partial(Watch, time_limit, set())
        self._lock, self._closed = threading.Lock(), False
        self._workers: list[Child] = []
        self._idle: list[Child] = []

    def run(self, task: bytes) -> Any:
        """Makes a pickled call in an idle process, or a new one."""
        with self._lock:
            if self._closed:
                raise CancelledError
            worker = self._idle.pop() if self._idle else self._start_worker()
        try:
            worker.send(serving.framed(task))
            result, error = self._answer(worker)
        except BaseException:
            worker.stop(0)
            raise
        with self._lock:
            self._idle.append(worker)
        if error is not None:
            raise error
        return result

    def close(self) -> None:
        """An idle worker ends by itself, and flushes what it printed."""
        with self._lock:
            self._closed, idle = True, list(self._idle)
        for worker in self._workers:
            worker.close_input() if worker in idle else worker.kill()
        for worker in self._workers:
            worker.stop()

    def _start_worker(self) -> Child:
        # Unlike multiprocessing, this never runs the user's script again, and works under Dask.
        command = [sys.executable, "-P", "-u", "-c", _SERVE, *map(str, sys.path)]
        self._workers.append(Child(command, serving.frames, environment=os.environ | ONE_THREAD))
        return self._workers[-1]

    def _answer(self, worker: Child) -> list[Any]:
        watch = self._new_watch()

        def check() -> None:
            if self._closed:
                raise CancelledError
            watch.check()

        try:
            while not isinstance(message := pickle.loads(worker.receive(check)), list):
                watch.hear(message)
        except ChildEnded as ending:
            if watch.question:
                raise watch.question.failure(f"it {ending}") from None
            raise RunError("a worker process died, perhaps for lack of memory") from ending
        return message


class ProcessPool(ThreadPool):
    def __init__(self, size: int, time_limit: TimeLimit) -> None:
        super().__init__(size)
        self._processes = Processes(time_limit)

    def submit(self, call: Callable[[], Any]) -> Future[Any]:
        return super().submit(partial(self._processes.run, cloudpickle.dumps(call)))

    def close(self) -> None:
        super().close()
        self._processes.close()
