"""Writes a user's files safely: each is left either as it was or complete.

It is done by hand because `safer` skips `fsync`, and `boltons` cannot wait for a reader on Windows.
"""

import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from splendor_sim.errors import InputError, RunError

SECONDS_FOR_READERS = 2
"""Windows cannot replace a file that is open, as it briefly is in a report or a virus scanner."""

_BY_SUFFIX = {
    ".json": "json",
    ".jsonl": "json",
    ".md": "markdown",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
    ".parquet": "parquet",
    ".toml": "position",
}
_drafts: set[Path] = set()


def check_writable(path: Path) -> None:
    """Refuses, before any work is done, a path that cannot be written."""
    try:
        if _is_stream(path):
            return
        target = path.resolve()
        if target.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if target.exists():
            _patiently(lambda: target.open("r+b").close())
        # Not `tempfile`, which on Windows tries name after name in a folder that is read-only.
        with _deleted_afterwards(_draft_in(next(filter(Path.exists, target.parents)))) as draft:
            draft.write_bytes(b"")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def save_text(path: Path, text: str) -> None:
    save_bytes(path, [text.encode(errors="replace")])


def save_bytes(path: Path, pieces: Iterable[bytes]) -> None:
    """Writes a file atomically: to a draft beside it, which then takes its place.

    A device or a pipe cannot be replaced, so it is written directly.
    """
    try:
        if _is_stream(path):
            with path.open("wb") as file:
                file.writelines(pieces)
        else:
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            replace_file(target, pieces, _draft_in(target.parent))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RunError(f"cannot write {path}: {error.strerror or error}") from error


def replace_file(target: Path, pieces: Iterable[bytes | bytearray], draft: Path) -> None:
    """Writes `draft` through to the disk, and renames it to `target`. Raises OSError."""
    draft.unlink(missing_ok=True)  # One that was left there could be a link to another file.
    with _deleted_afterwards(draft):
        with draft.open("xb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        move(draft, target)


def move(source: Path, target: Path) -> None:
    """Renames a file, over `target` if that exists."""
    _patiently(lambda: source.replace(target))


def discard_drafts() -> None:
    """Deletes the drafts of unfinished saves, before a process exits without clean-up."""
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()


def _patiently(change: Callable[[], object]) -> object:
    """Calls `change`, and on Windows tries again while another program has the file open."""
    deadline = time.monotonic() + SECONDS_FOR_READERS
    while True:
        try:
            return change()
        except PermissionError as error:
            if sys.platform != "win32":
                raise
            if time.monotonic() >= deadline:
                cause = "another program has it open, or it is read-only"
                raise PermissionError(error.errno, cause, error.filename) from error
            time.sleep(0.05)


def _draft_in(folder: Path) -> Path:
    return folder / f".{os.getpid()}-{threading.get_ident()}.tmp"


@contextmanager
def _deleted_afterwards(draft: Path) -> Iterator[Path]:
    _drafts.add(draft)
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()
        _drafts.discard(draft)


def _is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()


def format_named_by(path: object) -> str | None:
    """The output format that a path's suffix stands for, if any."""
    if not isinstance(path, str | os.PathLike):
        return None
    return _BY_SUFFIX.get(Path(path).suffix.lower())


def format_for(format: str | None, out: object, formats: Sequence[str]) -> str:
    """The output format to use: `format`, else that of the suffix of `out`, else the first."""
    if format is not None:
        return format
    named = format_named_by(out)
    return named if named is not None and named in formats else formats[0]
