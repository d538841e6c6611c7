"""Experiment files that between them have every key. Never edited."""

from pathlib import Path

import splendor_sim

STORED = Path(__file__).parent / "release-2" / "experiments"


def test_every_key_keeps_its_meaning(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = splendor_sim.run_experiment(STORED / "every-key.toml", jobs=1).document().data
    habit, seats, people, openings = found["experiments"][0]["studies"]
    assert habit["headline"].endswith("; even.")
    assert [len(row["fits"]) for row in habit["rows"]] == [2, 2]
    assert seats["headline"].startswith("Yes.")
    assert [row["deals"] for row in seats["rows"]] == [400, 400, 200, 200]
    assert people["headline"] == "27.0 or 27.0."
    assert openings["headline"].replace(".0", "") == "100%, 100%."


def test_the_other_keys_keep_theirs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = splendor_sim.run_experiment(STORED / "other-keys.toml", jobs=1).document().data
    sweep, deck, league, colours = found["experiments"][0]["studies"]
    ahead, behind = sweep["rows"]
    assert ahead["case"].startswith("a start of") and ahead["rank"] == 1
    assert ahead["value"] > 0.8 > 0.2 > behind["value"]
    assert [each["who"] for each in sweep["published"]] == ["a club"]
    assert deck["rows"][0]["low"] > 0 and "the other nobles" in deck["answer"].lower()
    assert [row["strategy"] for row in league["ratings"]] == ["greedy", "random"]
    assert len(colours["rows"]) == 5
