"""The `splendor-sim` program: prepares the process, runs a command, and gives its exit status."""

import contextlib
import errno
import glob
import io
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from splendor_sim.cli.commands import program
from splendor_sim.errors import InputError, RunError, SeveralFaults
from splendor_sim.files.saving import discard_drafts
from splendor_sim.files.values import refuse_typography

PROGRAM = "splendor-sim"
DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130
SECONDS_TO_TIDY_UP = 1.0


def run(arguments: Sequence[str]) -> int:
    """Runs a command line and returns its exit status."""
    try:
        refuse_typography(arguments)
        with program.make_context(PROGRAM, list(arguments) or ["--help"]) as context:
            program.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.ClickException as error:
        return _fail(error.format_message(), error.exit_code)
    except InputError as error:
        return _fail(error, BAD_INPUT)
    except RunError as error:
        return _fail(error, FAILED)
    except OSError as error:
        if _is_closed_pipe(error):  # The reader, such as `head`, has all that it wants.
            return DONE
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}", FAILED)
    except MemoryError:
        return _fail("out of memory; fewer --jobs need less", FAILED)
    except (KeyboardInterrupt, click.Abort) as interrupt:
        print(*getattr(interrupt, "__notes__", ()), "Interrupted.", sep="\n", file=sys.stderr)
        return INTERRUPTED
    return DONE


def expand_wildcards(arguments: Sequence[str]) -> list[str]:
    """Replaces `*` and `?` patterns by the files that match, as Windows shells do not."""
    expanded = []
    for word in arguments:
        pattern = os.path.expanduser(word).replace("[", "[[]")  # noqa: PTH111 (it stays text)
        matches = glob.glob(pattern) if "*" in word or "?" in word else []  # noqa: PTH207
        expanded += sorted(matches) or [word]
    return expanded


def _fail(cause: str | Exception, status: int) -> int:
    for message in cause.lines if isinstance(cause, SeveralFaults) else [str(cause)]:
        line = " ".join(part.strip() for part in message.splitlines())
        print(f"error: {line}", file=sys.stderr)
    return status


def _is_closed_pipe(error: OSError) -> bool:
    # Windows calls a pipe whose reader has gone an invalid argument.
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or on_windows


class _Expendable(io.FileIO):
    """A stream that ignores write errors, so that games go on when nobody reads their progress."""

    def write(self, data: Any) -> int:
        with contextlib.suppress(OSError):
            return super().write(data)
        return len(data)


def _prepare_streams() -> None:
    """Writes UTF-8 to files and pipes, and escapes the letters that a terminal cannot show."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed before the command started.
            setattr(sys, name, io.TextIOWrapper(io.FileIO(os.devnull, "w"), "utf-8"))
    if not sys.stderr.isatty():
        raw = _Expendable(os.dup(sys.stderr.fileno()), "w")
        sys.stderr = io.TextIOWrapper(raw, sys.stderr.encoding, line_buffering=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")


def _restart_in_utf8_mode() -> None:
    """Starts Python again in UTF-8 mode, if an ASCII locale has garbled a name.

    The name may be an argument or the working folder. Polars could not open such a path.
    """
    if sys.getfilesystemencoding() != "ascii":
        return
    with contextlib.suppress(OSError):
        if not all(word.isascii() for word in (*sys.argv[1:], str(Path.cwd()))):
            if sys.stdout is not None and sys.stdout.isatty():
                os.environ.setdefault("PYTHONIOENCODING", "ascii")
            os.environ["PYTHONUTF8"] = "1"  # For the workers.
            os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def enforce_interrupts() -> None:
    """Makes SIGTERM act as Ctrl-C, and ends the process within a second of either.

    Python would wait for the compiler, or for a thread that is deep in a slow strategy. Nothing is
    lost by not waiting, since a run folder is sound at every instant.
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    listener, speaker = socket.socketpair()
    speaker.setblocking(False)
    signal.set_wakeup_fd(speaker.detach(), warn_on_full_buffer=False)

    def watch() -> None:
        while {signal.SIGINT, signal.SIGTERM}.isdisjoint(listener.recv(64)):
            pass
        time.sleep(SECONDS_TO_TIDY_UP)
        discard_drafts()
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()


def main() -> None:
    """Runs the process's command line, and exits."""
    _restart_in_utf8_mode()
    # Nothing here multiplies large matrices, and idle BLAS threads spin when they start.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Arrow's own allocator returns each part's memory to the system, which then has to clear it.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    _prepare_streams()
    enforce_interrupts()
    if "_SPLENDOR_SIM_COMPLETE" in os.environ:
        program.main(prog_name=PROGRAM)
    status = run(expand_wildcards(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:  # Python flushes again as it exits, so give that somewhere to go.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
