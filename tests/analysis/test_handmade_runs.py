"""Each section against games whose answer can be worked out by hand."""

import itertools

import numpy as np
import pytest

from splendor_sim.analysis.stats.intervals import wilson
from tests.analysis.handmade import duels, game, handmade

AB, BA = ("a", "b"), ("b", "a")


def answer(run, section):
    return run.document([section]).sections[0].answer


def rows(run, section, key):
    return run.document([section]).data[key]


def test_the_deal_is_the_unit_of_the_win_rate(tmp_path):
    # a's two games of a deal score 0, 1/4, 1/2, 3/4 or 1 on average.
    results = [((1,), (0,)), ((0, 1), (0,)), ((0,), (0,)), ((0,), (0, 1)), ((0,), (1,))]
    deals = np.repeat(range(5), [34, 54, 63, 64, 75])
    games = [game(*pair) for deal in deals for pair in zip((AB, BA), results[deal], strict=True)]
    run = handmade(tmp_path, games)
    assert run.win_rate().row(0) == pytest.approx(("a", 0.57931, 0.54060, 0.61802, 580), abs=1e-5)
    assert answer(run, "win-rate") == "a beats b: it wins 57.9% of its games (54.1 to 61.8%)."


def test_64_wins_to_36_is_100_elo(tmp_path):
    run = handmade(tmp_path, duels("a", "b", [2] * 640 + [0] * 360))
    assert answer(run, "ratings") == "a is the strongest, ahead of b by 100 Elo (78 to 122)."


def test_winning_half_against_two_copies_is_twice_their_strength(tmp_path):
    deal = ("agg", "gag", "gga")
    games = [game(order, [(order.index("a") + shift) % 3]) for shift in (0, 1) for order in deal]
    best, other = handmade(tmp_path, games * 300).ratings()["elo"]
    assert best - other == pytest.approx(400 * np.log10(2), abs=0.1)


def test_a_seat_that_decides_every_game_leaves_the_strategies_level(tmp_path):
    run = handmade(tmp_path, [game(AB, [1]), game(BA, [1])] * 50)
    assert run.win_rate().row(0)[1:4] == pytest.approx(tuple(wilson(25, 50)))
    assert run.first_player()["rate"].to_list() == [0, 1]
    assert answer(run, "first-player").startswith("Going first hurts")
    for section in ("win-rate", "ratings", "head-to-head"):
        assert "too close to call" in answer(run, section)


def test_a_three_way_tie_is_a_third_each(tmp_path):
    run = handmade(tmp_path, [game(order, [0, 1, 2]) for order in itertools.permutations("abc")])
    assert run.win_rate()["rate"].to_list() == [1 / 3] * 3
    assert "too close to call" in answer(run, "first-player")


def test_an_unfinished_game_is_nobodys_win_and_is_reported(tmp_path):
    run = handmade(tmp_path, [game(AB), game(BA, [], ending="unfinished")])
    document = run.document()
    assert [row["rate"] for row in document.data["win_rate"]] == [0.5, 0]
    assert document.data["unfinished"] == 1
    assert document.cautions[-1].startswith("1 game stopped unfinished at the limit of 200 turns")


def test_a_run_that_nobody_won_still_reports(tmp_path):
    run = handmade(tmp_path, [game(order, [], ending="unfinished") for order in (AB, BA)] * 40)
    assert run.ratings()["elo"].to_list() == [0, 0]
    assert answer(run, "endings") == "Every game ends unfinished."
    assert answer(run, "timing") == "Nobody got a noble."
    assert "nothing to compare" in answer(run, "head-to-head")
    assert "null" not in run.report(["win-rate", "ratings", "length", "highlights"], format="json")


def test_a_game_that_ends_first_is_a_never(tmp_path):
    games = [
        game("aa", turns=turn, noble_1=[4, 5] if got else None, noble_1_turn=turn if got else None)
        for turn, got in zip([10, 12, 12, 15, 18, 20], [True, False] * 3, strict=True)
    ]
    run = handmade(tmp_path, games)
    shares = {turn: share for _, nth, turn, share, *_ in run.timing().rows() if nth == 1}
    assert [shares[turn] for turn in (9, 10, 12, 17, 18, 20)] == [0, 1 / 6, 1 / 3, 1 / 3, 0.5, 0.5]
    assert rows(run, "timing", "timing_summary")[0]["median_turn"] == 12


def test_a_noble_is_measured_in_the_games_that_had_it(tmp_path):
    games = [
        game("aa", nobles_in_play=0b011, noble_1=[0, None], noble_1_turn=[20, None]),
        game("aa", nobles_in_play=0b101, noble_1=[2, None], noble_1_turn=[9, None])
        | {"noble_2": [0, None], "noble_2_turn": [23, None]},
        game("aa", nobles_in_play=0b110),
    ]
    found = rows(handmade(tmp_path, games), "timing", "timing_by_noble")
    assert [(row["games"], row["share"], row["median_turn"]) for row in found[:4]] == [
        (2, 1, 21.5),
        (2, 0, None),
        (2, 0.5, 9),
        (0, None, None),
    ]
    assert found[0]["text"] == "4 white, 4 blue"


def test_on_the_same_turn_the_earlier_seat_got_its_noble_first(tmp_path):
    games = [
        game("aa", [0], noble_1=[0, 1], noble_1_turn=[20, 20]),
        game("aa", [0], noble_1=[0, 1], noble_1_turn=[21, 20]),
        game("aa", [1], noble_1=[None, 1], noble_1_turn=[None, 20]),
        game("aa", [1]),
    ]
    run = handmade(tmp_path, games)
    (row,) = rows(run, "timing", "first_to_get_one")
    assert (row["games"], row["rate"]) == (3, 2 / 3)
    assert "an association" in answer(run, "timing")


def test_royals_are_ordered_by_move_and_may_have_any_ids(tmp_path):
    royals = [
        {"id": 7, "points": 1, "ability": "none"},
        {"id": 900, "points": 2, "ability": "none"},
    ]
    games = [game("aa", [1], royal_1=[900, 7], royal_1_turn=[11, 12], royal_1_move=[24, 22])]
    run = handmade(tmp_path, games, name="duel", components={"royals": royals})
    assert rows(run, "timing", "first_to_get_one")[0]["rate"] == 1
    found = rows(run, "timing", "timing_by_royal")
    assert [(row["id"], row["text"], row["median_turn"]) for row in found] == [
        (7, "1 point", 12),
        (900, "2 points", 11),
    ]


def test_those_who_share_a_win_share_its_weight(tmp_path):
    games = [
        game(AB, [0], cards=[10, 20], turns=15_000),
        game(BA, [0, 1], cards=[14, 18], turns=30),
    ]
    everyone, winners = rows(handmade(tmp_path, games), "length", "length_overall")
    assert (everyone["cards"], winners["cards"], winners["turns"]) == (15.5, 13, 7515)


def test_one_win_can_meet_two_victories(tmp_path):
    games = [
        game(AB, [0], won_by_points=[True, False], won_by_crowns=[True, False]),
        game(BA, [1], ending="colour", won_by_colour=[False, True]),
    ]
    run = handmade(tmp_path, games, name="duel")
    assert run.endings()["share"].to_list() == [0.5, 0, 0.5, 0]
    found = rows(run, "endings", "victories")
    assert [(row["strategy"], row["share"]) for row in found] == [("a", 0.5)] * 3
    assert "too close to call" in answer(run, "endings")


@pytest.mark.parametrize(("repeats", "cycles"), [(100, [["a", "b", "c"]]), (2, [])])
def test_a_cycle_is_named_only_when_each_of_its_wins_is_clear(tmp_path, repeats, cycles):
    tables = ["ab", "bc", "ca"]
    games = [each for n, pair in enumerate(tables) for each in duels(*pair, [2, 2, 1, 0], n)]
    run = handmade(tmp_path, games * repeats, tables)
    assert [row["strategies"] for row in rows(run, "head-to-head", "cycles")] == cycles
    assert ("a beats b, which beats c, which beats a" in answer(run, "head-to-head")) == bool(
        cycles
    )
    assert run.head_to_head().row(0)[:3] == ("a", "b", 5 / 8)
    assert run.ratings()["elo"].to_list() == [0, 0, 0]


def test_tables_that_repeat_different_places_are_counted_seat_for_seat(tmp_path):
    games = [game(order, [order.index("a")], table=0) for order in ("agg", "gag", "gga")]
    games += [game(order, [0], table=1) for order in ("ggb", "gbg", "bgg")]
    run = handmade(tmp_path, games, ["agg", "ggb"])
    assert dict(run.win_rate()["strategy", "rate"].rows()) == {"a": 1, "g": 1 / 6, "b": 1 / 3}
    assert ("g", "b", 0.5) in run.head_to_head()["strategy", "opponent", "rate"].rows()


def test_highlights_pick_the_earliest_of_equal_games(tmp_path):
    games = [
        game(AB, [0], turns=4, points=[3, 0], ending="stalemate"),
        game(BA, [1], turns=22, points=[2, 15]),
        game(AB, [0], turns=22, points=[16, 3]),
        game(BA, [], turns=100, points=[0, 14], ending="unfinished"),
        game(AB, [0, 1], turns=31, points=15),
        game(BA, [0], turns=33, points=[15, 14]),
    ]
    assert dict(handmade(tmp_path, games).highlights()["highlight", "game"].rows()) == {
        "shortest_win": 1,
        "widest_margin": 1,
        "longest_game": 5,
        "shared_win": 4,
        "stalemate": 0,
        "unfinished": 3,
    }


def test_games_that_nobody_won_lower_the_fair_share_and_not_the_first_seat(tmp_path):
    unwon = [game(order, [], ending="unfinished") for order in (AB, BA)] * 100
    run = handmade(tmp_path, duels("a", "b", [2, 0] * 50) + unwon)
    by_strategy, by_seat = run.document(["win-rate", "first-player"]).sections
    assert by_strategy.charts[0].reference == by_seat.charts[0].reference == 0.25
    assert "a fair share is 25.0%" in by_strategy.notes[-1]
    assert "too close to call" in by_seat.answer


def test_a_mirror_match_has_no_win_rate_to_show(tmp_path):
    run = handmade(tmp_path, [game("aa")] * 999 + [game("aa", [], ending="unfinished")])
    assert "%" not in run.report(["win-rate"]).partition("=====")[2]
    assert run.win_rate()["rate"].to_list() == [0.4995]


@pytest.mark.parametrize(("deals", "wins"), [(4, 4), (5, 5), (20, 15), (100, 60), (100, 59)])
def test_a_close_case_has_one_verdict_and_it_is_that_of_the_interval(tmp_path, deals, wins):
    run = handmade(tmp_path, duels("a", "b", [2] * wins + [0] * (deals - wins)))
    sections = ("win-rate", "ratings", "head-to-head")
    verdicts = {"too close to call" not in answer(run, section) for section in sections}
    assert verdicts == {run.win_rate()["low"][0] > 0.5}
