"""Measures how strong `search` is, and what it costs. Prints a Markdown table.

python benchmarks/search_strength.py --deals 100
"""

import argparse
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from splendor_sim.analysis.stats.intervals import Sums, difference, share
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.matches import play_match, prepare
from splendor_sim.players.registry import builtin_names
from splendor_sim.rendering.numbers import with_interval
from splendor_sim.runs.workers.parallel import Workers, workers
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants import GAME_NAMES, game_module
from splendor_sim.variants.variant import make_variant

DEALS_PER_TASK = 2
WHOLE_DEAL = 2 * WHOLE_WIN


class Task(NamedTuple):
    game: str
    pair: tuple[str, str]
    seed: int
    deals: Numbers


class Match(NamedTuple):
    """For the first of the pair, with a value for each deal."""

    twelfths: Numbers
    turns: Numbers
    seconds: Numbers


def play(task: Task) -> Match:
    variant, strategies = make_variant(task.game, 2), load_strategies(task.pair, task.game)[1]
    prepare(variant, strategies)
    start = time.process_time()
    outcomes = play_match(variant, strategies, task.seed, task.deals)
    seconds = np.full(len(task.deals), (time.process_time() - start) / len(task.deals))
    mine = np.array(outcomes.seatings) == 0
    won, turns = outcomes.twelfths[:, mine], outcomes.columns["turns"][:, mine]
    return Match(won.sum(axis=1), turns.sum(axis=1), seconds)


def rows(pool: Workers, game: str, deals: int, seed: int) -> Iterator[tuple[str, str]]:
    def match(first: str, second: str, count: int) -> Match:
        parts = np.array_split(np.arange(count), max(count // DEALS_PER_TASK, 1))
        tasks = (Task(game, (first, second), seed, part) for part in parts)
        return Match(*map(np.concatenate, zip(*pool.map(play, tasks), strict=True)))

    def rate(played: Match) -> str:
        return with_interval(share(Sums.of(played.twelfths), WHOLE_DEAL))

    main = match("search", "expert", deals)
    yield "`search` against `expert`", f"{rate(main)} of {2 * deals} games"
    yield "CPU time for a move", f"{1000 * main.seconds.sum() / main.turns.sum():.1f} ms"
    yield "Turns in a game", f"{main.turns.mean() / 2:.1f}"
    default = game_module("players.playouts.{}", game).ROLLOUTS
    for more in (default // 4, default):
        played = match(f"search:rollouts={more}", f"search:rollouts={more // 4}", deals)
        yield f"{more} rollouts against {more // 4}", rate(played)
    for other in builtin_names(game):
        if other not in ("expert", "search"):
            mine, experts = (match(who, other, max(deals // 4, 1)) for who in ("search", "expert"))
            gain = difference(Sums.of(mine.twelfths - experts.twelfths), WHOLE_DEAL)
            more_than = f"{with_interval(gain, 'points')} points on `expert`"
            yield f"Against `{other}`", f"{rate(mine)}; {more_than}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=GAME_NAMES, help="default: both")
    parser.add_argument("--deals", type=int, default=100, help="a quarter for each other built-in")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    print("| Game | Measure | Result, with its 95% interval |\n| --- | --- | --- |")
    with workers(arguments.jobs, "processes") as pool:
        for game in [arguments.game] if arguments.game else GAME_NAMES:
            for measure, result in rows(pool, game, arguments.deals, arguments.seed):
                print(f"| {game} | {measure} | {result} |", flush=True)


if __name__ == "__main__":
    main()
