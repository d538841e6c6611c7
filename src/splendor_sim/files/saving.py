"""Replacing a user's file, so that it is either as it was or complete."""

import os
import shutil
import tempfile
import threading
from collections.abc import Iterable
from pathlib import Path

from splendor_sim.errors import InputError, RunError


def check_writable(path: Path) -> None:
    """Refuses, before any work is done, a path that cannot be written."""
    try:
        if _is_stream(path):
            return
        target = path.resolve()
        if target.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if target.exists():
            target.open("r+b").close()
        tempfile.TemporaryFile(dir=next(filter(Path.exists, target.parents))).close()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def save_text(path: Path, text: str) -> None:
    save_bytes(path, [text.encode(errors="replace")])


def save_bytes(path: Path, pieces: Iterable[bytes]) -> None:
    """The file appears only when it is complete. A device or a pipe is written as it is."""
    try:
        if _is_stream(path):
            with path.open("wb") as file:
                file.writelines(pieces)
        else:
            _replace(path.resolve(), pieces)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RunError(f"cannot write {path}: {error.strerror or error}") from error


def _is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()


def _replace(target: Path, pieces: Iterable[bytes]) -> None:
    draft = target.with_name(f".{os.getpid()}-{threading.get_ident()}.tmp")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
