import csv
import io
import json

import duckdb
import pandas as pd
import polars as pl
import pytest

import splendor_sim
from splendor_sim.runs import replaying
from splendor_sim.variants import GAME_NAMES
from tests import reference

MINE = '[[rule]]\ndo = "buy"\nwhen = "level == 1"\nbest = "-price"\n'


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs [1]")
    (folder / "=é.toml").write_text(MINE, "utf-8")
    pair, options = [folder / "=é.toml", "random"], {"num_games": 60, "seed": 3, "jobs": 1}
    for game in GAME_NAMES:
        splendor_sim.simulate(pair, game=game, out=folder / game, **options)
    members = ["greedy", "random", "engine", "points"]
    splendor_sim.tournament(members, players=3, out=folder / "tournament", **options)
    return folder


def replayed(cli, *arguments):
    status, stdout, stderr = cli("replay", *arguments, "--format", "json")
    assert status == 0, stderr
    return [json.loads(line) for line in stdout.splitlines()]


def refusal(cli, *arguments, status=2):
    finished = cli("replay", *arguments)
    assert (finished.exit_code, finished.stdout, finished.stderr.count("\n")) == (status, "", 1)
    return finished.stderr


@pytest.mark.parametrize("run", [*GAME_NAMES, "tournament"])
def test_records_are_the_stored_games(cli, runs, run, monkeypatch):
    monkeypatch.setattr(replaying, "MOST_TURNS_AT_ONCE", 4000)
    records = replayed(cli, runs / run, "1,4-45,59")
    assert [record["number"] for record in records] == [1, *range(4, 46), 59]
    stored = splendor_sim.load(runs / run).results.collect()
    for record in records:
        game = reference.final_state(record)
        for row in stored.filter(game=record["number"]).iter_rows(named=True):
            expected = game.result_columns(row["seat"])
            assert {name: row[name] for name in expected} == expected
            assert row["strategy"] == record["strategies"][row["seat"]]


@pytest.mark.parametrize("game", GAME_NAMES)
def test_a_turn_names_the_rule_that_chose_it(cli, runs, game):
    (record,) = replayed(cli, runs / game, 1)
    assert record["strategies"] == ["random", "=é"]
    assert not any("rule" in turn for turn in record["turns"] if turn["seat"] == 0)
    mine = [turn for turn in record["turns"] if turn["seat"] == 1]
    by_rule = [turn for turn in mine if not turn["rule"].startswith("fallback")]
    assert {(turn["action"], turn["rule"]) for turn in by_rule} == {
        ("buy", "rule 1: buy when level == 1, best -price")
    }


@pytest.mark.parametrize("run", [*GAME_NAMES, "tournament"])
def test_the_turn_table_holds_the_records(cli, runs, run, tmp_path, monkeypatch):
    monkeypatch.setattr(replaying, "MOST_TURNS_AT_ONCE", 4000)
    file, tables = tmp_path / "games.jsonl", [tmp_path / "new" / name for name in "ab"]
    cli("replay", runs / run, "3-40", "--format", "json", "-o", file)
    for source, table in zip((runs / run, file), tables, strict=True):
        assert cli("replay", source, "3-40", "--format", "parquet", "-o", table).exit_code == 0
    from_run, from_file = (pl.read_parquet(table).drop("^.*aim_rule$", "deal") for table in tables)
    assert from_run.equals(from_file)
    assert {from_run.schema[name] for name in ("strategy", "action", "rule")} == {pl.String}
    keys = ("seat", "action", "card", "revealed", "rule")
    assert from_run.select("game", "move", "strategy", *keys).rows() == [
        (record["number"], move, record["strategies"][turn["seat"]], *map(turn.get, keys))
        for record in splendor_sim.records(file)
        for move, turn in enumerate(record["turns"], 1)
    ]


@pytest.mark.parametrize("max_turns", [1, 60])
def test_the_turn_table_opens_in_every_reader(cli, tmp_path, monkeypatch, max_turns):
    monkeypatch.setattr(replaying, "MOST_TURNS_AT_ONCE", 2 * max_turns)
    run, out = tmp_path / "run", tmp_path / "turns.parquet"
    options = {"game": "duel", "rules": {"max_turns": max_turns}, "num_games": 9, "jobs": 1}
    splendor_sim.simulate(["random", "random"], out=run, **options)
    splendor_sim.replay(run, format="parquet", out=out)
    table = pl.read_parquet(out)
    assert table["game"].unique().to_list() == list(range(9))
    assert table["rule"].null_count() == len(table)
    assert duckdb.read_parquet(str(out)).fetchall() == table.rows()
    assert pd.read_parquet(out).count().to_dict() == table.count().row(0, named=True)


@pytest.mark.parametrize("run", [*GAME_NAMES, "tournament"])
def test_csv_is_what_polars_writes_of_the_turn_table(runs, run, monkeypatch):
    monkeypatch.setattr(replaying, "MOST_TURNS_AT_ONCE", 20_000)
    expected = splendor_sim.load(runs / run).turns().write_csv().replace(",=é,", ",'=é,")
    assert splendor_sim.replay(runs / run, format="csv").splitlines() == expected.splitlines()


def test_csv_of_a_file_with_both_games(cli, runs, tmp_path):
    records = [replayed(cli, runs / game, index)[0] for index, game in enumerate(GAME_NAMES)]
    (file := tmp_path / "both.json").write_text(json.dumps(records), "utf-8")
    rows = list(csv.DictReader(io.StringIO(cli("replay", file, "--format", "csv").stdout)))
    assert len(rows) == sum(len(record["turns"]) for record in records)
    assert (rows[0]["strategy"], rows[0]["crowns"], rows[-1]["taken_red"]) == ("'=é", "", "")


@pytest.mark.parametrize("format", ["table", "markdown", "html", "position"])
@pytest.mark.parametrize("game", GAME_NAMES)
def test_a_run_and_its_record_look_the_same(cli, runs, game, format, tmp_path):
    file, out = tmp_path / "game.json", tmp_path / "out"
    cli("replay", runs / game, 7, "--format", "json", "-o", file)
    options = ["--format", format, *["--move", 9] * (format == "position")]
    shown = cli("replay", runs / game, 7, *options)
    assert (shown.exit_code, cli("replay", file, *options, "-o", out).exit_code) == (0, 0)
    assert len(shown.stdout) > 300
    assert shown.stdout == out.read_text("utf-8")


def test_each_bad_game_of_a_file_gets_a_line_and_nothing_is_written(cli, runs, tmp_path):
    records, file = replayed(cli, runs / "splendor", "0-3"), tmp_path / "games.jsonl"
    file.write_text("\n".join(map(json.dumps, records)), "utf-8")
    assert cli("replay", file, "--check") == (0, "4 games checked: all legal.\n", "")
    records[1]["turns"][2]["seat"] = 1
    records[3]["result"]["winners"] = []
    file.write_text("\n".join(map(json.dumps, records)), "utf-8")
    status, stdout, stderr = cli("replay", file, "-o", tmp_path / "new" / "out.txt")
    assert (status, stdout, list(tmp_path.iterdir())) == (2, "", [file])
    assert stderr.splitlines() == [
        f"error: {file}, line 2: game 1, move 3 (turns[2]): "
        "seat 0 is to play, but 'seat' is 1 (rule S1)",
        f"error: {file}, line 4: game 3, result: the winners are [1], not [] (rule S19)",
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "say which games"),
        (("58-60",), "has no game 60; its games are 0-59"),
        (("seven",), "'seven' does not name games"),
        ((1, "--format", "parquet"), "name a file"),
        ((1, "--format", "position"), "--move"),
        ((1, "--move", 3), "--format position"),
        (("1-2", "--format", "position", "--move", 3), "one game, not 2"),
        ((1, "--format", "position", "--move", 999), "999"),
    ],
)
def test_bad_requests(cli, runs, arguments, words):
    assert words in refusal(cli, runs / "duel", *arguments)


def test_a_replay_never_overwrites_its_source(cli, runs):
    for name in ("manifest.json", "results/turns.parquet"):
        assert "would damage" in refusal(cli, runs / "duel", 1, "-o", runs / "duel" / name)


def test_a_partial_run_replays_the_games_that_it_has(cli, tmp_path, small_parts):
    splendor_sim.simulate(["greedy", "random"], num_games=600, out=tmp_path / "run", jobs=1)
    (tmp_path / "run" / "results" / "part-0000001.parquet").unlink()
    assert len(replayed(cli, tmp_path / "run", "199,400")) == 2
    assert "lacks game 200" in refusal(cli, tmp_path / "run", "190-210")


def test_another_engine_version_is_refused(cli, runs, monkeypatch):
    monkeypatch.setattr("splendor_sim.runs.folder.ENGINE_VERSION", 999)
    assert "this is version 999" in refusal(cli, runs / "duel", 1)


def test_games_that_differ_from_the_stored_rows_are_not_shown(cli, runs, tmp_path, monkeypatch):
    log_match = replaying.log_match

    def with_another_seed(variant, seated, seed, *rest, **options):
        return log_match(variant, seated, seed + 1, *rest, **options)

    monkeypatch.setattr(replaying, "log_match", with_another_seed)
    line = refusal(cli, runs / "duel", 5, "-o", tmp_path / "out.txt", status=1)
    assert "game 5 does not give its stored" in line
    assert list(tmp_path.iterdir()) == []


def test_only_the_wanted_games_are_played(runs, monkeypatch):
    log_match, played = replaying.log_match, []

    def watched(*arguments, **options):
        log = log_match(*arguments, **options)
        played.extend(log.numbers.ravel().tolist())
        return log

    monkeypatch.setattr(replaying, "log_match", watched)
    assert len(list(splendor_sim.records(runs / "tournament", [40, 3, 4]))) == 3
    assert sorted(played) == [3, 4, 40]


def test_stored_code_runs_only_when_it_is_trusted(cli, tmp_path):
    mark, script, run = tmp_path / "mark", tmp_path / "mine.py", tmp_path / "run"
    script.write_text(
        f"open({str(mark)!r}, 'w').close()\n"
        "def choose_action(view):\n    return view.legal.argmax(axis=1)\n",
        "utf-8",
    )
    assert cli("simulate", script, "greedy", "-n", 4, "-j", 1, "-o", run).exit_code == 0
    mark.unlink()
    script.unlink()
    assert "--trust-code" in refusal(cli, run, 0)
    assert not mark.exists()
    reference.check_record(replayed(cli, run, 0, "--trust-code")[0])
    assert mark.exists()
