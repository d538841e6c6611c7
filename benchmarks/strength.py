"""How strong the players are, on deals that none was fitted to. Prints Markdown tables.

python benchmarks/strength.py [master] [looking] [search] [--scale 0.1]
python benchmarks/strength.py --match master:think=500 other.py:think=500 --games 400
"""

import argparse
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from measuring import heading, show

from splendor_sim.analysis.stats.intervals import Sums, share
from splendor_sim.arithmetic import divide_up
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.matches import play_match, prepare
from splendor_sim.players.registry import pace_of
from splendor_sim.rendering.numbers import with_interval
from splendor_sim.runs.workers import Workers, workers
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants import DEFAULT_GAME, GAME_NAMES, game_module
from splendor_sim.variants.variant import make_variant

SEED = 20_261_225
"""No tuning or training has used it."""
RELEASED_EXPERT = "expert-1"
SECONDS_FOR_A_TURN = 0.010


class Match(NamedTuple):
    """The first strategy, with the second in every other seat."""

    game: str
    first: str
    second: str
    games: int
    players: int = 2


def play(match: Match, deals: Numbers) -> tuple[Numbers, int, float]:
    """The first strategy's twelfths in each deal, all its turns, and the CPU time."""
    variant, names = make_variant(match.game, match.players), [match.first, match.second]
    first, second = load_strategies(names, match.game)[1]
    seated = [first, *[second] * (match.players - 1)]
    prepare(variant, seated)
    start = time.process_time()
    outcomes = play_match(variant, seated, SEED, deals)
    turns = outcomes.of(0, outcomes.columns["turns"]).sum(dtype=np.int64)
    return outcomes.of(0, outcomes.twelfths).sum(axis=1), int(turns), time.process_time() - start


def _play_task(task: tuple[Match, Numbers]) -> tuple[Numbers, int, float]:
    return play(*task)


def measure(pool: Workers, match: Match) -> None:
    deals = divide_up(match.games, match.players)
    size = pace_of(load_strategies([match.first, match.second], match.game)[1]).task
    parts = np.array_split(np.arange(deals), max(divide_up(deals, size), min(deals, 2)))
    won, turns, seconds = zip(*pool.map(_play_task, [(match, each) for each in parts]), strict=True)
    rate = share(Sums.of(np.concatenate(won)), WHOLE_WIN * match.players)
    cost = f"{1000 * sum(seconds) / sum(turns):.3g}"
    names = f"`{match.first}`", f"`{match.second}`"
    show(match.game, match.players, *names, f"{deals * match.players:,}", with_interval(rate), cost)


def master() -> Iterator[Match]:
    for game in GAME_NAMES:
        yield Match(game, "master", RELEASED_EXPERT, 10_000)
        yield Match(game, "master", "search", 400)
    for players in (3, 4):
        yield Match("splendor", "master", RELEASED_EXPERT, 12_000, players)


def looking() -> Iterator[Match]:
    for game in GAME_NAMES:
        _, turns, seconds = play(Match(game, "master:think=500", "greedy", 0), np.arange(4))
        think = round(500 * SECONDS_FOR_A_TURN * turns / seconds, -2)
        yield Match(game, f"master:think={think:.0f}", "search", 300)
        yield Match(game, "master:think=100", "master", 1000)
        yield Match(game, "master:think=1000", "master:think=100", 300)


def search() -> Iterator[Match]:
    for game in GAME_NAMES:
        rollouts = game_module("players.playouts.{}", game).ROLLOUTS
        yield Match(game, "search", RELEASED_EXPERT, 200)
        yield Match(game, "search", "blocker", 100)
        yield Match(game, "search", f"search:rollouts={rollouts // 4}", 200)


def main() -> None:
    parts = {part.__name__: part for part in (master, looking, search)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    parser.add_argument("--scale", type=float, default=1, help="of the numbers of games")
    parser.add_argument("--match", nargs=2, metavar="STRATEGY", help="just this pair")
    parser.add_argument("--game", choices=GAME_NAMES, help="default: both, or for a pair splendor")
    parser.add_argument("--games", type=int, default=1000, help="for a pair")
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    matches = (match for name in given.parts or parts for match in parts[name]())
    if given.match:
        first, second = given.match
        matches = (each for each in [Match(given.game or DEFAULT_GAME, first, second, given.games)])
    heading("Game", "Players", "Strategy", "Against", "Games", "Win rate", "ms for a round")
    with workers(given.jobs, "processes") as pool:
        for match in matches:
            if given.game in (None, match.game):
                measure(pool, match._replace(games=max(round(match.games * given.scale), 4)))


if __name__ == "__main__":
    main()
