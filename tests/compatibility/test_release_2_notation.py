"""Typed games, records that are in progress, resigned or name only a level, and positions."""

import json
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.notation.checking import position_at
from splendor_sim.notation.position_files import read_position

FOLDER = Path(__file__).parent / "release-2" / "notation"


@pytest.mark.parametrize("name", ["games.txt", "games.jsonl"])
def test_the_games_read_as_they_did(name):
    lines = (FOLDER / "games.jsonl").read_text(encoding="utf-8").splitlines()
    assert list(splendor_sim.records(FOLDER / name)) == list(map(json.loads, lines))
    text = splendor_sim.replay(FOLDER / name)
    assert "Ann resigns, after 10 moves." in text and "In progress, after 10 moves." in text


def test_typed_games_keep_their_starting_positions_and_components():
    lines = (FOLDER / "starts.jsonl").read_text(encoding="utf-8").splitlines()
    assert list(splendor_sim.records(FOLDER / "starts.txt")) == list(map(json.loads, lines))


def test_a_position_takes_its_components_from_a_workbook():
    stored = read_position(FOLDER.parent / "positions" / "own-deck.toml")
    [record] = splendor_sim.records(FOLDER.parent / "learned" / "splendor-4" / "record.jsonl")
    assert stored == position_at(record, 41).as_mover_sees_it()
