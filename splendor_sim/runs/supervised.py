"""Runs foreign code in child processes that are timed, and killed if they hang.

A child tells its parent whenever it asks a strategy something, so that a crash or a silence can
be blamed on that strategy. It leaves Ctrl-C to its parent, and does not outlive it.
"""

import os
import pickle
import queue
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from functools import partial
from typing import IO

import cloudpickle

from splendor_sim.errors import RunError
from splendor_sim.players.external.children import SECONDS_TO_EXIT, Child, ChildEnded
from splendor_sim.players.external.hosting import BatchTooSlow, Host, Question, TimeLimit, Watchdog
from splendor_sim.progress import note
from splendor_sim.runs.tasks import WORKER_DIED, Answer, Call, attempt_hosted, tick

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"), "1"
)
_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_LENGTH_BYTES = 8


class Supervisor:
    """Hands each calling thread's task to an idle child, or a new one, and watches it."""

    def __init__(self, time_limit: TimeLimit) -> None:
        self._new_watchdog = partial(Watchdog, time_limit, set())
        self._lock, self._closed = threading.Lock(), False
        self._children: list[Child] = []
        self._idle: list[Child] = []
        self._split_labels: frozenset[str] = frozenset()

    def answer(self, call: Call) -> Answer:
        return self.answer_pickled(cloudpickle.dumps(call))

    def answer_pickled(self, call: bytes) -> Answer:
        """Makes a pickled call in a child. If a batch is too slow, it is made again in pieces."""
        while True:
            try:
                return self._ask_child(pickle.dumps((call, self._split_labels)))
            except BatchTooSlow as slow:
                with self._lock:
                    if slow.label not in self._split_labels:
                        note(str(slow))
                    self._split_labels |= {slow.label}
            except RunError as error:
                return Answer(None, error)

    def close(self) -> None:
        """Kills the busy children. An idle one ends by itself, and flushes what it printed."""
        with self._lock:
            self._closed, idle = True, list(self._idle)
        for child in self._children:
            child.close_input() if child in idle else child.kill()
        for child in self._children:
            child.stop()

    def _ask_child(self, task: bytes) -> Answer:
        with self._lock:
            if self._closed:
                raise CancelledError
            child = self._idle.pop() if self._idle else self._start_child()
        try:
            child.send(_framed(task))
            answer = self._wait_for(child)
        except BaseException:
            child.stop(0)
            raise
        with self._lock:
            self._idle.append(child)
        return answer

    def _start_child(self) -> Child:
        # Unlike multiprocessing, this never runs the user's script again, and works under Dask.
        command = [sys.executable, "-P", "-u", "-c", _SERVE, *map(str, sys.path)]
        self._children.append(Child(command, _frames, environment=os.environ | ONE_THREAD))
        return self._children[-1]

    def _wait_for(self, child: Child) -> Answer:
        watchdog = self._new_watchdog()

        def check() -> None:
            tick()
            watchdog.check()

        try:
            while not isinstance(message := pickle.loads(child.receive(check)), Answer):
                watchdog.start_clock(message)
        except ChildEnded as ending:
            if watchdog.question:
                raise watchdog.question.failure(f"it {ending}") from None
            raise RunError(WORKER_DIED) from ending
        return message


def _framed(message: bytes) -> bytes:
    return len(message).to_bytes(_LENGTH_BYTES) + message


def _frames(stream: IO[bytes]) -> Iterator[bytes]:
    """The messages on a pipe. Ends with the stream, also if that is half-way through one."""
    while len(head := stream.read(_LENGTH_BYTES)) == _LENGTH_BYTES:
        message = stream.read(size := int.from_bytes(head))
        if len(message) == size:
            yield message


class _Reporter(Watchdog):
    """The child's watchdog. It leaves the timing to the parent, which can act if we are stuck."""

    def __init__(self, output: IO[bytes]) -> None:
        self._output = output

    def start_clock(self, question: Question | None) -> None:
        self.send(pickle.dumps(question))

    def check(self) -> None:
        pass

    def send(self, message: bytes) -> None:
        self._output.write(_framed(message))
        self._output.flush()


def serve() -> None:
    """The child's main loop: answers each task, until its input is closed."""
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
                call, split_labels = pickle.loads(task)
                host.split_labels |= split_labels
                answer = attempt_hosted(host, pickle.loads(call))
                reply = cloudpickle.dumps(answer.for_another_process())
            except BaseException as error:
                reply = cloudpickle.dumps(Answer(None, error).for_another_process())
            reporter.send(reply)


def _listen(source: IO[bytes], tasks: queue.SimpleQueue[bytes]) -> None:
    """Queues the tasks. The input also closes if the parent is killed, so then it ends us all."""
    for task in _frames(source):
        tasks.put(task)
    tasks.put(b"")
    time.sleep(SECONDS_TO_EXIT)
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)
