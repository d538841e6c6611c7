"""Weights of format 1, and runs that `master` played with and without a search. Never regenerated.

A run is played again from its seed, so a change to the features or the search must leave these be.
"""

import shutil
from pathlib import Path

import pytest

import splendor_sim

STORED = Path(__file__).parent / "release-2" / "learned"
(LIMITED,) = (STORED / "splendor-2" / "weights").iterdir()


@pytest.mark.parametrize(
    ("name", "record", "games"),
    [
        ("splendor-2", "splendor-2.jsonl", 10),
        ("splendor-3", "splendor-3.jsonl", 6),
        ("duel-2", "duel-2.jsonl", 10),
        # Limits, a target, a deck and nobles that the weights were not trained for.
        ("splendor-4/run", "splendor-4/record.jsonl", 12),
        # Limits, a target, a deck and royals that they were trained for.
        ("duel-trained/run", "duel-trained/record.jsonl", 6),
    ],
)
def test_a_run_replays_into_its_stored_rows_and_record(name, record, games):
    again = list(splendor_sim.records(STORED / name))
    [stored] = splendor_sim.records(STORED / record)
    assert len(again) == splendor_sim.load(STORED / name).games == games
    for key in ("setup", "turns", "result"):
        assert again[0][key] == stored[key]


def test_the_weights_alone_bring_their_limits_and_play_the_same_games(tmp_path):
    path = shutil.copy(LIMITED, tmp_path / "limited.npz")
    seats = [f"{path}:think=20", path]
    run = splendor_sim.simulate(seats, 10, out=tmp_path / "run")
    now = run.results.drop("actions").collect()
    assert now.equals(splendor_sim.load(STORED / "splendor-2").results.collect())


def test_a_file_that_extends_master_plays_its_stored_games(tmp_path):
    folder = STORED / "splendor-4"
    (weights,) = (folder / "run" / "weights").iterdir()
    text = (folder / "frugal.toml").read_text(encoding="utf-8")
    # A later `master` may have other weights, so it is given those of the run.
    (tmp_path / "frugal.toml").write_text(text.replace("master", weights.as_posix()), "utf-8")
    seats = [weights, weights, f"{weights}:see_nobles=0", f"{tmp_path / 'frugal.toml'}:late=12"]
    components = {kind: folder / f"{kind}.csv" for kind in ("cards", "nobles")}
    run = splendor_sim.simulate(
        seats, 12, rules={"target_points": 18}, out=tmp_path / "run", **components
    )
    now, then = (each.results.collect() for each in (run, splendor_sim.load(folder / "run")))
    assert now.drop("strategy", "actions").equals(then.drop("strategy"))


def test_a_stored_training_carries_on(tmp_path, monkeypatch):
    monkeypatch.setattr("splendor_sim.studies.train._FEWEST_FRESH_GAMES", 2)
    folder = STORED / "duel-trained"
    path = shutil.copy(*(folder / "run" / "weights").iterdir(), tmp_path / "trained.npz")
    components = {kind: folder / f"{kind}.csv" for kind in ("cards", "royals")}
    start = f"{folder / 'sparing.toml'}:kept=3"
    found = splendor_sim.train(
        start, path, num_games=130, rules={"target_points": 16}, jobs=1, **components
    )
    assert found.games == 130
