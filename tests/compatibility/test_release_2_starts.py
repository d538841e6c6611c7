"""Runs, records and positions with handicaps, and runs from a position. Never regenerated."""

import shutil
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.variants import GAME_NAMES

STORED = Path(__file__).parent / "release-2" / "starts"
each_game = pytest.mark.parametrize("game", GAME_NAMES)


@each_game
@pytest.mark.parametrize("name", ["handicaps", "from-position"])
def test_a_run_replays_into_its_stored_rows_and_record(game, name):
    again = list(splendor_sim.records(STORED / game / name))
    [stored] = splendor_sim.records(STORED / game / f"{name}.jsonl")
    assert len(again) == splendor_sim.load(STORED / game / name).games == 20
    for key in ("rules", "setup", "turns", "result"):
        assert again[0][key] == stored[key]


@each_game
def test_a_run_from_a_position_is_extended(game, tmp_path):
    folder = shutil.copytree(STORED / game / "from-position", tmp_path / "run")
    before, position = splendor_sim.load(folder).results.collect(), STORED / game / "position.toml"
    run = splendor_sim.simulate(["random", "random"], 30, position=position, out=folder)
    assert run.results.collect().head(len(before)).equals(before)


@each_game
def test_the_turn_table_keeps_its_columns_of_state(game):
    listed = (STORED.parent / "turn-columns.txt").read_text(encoding="utf-8").splitlines()
    then = dict(line.split(": ") for line in listed)[game].split(",")
    now = splendor_sim.load(STORED / game / "handicaps").turns(0, state=True).columns
    assert [name for name in now if name in then] == then
