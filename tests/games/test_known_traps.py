"""Faults that are easy to make in a Splendor engine, each looked for directly."""

import numpy as np
import pytest

from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.variants import GAME_NAMES
from tests.playing import COLOURS, TABLES, assert_as_reference, play, rule_list


@pytest.fixture(scope="module")
def close_games():
    """Short four-player games, with nobles that are easy to earn."""
    nobles = [dict.fromkeys(COLOURS, 0) | {"points": 1, colour: 1} for colour in COLOURS]
    options = {"rules": {"target_points": 2}, "components": {"nobles": nobles}}
    return play("splendor", ["random"] * 4, 3000, **options).log.outcomes


def test_a_tie_shares_one_win(close_games):
    twelfths = close_games.twelfths[close_games.ending[..., 0] == 0]
    assert (twelfths.sum(axis=1) == WHOLE_WIN).all()
    assert {12, 6} <= set(twelfths.max(axis=1).tolist())


def test_cards_break_a_tie_and_nobles_do_not(close_games):
    points, cards, nobles = (close_games.columns[each] for each in ("points", "cards", "nobles"))
    leading = points == points.max(axis=2, keepdims=True)
    winning = leading & (cards == np.where(leading, cards, 999).min(axis=2, keepdims=True))
    assert ((close_games.twelfths > 0) == winning)[close_games.ending == 0].all()
    assert (winning & (nobles < np.where(leading, nobles, 0).max(axis=2, keepdims=True))).any()


def test_no_noble_comes_twice(close_games):
    won = np.stack([close_games.columns[f"noble_{nth}"] for nth in range(1, 6)], axis=-1)
    assert {(won == noble).sum(axis=(2, 3)).max() for noble in range(5)} == {1}


@pytest.mark.parametrize("game", GAME_NAMES)
def test_bonuses_count_once_and_lower_the_price(game):
    played = play(game, ["greedy", "random"], 20)
    cards, free = played.variant.components("cards"), 0
    totals = np.stack([played.log.outcomes.columns[f"bonus_{each}"] for each in COLOURS], axis=-1)
    for record, final in zip(played.records, totals.reshape(-1, 2, 5), strict=True):
        bonuses = np.zeros((2, 5), int)
        for turn in (turn for turn in record["turns"] if turn["action"] == "buy"):
            card, owned = cards[turn["card"]], bonuses[turn["seat"]]
            price = np.maximum([card[colour] for colour in COLOURS] - owned, 0).sum()
            assert sum(turn.get("paid", {}).values()) == price + card.get("pearl", 0)
            free += "paid" not in turn
            if (colour := turn.get("joker", card["bonus"])) in COLOURS:
                owned[COLOURS.index(colour)] += card.get("bonus_count", 1)
        assert (bonuses == final).all()
    assert free > 0


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_a_filter_that_leaves_no_move_still_plays_a_game(game, players):
    choosy = rule_list('[[rule]]\ndo = "buy"\nwhen = "points > 99"')
    records = assert_as_reference(play(game, [choosy] * players, 10))
    assert all(record["result"]["winners"] for record in records)
    assert all(turn["rule"].startswith("fallback") for turn in records[0]["turns"])
