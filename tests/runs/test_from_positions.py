"""Runs whose games all start from one position."""

import csv
import json
from collections import Counter
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.errors import InputError
from splendor_sim.notation.checking import Follower, IllegalRecord, position_at, position_file
from splendor_sim.notation.position_files import read_position
from splendor_sim.variants import GAME_NAMES
from tests import reference
from tests.playing import assert_even, check_by_engine, play

EXAMPLES = Path(__file__).parents[2] / "examples" / "positions"
SPLENDOR = EXAMPLES / "splendor.toml"


@pytest.fixture(scope="module", params=GAME_NAMES)
def run(request, tmp_path_factory):
    file, out = EXAMPLES / f"{request.param}.toml", tmp_path_factory.mktemp("from") / "run"
    return splendor_sim.simulate(["random", "greedy"], 200, position=file, out=out, jobs=1)


@pytest.mark.parametrize(("game", "players"), [("splendor", 3), ("duel", 2)])
def test_joined_to_the_moves_before_it_each_game_is_legal(game, players, tmp_path):
    rules = {"starting_points": range(players), "starting_gems": range(players)}
    [whole] = play(game, ["greedy"] * players, 1, rules=rules).records
    (tmp_path / "a.toml").write_text(position_file(whole, 26), encoding="utf-8")
    seats = ["random", *["engine"] * (players - 1)]
    run = splendor_sim.simulate(seats, 8, position=tmp_path / "a.toml", out=tmp_path / "run")
    rest = list(splendor_sim.records(run))
    for each in rest:
        joined = whole | {"turns": whole["turns"][:25] + each["turns"], "result": each["result"]}
        reference.check_record(joined)
    assert len({json.dumps(each["turns"]) for each in rest}) == 8
    turns = (
        run.results.select("game", "turns").collect().group_by("game").sum().sort("game")["turns"]
    )
    assert turns.to_list() == [25 + len(each["turns"]) for each in rest]


def test_the_state_before_the_first_move_is_the_position(run):
    position = read_position(EXAMPLES / f"{next(splendor_sim.records(run, 0))['game']}.toml")
    mover = position.totals(position.seat)
    firsts = run.turns(state=True).filter(move=1).to_dicts()
    assert len(firsts) == run.games
    for row in firsts:
        assert {row[f"market_{slot}"] for slot in range(12)} == set().union(*position.market)
        assert (row["own_points"], row["own_bonus_red"]) == (mover.points, mover.bonuses["red"])


def test_the_strategies_keep_their_seats(run):
    rows = run.results.collect()
    assert rows["strategy"].to_list() == ["random", "greedy"] * 200
    assert rows["game"].equals(rows["deal"])
    assert run.win_rate()["rate"].to_list() == run.first_player()["rate"].to_list()


def test_blind_cards_are_drawn_afresh(run):
    starts = [Follower(record).start for record in splendor_sim.records(run)]
    [seen] = {start.as_mover_sees_it() for start in starts}
    assert seen == read_position(EXAMPLES / f"{seen.variant.game}.toml")
    drawn = Counter(start.players[1].reserved[0].card for start in starts)
    assert sorted(drawn) == seen.unseen(seen.players[1].reserved[0].deck)
    assert_even(list(drawn.values()))


def test_the_report_leaves_out_what_would_mislead(run):
    assert "From this position, Me (seat 0) wins" in run.report()
    data = json.loads(run.report(format="json"))
    assert "ratings" not in data
    assert ("timing" in data) == ("royals" not in run.results.collect_schema())
    with pytest.raises(InputError, match="no ratings: the strategies never change seats"):
        run.ratings()


def test_records_stand_alone_in_every_format(run, tmp_path):
    file = tmp_path / "games.jsonl"
    splendor_sim.replay(run, "0-3", out=file, format="json")
    for format in ("table", "markdown", "html"):
        assert splendor_sim.replay(file, format=format) == splendor_sim.replay(
            run, "0-3", format=format
        )
    of_file, of_run = (
        list(csv.DictReader(splendor_sim.replay(source, "0-3", format="csv").splitlines()))
        for source in (file, run)
    )
    assert of_file == [row | {"deal": ""} for row in of_run]  # A record does not know its deal.
    first = of_file[0]
    start = position_at(next(splendor_sim.records(file)), 1)
    assert (int(first["move"]), int(first["turn"])) == (1, start.players[0].turns + 1)
    assert f"random, after {start.players[0].turns} turns" in splendor_sim.replay(file, 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: 7, "must be the text of a position file"),
        (lambda text: text + "[[player]]", "another number of players"),
        (lambda text: text.replace("to_move = true", ""), "exactly one"),
        (lambda text: text.replace('"blind ', '"level 3"] # '), "must name every reserved card"),
    ],
)
def test_a_record_with_a_faulty_position(run, change, message):
    [record] = splendor_sim.records(run, 0)
    with pytest.raises(IllegalRecord, match=f"set-up: .*{message}"):
        check_by_engine(record | {"setup": {"position": change(record["setup"]["position"])}})


def test_a_run_is_extended_only_from_its_own_position(cli, tmp_path):
    file, folder = tmp_path / "a.toml", tmp_path / "run"
    text = SPLENDOR.read_text(encoding="utf-8")
    file.write_text(text, encoding="utf-8")
    command = ("simulate", "greedy", "random", "-o", folder)
    assert "is taken to own" in cli(*command, "-n", "5", "--position", file)[2]
    assert cli(*command, "-n", "9", "--position", file).exit_code == 0
    assert "it starts from a position" in cli(*command)[2]
    file.write_text(text.replace("turn = 16", "turn = 17"), encoding="utf-8")
    assert "it starts from another position" in cli(*command, "--position", file)[2]
    file.unlink()
    assert cli("replay", folder, "0-8", "--check")[1] == "9 games checked: all as stored.\n"
    assert "--position" in cli("report", folder, "win-rate", "--format", "html")[1]


def test_other_kinds_of_player(tmp_path):
    (tmp_path / "bot.py").write_text("def choose_action(games): return games.default")
    seats = [tmp_path / "bot.py", "search:rollouts=64"]
    run = splendor_sim.simulate(seats, 2, position=SPLENDOR, out=tmp_path / "run", jobs=1)
    for record in splendor_sim.records(run, trust_code=True):
        check_by_engine(record)
    assert run.endings()["games"][0] == 2


@pytest.mark.parametrize(
    ("seats", "options", "message"),
    [
        (3, {}, "name 2 strategies, for Me and Opponent in that order"),
        (2, {"game": "duel"}, "is a position of splendor, not 'duel'"),
        (2, {"rules": {"gold": 3}}, r"under \[rules\]"),
    ],
)
def test_what_contradicts_the_position_is_refused(seats, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        splendor_sim.simulate(["greedy"] * seats, position=SPLENDOR, out=tmp_path / "a", **options)
    assert not (tmp_path / "a").exists()
