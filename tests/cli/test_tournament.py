import itertools

import polars as pl
import pytest

import splendor_sim
from splendor_sim.runs.folder import open_run
from splendor_sim.runs.manifest import PartLayout
from tests.processes import contents, rows

FIELD = ["engine", "nobles", "points", "greedy", "random"]


@pytest.mark.parametrize(("players", "games"), [(2, 500), (3, 540), (4, 600)])
def test_every_table_gets_the_same_number_of_whole_deals(tmp_path, players, games):
    run = splendor_sim.tournament(FIELD, 500, players=players, out=tmp_path)
    played = rows(tmp_path)
    assert played["game"].unique().sort().to_list() == list(range(games)) and run.games == games
    tables = played.group_by("table").agg(pl.col("strategy").unique(), pl.col("deal").n_unique())
    assert set(map(frozenset, tables["strategy"])) == set(
        map(frozenset, itertools.combinations(FIELD, players))
    )
    assert tables["deal"].n_unique() == 1
    assert played.select("deal", "table").n_unique() == played["deal"].n_unique()
    assert not open_run(tmp_path).notes


def test_a_deal_plays_as_it_does_when_its_table_is_simulated_alone(tmp_path):
    splendor_sim.tournament(FIELD, 200, out=tmp_path / "all")
    splendor_sim.simulate(["nobles", "greedy"], 200, out=tmp_path / "one")
    table = list(itertools.combinations(FIELD, 2)).index(("nobles", "greedy"))
    ours = rows(tmp_path / "all").filter(table=table).drop("table")
    theirs = rows(tmp_path / "one").filter(pl.col("deal") % 10 == table).drop("table")
    assert ours.height == 40 and ours.equals(theirs)


def test_a_larger_n_extends_a_run_whose_parts_share_out_the_tables(tmp_path, monkeypatch):
    splendor_sim.tournament(FIELD, 400, out=tmp_path / "whole")
    monkeypatch.setattr(PartLayout, "suited_to", lambda settings: PartLayout(10, 8, 3))
    splendor_sim.tournament(FIELD, 400, out=tmp_path / "long")
    for games in (20, 200, 400):
        run = splendor_sim.tournament(FIELD, games, out=tmp_path / "steps")
    assert contents(tmp_path / "steps") == contents(tmp_path / "long")
    assert rows(tmp_path / "steps").equals(rows(tmp_path / "whole"))
    assert run.ratings().equals(splendor_sim.load(tmp_path / "whole").ratings())


def test_twenty_at_tables_of_four_play_a_sample_and_say_so(cli, tmp_path):
    twenty = [f"{name}{copy}={name}" for name in FIELD for copy in range(4)]
    exit_code, stdout, _ = cli("tournament", *twenty, "--players", 4, "-n", 1, "-o", tmp_path)
    assert exit_code == 0
    assert "4,845 possible tables are too many" in " ".join(stdout.split())
    assert rows(tmp_path)["strategy"].value_counts()["count"].to_list() == [68 * 24] * 20
    assert open_run(tmp_path).manifest.layout.laps_per_part >= 512
