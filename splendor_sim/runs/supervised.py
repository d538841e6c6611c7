"""What runs in a worker process, and how messages are framed on its pipes."""

import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from functools import partial
from typing import IO, Any

import cloudpickle

from splendor_sim.errors import RunError
from splendor_sim.players.external.children import SECONDS_TO_EXIT, Child, ChildEnded
from splendor_sim.players.external.hosting import Host, Question, TimeLimit, Watch

_HEAD = 8


def framed(message: bytes) -> bytes:
    return len(message).to_bytes(_HEAD) + message


def frames(stream: IO[bytes]) -> Iterator[bytes]:
    """Ends with the stream, also if that is half-way through a message."""
    while len(head := stream.read(_HEAD)) == _HEAD:
        message = stream.read(size := int.from_bytes(head))
        if len(message) == size:
            yield message


class _Reporter(Watch):
    """Leaves the timing to the parent, which can act even if this process is stuck or dead."""

    def __init__(self, output: IO[bytes]) -> None:
        self._output = output

    def hear(self, question: Question | None) -> None:
        self.send(pickle.dumps(question))

    def check(self) -> None:
        pass

    def send(self, message: bytes) -> None:
        self._output.write(framed(message))
        self._output.flush()


def serve() -> None:
    """Answers each task with a list of its result and its error, until its input is closed."""
    # The pipes are moved out of reach, so that even a native library's prints go to standard error.
    source, output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(source, tasks), daemon=True).start()
    reporter = _Reporter(output)
    with closing(Host(reporter, is_worker=True)) as host, suppress(BrokenPipeError):
        while task := tasks.get():
            try:
                answer = cloudpickle.dumps([host.run(cloudpickle.loads(task)), None])
            except BaseException as error:
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                answer = cloudpickle.dumps([None, error])
            reporter.send(answer)


def _listen(source: IO[bytes], tasks: queue.SimpleQueue[bytes]) -> None:
    """The input also closes if the parent is killed. Nothing here may then go on for long."""
    for task in frames(source):
        tasks.put(task)
    tasks.put(b"")
    time.sleep(SECONDS_TO_EXIT)
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"), "1"
)
_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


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
            worker.send(framed(task))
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
        self._workers.append(Child(command, frames, environment=os.environ | ONE_THREAD))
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
