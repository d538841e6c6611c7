"""Runs, a record, a typed game and positions with all four modules. Never regenerated."""

import json
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.notation.checking import position_at
from splendor_sim.notation.position_files import read_position
from tests import reference

FOLDER = Path(__file__).parent / "release-3" / "expansions"
RECORD = json.loads((FOLDER / "game.jsonl").read_bytes())


@pytest.mark.parametrize("name", ["run", "kept-actions"])
def test_the_runs_replay(name):
    assert splendor_sim.load(FOLDER / name).complete
    assert splendor_sim.replay(FOLDER / name, check=True).endswith("all as stored.\n")


def test_the_turn_table_keeps_its_columns():
    heading = splendor_sim.replay(FOLDER / "run", 0, format="csv", state=True).partition("\n")[0]
    stored = (FOLDER / "turn-columns.txt").read_text(encoding="utf-8").split()
    assert heading.split(",")[: len(stored)] == stored


@pytest.mark.parametrize("name", ["game.txt", "game.jsonl"])
def test_the_game_reads_as_it_did(name):
    assert list(splendor_sim.records(FOLDER / name)) == [RECORD]
    reference.check_record(RECORD)


def test_the_positions_read_as_they_did():
    assert read_position(FOLDER / "move-80.toml") == position_at(RECORD, 80)
    position = read_position(FOLDER / "by-totals.toml")
    assert (position.cities, position.discarded, position.buried) == (
        (0, 5, 10),
        (95,),
        ((2, 1, None),),
    )
    assert position.strongholds == {16: (0, 2), 60: (1, 1)}
    assert list(position.totals(0).counts.values()) == [2, 0, 3, 0, 1]


def test_the_words_of_the_modules_keep_their_meanings():
    """The run was played by `module-words.toml`, which stands beside it."""
    run = FOLDER.parent / "language" / "splendor" / "run"
    assert splendor_sim.replay(run, check=True) == "60 games checked: all as stored.\n"
