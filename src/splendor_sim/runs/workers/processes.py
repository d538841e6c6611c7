"""Worker processes that leave Ctrl-C to their parent, and do not outlive it."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from multiprocessing import resource_tracker
from typing import Any

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from splendor_sim.errors import RunError

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"), "1"
)
_DIED = "a worker process died, perhaps for lack of memory"


class ProcessPool:
    def __init__(self, size: int) -> None:
        self.size = size
        self._executor = ProcessPoolExecutor(
            size, initializer=_follow_parent, initargs=(os.getpid(),), env=ONE_THREAD
        )
        # loky waits for ever on a result whose sender was killed half-way, so both are watched.
        self._processes = self._executor._processes
        self._results_pipe = self._executor._result_queue._writer

    def submit(self, call: Callable[[], Any]) -> Future[Any]:
        try:
            with interrupts_held():
                future: Future[Any] = self._executor.submit(call)
        except BrokenProcessPool as error:
            raise RunError(_DIED) from error
        return future

    def check(self, error: BaseException | None) -> None:
        died = any(process.exitcode for process in list(self._processes.values()))
        if died or isinstance(error, BrokenProcessPool):
            raise RunError(_DIED) from error

    def abandon(self) -> None:
        """The few tasks already sent run on, since new workers would take longer to start."""

    def close(self) -> None:
        # loky's own kill_workers fails with a traceback when tasks are still queued.
        for process in list(self._processes.values()):
            process.terminate()
        self._results_pipe.close()
        task_queue = self._executor._call_queue
        self._executor.shutdown()
        # If Python exits while this thread frees its semaphores, loky warns of a leak.
        if task_queue is not None and task_queue._thread is not None:
            task_queue._thread.join(0.2)


def _follow_parent(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_when_orphaned, args=(parent,), daemon=True).start()


def _exit_when_orphaned(parent: int) -> None:
    if os.name == "posix":
        while os.getppid() == parent:
            time.sleep(0.2)
    elif process := multiprocessing.parent_process():
        process.join()
    else:
        return
    os._exit(1)


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Processes started in this block are deaf to Ctrl-C even while they are still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Started later, it would lift the hold.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
