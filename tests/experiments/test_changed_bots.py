"""Nothing that was kept for a bot is used once its data file has changed."""

from pathlib import Path

import splendor_sim

BOT = """
from pathlib import Path

IS_GOOD = Path("weights.txt").read_text() == "good"


def choose_action(games):
    return games.default if IS_GOOD else games.best(0)
"""
EXPERIMENT = """
games = 40
[[study]]
kind = "cards"
strategy = "net.py"
against = "greedy"
games = 2
measure = "levels"
rules.max_turns = 2
[[study]]
strategy = "engine"
against = "net.py"
refit = true
rules.target_points = 3
"""


def test_changed_weights_give_new_answers_and_unchanged_ones_the_stored():
    def answers(weights):
        for name, text in (("net.py", BOT), ("e.toml", EXPERIMENT), ("weights.txt", weights)):
            Path(name).write_text(text, encoding="utf-8")
        found = splendor_sim.run_experiment("e.toml", quick=True, jobs=1).document().data
        return found["experiments"][0]["studies"][1]["rows"][0]

    bad, good = answers("bad"), answers("good")
    assert good["value"] < bad["value"]
    assert [len(list(Path("runs").glob(each))) for each in ("cards-*", "fits/*")] == [2, 2]
    splendor_sim.run_experiment("e.toml", study="1", quick=True, jobs=1)
    assert len(list(Path("runs").glob("cards-*"))) == 2
