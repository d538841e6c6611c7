"""Replacing a user's file, so that it is either as it was or complete."""

import os
import shutil
import tempfile
from pathlib import Path

from splendor_sim.errors import InputError, RunError


def check_writable(path: Path) -> None:
    """Refuses, before any work is done, a path that cannot be written."""
    try:
        if path.is_char_device() or path.is_fifo():  # Such as /dev/stdout.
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
    target = path.resolve()
    draft = target.with_name(f".{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8", newline="\n") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RunError(f"cannot write {path}: {error.strerror}") from error
