"""Weights of format 1, and runs that `master` played with and without a search. Never regenerated.

A run is played again from its seed, so a change to the features or the search must leave these be.
"""

import shutil
from pathlib import Path

import pytest

import splendor_sim

STORED = Path(__file__).parent / "release-2" / "learned"
(LIMITED,) = (STORED / "splendor-2" / "weights").iterdir()


@pytest.mark.parametrize(("name", "games"), [("splendor-2", 10), ("splendor-3", 6), ("duel-2", 10)])
def test_a_run_replays_into_its_stored_rows_and_record(name, games):
    again = list(splendor_sim.records(STORED / name))
    [stored] = splendor_sim.records(STORED / f"{name}.jsonl")
    assert len(again) == splendor_sim.load(STORED / name).games == games
    for key in ("setup", "turns", "result"):
        assert again[0][key] == stored[key]


def test_the_weights_alone_bring_their_limits_and_play_the_same_games(tmp_path):
    path = shutil.copy(LIMITED, tmp_path / "limited.npz")
    seats = [f"{path}:think=20", path]
    run = splendor_sim.simulate(seats, 10, out=tmp_path / "run")
    assert run.results.collect().equals(splendor_sim.load(STORED / "splendor-2").results.collect())
