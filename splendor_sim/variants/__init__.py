"""What can be varied in a game: its table size, house rules and components."""

import importlib
from types import ModuleType

from splendor_sim.errors import unknown

GAME_NAMES = ("splendor", "duel")
DEFAULT_GAME = GAME_NAMES[0]


def game_module(path: str, game: str) -> ModuleType:
    """Imports a game's own part of some layer. `path` is a module's name, with `{}` for it."""
    if game not in GAME_NAMES:
        raise unknown("game", str(game), GAME_NAMES)
    return importlib.import_module(f"splendor_sim.{path.format(game)}")
