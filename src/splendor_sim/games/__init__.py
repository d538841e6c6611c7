"""The rules: a game's state, the steps of its turn, and what a seat sees."""

from typing import TYPE_CHECKING

from splendor_sim.variants import game_module

if TYPE_CHECKING:
    from splendor_sim.games.contract import Game


def game_named(name: str) -> "Game":
    game: Game = game_module("games.{}.ruleset", name).GAME
    return game
