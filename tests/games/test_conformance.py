"""The engine's games, turn by turn, against the reference rules."""

from collections import Counter

import pytest

from splendor_sim.players.registry import builtin_names
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.catalogue import catalogue_of
from tests.playing import TABLES, assert_as_reference, busy, play

BUILT_INS = [
    (game, players, name)
    for game, players in TABLES
    for name in builtin_names(game)
    if name not in ("random", "search")
]
SHARED_RULES = {
    "max_turns": (1, 31),
    "target_points": (1, 21),
    "token_limit": (1, 4, 60),
    "reserve_limit": (0, 1, 8),
    "starting_points": ((0, 3), (14, 14)),
    "starting_gems": ((0, 2), (10, 10)),
}
HOUSE_RULES = {
    "splendor": SHARED_RULES
    | {"gems": (1, 20), "gold": (0, 20), "nobles": (0, 10), "starting_gold": ((2, 3),)}
    | {"short_take": ("when_short", "free"), "stalemate": ("draw",)}
    | {"face_up": ((1, 1, 1), (6, 6, 6), (5, 1, 3))}
    | {"modules": (("cities",), ("trading_posts", "strongholds"), ("orient",))}
    | {"extra_nobles": (True,), "copy_of_double": ("two",)},
    "duel": SHARED_RULES
    | {"target_crowns": (1, 60), "target_colour_points": (1, 60), "starting_privileges": (0, 3)},
}


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_random_games(game, players):
    assert_as_reference(play(game, ["random"] * players, 400 // players, seed=players))


@pytest.mark.parametrize(("game", "players", "name"), BUILT_INS)
def test_built_in_rule_lists(game, players, name):
    members = [name] * (players - 1) + ["random" if players > 2 else "greedy"]
    assert_as_reference(play(game, members, 64 // players**2))


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_rule_lists_that_steer_every_choice(game, players):
    for seed in range(4):
        assert_as_reference(play(game, [busy(game, seed)] * players, 20 // players))


@pytest.mark.parametrize("game", GAME_NAMES)
def test_search(game):
    assert_as_reference(play(game, ["search:rollouts=64", "greedy"], 1))


@pytest.mark.parametrize("game", GAME_NAMES)
def test_every_house_rule_is_tried(game):
    assert HOUSE_RULES[game].keys() == catalogue_of(game).rules.keys()


@pytest.mark.parametrize(
    ("game", "rule", "value"),
    [
        (game, rule, value)
        for game, rules in HOUSE_RULES.items()
        for rule, values in rules.items()
        for value in values
    ],
)
def test_house_rules(game, rule, value):
    assert_as_reference(play(game, ["random", "greedy"], 6, rules={rule: value}))


@pytest.mark.parametrize("stalemate", ["score", "draw"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_passing_ends_in_a_stalemate(players, stalemate):
    rules = {"gems": 1, "gold": 0, "reserve_limit": 1, "stalemate": stalemate}
    records = assert_as_reference(play("splendor", ["random"] * players, 30, rules=rules))
    stuck = [record for record in records if record["result"]["ending"] == "stalemate"]
    assert len(stuck) > 20
    for record in stuck:
        assert [turn["action"] for turn in record["turns"][-players:]] == ["pass"] * players
        assert bool(record["result"]["winners"]) == (stalemate == "score")


def test_every_victory_of_duel_occurs():
    rules = {"target_points": 10, "target_crowns": 4, "target_colour_points": 5}
    records = assert_as_reference(play("duel", ["random", "greedy"], 40, rules=rules))
    endings = Counter(record["result"]["ending"] for record in records)
    assert endings.keys() == {"points", "crowns", "colour"}
