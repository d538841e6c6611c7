"""A child process that is spoken to on its standard input and output, and may die or hang."""

import codecs
import ctypes
import os
import queue
import signal
import struct
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from ctypes import wintypes
from typing import IO

SECONDS_BETWEEN_CHECKS = 0.1
SECONDS_TO_EXIT = 2.0
_MOST_UNREAD = 8

_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000
_LIMITS = struct.pack("16xI124x", _KILL_ON_JOB_CLOSE)
"""A 64-bit JOBOBJECT_EXTENDED_LIMIT_INFORMATION with only its `LimitFlags` set."""
_SET_QUOTA_AND_TERMINATE = 0x0101


class ChildEnded(Exception):
    """The child is gone. The message says how, as in "exited with status 1"."""


class Child:
    """A running process. Threads serve its three pipes, so that no call here blocks on one.

    What it writes to standard error goes to `sys.stderr`, and so shows in a notebook too.
    """

    def __init__(
        self,
        command: Sequence[str] | str,
        split: Callable[[IO[bytes]], Iterator[bytes]],
        *,
        folder: str | None = None,
        environment: Mapping[str, str] | None = None,
        own_group: bool = True,
    ) -> None:
        """Starts the command. `split` cuts its output into messages.

        With `own_group`, Ctrl-C does not reach it, and stopping it stops its own children too.
        """
        self._process = process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=environment,
            start_new_session=own_group,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0) if own_group else 0,
        )
        end_job = _put_in_job(process.pid)
        self._unsent: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._messages: queue.Queue[bytes | None] = queue.Queue(_MOST_UNREAD)
        stopped = threading.Event()
        _started(_write, process.stdin, self._unsent)
        _started(_read, process.stdout, split, self._messages, stopped)
        self._relay = _started(_relay, process.stderr)
        self.kill = weakref.finalize(
            self, _kill, process, own_group, end_job, os.getpid(), stopped, self._unsent
        )

    def send(self, message: bytes) -> None:
        """Queues a message for its input. If it has ended, `receive` will say so."""
        self._unsent.put(message)

    def receive(self, check: Callable[[], None]) -> bytes:
        """Waits for the next message. `check` is called often, and may raise to end the wait."""
        has_ended = False
        while True:
            try:
                message = self._messages.get(timeout=SECONDS_BETWEEN_CHECKS)
            except queue.Empty:
                if not has_ended:
                    # A child of the child could hold the pipe open for ever.
                    has_ended = self._process.poll() is not None
                    check()
                    continue
                message = None
            if message is None:
                raise ChildEnded(self._ending())
            return message

    def poll(self, seconds: float = 0) -> bytes | None:
        """The next message, if one comes within so many seconds."""
        try:
            message = self._messages.get(timeout=seconds)
        except queue.Empty:
            return None
        if message is None:
            self._messages.put(None)  # The end of its output is for `receive` to report.
        return message

    def close_input(self) -> None:
        self._unsent.put(None)

    def stop(self, patience: float = SECONDS_TO_EXIT) -> None:
        """Closes its input, and kills it if it has not ended by itself after so many seconds."""
        if patience:
            self.close_input()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(patience)
        self.kill()
        self._relay.join(SECONDS_BETWEEN_CHECKS * 5)

    def _ending(self) -> str:
        try:
            status = self._process.wait(SECONDS_TO_EXIT)
        except subprocess.TimeoutExpired:
            return "closed its standard output"
        if status >= 0:
            return f"exited with status {status}"
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"


def _started(function: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread


def _write(stream: IO[bytes], unsent: queue.SimpleQueue[bytes | None]) -> None:
    with suppress(OSError), stream:
        for message in iter(unsent.get, None):
            stream.write(message)
            stream.flush()


def _read(
    stream: IO[bytes],
    split: Callable[[IO[bytes]], Iterator[bytes]],
    messages: queue.Queue[bytes | None],
    stopped: threading.Event,
) -> None:
    def put(message: bytes | None) -> None:
        while not stopped.is_set():
            with suppress(queue.Full):
                return messages.put(message, timeout=SECONDS_BETWEEN_CHECKS)
        return None

    with stream:
        for message in split(stream):
            put(message)
    put(None)


def _relay(stream: IO[bytes]) -> None:
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    with stream:
        while data := os.read(stream.fileno(), 1 << 16):
            with suppress(OSError, ValueError, AttributeError):  # Nobody is reading any more.
                # Windows would otherwise add a second carriage return to each line.
                sys.stderr.write(decoder.decode(data).replace("\r\n", "\n"))
                sys.stderr.flush()


def _kill(
    process: subprocess.Popen[bytes],
    own_group: bool,
    end_job: Callable[[], object],
    parent: int,
    stopped: threading.Event,
    unsent: queue.SimpleQueue[bytes | None],
) -> None:
    if os.getpid() != parent:  # A fork of the parent is ending, and the child is not its own.
        return
    stopped.set()
    with suppress(OSError):
        if own_group and sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
    end_job()
    process.wait()
    unsent.put(None)


def _put_in_job(pid: int) -> Callable[[], object]:
    """Puts a process in a Windows job, which stands in for the process groups that Windows lacks.

    The process and its children end when the returned function is called, or when this process
    dies. On other systems, or if Windows refuses, that function does nothing.
    """
    if sys.platform != "win32":
        return lambda: None
    kernel = ctypes.WinDLL("kernel32")
    kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = wintypes.HANDLE
    job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
    kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, _LIMITS, len(_LIMITS))
    process = wintypes.HANDLE(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
    kernel.AssignProcessToJobObject(job, process)
    kernel.CloseHandle(process)
    return lambda: kernel.CloseHandle(job)
