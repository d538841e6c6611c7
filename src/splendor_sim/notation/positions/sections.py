"""The tables of a position file, and their keys."""

from collections.abc import Mapping, Sequence
from typing import Any

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.toml import Keys, TomlFile
from splendor_sim.files.values import plain_words, shown, whole_number
from splendor_sim.games import game_named
from splendor_sim.games.contract import Game
from splendor_sim.notation.positions.names import read_counts
from splendor_sim.variants import GAME_NAMES

_MOST = 30_000


class Section:
    """A table of the file, whose keys are matched whatever their case and punctuation."""

    def __init__(
        self, game: Game, file: TomlFile, keys: Keys, data: object, valid: Sequence[str]
    ) -> None:
        self.file, self.keys = file, keys
        if not isinstance(data, Mapping):
            raise InputError(f"{file.place(*keys)}: {keys[0]} must be a table, not {shown(data)}")
        self._data, self._typed = data, dict[str, str]()
        usual = {key.replace("_", ""): key for key in valid}
        for typed in data:
            plain = plain_words(typed).replace("_", "").replace("color", "colour")
            if plain not in usual:
                raise _stray_key(game, typed, valid, file.place(*keys, typed))
            if self._typed.setdefault(usual[plain], typed) != typed:
                raise InputError(f"{file.place(*keys, typed)}: {usual[plain]} is given twice")

    def get(self, key: str, default: Any = None) -> Any:
        return self._data[self._typed[key]] if key in self._typed else default

    def path(self, key: str) -> Keys:
        return (*self.keys, self._typed.get(key, key))

    def place(self, key: str) -> str:
        return self.file.place(*self.path(key))

    def number(self, key: str, low: int = 0) -> int | None:
        value = self.get(key)
        return (
            None if value is None else whole_number(value, low, _MOST, f"{self.place(key)}: {key}")
        )

    def counts(self, key: str, kinds: Sequence[str]) -> dict[str, int] | None:
        value = self.get(key)
        return None if value is None else read_counts(value, kinds, self.place(key))

    def names(self, key: str) -> list[Any]:
        value = self.get(key, [])
        if isinstance(value, str):
            return [value] if plain_words(value) not in ("", "none") else []
        if not isinstance(value, list):
            raise InputError(f"{self.place(key)}: list the {key} in [brackets], not {shown(value)}")
        return value


def table_keys(game: Game) -> tuple[str, ...]:
    shared = ("format", "game", "turn", "rules", "components", "market", "player")
    return (*shared, *game.positions.table_keys)


def player_keys(game: Game) -> tuple[str, ...]:
    shared = ("name", "to_move", "turns", "tokens", "reserved", "cards", "bonuses", "points")
    return (*shared, game.mechanics.prizes, *game.positions.player_keys)


def _stray_key(game: Game, key: str, valid: Sequence[str], place: str) -> InputError:
    if key in table_keys(game):
        return InputError(f"{place}: put {key} at the top of the file, above any [heading]")
    if key in player_keys(game):
        return InputError(f"{place}: {key} is said of one player; put it under their [[player]]")
    if key == game.positions.spare:
        return InputError(f"{place}: leave out the {key}, which follows from the rest")
    for other in map(game_named, GAME_NAMES):
        if key in table_keys(other) + player_keys(other):
            return InputError(f'{place}: {key} belongs to {other.title} (game = "{other.name}")')
    return unknown("key", key, valid, place)
