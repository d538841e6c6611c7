"""Files stored by the first release. They are never regenerated: a new format gets a new folder.

Together the runs use every feature, default choice, fallback rule and source of chance. If one of
them no longer replays, the games have changed, and `ENGINE_VERSION` must rise.
"""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.notation.checking import position_at
from splendor_sim.notation.position_files import read_position
from splendor_sim.players.registry import builtin_names
from splendor_sim.variants import GAME_NAMES
from tests.reference import check_record

STORED = Path(__file__).parent / "format-1"
GAMES = {"rule-lists": 240, "random": 100, "python": 20, "search": 2}
each_game = pytest.mark.parametrize("game", GAME_NAMES)
each_run = pytest.mark.parametrize("name", GAMES)


def stored_records(game):
    lines = (STORED / game / "records.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def moves(record):
    return [{key: turn[key] for key in turn if key != "rule"} for turn in record["turns"]]


@each_game
@each_run
def test_a_run_opens_whole_and_reports(cli, game, name):
    report = cli("report", STORED / game / name, "--format", "json").json()
    rates = json.loads((STORED / game / "win-rates.json").read_text(encoding="utf-8"))[name]
    assert (report["games"], report["complete"]) == (GAMES[name], True)
    assert {row["strategy"]: row["rate"] for row in report["win_rate"]} == pytest.approx(rates)


@each_game
@each_run
def test_a_run_replays_into_its_stored_rows(game, name):
    """Replaying raises unless every column of every game comes out as stored."""
    records = splendor_sim.records(STORED / game / name, f"0-{GAMES[name] - 1}", trust_code=True)
    assert [record["number"] for record in records] == list(range(GAMES[name]))


@each_game
def test_the_stored_playthroughs_are_played_move_for_move(cli, game):
    again = list(splendor_sim.records(STORED / game / "rule-lists", "0-3"))
    for old, new in zip(stored_records(game), again, strict=True):
        check_record(old)
        assert (new["setup"], moves(new), new["result"]) == (
            old["setup"],
            moves(old),
            old["result"],
        )
    assert cli("replay", STORED / game / "records.jsonl", "--check").exit_code == 0


@each_game
def test_the_turn_table_starts_with_the_released_columns(game):
    listed = (STORED.parent / "turn-columns.txt").read_text(encoding="utf-8").splitlines()
    released = dict(line.split(": ") for line in listed)[game]
    for source in ("random", "records.jsonl"):
        assert splendor_sim.replay(STORED / game / source, 0, format="csv").startswith(released)


@each_game
def test_a_run_is_extended_with_its_strategy_files(game, tmp_path):
    folder = shutil.copytree(STORED / game / "random", tmp_path / "run")
    before = splendor_sim.load(folder).results.collect()
    strategies, rules = ["random", STORED / game / "defaults.toml"], {"token_limit": 9}
    run = splendor_sim.simulate(strategies, 120, game=game, seed=7, rules=rules, out=folder)
    assert run.games == 120
    assert run.results.collect().head(len(before)).equals(before)


@each_game
def test_a_position_opens(game):
    stored = read_position(STORED / game / "position.toml")
    expected = position_at(stored_records(game)[0], 30)
    assert (stored.market, stored.seat, stored.moves) == (expected.market, expected.seat, 29)


def test_an_experiment_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answers = splendor_sim.run_experiment([STORED / "experiment.toml"], quick=True)
    assert "seat's advantage" in answers.report(format="markdown")


@each_game
def test_built_ins_keep_the_names_that_files_and_commands_refer_to(game):
    """`extends` and `NAME:parameter=value` use them. A built-in may gain names, but lose none."""
    stored = json.loads((STORED / game / "built-in-names.json").read_text(encoding="utf-8"))
    assert set(stored) <= set(builtin_names(game))
    for name, promised in stored.items():
        file = tomllib.loads(splendor_sim.strategy_text(name, game=game))
        rules = [rule.get("name") for rule in file["rule"]]
        assert set(promised) <= {*file.get("parameters", ()), *file.get("define", ()), *rules}
