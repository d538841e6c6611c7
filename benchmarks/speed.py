"""Speed against the scalar baseline, side by side. Run it on an idle machine.

python benchmarks/speed.py [memory] [command] [master] [waits]
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import baseline
import numpy as np
from measuring import heading, run, show, turns_in

from splendor_sim.language.builtins import rule_list_names
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.matches import play_match, prepare
from splendor_sim.simd.library import CACHE_VARIABLE
from splendor_sim.simd.processor import processor
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant

REPEATS = 5
DEALS = 50_000
COMMAND_GAMES = {"splendor": 20_000_000, "duel": 10_000_000}
MASTER_GAMES = {("splendor", 2): 50_000, ("splendor", 4): 15_000, ("duel", 2): 15_000}


def mirror_match(game: str, name: str) -> Callable[[], float]:
    """A function that plays a strategy against itself, and gives turns per second of CPU time."""
    variant, strategies = make_variant(game, 2), load_strategies([name, name], game)[1]
    prepare(variant, strategies)

    def measure() -> float:
        start = time.process_time()
        outcomes = play_match(variant, strategies, 0, np.arange(DEALS))
        seconds = time.process_time() - start
        return int(outcomes.columns["turns"].sum(dtype=np.int64)) / seconds

    return measure


def memory() -> None:
    """Every contender runs in each repeat, so that all meet the same conditions."""
    heading("Game", "Strategy", "Million turns/s", "Times the baseline", "Share of greedy")
    for game in GAME_NAMES:
        names = ["random", *rule_list_names(game)]
        contenders: dict[str, Callable[[], float]] = {"baseline": baseline.turns_per_second}
        contenders |= {name: mirror_match(game, name) for name in names}
        rounds = [{name: each() for name, each in contenders.items()} for _ in range(REPEATS)]
        speeds = {name: statistics.median(each[name] for each in rounds) for name in contenders}
        for name, speed in sorted(speeds.items(), key=lambda item: -item[1]):
            ratios = (f"{speed / speeds[other]:.2f}" for other in ("baseline", "greedy"))
            show(game, name, f"{speed / 1e6:.1f}", *ratios)


def _baseline_speeds() -> list[float]:
    return [baseline.turns_per_second() for _ in range(REPEATS)]


def command() -> None:
    """`simulate greedy greedy` as users run it: start-up, Parquet on disk and the results."""
    heading(
        "Game", "Games", "Games/s, one core", "Times the baseline", "Two cores over one", "Peak MB"
    )
    for game, games in COMMAND_GAMES.items():
        mirror_match(game, "greedy")
        with tempfile.TemporaryDirectory() as folder:
            arguments = ("simulate", "greedy", "greedy", "--game", game, "-n", games, "-o")
            speeds = _baseline_speeds()
            one = run(*arguments, Path(folder, "one"), "-j", 1)
            yardstick = statistics.median(speeds + _baseline_speeds())
            two = run(*arguments, Path(folder, "two"), "-j", 2)
            ratio = turns_in(Path(folder, "one")) / one.cpu / yardstick
        cells = f"{games / one.cpu:,.0f}", f"{ratio:.2f}", f"{one.wall / two.wall:.2f}"
        show(game, f"{games:,}", *cells, f"{two.peak_megabytes:.0f}")


def master() -> None:
    """`simulate master master ...` as users run it, on one core."""
    heading("Game", "Players", "Games", "Games/s", "The baseline is faster by", "Peak MB")
    for (game, players), games in MASTER_GAMES.items():
        prepare(make_variant(game, players), load_strategies(["master"], game)[1])
        with tempfile.TemporaryDirectory() as folder:
            arguments = ("simulate", *["master"] * players, "--game", game, "-n", games, "-j", 1)
            speeds = _baseline_speeds()
            cost = run(*arguments, "-o", Path(folder, "run"))
            yardstick = statistics.median(speeds + _baseline_speeds())
            ratio = yardstick / (turns_in(Path(folder, "run")) / cost.cpu)
        cells = f"{games / cost.cpu:,.0f}", f"{ratio:.0f}", f"{cost.peak_megabytes:.0f}"
        show(game, players, f"{games:,}", *cells)


def waits() -> None:
    heading("Wait", "Seconds", "Peak MB")
    with tempfile.TemporaryDirectory() as folder:
        fresh = {CACHE_VARIABLE: str(Path(folder, "cache"))}
        show("`--help`", f"{statistics.median(run('--help').wall for _ in range(REPEATS)):.2f}", "")
        for game in GAME_NAMES:
            arguments = ("simulate", "engine", "points", "--game", game, "-n", "10k", "-o")
            first = run(*arguments, Path(folder, f"{game}-first"), environment=fresh)
            show(
                f"{game}: first run, compiling", f"{first.wall:.1f}", f"{first.peak_megabytes:.0f}"
            )
            costs = run(*arguments, Path(folder, game)), run("report", Path(folder, game))
            wall, peak = sum(c.wall for c in costs), max(c.peak_megabytes for c in costs)
            show(f"{game}: 10,000 games, then `report`", f"{wall:.2f}", f"{peak:.0f}")


if __name__ == "__main__":
    print(f"Processor: {processor().name}, {8 * processor().register_bytes}-bit vectors")
    parts = {part.__name__: part for part in (memory, command, master, waits)}
    for name in sys.argv[1:] or parts:
        parts[name]()
