"""Every table of docs/performance.md. Run it on an idle machine.

python benchmarks/speed.py [PART...] [--against PYTHON] [--write]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import baseline
import numpy as np
import replay
import scale
import stepping
import waits
from measuring import heading, run, show, turns_in, write_tables

from splendor_sim.language.strategy_files import rule_list_names
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.matches import play_match, prepare
from splendor_sim.players.rule_list.interpreter.native import GAMES_THAT_REPAY_COMPILING
from splendor_sim.players.rule_list.program import compiled
from splendor_sim.simd.processor import CPU_VARIABLE, processor
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant

MANUAL = Path(__file__).resolve().parent.parent / "docs" / "performance.md"
TARGETS = {"AVX2": "x86-64-v3", "AVX-512": ""}
"""The processor to compile for. A machine without AVX-512 measures only its own."""
ROUNDS = 5
DEALS = 15_000
BASELINE_GAMES = 1 << 15
NAMED_IN_MEMORY = ("greedy", "random", "expert-1", "expert")
COMMAND_GAMES = {
    ("splendor", "greedy"): 12_000_000,
    ("splendor", "expert-1"): 5_000_000,
    ("duel", "greedy"): 4_000_000,
    ("duel", "expert-1"): 3_000_000,
}
MASTER_GAMES = {("splendor", 2): 25_000, ("splendor", 4): 7_000, ("duel", 2): 6_000}


def targets() -> dict[str, dict[str, str]]:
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
    columns = {}
    for game in GAME_NAMES:
        for target, variables in targets().items():
            command = [sys.executable, __file__, "--in-memory", game]
            printed = subprocess.check_output(command, env=os.environ | variables)
            columns[f"{game.title()}, {target}"] = json.loads(printed)
    heading("Strategy", *columns)
    for name in NAMED_IN_MEMORY:
        show(f"`{name}`", *(f"{ratios.pop(name):.1f}" for ratios in columns.values()))
    show(
        "`expert-1`, interpreted", *(f"{each.pop('interpreted'):.1f}" for each in columns.values())
    )
    spans = (f"{min(each.values()):.1f} to {max(each.values()):.1f}" for each in columns.values())
    show("The other built-ins", *spans)


def _whole_command(
    game: str, names: list[str], games: int, variables: dict[str, str] | None = None
) -> tuple[float, float, float]:
    """Games a second, turns a second over the baseline's, and the peak memory."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = ("simulate", *names, "--game", game, "-j", 1, "-o")
        run(*arguments, Path(folder, "first"), "-n", 1, environment=variables)
        speeds: list[float] = []
        cost = run(
            *arguments,
            Path(folder, "run"),
            *("-n", games),
            environment=variables,
            meanwhile=lambda: speeds.append(_baseline_speed()),
        )
        ratio = turns_in(Path(folder, "run")) / cost.cpu / statistics.harmonic_mean(speeds)
    return games / cost.cpu, ratio, cost.peak_megabytes


def command() -> None:
    """`simulate` as users run it: start-up, Parquet on disk and the results."""
    titles = (f"{target}, {what}" for target in targets() for what in ("games/s", "ratio"))
    heading("Game", "Strategy", "Games", *titles)
    for (game, name), games in COMMAND_GAMES.items():
        cells = []
        for variables in targets().values():
            rate, ratio, _ = _whole_command(game, [name] * 2, games, variables)
            cells += [f"{round(rate, -3):,.0f}", f"{ratio:.1f}"]
        show(game.title(), f"`{name}`", f"{games // 10**6} million", *cells)


def master() -> None:
    heading("Game", "Players", "Games/s", "Ratio", "Peak memory")
    for (game, players), games in MASTER_GAMES.items():
        rate, ratio, peak = _whole_command(game, ["master"] * players, games)
        cells = f"{round(rate, -1):,.0f}", f"1/{1 / ratio:.0f}", f"{peak:.0f} MB"
        show(game.title(), players, *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="PYTHON", help="of the first release, for `replay`")
    parser.add_argument("--write", action="store_true", help=f"put the tables in {MANUAL.name}")
    parser.add_argument("--in-memory", help=argparse.SUPPRESS)
    parts: dict[str, Callable[[], None]] = {
        "command": command,
        "memory": memory,
        "master": master,
        "scale": scale.main,
        "waits": waits.main,
        "stepping": stepping.main,
        "replay": lambda: replay.main([given.against] if given.against else []),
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


if __name__ == "__main__":
    main()
