"""Locks between processes, which also work on a disk that has no `flock`."""

import errno
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import filelock

MARKER_SUFFIX = ".held"
_NO_FLOCK = {errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP}


class InUse(Exception):
    """Another process holds the lock. The message is empty, or advice to add to an error."""


@contextmanager
def file_lock(path: Path, wait_seconds: float = 0) -> Iterator[None]:
    """Holds the lock file `path` for the block. Raises `InUse`, or OSError if it cannot be made.

    The operating system releases the lock however the process ends. Some network disks have no
    such locks. There a marker file stands in, and that of a dead process is taken over, but only
    on the machine that made it.
    """
    marker = path.with_name(path.name + MARKER_SUFFIX)
    with ExitStack() as held:
        try:
            # filelock's own fallback would take an empty lock file for another process's marker.
            held.enter_context(filelock.FileLock(path, wait_seconds, fallback_to_soft=False))
        except filelock.Timeout:
            raise InUse from None
        except OSError as error:
            if error.errno not in _NO_FLOCK:
                raise
            try:
                held.enter_context(filelock.SoftFileLock(marker, wait_seconds))
            except filelock.Timeout:
                raise InUse(f"; if that has ended, delete {marker}") from None
        yield
