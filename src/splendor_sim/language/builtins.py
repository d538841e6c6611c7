"""The strategies that come with the package."""

from pathlib import Path

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.text import read_text
from splendor_sim.files.toml import TomlFile, parse_toml
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.catalogue import catalogue_of

FOLDER = Path(__file__).parent / "builtin"

DESCRIPTIONS = {
    "random": "Plays at random, and can reach every legal move, payment and return of tokens.",
    "search": "Looks ahead by playing games out; search:rollouts=N sets the playouts for a move.",
}
"""The built-ins that are not rule lists, and so have no file to describe them."""


def builtin_names(game: str) -> tuple[str, ...]:
    """Every built-in of a game: `random`, the rule lists by name, and `search`."""
    return ("random", *sorted(path.stem for path in (FOLDER / game).glob("*.toml")), "search")


def games_with_builtin(name: str) -> list[str]:
    return [game for game in GAME_NAMES if name in builtin_names(game)]


def check_builtin(name: str, game: str, place: str = "") -> None:
    owners = games_with_builtin(name)
    if not owners:
        raise unknown("strategy", name, builtin_names(game), place)
    if game not in owners:
        raise wrong_game(f"{place}: {name}" if place else name, owners[0], game)


def builtin_file(name: str, game: str, place: str = "") -> TomlFile:
    check_builtin(name, game, place)
    if name in DESCRIPTIONS:
        raise InputError(f"{place or name}: {name} is not a rule list, and has no file")
    return parse_toml(read_text(FOLDER / game / f"{name}.toml"), f"built-in {name}")


def wrong_game(subject: str, owner: str, game: str) -> InputError:
    return InputError(
        f"{subject} is only for {catalogue_of(owner).title} (--game {owner}), "
        f"but the game is {catalogue_of(game).title}"
    )
