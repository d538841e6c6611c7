"""The public functions that make environments. Each checks first that its library is installed."""

import importlib.util
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Unpack

from splendor_sim.app.new_games import MOST_GAMES_AT_ONCE
from splendor_sim.arguments import public
from splendor_sim.errors import InputError, unknown
from splendor_sim.files.values import whole_number
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.studies.options import OpponentOptions, as_list, host_of, variant_of

if TYPE_CHECKING:
    from pettingzoo import AECEnv

    from splendor_sim.environments.gymnasium import GameEnv, GamesEnv


class _UnknownRenderMode(InputError, TypeError):
    """On a TypeError, Stable-Baselines3 gives up its wish for `rgb_array` and tries again."""


@public
def gymnasium_vector_env(
    count: int | None = None,
    against: StrategyLike | Sequence[StrategyLike] = "greedy",
    *,
    players: int | None = None,
    seat: int | None = None,
    render_mode: str | None = None,
    num_envs: int | None = None,
    **options: Unpack[OpponentOptions],
) -> "GamesEnv":
    """Makes a Gymnasium `VectorEnv` of `count` games, or `num_envs` as Gymnasium calls it.

    The learner plays `against` one strategy, or a list with one for each other seat. It has each
    seat in an equal share of the games, unless `seat` is given.
    """
    _check("gymnasium", render_mode)
    from splendor_sim.environments.gymnasium import GamesEnv

    if (count is None) == (num_envs is None):
        raise InputError("give the number of games once, as `count` or as `num_envs`")
    count = whole_number(
        num_envs if count is None else count, 1, MOST_GAMES_AT_ONCE, "the number of games"
    )
    game, opponents = load_strategies(as_list(against, ["greedy"]), options["game"])
    variant = variant_of(game, len(opponents) + 1 if players is None else players, options)
    others = variant.players - 1
    if len(opponents) not in (1, others):
        raise InputError(f"give one opponent, or one for each other seat, not {len(opponents)}")
    seats = range(others + 1) if seat is None else [whole_number(seat, 0, others, "the seat")]
    opponents = (opponents * others)[:others]
    return GamesEnv(count, variant, opponents, seats, host_of(options), render_mode)


@public
def gymnasium_env(
    against: StrategyLike | Sequence[StrategyLike] = "greedy",
    *,
    players: int | None = None,
    seat: int | None = None,
    render_mode: str | None = None,
    **options: Unpack[OpponentOptions],
) -> "GameEnv":
    """Makes a Gymnasium `Env`: as `gymnasium_vector_env`, but with one game at a time."""
    games = gymnasium_vector_env(
        1, against, players=players, seat=seat, render_mode=render_mode, **options
    )
    from splendor_sim.environments.gymnasium import GameEnv

    return GameEnv(games)


@public
def pettingzoo_env(
    against: StrategyLike | Mapping[int, StrategyLike] | None = None,
    *,
    players: int = 2,
    render_mode: str | None = None,
    **options: Unpack[OpponentOptions],
) -> "AECEnv":
    """Makes a PettingZoo `AECEnv`, with an agent in each seat that no strategy holds.

    `against` is a dict such as `{1: "expert"}`, or one strategy for every seat but the first.
    """
    _check("pettingzoo", render_mode)
    from pettingzoo.utils import OrderEnforcingWrapper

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
    order = [held.get(seat) for seat in range(players)]
    return OrderEnforcingWrapper(TableEnv(variant, order, host_of(options), render_mode))


def _check(library: str, render_mode: str | None) -> None:
    if importlib.util.find_spec(library) is None:
        raise InputError(f"this environment needs the extra [rl]: pip install {library}")
    from splendor_sim.environments.encoding import RENDER_MODES

    if render_mode not in (None, *RENDER_MODES):
        raise _UnknownRenderMode(str(unknown("render mode", str(render_mode), RENDER_MODES)))
