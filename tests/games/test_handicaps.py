"""Points, gems and gold that seats start with."""

from collections import Counter

import numpy as np
import pytest

import splendor_sim
from splendor_sim.errors import InputError
from splendor_sim.notation.checking import IllegalRecord, position_at, position_file
from splendor_sim.notation.position_files import read_position
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant
from splendor_sim.viewer.story import story_of
from splendor_sim.viewer.text import replay_text
from tests.playing import (
    COLOURS,
    assert_as_reference,
    assert_even,
    check_by_engine,
    play,
    rule_list,
)

BOTH = {"starting_points": [1, 3], "starting_gems": [2, 5]}


@pytest.mark.parametrize("typed", ["0,1", "[0, 1]", "0 1", "0;1", [0, 1], (0.0, 1.0), np.arange(2)])
def test_ways_to_write_one(typed):
    variant = make_variant("duel", 2, {"starting_points": typed})
    assert variant.house_rules == {"max_turns": 200, "starting_points": [0, 1]}


def test_no_handicap_is_the_printed_game():
    assert make_variant("splendor", 3, {"starting_gems": "0,0,0"}) == make_variant("splendor", 3)


@pytest.mark.parametrize(
    ("game", "rules", "message"),
    [
        ("splendor", {"starting_points": 1}, "each of the 2 seats, such as 0,1, not 1"),
        ("splendor", {"starting_points": "0,1,2"}, "each of the 2 seats"),
        ("splendor", {"starting_points": {0: 1, 1: 2}}, "each of the 2 seats"),
        ("splendor", {"starting_points": "0,-1"}, "from 0 to 59, not '-1'"),
        ("splendor", {"starting_points": [0, 0.5]}, "whole number"),
        ("splendor", {"starting_points": [0, 15]}, "seat 1 has already reached the target of 15"),
        ("duel", {"starting_points": [5, 0], "target_points": 5}, "seat 0 has already reached"),
        ("splendor", {"starting_gold": [3, 3]}, "needs 6 gold, but the game has 5"),
        ("splendor", {"starting_gems": [3, 3], "gems": 1}, "needs 6 gems, but the game has 5"),
        ("duel", {"starting_gems": [11, 10], "token_limit": 20}, "needs 21 gems"),
        ("splendor", {"starting_gems": [0, 9], "starting_gold": [0, 2]}, "seat 1 would .* 11"),
        ("duel", {"starting_gold": [0, 1]}, "starting_gold belongs to Splendor"),
    ],
)
def test_what_cannot_be_given_is_refused(game, rules, message):
    with pytest.raises(InputError, match=message):
        make_variant(game, 2, rules)


def test_four_seats_play_by_the_reference_rules():
    rules = dict.fromkeys(("starting_points", "starting_gems"), (0, 1, 2, 3))
    rules["starting_gold"] = (2, 0, 0, 3)
    assert_as_reference(play("splendor", ["greedy", *["random"] * 3], 4, rules=rules))


@pytest.mark.parametrize("game", GAME_NAMES)
def test_gems_are_drawn_evenly_and_leave_the_cards_alone(game):
    plain, given = (
        play(game, ["greedy"] * 2, 400, rules={"max_turns": 1, "starting_gems": gems}).records
        for gems in ([0, 0], [1, 1])
    )
    assert [each["setup"]["market"] for each in plain] == [e["setup"]["market"] for e in given]
    assert "gems" not in plain[0]["setup"]
    pairs = [[next(iter(gems)) for gems in each["setup"]["gems"]] for each in given]
    for colours in zip(*pairs, strict=True):
        assert_even([Counter(colours)[colour] for colour in COLOURS])
    # The second gem is one of 19, of which 3 are like the first.
    assert 35 < sum(first == second for first, second in pairs) < 95


@pytest.mark.parametrize("game", GAME_NAMES)
def test_strategies_see_starting_points(game):
    text = '[[rule]]\ndo = "reserve_blind"\nwhen = "my_points == 3 and opponent_points == 1"'
    [record] = play(game, [rule_list(text)] * 2, 1, rules=BOTH | {"max_turns": 2}).records
    assert [bool(turn.get("blind")) for turn in record["turns"]] == [False, True]


@pytest.fixture(scope="module", params=GAME_NAMES)
def record(request):
    return play(request.param, ["greedy", "random"], 1, rules=BOTH).records[0]


def test_a_record_is_checked_and_told(record):
    check_by_engine(record)
    assert "Handicaps   greedy has 1 point, " in replay_text(story_of(record))


@pytest.mark.parametrize(
    ("gems", "message"),
    [
        (None, "seat 0 starts with 2 gems, but 'gems' gives it 0"),
        ([{"red": 2}], "of each seat"),
        ([{"red": 2}, {"red": 5}], "more of a colour than exist"),
        ([{"gold": 2}, {"red": 5}], "gold"),
    ],
)
def test_wrong_starting_gems_are_found(record, gems, message):
    with pytest.raises(IllegalRecord, match=rf"set-up: .*{message}.*\(rule [SD]5\)"):
        check_by_engine(record | {"setup": record["setup"] | {"gems": gems}})


def test_a_position_keeps_its_handicap(record, tmp_path):
    assert [position_at(record, 1).totals(seat).points for seat in (0, 1)] == [1, 3]
    assert not any(position_at(record, 1).totals(1).colour_points.values())
    (tmp_path / "a.toml").write_text(position_file(record, 30), encoding="utf-8")
    assert read_position(tmp_path / "a.toml") == position_at(record, 30)


def test_a_run_prints_its_handicap_as_it_is_typed(cli, tmp_path):
    run = ("simulate", "greedy", "greedy", "-n", "4", "-o", tmp_path / "run", "--rule")
    assert "starting_gold=0,1." in cli(*run, "starting_gold=0,1")[1]
    assert "its rule starting_gold is 0,1, not 1,0" in cli(*run, "starting_gold=1,0")[2]


def test_an_experiment_varies_a_handicap(tmp_path, monkeypatch):
    (tmp_path / "a.toml").write_text(
        '[[study]]\nstrategy = "greedy"\nagainst = "greedy"\ngames = 4\n'
        "vary.rules.starting_points = [[0, 0], [0, 16]]\nrules.target_points = 17",
        encoding="utf-8",
    )
    monkeypatch.chdir(tmp_path)
    splendor_sim.run_experiment("a.toml", jobs=1)
    manifests = [path.read_text(encoding="utf-8") for path in tmp_path.rglob("manifest.json")]
    assert sorted("starting_points" in text for text in manifests) == [False, True]
