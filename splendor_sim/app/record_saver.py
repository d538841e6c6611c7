"""Keeps the record of a game in progress in a file of its own."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from splendor_sim.errors import RunError
from splendor_sim.files.saving import save_text


class RecordSaver:
    """Keeps one game's record in a file that no other game is using.

    If another game takes the file, before the first save or later, this one moves to the next
    free numbered name. So games that are played at the same time never replace each other.
    """

    def __init__(self, path: Path, format: str, is_numbered: bool = False) -> None:
        """Any file at `path` is replaced. If `is_numbered`, a number is always added to it."""
        self.path, self.format = path, format
        self._asked_for, self._is_numbered = path, is_numbered
        self._expected = path.read_bytes() if path.is_file() and not is_numbered else None
        """What the file holds as long as it is still this game's."""

    def save(self, text: str) -> None:
        try:
            if not self._has_its_file():
                self.path, self._expected = next(filter(_create, self._names())), b""
        except OSError as error:
            raise RunError(f"cannot write {self.path}: {error.strerror or error}") from error
        save_text(self.path, text)
        self._expected = text.encode(errors="replace")

    def _has_its_file(self) -> bool:
        if self.path.is_file():
            return self.path.read_bytes() == self._expected
        return self.path.exists() and not self._is_numbered  # A device or a pipe.

    def _names(self) -> Iterator[Path]:
        path = self._asked_for
        if not self._is_numbered:
            yield path
        for number in itertools.count(1 if self._is_numbered else 2):
            yield path.with_stem(f"{path.stem}-{number}")


def _create(path: Path) -> bool:
    """Makes an empty file, unless it exists. Of two programs that try at once, only one can."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        target.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True
