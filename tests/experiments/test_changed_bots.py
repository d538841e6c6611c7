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
games = 60
[[study]]
strategy = "net.py"
against = "greedy"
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
rules.max_turns = 2
"""


def test_changed_weights_give_new_answers_and_unchanged_ones_the_stored():
    def answers(weights):
        for name, text in (("net.py", BOT), ("e.toml", EXPERIMENT), ("weights.txt", weights)):
            Path(name).write_text(text, encoding="utf-8")
        found = splendor_sim.run_experiment("e.toml", quick=True, jobs=1).document().data
        return found["experiments"][0]["studies"][0]["rows"][0]

    bad, good = answers("bad"), answers("good")
    assert bad["high"] < good["low"]
    assert [len(list(Path("runs").glob(each))) for each in ("cards-*", "fits/*")] == [2, 2]
    stored = set(Path("runs").rglob("*"))
    assert answers("good") == good
    assert set(Path("runs").rglob("*")) == stored
