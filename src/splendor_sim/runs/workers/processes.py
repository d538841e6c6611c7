"""Worker processes that leave Ctrl-C to their parent, and do not outlive it."""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing import resource_tracker
from typing import Any

import cloudpickle

from splendor_sim.errors import RunError
from splendor_sim.runs.workers.threads import ThreadPool

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"), "1"
)
SECONDS_TO_EXIT = 5


class ProcessPool(ThreadPool):
    """Each thread hands its task to a process, over a pipe that only those two hold.

    So a worker that dies is always noticed. On the one pipe of an executor, a worker killed
    half-way through a result leaves the reader waiting for ever.
    """

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self._lock, self._closed = threading.Lock(), False
        self._processes: dict[Any, Any] = {}  # By their pipes.
        self._idle: list[Any] = []

    def submit(self, call: Callable[[], Any]) -> Future[Any]:
        return super().submit(partial(self._delegate, cloudpickle.dumps(call)))

    def close(self) -> None:
        super().close()
        with self._lock:
            self._closed = True
            for pipe, process in self._processes.items():
                if pipe in self._idle:
                    pipe.close()  # It ends by itself, and flushes what it printed.
                else:
                    process.terminate()
        for process in self._processes.values():
            process.join(SECONDS_TO_EXIT)
            process.terminate()

    def _delegate(self, task: bytes) -> Any:
        with self._lock:
            if self._closed:
                raise CancelledError
            pipe = self._idle.pop() if self._idle else self._start_worker()
        try:
            pipe.send_bytes(task)
            result, error = pipe.recv()
        except (EOFError, OSError) as cause:
            raise RunError("a worker process died, perhaps for lack of memory") from cause
        with self._lock:
            self._idle.append(pipe)
        if error is not None:
            raise error
        return result

    def _start_worker(self) -> Any:
        # joblib's start method: unlike "spawn", it does not run the user's script again.
        context: Any = multiprocessing.get_context("loky")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, os.getpid()), env=ONE_THREAD)
        with theirs, interrupts_held():
            process.start()
        self._processes[ours] = process
        return ours


def _serve(pipe: Any, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_when_orphaned, args=(parent,), daemon=True).start()
    with suppress(EOFError, OSError):
        while task := pipe.recv_bytes():
            try:
                answer = cloudpickle.dumps((cloudpickle.loads(task)(), None))
            except BaseException as error:
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                answer = cloudpickle.dumps((None, error))
            pipe.send_bytes(answer)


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
