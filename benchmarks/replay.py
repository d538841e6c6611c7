"""CPU time for each game of `replay` as text and of `replay --check`, without the start-up.

python benchmarks/replay.py
"""

import contextlib
import io
import sys
import tempfile
import time
from pathlib import Path

from measuring import heading, run, show

from splendor_sim.cli.main import run as run_here
from splendor_sim.variants import GAME_NAMES

GAMES, ROUNDS = 256, 4
ALL = f"0-{GAMES - 1}"


def milliseconds(source: Path, *options: str) -> float:
    """Runs the command in this process. The first round also loads all that it needs."""
    start = time.process_time()
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")):
        if run_here(["replay", str(source), ALL, *options]):
            sys.exit(1)
    return (time.process_time() - start) * 1000 / GAMES


def main() -> None:
    heading("Game", "`replay` as text", "`replay --check`")
    for game in GAME_NAMES:
        with tempfile.TemporaryDirectory() as folder:
            stored, file = Path(folder, "run"), Path(folder, "games.jsonl")
            run("simulate", "expert", "greedy", "--game", game, "-n", GAMES, "-o", stored)
            run("replay", stored, ALL, "-o", file)
            as_text = min(milliseconds(stored) for _ in range(ROUNDS))
            checked = min(milliseconds(file, "--check") for _ in range(ROUNDS))
        show(game.title(), f"{as_text:.2f} ms", f"{checked:.2f} ms")


if __name__ == "__main__":
    main()
