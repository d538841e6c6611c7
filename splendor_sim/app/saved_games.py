"""The app's games, each in an ordinary record file that is written again after every move.

What only the app needs goes under the record's key `table`, which other readers ignore.
"""

import json
import re
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from splendor_sim.app.game_in_progress import GameInProgress
from splendor_sim.app.live_game import LiveGame
from splendor_sim.app.real_game import RealGame
from splendor_sim.app.record_saver import RecordSaver
from splendor_sim.errors import InputError, RunError
from splendor_sim.files.saving import save_text
from splendor_sim.notation.records import Record
from splendor_sim.notation.turns import Json
from splendor_sim.players.external.hosting import Host

_KEY = "table"
_FILE_NAME = re.compile(r"game-([1-9][0-9]{0,8})\.json")
_MOST_OPEN, _MOST_LISTED = 16, 200
_SECONDS_FOR_A_LOCK = 2


class Notes(msgspec.Struct, omit_defaults=True):
    """Who plays a saved game, and what its record leaves out."""

    seat: int
    is_real: bool = False
    secret_turns: dict[int, dict[str, Any]] = {}
    """The turns in which a strategy took a blind card, with that card named."""
    waiting: list[dict[str, Any]] = []


class NoSuchGame(InputError):
    pass


class GameInUse(InputError):
    """Another request has the game, or has changed it since the page last saw it."""


@dataclass
class OpenGame:
    game: GameInProgress
    host: Host | None = None
    text: str = ""
    """What its file holds, unless something else has written to that."""
    version: str = field(default_factory=lambda: secrets.token_hex(8))
    """Changes with the game, so that a page which is out of date cannot move."""

    def as_text(self) -> str:
        game, notes = self.game, Notes(self.game.seat)
        if isinstance(game, RealGame):
            notes.is_real, notes.waiting = True, game.waiting
        elif isinstance(game, LiveGame):
            notes.secret_turns = game.secret_turns()
        return json.dumps(game.record() | {_KEY: msgspec.to_builtins(notes)}) + "\n"

    def close(self) -> None:
        if self.host:
            self.host.close()


class SavedGames:
    """A folder of games, which pages know only by their numbers."""

    def __init__(self, folder: Path, resume: Callable[[Json, Notes], OpenGame]) -> None:
        self.folder, self._resume = folder, resume
        self._open: dict[int, OpenGame] = {}
        """The last one is the one most lately used."""
        self._locks: dict[int, threading.Lock] = {}

    def add(self, game: OpenGame | Json) -> int:
        """Saves a new game, or a record that is only to be reviewed, and gives its number."""
        text = game.as_text() if isinstance(game, OpenGame) else json.dumps(public_part(game))
        saver = RecordSaver(self.folder / "game.json", "json", is_numbered=True)
        saver.save(text)
        number = int(saver.path.stem.removeprefix("game-"))
        if isinstance(game, OpenGame):
            game.text = text
            self._keep_open(number, game)
        return number

    def listing(self) -> list[Json]:
        """Describes the saved games, the latest first, without playing any of them through."""
        named = ((_FILE_NAME.fullmatch(path.name), path) for path in self.folder.glob("game-*"))
        found = [(path.stat().st_mtime, int(name[1])) for name, path in named if name]
        games = []
        for saved_at, number in sorted(found, reverse=True)[:_MOST_LISTED]:
            try:
                record, notes = self.read(number)
                more = {"isReal": notes.is_real, "seat": notes.seat} if notes else {}
                games.append({**summary_of(record), "number": number, "savedAt": saved_at, **more})
            except InputError as error:
                games.append({"number": number, "savedAt": saved_at, "error": str(error)})
        return games

    def read(self, number: int) -> tuple[Json, Notes | None]:
        """Gives a game's record as its player may know it, and its notes if it can be played on."""
        return self._parsed(self._text(number), number)

    @contextmanager
    def opened(self, number: int) -> Iterator[OpenGame]:
        """Gives one request at a time a game, from its file if that has changed."""
        self._text(number)
        lock = self._locks.setdefault(number, threading.Lock())
        if not lock.acquire(timeout=_SECONDS_FOR_A_LOCK):
            raise GameInUse("an opponent is still thinking")
        try:
            text, game = self._text(number), self._open.get(number)
            if not game or game.text != text:
                record, notes = self._parsed(text, number)
                if not notes:
                    raise InputError("this game was not played here; open its review to play on")
                game = self._resume(record, notes)
                game.text = text
                self.save(number, game)  # The strategies may have had moves to make.
            self._keep_open(number, game)
            yield game
        except RunError:  # A strategy has failed in its turn, which a new start will try again.
            self._close(number)
            raise
        finally:
            lock.release()

    def save(self, number: int, game: OpenGame) -> None:
        game.version = secrets.token_hex(8)
        if (text := game.as_text()) != game.text:
            save_text(self._path(number), text)
            game.text = text

    def close(self) -> None:
        for number in list(self._open):
            self._close(number)

    def _path(self, number: int) -> Path:
        return self.folder / f"game-{number}.json"

    def _text(self, number: int) -> str:
        try:
            return self._path(number).read_text("utf-8-sig", errors="replace")
        except OSError:
            raise NoSuchGame(f"there is no saved game {number}") from None

    def _parsed(self, text: str, number: int) -> tuple[Json, Notes | None]:
        try:
            record = msgspec.json.decode(text, type=Json)
            summary_of(record)
            return public_part(record), msgspec.convert(
                record.get(_KEY), Notes | None, strict=False
            )
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"{self._path(number).name} cannot be read: {error}") from None

    def _keep_open(self, number: int, game: OpenGame) -> None:
        if (earlier := self._open.pop(number, game)) is not game:
            earlier.close()
        self._open[number] = game
        for oldest in list(self._open)[:-_MOST_OPEN]:
            if not self._locks.setdefault(oldest, threading.Lock()).locked():
                self._close(oldest)

    def _close(self, number: int) -> None:
        with suppress(KeyError):
            self._open.pop(number).close()


class _Result(msgspec.Struct):
    winners: list[int] | None = None
    points: list[int] | None = None


class _Summary(msgspec.Struct):
    game: str
    strategies: list[str]
    setup: dict[str, Any]
    turns: list[dict[str, Any]]
    result: _Result | None = None


def summary_of(record: Record) -> Json:
    """Gives what a list of games shows of one."""
    found = msgspec.convert(record, _Summary)
    result = msgspec.to_builtins(found.result)
    return {
        "game": found.game,
        "names": found.strategies,
        "moves": len(found.turns),
        "result": result,
    }


def public_part(record: Record) -> Json:
    """Leaves out the app's own notes, which name cards that no page may see."""
    return {key: value for key, value in record.items() if key != _KEY}
