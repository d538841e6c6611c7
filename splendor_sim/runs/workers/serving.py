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
from contextlib import closing, suppress
from typing import IO

import cloudpickle

from splendor_sim.players.external.children import SECONDS_TO_EXIT
from splendor_sim.players.external.hosting import Host, Question, Watch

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
