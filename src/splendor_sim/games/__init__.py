"""The games, each in a folder of its own, behind one contract."""

import importlib
from typing import TYPE_CHECKING

from splendor_sim.errors import unknown

if TYPE_CHECKING:
    from splendor_sim.games.contract import Game

GAME_NAMES = ("splendor", "duel")
DEFAULT_GAME = GAME_NAMES[0]


def game_named(name: str) -> "Game":
    if name not in GAME_NAMES:
        raise unknown("game", name, GAME_NAMES)
    game: Game = importlib.import_module(f"{__name__}.{name}.game").GAME
    return game
