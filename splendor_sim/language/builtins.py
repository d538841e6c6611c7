"""The rule lists that come with the package."""

from pathlib import Path

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.text import read_text
from splendor_sim.files.toml import TomlFile, parse_toml
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.catalogue import catalogue_of

FOLDER = Path(__file__).parent / "builtin"


def rule_list_names(game: str) -> list[str]:
    return sorted(path.stem for path in (FOLDER / game).glob("*.toml"))


def games_with_builtin(name: str) -> list[str]:
    return [game for game in GAME_NAMES if name in rule_list_names(game)]


def builtin_file(name: str, game: str, place: str = "") -> TomlFile:
    owners = games_with_builtin(name)
    if not owners:
        raise unknown("strategy", name, rule_list_names(game), place)
    if game not in owners:
        raise wrong_game(f"{place}: {name}" if place else name, owners[0], game)
    return parse_toml(read_text(FOLDER / game / f"{name}.toml"), f"built-in {name}")


def wrong_game(subject: str, owner: str, game: str) -> InputError:
    return InputError(
        f"{subject} is only for {catalogue_of(owner).title} (--game {owner}), "
        f"but the game is {catalogue_of(game).title}"
    )
