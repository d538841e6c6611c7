"""Keeps track of the files that a command reads, so that its output never overwrites one."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import partial
from os import PathLike
from pathlib import Path

from splendor_sim.errors import InputError

Listener = Callable[[Path], None]

_listeners: ContextVar[tuple[Listener, ...]] = ContextVar("listeners", default=())


def announce_reading(path: Path) -> None:
    for listener in _listeners.get():
        listener(path)


@contextlib.contextmanager
def on_reading(listener: Listener) -> Iterator[None]:
    """Calls `listener` with each file that is about to be read in the block."""
    token = _listeners.set((*_listeners.get(), listener))
    try:
        yield
    finally:
        _listeners.reset(token)


def writing_to(out: str | PathLike[str] | None) -> contextlib.AbstractContextManager[None]:
    """Refuses `out` as soon as it turns out to be one of the block's inputs."""
    return on_reading(partial(refuse_overwriting, out))


def refuse_overwriting(out: str | PathLike[str] | None, source: Path) -> None:
    if out is not None and is_same_file(source, out):
        raise InputError(f"{out}: writing there would damage an input; choose another place")


def is_same_file(one: str | PathLike[str], other: str | PathLike[str]) -> bool:
    """By any name or link. A terminal that is both read and written does not count."""
    with contextlib.suppress(OSError, ValueError):
        return Path(one).is_file() and Path(one).samefile(other)
    return False
