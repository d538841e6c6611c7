"""Standard streams that survive closed pipes and terminals without UTF-8."""

import codecs
import contextlib
import errno
import io
import os
import sys
from pathlib import Path
from typing import Any, TextIO

_PLAIN = {
    "\N{PLUS-MINUS SIGN}": "+/-",
    "\N{EN DASH}": "-",
    "\N{MINUS SIGN}": "-",
    "\N{MULTIPLICATION SIGN}": "x",
    "\N{HORIZONTAL ELLIPSIS}": "...",
    "\N{RIGHTWARDS ARROW}": "->",
}


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """Signs get their plain forms, and other characters an escape that keeps names distinct."""
    assert isinstance(error, UnicodeEncodeError)
    lost = error.object[error.start : error.end]
    return "".join(_PLAIN.get(each, ascii(each)[1:-1]) for each in lost), error.end


class _Expendable(io.FileIO):
    """Progress that nobody reads any more is no reason to stop playing."""

    def write(self, data: Any) -> int:
        with contextlib.suppress(OSError):
            return super().write(data)
        return len(data)


class _WindowsOutput(io.FileIO):
    """Windows calls a pipe whose reader has gone an invalid argument."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, "the pipe is closed") from error
            raise


def silence(stream: TextIO) -> None:
    """Sends the rest of a stream nowhere, so that Python's last flush cannot fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def restart_for_unreadable_names() -> None:
    """A locale that knows only ASCII garbles accents in arguments and paths, and Polars cannot
    open such a path. Only a Python started in UTF-8 mode reads them as they were meant."""
    if sys.getfilesystemencoding() != "ascii":
        return
    with contextlib.suppress(OSError):
        if not all(word.isascii() for word in (*sys.argv[1:], str(Path.cwd()))):
            if sys.stdout is not None and sys.stdout.isatty():
                os.environ.setdefault("PYTHONIOENCODING", "ascii")
            os.environ["PYTHONUTF8"] = "1"  # For the workers.
            os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def harden_streams() -> None:
    codecs.register_error("spell_out", _spell_out)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, io.TextIOWrapper(io.FileIO(os.devnull, "w"), "utf-8"))
    if not sys.stderr.isatty():
        raw = _Expendable(os.dup(sys.stderr.fileno()), "w")
        sys.stderr = io.TextIOWrapper(raw, sys.stderr.encoding, line_buffering=True)
    if sys.platform == "win32" and not sys.stdout.isatty():
        output = _WindowsOutput(os.dup(sys.stdout.fileno()), "w")
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(output), sys.stdout.encoding)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Files and pipes get UTF-8, which pages and JSON declare, unless the user chose.
            chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="spell_out")
