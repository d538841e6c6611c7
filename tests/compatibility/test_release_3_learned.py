"""Weights of format 2, in runs of `master` with and without a search. Never regenerated."""

import shutil
from pathlib import Path

import pytest

import splendor_sim
from tests.expanded import ALL_MODULES
from tests.processes import rows

STORED = Path(__file__).parent / "release-3" / "learned"
SETTINGS = {
    "splendor-2": {"rules": {"target_points": 25, "token_limit": 11}},
    "modules": {"rules": ALL_MODULES},
    "duel-2": {"game": "duel"},
}


@pytest.mark.parametrize("name", SETTINGS)
def test_the_weights_of_a_run_play_its_games_again(name, tmp_path):
    (weights,) = (STORED / name / "weights").iterdir()
    path = shutil.copy(weights, tmp_path / "master.npz")
    seats = [f"deep={path}:think=40", f"quick={path}"]
    splendor_sim.simulate(seats, 8, out=tmp_path / "run", **SETTINGS[name])
    assert rows(tmp_path / "run").equals(rows(STORED / name))


@pytest.mark.parametrize("name", SETTINGS)
def test_a_run_replays(name):
    assert splendor_sim.replay(STORED / name, check=True) == "8 games checked: all as stored.\n"
