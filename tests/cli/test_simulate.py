import re
import shlex

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import splendor_sim
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.matches import play_match
from splendor_sim.runs.folder import open_run
from splendor_sim.runs.playing import play_run
from splendor_sim.runs.settings import RunSettings
from splendor_sim.runs.workers import Machines
from splendor_sim.variants.variant import make_variant
from tests.processes import contents, rows

MINE = '[[rule]]\ndo = "buy"\nbest = "points"\n'


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("game", "specs", "seatings"),
    [
        ("splendor", ["engine", "nobles"], 2),
        ("splendor", ["greedy", "greedy"], 1),
        ("splendor", ["greedy", "random", "greedy"], 3),
        ("splendor", ["engine", "nobles", "points", "greedy"], 24),
        ("duel", ["crowns", "points"], 2),
    ],
)
def test_the_stored_rows_are_the_games_that_the_engine_plays(small_parts, game, specs, seatings):
    run = splendor_sim.simulate(specs, 499, game=game, seed=5)
    stored, seats, deals = run.results.collect(), len(specs), -(-499 // seatings)
    played = play_match(
        make_variant(game, seats), load_strategies(specs, game)[1], 5, np.arange(deals)
    )
    assert stored.select("deal", "game", "table", "seat", "strategy").rows() == [
        (deal, deal * seatings + number, 0, seat, specs[member])
        for deal in range(deals)
        for number, seating in enumerate(played.seatings)
        for seat, member in enumerate(seating)
    ]
    assert stored["win_share"].to_list() == (played.twelfths.ravel() / 12).tolist()
    for name, values in played.columns.items():
        null = -1 if name in played.nullable else None
        assert stored[name].to_list() == [None if v == null else v for v in values.ravel().tolist()]
        assert stored[name].dtype in (pl.Int16, pl.Int32, pl.Int64, pl.Boolean)


def test_the_results_open_as_they_are_in_polars_pandas_and_duckdb(small_parts):
    splendor_sim.simulate(["engine", "nobles"], 600, out="a")
    lazy = pl.scan_parquet("a/results").filter(strategy="nobles", ending="points")
    frame = pd.read_parquet("a/results").query("strategy == 'nobles' and ending == 'points'")
    counted = duckdb.sql(
        "SELECT count(*), count(noble_1) FROM 'a/results/*.parquet' "
        "WHERE strategy = 'nobles' AND ending = 'points'"
    ).fetchall()[0]
    assert lazy.select(pl.len(), pl.col("noble_1").count()).collect().row(0) == counted
    assert (len(frame), frame["noble_1"].count()) == counted
    assert 0 < counted[1] <= counted[0] <= 600


@pytest.mark.parametrize("command", ["simulate", "tournament"])
def test_json_is_the_object_of_the_report(cli, command):
    printed = cli(command, "engine", "nobles", "points", "-n", 60, "-o", "a", "--format", "json")
    assert printed.json() == cli("report", "a", "--format", "json").json()
    assert printed.json()["games"] == 60


def test_results_go_to_stdout_and_progress_to_stderr(cli):
    exit_code, stdout, stderr = cli("simulate", "greedy", "random", "-n", "1k", "-o", "a [b]")
    assert exit_code == 0 and "greedy" in stdout
    assert re.search(r"1,000/1,000 [\d,.]+/s [\d:]+ left", stderr)
    csv = cli("simulate", "greedy", "random", "-n", "1k", "-o", "a [b]", "--format", "csv").stdout
    assert csv.startswith("strategy,rate,low,high")
    assert splendor_sim.load("a [b]").results.collect().height == 2000


def test_the_default_folder_follows_the_settings_and_nothing_else(tmp_path):
    def folder(label="a", games=2, **options):
        return splendor_sim.simulate([f"{label}=mine.toml", "greedy"], games, **options).path

    (tmp_path / "mine.toml").write_text(MINE, "utf-8")
    first = folder()
    assert re.fullmatch(r"runs/splendor-a-greedy-[0-9a-f]{8}", first.as_posix())
    assert folder(games=4, jobs=1, backend="threads", rules={"target_points": 15}) == first
    others = [
        folder(seed=1),
        folder(rules={"target_points": 9}),
        folder("A"),
        folder("é/<*>?" * 30),
    ]
    (tmp_path / "mine.toml").write_text(MINE.replace("points", "-price"), "utf-8")
    names = {path.name for path in [first, *others, folder()]}
    assert len(names) == 6
    assert all(re.fullmatch(r"[a-z0-9-]{1,70}", name) for name in names)


def replayed_command(cli, folder):
    """The rows that the command of a run gives in another folder."""
    words = shlex.split(open_run(folder).command)[1:]
    words[words.index("-o") + 1] = "again"
    assert cli(*words).exit_code == 0
    return rows(folder.with_name("again"))


def test_a_run_knows_the_command_that_plays_it(cli, tmp_path):
    (tmp_path / "my files").mkdir()
    (tmp_path / "my files" / "é $x.toml").write_text(MINE, "utf-8")
    options = ["--players", 3, "--rule", "target_points=9", "--seed", 7, "-n", 50, "-o", "a"]
    cli("tournament", "my files/é $x.toml", "b=engine", "nobles", "random", *options)
    replayed_command(cli, tmp_path / "a")
    assert contents(tmp_path / "again") == contents(tmp_path / "a")


def test_so_does_one_whose_strategies_were_never_typed(cli, tmp_path):
    (tmp_path / "mine.toml").write_text("[parameters]\nx = 1\n" + MINE, "utf-8")
    game, strategies = load_strategies(["b=engine", "mine.toml:x=2.5", "random"])
    play_run(
        RunSettings(make_variant(game, 3), tuple(strategies), ((0, 1, 2),)), 12, "a", Machines()
    )
    assert replayed_command(cli, tmp_path / "a").equals(rows(tmp_path / "a"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate engine noble", "did you mean 'nobles'"),
        ("simulate engine", "2 or more players, not 1"),
        ("simulate greedy greedy greedy --game duel", "exactly 2 players"),
        ("simulate engine nobles -n 1e30", "the limit is"),
        ("simulate engine nobles -n 0", "number of games"),
        ("simulate engine nobles --seed -1", "--seed"),
        ("simulate engine nobles -j 0", "--jobs"),
        ("simulate engine nobles --rule target_point=3", "did you mean 'target_points'"),
        ("simulate engine nobles --cards absent.csv", "no such file"),
        ("simulate engine nobles --format html", "--format"),
        ("simulate engine nobles --backend threads --scheduler x", "needs the dask backend"),
        ("tournament engine nobles --players 3", "takes 3 to 200 strategies, not 2"),
        ("tournament engine nobles --players 0", "players, not 0"),
        ("tournament engine nobles engine", "engine is entered twice"),
    ],
)
def test_bad_input_is_one_line_and_nothing_is_written(cli, tmp_path, line, message):
    exit_code, stdout, stderr = cli(*line.split())
    assert (exit_code, stdout, stderr.count("\n")) == (2, "", 1)
    assert message in stderr
    assert not list(tmp_path.iterdir())
