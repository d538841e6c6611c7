"""Keeps track of the files that a command reads, so that its output never overwrites one."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from os import PathLike
from pathlib import Path

from splendor_sim.errors import InputError

_Guard = tuple[str | PathLike[str] | None, list[Path]]
_guards: ContextVar[tuple[_Guard, ...]] = ContextVar("guards", default=())
"""The output of each open `writing_to` block, and the files read in it so far."""


@contextlib.contextmanager
def writing_to(out: str | PathLike[str] | None) -> Iterator[list[Path]]:
    """Raises an InputError as soon as the block reads `out`. Gives the list of files that it reads.

    Inputs name further inputs, such as a strategy's base, so they cannot be listed beforehand.
    """
    inputs: list[Path] = []
    token = _guards.set((*_guards.get(), (out, inputs)))
    try:
        yield inputs
    finally:
        _guards.reset(token)


def announce_reading(path: Path) -> None:
    """Tells each open `writing_to` block that a file is about to be read."""
    for out, inputs in _guards.get():
        refuse_overwriting(out, path)
        inputs.append(path.absolute())


def refuse_overwriting(out: str | PathLike[str] | None, source: Path) -> None:
    if out is not None and is_same_file(source, out):
        raise InputError(f"{out}: writing there would damage an input; choose another place")


def is_same_file(one: str | PathLike[str], other: str | PathLike[str]) -> bool:
    """Whether two paths lead to the same regular file, by any name or link."""
    with contextlib.suppress(OSError, ValueError):
        return Path(one).is_file() and Path(one).samefile(other)
    return False
