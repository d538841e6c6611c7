"""The CPU time of single commands on one core, from start-up to the answer.

python benchmarks/waits.py
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from measuring import Cost, heading, run, show

from splendor_sim.variants import GAME_NAMES

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
EDITED = 'extends = "expert-1"\n[parameters]\nbar = 11\n'
BATCHED = """
def choose_action(games):
    card, options = games.card, games.options
    worth = 4 * card.gain - card.price + card.demand
    return games.best(options.score(card=worth), where=options.kind == "buy")
"""


def _waits(game: str, folder: Path) -> Iterator[tuple[str, Cost]]:
    settings, stored = ("--game", game, "-j", 1), folder / "run"
    edited, batched = folder / "edited.toml", folder / "batched.py"
    edited.write_text(EDITED)
    batched.write_text(BATCHED)
    simulate = ("simulate", "engine", "points", *settings, "-n", "10k", "-o")
    yield "`--help`", run("--help")
    run(*simulate, folder / "compiled")
    yield "`simulate` of 10,000 games", run(*simulate, stored)
    yield "`report` on them", run("report", stored, "-j", 1)
    yield "`compare` of an edited `expert-1`", run("compare", edited, "expert-1", *settings)
    position = EXAMPLES / "positions" / f"{game}.toml"
    run("simulate", "master", "greedy", *settings, "-n", 1, "-o", folder / "master")
    yield "`advise` on the example position", run("advise", position, "-j", 1)
    yield "`review` of that run", run("review", stored, "-j", 1)
    yield "`cards expert-1`", run("cards", "expert-1", *settings)
    against = ("simulate", batched, "greedy", *settings, "-n", "100k", "-o", folder / "python")
    yield "100,000 games of a batched Python strategy against `greedy`", run(*against)


def main() -> None:
    costs = []
    for game in GAME_NAMES:
        with tempfile.TemporaryDirectory() as folder:
            costs.append(dict(_waits(game, Path(folder))))
    heading("Wait", *map(str.title, GAME_NAMES), "Peak memory")
    for wait in costs[0]:
        peak = max(each[wait].peak_megabytes for each in costs)
        show(wait, *(f"{each[wait].cpu:.1f} s" for each in costs), f"{peak:.0f} MB")


if __name__ == "__main__":
    main()
