"""Parts written by pyarrow, the kept actions of built-in players, and move times."""

import shutil
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import splendor_sim
from splendor_sim.runs.folder import open_run
from tests.processes import parts, rows

STORED = Path(__file__).parent / "release-3" / "runs"
EARLIER = STORED.parent.parent / "release-2" / "learned" / "splendor-2"


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_master_and_search_replay_with_neither_player_nor_weights(game, monkeypatch):
    monkeypatch.setattr("splendor_sim.players.matches.player_for", None)
    run = splendor_sim.load(STORED / game)
    assert run.complete and not (STORED / game / "weights").exists()
    assert splendor_sim.replay(run, check=True) == "2 games checked: all as stored.\n"


def test_move_times_are_read():
    assert open_run(STORED / "timed").move_times["plain"].moves == 12


def test_an_earlier_run_of_master_is_extended_without_actions(tmp_path):
    folder = shutil.copytree(EARLIER, tmp_path / "run")
    before, (weights,) = rows(folder), (folder / "weights").iterdir()
    shutil.copy(weights, tmp_path / "limited.npz")
    specs = [f"{tmp_path / 'limited.npz'}:think=20", tmp_path / "limited.npz"]
    run = splendor_sim.simulate(specs, 12, out=folder)
    assert run.games == 12 and rows(folder).head(20).equals(before)
    assert splendor_sim.replay(run, "10-11", check=True).endswith("all as stored.\n")


def test_an_earlier_run_of_master_needs_its_weights_to_replay(tmp_path):
    folder = shutil.copytree(EARLIER, tmp_path / "run", ignore=shutil.ignore_patterns("weights"))
    with pytest.raises(splendor_sim.InputError, match="is missing or has been changed"):
        splendor_sim.replay(folder, 0)


def test_old_and_new_parts_read_as_one_table(tmp_path):
    old = STORED.parent.parent / "format-1" / "splendor" / "random"
    new = splendor_sim.simulate(["random", "random"], 4, out=tmp_path / "new")
    assert rows(new.path).schema == rows(old).schema
    for number, part in enumerate([*parts(old), *parts(new.path)]):
        (tmp_path / "results").mkdir(exist_ok=True)
        shutil.copy(part, tmp_path / "results" / f"{number}.parquet")
    both = rows(tmp_path)
    read = duckdb.read_parquet(str(tmp_path / "results" / "*.parquet")).fetchall()
    assert sorted(map(repr, read)) == sorted(map(repr, both.rows()))
    counts = pd.read_parquet(tmp_path / "results").count().to_dict()
    assert counts == both.count().row(0, named=True)
