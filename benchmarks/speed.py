"""Every table of docs/performance.md. What a table compares takes turns on one core.

python benchmarks/speed.py [PART...] [--beside COMMIT] [--write]

It fails if the expansions are too slow, if their memory grows, or if compiling has become slower.
"""

import argparse
import contextlib
import io
import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import baseline
import numpy as np
import replay
import scale
import stepping
import waits
from measuring import Command, finish, heading, on_one_core, run, show, turns_in, write_tables

from splendor_sim.language.strategy_files import rule_list_names
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.matches import play_match, prepare
from splendor_sim.players.rule_list.interpreter.native import GAMES_THAT_REPAY_COMPILING
from splendor_sim.players.rule_list.program import compiled
from splendor_sim.simd.library import CACHE_VARIABLE
from splendor_sim.simd.processor import CPU_VARIABLE, processor
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant

REPOSITORY = Path(__file__).resolve().parent.parent
MANUAL = REPOSITORY / "docs" / "performance.md"
YARDSTICK = "ecf93e4"
"""The commit that speeds are compared with, unless another is named."""
TARGETS = {"AVX2": "x86-64-v3", "AVX-512": ""}
"""The processor to compile for. A machine without AVX-512 measures only its own."""
ROUNDS = 3
DEALS = 12_000
BASELINE_GAMES = 1 << 15
NAMED_IN_MEMORY = ("greedy", "random", "expert-1", "expert")
COMMAND_GAMES = {
    ("splendor", "greedy"): 8_000_000,
    ("splendor", "expert"): 2_000_000,
    ("duel", "greedy"): 4_000_000,
    ("duel", "expert"): 1_500_000,
}
ALL_MODULES = "--rule", "modules=cities,trading_posts,orient,strongholds"
MODULES_GAMES = 1_000_000, 3_000_000
LEAST_SHARE_WITH_MODULES = 1 / 3
NOISE = 1.1
"""Memory and compile times that differ by less than this factor count as equal."""
MASTER_GAMES = {("splendor", 2): 100_000, ("splendor", 4): 20_000, ("duel", 2): 20_000}
Variables = dict[str, str]
_misses: list[str] = []


def targets() -> dict[str, Variables]:
    """The environment that selects each."""
    chosen = TARGETS if processor().register_bytes == 64 else {processor().name: ""}
    return {name: {CPU_VARIABLE: cpu} for name, cpu in chosen.items()}


def _baseline_speed() -> float:
    return baseline.turns_per_second(BASELINE_GAMES)


def _mirror_match(game: str, name: str, natively: bool) -> Callable[[], float]:
    """A function that plays a strategy against itself, and gives turns per second of CPU time."""
    label = "native" if natively else "interpreted"
    variant, strategies = make_variant(game, 2), load_strategies([f"{label}={name}"] * 2, game)[1]
    prepare(variant, strategies)
    if natively and name != "random":
        compiled(strategies[0], variant).native.expect(GAMES_THAT_REPAY_COMPILING)

    def measure() -> float:
        start = time.process_time()
        outcomes = play_match(variant, strategies, 0, np.arange(DEALS))
        seconds = time.process_time() - start
        return int(outcomes.columns["turns"].sum(dtype=np.int64)) / seconds

    return measure


def ratios_in_memory(game: str) -> dict[str, float]:
    """Every contender runs in each round, so that all meet the same conditions."""
    assert 2 * DEALS * ROUNDS < GAMES_THAT_REPAY_COMPILING
    matches = {name: _mirror_match(game, name, True) for name in ["random", *rule_list_names(game)]}
    matches["interpreted"] = _mirror_match(game, "expert-1", False)
    rounds = []
    for _ in range(ROUNDS):
        before, speeds = _baseline_speed(), {name: each() for name, each in matches.items()}
        yardstick = statistics.mean([before, _baseline_speed()])
        rounds.append({name: speed / yardstick for name, speed in speeds.items()})
    return {name: statistics.median(each[name] for each in rounds) for name in matches}


def memory() -> None:
    """Each target needs a process of its own."""
    named = (f"`{name}`" for name in NAMED_IN_MEMORY)
    heading("Game", "Processor", *named, "`expert-1`, interpreted", "The other built-ins")
    for game in GAME_NAMES:
        for target, variables in targets().items():
            command = [sys.executable, __file__, "--in-memory", game]
            ratios = json.loads(subprocess.check_output(command, env=os.environ | variables))
            cells = [f"{ratios.pop(name):.1f}" for name in (*NAMED_IN_MEMORY, "interpreted")]
            others = f"{min(ratios.values()):.1f} to {max(ratios.values()):.1f}"
            show(game.title(), target, *cells, others)


@contextlib.contextmanager
def _checked_out(commit: str) -> Iterator[Variables]:
    """Unpacks an earlier commit, and gives the environment that runs it in place of this one."""
    archive = subprocess.check_output(["git", "archive", commit], cwd=REPOSITORY)
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        yield {"PYTHONPATH": os.pathsep.join([str(Path(folder, "src")), folder])}


class Simulation(NamedTuple):
    """A `simulate` command, with one job."""

    arguments: tuple[object, ...]
    games: int
    variables: Variables

    def start(self, out: Path) -> Command:
        settings = "-j", 1, "-n", self.games, "-o", out
        return Command("simulate", *self.arguments, *settings, environment=self.variables)


class Speed(NamedTuple):
    games: float
    turns: float
    """Both for each second of CPU time."""
    ratio: float
    """To the baseline's turns."""
    peak_megabytes: float


def _side_by_side(*simulations: Simulation) -> list[Speed]:
    """Times whole commands, once they have compiled what they need."""
    yardsticks: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        runs = {Path(folder, str(nth)): each for nth, each in enumerate(simulations)}
        for out, simulation in runs.items():
            finish(simulation._replace(games=1).start(out.with_suffix(".first")))
        with on_one_core():
            commands = [simulation.start(out) for out, simulation in runs.items()]
            costs = finish(*commands, meanwhile=lambda: yardsticks.append(_baseline_speed()))
        turns = [turns_in(out) / cost.cpu for out, cost in zip(runs, costs, strict=True)]
    yardstick = statistics.harmonic_mean(yardsticks)
    return [
        Speed(simulation.games / cost.cpu, rate, rate / yardstick, cost.peak_megabytes)
        for simulation, cost, rate in zip(simulations, costs, turns, strict=True)
    ]


def command(commit: str) -> None:
    """`simulate` as users run it: start-up, Parquet on disk and the results."""
    heading("Game", "Strategy", "Games", "Processor", "Games/s", "Ratio", f"Times {commit}")
    with _checked_out(commit) as earlier:
        for (game, name), games in COMMAND_GAMES.items():
            for target, variables in targets().items():
                ours = Simulation((name, name, "--game", game), games, variables)
                now, then = _side_by_side(ours, ours._replace(variables=variables | earlier))
                cells = f"{round(now.games, -3):,.0f}", f"{now.ratio:.1f}"
                row = game.title(), f"`{name}`", f"{games / 10**6:g} million", target
                show(*row, *cells, f"{now.turns / then.turns:.2f}")


def modules() -> None:
    """`greedy` with all of Splendor's expansions, beside the printed game."""
    printed = Simulation(("greedy", "greedy"), 2 * MODULES_GAMES[-1], {})
    expanded = [Simulation((*printed.arguments, *ALL_MODULES), n, {}) for n in MODULES_GAMES]
    speeds = usual, short, long = _side_by_side(printed, *expanded)
    heading("Modules", "Games", "Turns/s", "Of the printed game's", "Peak memory")
    for simulation, speed in zip((printed, *expanded), speeds, strict=True):
        cells = f"{speed.turns / 1e6:.1f} million", f"{speed.turns / usual.turns:.2f}"
        row = "None" if speed is usual else "All four", f"{simulation.games / 10**6:g} million"
        show(*row, *cells, f"{speed.peak_megabytes:.0f} MB")
    if long.turns < LEAST_SHARE_WITH_MODULES * usual.turns:
        _misses.append("with all modules, greedy plays under a third of its printed turns/s")
    if long.peak_megabytes > NOISE * short.peak_megabytes:
        _misses.append("with all modules, memory grows with the number of games")


def compiling(commit: str) -> None:
    """The first command of Splendor, which finds nothing compiled."""
    heading("First run of", "CPU time", f"Of {commit}'s")
    with _checked_out(commit) as earlier, on_one_core():
        run("simulate", "--help", environment=earlier)
        for name in ("greedy", "expert"):
            with tempfile.TemporaryDirectory() as folder:
                commands = (
                    Simulation((name, name), 1, variables | {CACHE_VARIABLE: folder}).start(
                        Path(folder, str(nth))
                    )
                    for nth, variables in enumerate([{}, earlier])
                )
                now, then = finish(*commands)
            show(f"`{name}`", f"{now.cpu:.1f} s", f"{now.cpu / then.cpu:.2f}")
            if now.cpu > NOISE * then.cpu:
                _misses.append(f"the first compile for {name} has grown")


def master(commit: str) -> None:
    """`master` in every seat, beside the `master` of an earlier commit."""
    heading("Game", "Players", "Games", "Games/s", "Ratio", "Peak memory", f"Times {commit}")
    with _checked_out(commit) as earlier:
        for (game, players), games in MASTER_GAMES.items():
            ours = Simulation((*["master"] * players, "--game", game), games, {})
            now, then = _side_by_side(ours, ours._replace(variables=earlier))
            speed = f"{round(now.games, -1):,.0f}", f"1/{1 / now.ratio:.0f}"
            cells = f"{games:,}", *speed, f"{now.peak_megabytes:.0f} MB"
            show(game.title(), players, *cells, f"{now.turns / then.turns:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", metavar="COMMIT", default=YARDSTICK, help="to compare with")
    parser.add_argument("--write", action="store_true", help=f"put the tables in {MANUAL.name}")
    parser.add_argument("--in-memory", help=argparse.SUPPRESS)
    parts: dict[str, Callable[[], None]] = {
        "command": lambda: command(given.beside),
        "modules": modules,
        "compiling": lambda: compiling(given.beside),
        "memory": memory,
        "master": lambda: master(given.beside),
        "scale": scale.main,
        "waits": waits.main,
        "stepping": stepping.main,
        "replay": replay.main,
    }
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}")
    given = parser.parse_args()
    if unknown := set(given.parts) - parts.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    if given.in_memory:
        print(json.dumps(ratios_in_memory(given.in_memory)))
        return
    print(f"Processor: {processor().name}. Baseline: {_baseline_speed() / 1e6:.1f} million turns/s")
    for name in given.parts or parts:
        parts[name]()
        if given.write:
            write_tables(MANUAL)
    if _misses:
        sys.exit("\n".join(f"Missed: {miss}." for miss in _misses))


if __name__ == "__main__":
    main()
