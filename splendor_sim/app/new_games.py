"""Starting games that are played one decision at a time."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np

from splendor_sim.arguments import public
from splendor_sim.engine.seeds import check_seed
from splendor_sim.engine.stepping import SteppedGames
from splendor_sim.files.values import whole_number
from splendor_sim.interface.games import Game, Games
from splendor_sim.runs.limits import MAX_GAMES
from splendor_sim.variants import DEFAULT_GAME, ComponentOptions
from splendor_sim.variants.components import components_of
from splendor_sim.variants.variant import make_variant

MOST_GAMES_AT_ONCE = 2**18


@public
def new_games(
    count: int,
    game: str = DEFAULT_GAME,
    players: int = 2,
    seed: int = 0,
    deal: int = 0,
    rules: Mapping[str, Any] | None = None,
    **components: Unpack[ComponentOptions],
) -> Games:
    """So many games, from `deal` on. A seed and a deal give the cards that they give in a run."""
    count = whole_number(count, 1, MOST_GAMES_AT_ONCE, "the number of games")
    deals = whole_number(deal, 0, MAX_GAMES, "the deal") + np.arange(count)
    variant = make_variant(game, players, rules, components_of(components))
    return Games(SteppedGames(variant, check_seed(seed), deals).deal())


@public
def new_game(
    game: str = DEFAULT_GAME,
    players: int = 2,
    seed: int = 0,
    deal: int = 0,
    rules: Mapping[str, Any] | None = None,
    **components: Unpack[ComponentOptions],
) -> Game:
    """One game. A seed and a deal give the cards that they give in a run."""
    return Game(new_games(1, game, players, seed, deal, rules, **components))
