"""The file of a training that kept its start, with its measurement. Never regenerated."""

import shutil
from pathlib import Path

import splendor_sim

STORED = Path(__file__).parent / "release-3" / "kept-start.npz"


def test_the_same_training_reports_the_stored_result(tmp_path):
    path = shutil.copy(STORED, tmp_path / "long.npz")
    # The file holds the very weights that it started from, so it can stand for them.
    found = splendor_sim.train(STORED, path, rules={"target_points": 18}, num_games=64)
    assert (found.games, found.fresh_games, found.gain.value) == (64, 1000, -0.3975)
    assert not found.adopted and path.read_bytes() == STORED.read_bytes()
