"""Strategy files with forbids, a second aim and every word added with them. Never regenerated."""

import shutil
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.variants import GAME_NAMES

STORED = Path(__file__).parent / "release-2" / "language"


@pytest.mark.parametrize("game", GAME_NAMES)
def test_the_stored_files_play_their_stored_games(game, tmp_path):
    """Replaying raises unless every column of every game comes out as stored."""
    assert len(list(splendor_sim.records(STORED / game / "run", "0-59"))) == 60
    folder = shutil.copytree(STORED / game / "run", tmp_path / "run")
    strategies = [STORED / game / "new-words.toml", STORED / game / "forbidding.toml"]
    assert splendor_sim.simulate(strategies, 80, seed=3, out=folder).games == 80
