"""Environments for reinforcement learning."""

import importlib.util
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Unpack

from splendor_sim.app.new_games import MOST_GAMES_AT_ONCE
from splendor_sim.arguments import public
from splendor_sim.errors import InputError
from splendor_sim.files.values import whole_number
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.studies.options import OpponentOptions, as_list, host_of, variant_of

if TYPE_CHECKING:
    from splendor_sim.environments.gymnasium import GameEnv, GamesEnv
    from splendor_sim.environments.pettingzoo import TableEnv


@public
def gymnasium_vector_env(
    count: int,
    against: StrategyLike | Sequence[StrategyLike] = "greedy",
    *,
    players: int | None = None,
    seat: int | None = None,
    **options: Unpack[OpponentOptions],
) -> "GamesEnv":
    """So many games of a learner against one strategy, or a list of one for each other seat.

    The learner has each seat in an equal share of the games, unless `seat` is given.
    """
    _require("gymnasium")
    from splendor_sim.environments.gymnasium import GamesEnv

    count = whole_number(count, 1, MOST_GAMES_AT_ONCE, "the number of games")
    game, opponents = load_strategies(as_list(against, ["greedy"]), options["game"])
    variant = variant_of(game, len(opponents) + 1 if players is None else players, options)
    others = variant.players - 1
    if len(opponents) not in (1, others):
        raise InputError(f"give one opponent, or one for each other seat, not {len(opponents)}")
    seats = range(others + 1) if seat is None else [whole_number(seat, 0, others, "the seat")]
    return GamesEnv(count, variant, (opponents * others)[:others], seats, host_of(options))


@public
def gymnasium_env(
    against: StrategyLike | Sequence[StrategyLike] = "greedy",
    *,
    players: int | None = None,
    seat: int | None = None,
    **options: Unpack[OpponentOptions],
) -> "GameEnv":
    """As `gymnasium_vector_env`, for one game at a time. The learner moves on a seat each game."""
    games = gymnasium_vector_env(1, against, players=players, seat=seat, **options)
    from splendor_sim.environments.gymnasium import GameEnv

    return GameEnv(games)


@public
def pettingzoo_env(
    against: StrategyLike | Mapping[int, StrategyLike] | None = None,
    *,
    players: int = 2,
    **options: Unpack[OpponentOptions],
) -> "TableEnv":
    """One game with an agent in each seat, but for those that `against` gives to strategies.

    That is a dict such as `{1: "expert"}`, or one strategy for every seat but the first.
    """
    _require("pettingzoo")
    from splendor_sim.environments.pettingzoo import TableEnv

    given = against if isinstance(against, Mapping) else {} if against is None else {1: against}
    game, opponents = load_strategies(list(given.values()), options["game"])
    variant = variant_of(game, players, options)
    seats = [whole_number(seat, 0, players - 1, "a seat") for seat in given]
    held = dict(zip(seats, opponents, strict=True))
    if held and given is not against:
        held = dict.fromkeys(range(1, players), opponents[0])
    if len(held) == players:
        raise InputError("leave at least one seat to an agent")
    return TableEnv(variant, [held.get(seat) for seat in range(players)], host_of(options))


def _require(library: str) -> None:
    if importlib.util.find_spec(library) is None:
        raise InputError(f"this environment needs the extra [rl]: pip install {library}")
