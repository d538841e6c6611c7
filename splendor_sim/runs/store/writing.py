"""Writes to a run's folder under a lock, so that a crash at any moment leaves a valid run."""

import errno
import itertools
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import filelock

from splendor_sim.errors import InputError, RunError
from splendor_sim.files.formats import format_named_by
from splendor_sim.files.saving import move
from splendor_sim.runs.store.manifest import MANIFEST, Manifest, read_manifest
from splendor_sim.runs.store.partitioning import part_name
from splendor_sim.runs.store.settings import RunSettings
from splendor_sim.runs.store.survey import RESULTS
from splendor_sim.runs.store.weights import WEIGHTS, stored_weights, weights_path

LOCK = ".lock"
TEMPORARY = ".writing"
SET_ASIDE = "set-aside"
_LEFTOVERS = {LOCK, TEMPORARY, ".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"}


def existing_manifest(folder: Path, settings: RunSettings) -> Manifest | None:
    """None if a new run can start here. Refuses a folder that holds anything else.

    The manifest comes back with the strategies that are to play the rest of the run.
    """
    try:
        names = {path.name for path in folder.iterdir()}
    except FileNotFoundError:
        if format_named_by(folder) not in (None, "parquet"):
            raise InputError(
                f"{folder} is the name of a file, but a run is a folder of games; "
                "to save its results, give -o to `splendor-sim report`"
            ) from None
        return None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"{folder} cannot be a run folder: {cause}") from None
    if names <= _LEFTOVERS:
        return None
    if MANIFEST not in names:
        raise InputError(
            f"{folder} is not a run folder: it has no {MANIFEST}, and holds "
            f"{min(names - _LEFTOVERS)!r}; choose a new or empty folder"
        )
    manifest = read_manifest(folder)
    settings = settings.continuing(manifest.settings)
    if manifest.settings != settings:
        differences = "; ".join(manifest.settings.differences(settings))
        raise InputError(
            f"{folder} holds a run with other settings: {differences}; choose another folder"
        )
    # The strategies are equal, but only those that were just given know where their code is.
    return replace(manifest, settings=replace(manifest.settings, strategies=settings.strategies))


class RunWriter:
    """Made by `locked`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write_manifest(self, manifest: Manifest) -> None:
        self._write(self.folder / MANIFEST, manifest.to_bytes())
        for weights in {each.weights for each in manifest.settings.strategies}:
            if (
                weights
                and weights.content
                and not stored_weights(self.folder, weights.digest).content
            ):
                self._write(weights_path(self.folder, weights.digest), weights.content)
        _sync_folder(self.folder)

    def write_part(self, index: int, content: bytes | bytearray) -> None:
        self._write(self.folder / RESULTS / part_name(index), content)

    def set_aside(self, path: Path) -> Path:
        """Moves a file out of the results, over nothing."""
        shelf = self.folder / SET_ASIDE
        shelf.mkdir(exist_ok=True)
        names = itertools.chain([path.name], (f"{n}-{path.name}" for n in itertools.count(2)))
        target = next(shelf / name for name in names if not os.path.lexists(shelf / name))
        move(path, target)
        return target

    def _write(self, path: Path, content: bytes | bytearray) -> None:
        temporary = self.folder / TEMPORARY
        try:
            path.parent.mkdir(exist_ok=True)
            temporary.unlink(missing_ok=True)  # It could be a link to another file.
            with temporary.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            move(temporary, path)
        except OSError as error:
            raise RunError(f"cannot write {path}: {error.strerror}") from error
        finally:
            with suppress(OSError):
                temporary.unlink()


@contextmanager
def locked(folder: Path) -> Iterator[RunWriter]:
    """The operating system holds the lock, so it ends with the process however that dies.

    If this made the folder and an error comes before any part is stored, the folder goes again.
    """
    made = list(itertools.takewhile(lambda path: not path.exists(), [folder, *folder.parents]))
    lock = filelock.FileLock(folder / LOCK, timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"{folder} is in use: another command is playing this run") from None
    except OSError as error:
        kind = RunError if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EIO) else InputError
        raise kind(f"cannot write to {folder}: {error.strerror}") from error
    try:
        yield RunWriter(folder)
    except Exception:
        if made and not (folder / RESULTS).exists():
            with suppress(OSError):
                (folder / MANIFEST).unlink(missing_ok=True)
                shutil.rmtree(folder / WEIGHTS, ignore_errors=True)
                lock.release()
                (folder / LOCK).unlink(missing_ok=True)
                for path in made:
                    path.rmdir()
        raise
    finally:
        lock.release()


def _sync_folder(folder: Path) -> None:
    """Makes a rename outlast a power cut, on systems where a folder can be synced."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
