"""Typed games, and records that are in progress, resigned or name only a level, stay readable."""

import json
from pathlib import Path

import pytest

import splendor_sim

FOLDER = Path(__file__).parent / "release-2" / "notation"


@pytest.mark.parametrize("name", ["games.txt", "games.jsonl"])
def test_the_games_read_as_they_did(name):
    lines = (FOLDER / "games.jsonl").read_text(encoding="utf-8").splitlines()
    assert list(splendor_sim.records(FOLDER / name)) == list(map(json.loads, lines))
    text = splendor_sim.replay(FOLDER / name)
    assert "Ann resigns, after 10 moves." in text and "In progress, after 10 moves." in text
