"""CPU time for each game of `replay` as text and of `replay --check`, without the start-up.

python benchmarks/replay.py [PYTHON]

PYTHON is the interpreter of an installation of the first release, which is then measured alongside.
"""

import contextlib
import io
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GAMES, ROUNDS = 256, 7


def cpu_seconds(*arguments: str) -> float:
    """Of a command in this process, once a first try has loaded all that it needs."""
    from splendor_sim.cli.main import run

    for games in ("0", f"0-{GAMES - 1}"):
        start = time.process_time()
        with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")):
            if run(["replay", arguments[0], games, *arguments[1:]]):
                sys.exit(1)
    return time.process_time() - start


def milliseconds(python: str, *arguments: object) -> float:
    command = [python, __file__, "--once", *map(str, arguments)]
    return float(json.loads(subprocess.check_output(command))) * 1000 / GAMES


def main(others: list[str]) -> None:
    from measuring import heading, run, show

    heading("Game", "`replay`", "For a game", *["First release", "Times as fast"] * len(others))
    for game in ("splendor", "duel"):
        with tempfile.TemporaryDirectory() as folder:
            stored, file = Path(folder, "run"), Path(folder, "games.jsonl")
            simulate = ["simulate", "expert", "greedy", "--game", game, "-n", str(GAMES)]
            older = [(others or [sys.executable])[0], "-m", "splendor_sim"]
            subprocess.run([*older, *simulate, "-o", stored], check=True, capture_output=True)
            run("replay", stored, f"0-{GAMES - 1}", "-o", file)
            for name, arguments in (("As text", [stored]), ("`--check`", [file, "--check"])):
                rounds = [
                    [milliseconds(python, *arguments) for python in (sys.executable, *others)]
                    for _ in range(ROUNDS)
                ]
                here, *there = map(min, zip(*rounds, strict=True))
                beside = [
                    cell for each in there for cell in (f"{each:.1f} ms", f"{each / here:.1f}")
                ]
                show(game.title(), name, f"{here:.2f} ms", *beside)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--once"]:
        print(cpu_seconds(*sys.argv[2:]))
    else:
        main(sys.argv[1:2])
