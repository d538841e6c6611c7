"""The tables of a position file, and their keys."""

from collections.abc import Sequence
from functools import partial

from splendor_sim.files.entries import Entry
from splendor_sim.games.ruleset import Ruleset, ruleset_of
from splendor_sim.notation import notation_of
from splendor_sim.variants import GAME_NAMES


def check_keys(table: Entry, game: Ruleset, valid: Sequence[str]) -> None:
    table.table(valid, partial(_where_it_belongs, game))


def table_keys(game: Ruleset) -> tuple[str, ...]:
    shared = ("format", "game", "turn", "rules", "components", "market", "player")
    return (*shared, *notation_of(game.name).positions.table_keys)


def player_keys(game: Ruleset) -> tuple[str, ...]:
    shared = ("name", "to_move", "turns", "tokens", "reserved", "cards", "bonuses", "points")
    return (*shared, game.prizes, *notation_of(game.name).positions.player_keys)


def _where_it_belongs(game: Ruleset, key: str) -> str | None:
    if key in table_keys(game):
        return f"put {key} at the top of the file, above any [heading]"
    if key in player_keys(game):
        return f"{key} is said of one player; put it under their [[player]]"
    if key == notation_of(game.name).positions.spare:
        return f"leave out the {key}, which follows from the rest"
    for other in map(ruleset_of, GAME_NAMES):
        if key in table_keys(other) + player_keys(other):
            return f'{key} belongs to {other.title} (game = "{other.name}")'
    return None
