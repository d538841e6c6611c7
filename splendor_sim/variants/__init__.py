"""What can be varied in a game: its table size, house rules and components."""

import importlib
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from types import ModuleType
from typing import Any, TypedDict

from splendor_sim.errors import unknown

GAME_NAMES = ("splendor", "duel")
DEFAULT_GAME = GAME_NAMES[0]
RULESET_NAMES = (*GAME_NAMES, "splendor.expansions")
"""Every value of `Variant.ruleset`."""

_Source = str | PathLike[str] | Iterable[Mapping[str, Any]]
ComponentSource = _Source | Sequence[_Source | Mapping[str, Any]]
"""A file's path, `"printed"`, rows, which may be in a DataFrame, or a list of these to join."""


class ComponentOptions(TypedDict, total=False):
    """A keyword for each kind of component in the catalogues.

    Type checkers and `--help` read this, since neither should load the catalogues.
    """

    cards: ComponentSource | None
    nobles: ComponentSource | None
    orient: ComponentSource | None
    cities: ComponentSource | None
    posts: ComponentSource | None
    royals: ComponentSource | None


def game_module(path: str, game: str) -> ModuleType:
    """Imports a game's own part of some layer. `path` is a module's name, with `{}` for it.

    `game` may also be a folder within a game's, such as `splendor.expansions`.
    """
    if str(game).partition(".")[0] not in GAME_NAMES:
        raise unknown("game", str(game), GAME_NAMES)
    return importlib.import_module(f"splendor_sim.{path.format(game)}")
