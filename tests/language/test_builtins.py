"""The built-in rule lists are strong, finish their games, and have working switches."""

import itertools

import numpy as np
import pytest

import splendor_sim
from splendor_sim.games.ruleset import base_ruleset
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.language.rule_lists import rule_list
from splendor_sim.language.strategy_files import rule_list_names
from splendor_sim.players.matches import play_match
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant
from tests import playing

RULE_LISTS = {
    game: [name for name in rule_list_names(game) if name != "expert-1"] for game in GAME_NAMES
}
EVERY_RULE_LIST = [(game, name) for game in GAME_NAMES for name in RULE_LISTS[game]]
EVERY_TUNED = [(game, name) for game, name in EVERY_RULE_LIST if name != "greedy"]

SHORTEST = '[[rule]]\ndo = "buy"\nwhen = "points > 0"\nbest = "points"'
CHEAP_THEN_DEAR = """
rule = [
    { do = "buy", when = "turn < 14 and level == 1", best = "-price" },
    { do = "buy", when = "points > 0", best = "points" },
    { do = "reserve", when = "points >= 4 and missing <= 3", best = "points" },
    { do = "collect", best = "2 * points - missing" },
]"""


def played(game, members, deals):
    strategies = [playing.loaded(member, game) for member in members]
    return play_match(make_variant(game, len(members)), strategies, 0, np.arange(deals))


def win_rate(outcomes):
    return outcomes.of(0, outcomes.twelfths).mean() / WHOLE_WIN


def unfinished(game, outcomes):
    return outcomes.ending[..., 0].ravel() == base_ruleset(game).endings.index("unfinished")


def test_each_game_has_its_rule_lists():
    both = {"greedy", "engine", "points", "one-colour", "blocker", "expert"}
    assert set(RULE_LISTS["splendor"]) == both | {"nobles", "reserver"}
    assert set(RULE_LISTS["duel"]) == both | {"crowns", "privileges"}


@pytest.mark.parametrize(("game", "name"), EVERY_TUNED)
def test_every_parameter_is_a_whole_number_within_its_range(game, name):
    rules = rule_list(playing.loaded(name, game), game)
    assert rules.description
    assert rules.parameters
    for parameter in rules.parameters.values():
        assert parameter.min <= parameter.value <= parameter.max
        assert parameter.value.is_integer()
        assert parameter.step == 1 or parameter.min == parameter.max


@pytest.mark.parametrize(("game", "name"), EVERY_RULE_LIST)
def test_beats_random(game, name):
    assert win_rate(played(game, [name, "random"], 250)) >= 0.95


@pytest.mark.parametrize("text", [SHORTEST, CHEAP_THEN_DEAR])
@pytest.mark.parametrize("game", GAME_NAMES)
def test_the_defaults_make_a_short_file_play_decently(game, text):
    mine = playing.rule_list(text)
    assert win_rate(played(game, [mine, "random"], 250)) >= 0.95
    assert win_rate(played(game, [mine, "greedy"], 500)) >= 0.25
    assert unfinished(game, played(game, [mine, mine], 2000)).mean() < 0.001


@pytest.mark.parametrize(("game", "players"), playing.TABLES)
def test_games_between_rule_lists_finish(game, players):
    tables = {
        tuple(sorted([one, *[other] * (players - 1)]))
        for one, other in itertools.product(RULE_LISTS[game], repeat=2)
    }
    stalled = {table: unfinished(game, played(game, table, 600 // players)) for table in tables}
    assert np.concatenate(list(stalled.values())).mean() < 0.001
    # A table has too few games to show 0.1%, but one that often stalls stands out.
    assert [table for table, games in stalled.items() if games.sum() > 2] == []


@pytest.mark.parametrize(
    ("game", "name"), [each for each in EVERY_RULE_LIST if each[1] != "expert"]
)
def test_expert_beats_the_others(game, name):
    least = 0.7 if name == "greedy" else 0.6
    assert win_rate(played(game, ["expert", name], 2500)) >= least


@pytest.mark.parametrize(("players", "least"), [(2, 0.63), (3, 0.42), (4, 0.33)])
def test_splendors_expert_beats_the_first_one(players, least):
    table = ["expert", *["expert-1"] * (players - 1)]
    assert win_rate(played("splendor", table, 1500)) >= least


@pytest.mark.parametrize(
    "rules",
    [{"token_limit": 6}, {"token_limit": 14}, *({"target_points": n} for n in (10, 21, 40))],
    ids=str,
)
def test_splendors_expert_holds_up_under_house_rules(rules):
    variant = make_variant("splendor", 2, rules)
    now, first = (playing.loaded(name, "splendor") for name in ("expert", "expert-1"))
    assert win_rate(play_match(variant, [now, first], 0, np.arange(500))) >= 0.6
    assert not unfinished("splendor", play_match(variant, [now, now], 0, np.arange(500))).any()


def test_duels_expert_beats_the_first_one():
    assert win_rate(played("duel", ["expert", "expert-1"], 1500)) >= 0.72


def test_duels_expert_buys_jokers_and_seldom_returns_tokens(tmp_path):
    names = ["expert", "expert-1"]
    run = splendor_sim.simulate(names, 400, game="duel", out=tmp_path / "run", jobs=1)
    now, first = (run.turns().filter(strategy=name) for name in names)
    assert now["joker"].count() > 3 * first["joker"].count()
    returned = [sum(each.select("^returned_.*$").sum().row(0)) for each in (now, first)]
    assert returned[0] < returned[1] / 4


@pytest.mark.parametrize(
    "rules",
    [{"token_limit": 4}, {"token_limit": 15}, {"reserve_limit": 0}, {"target_points": 30}],
    ids=str,
)
def test_duels_expert_finishes_its_games_under_house_rules(rules):
    experts = [playing.loaded("expert", "duel")] * 2
    outcomes = play_match(make_variant("duel", 2, rules), experts, 0, np.arange(1000))
    assert unfinished("duel", outcomes).mean() < 0.003


@pytest.mark.parametrize("players", [3, 4])
def test_expert_tops_the_ratings_at_larger_tables(players, tmp_path):
    run = splendor_sim.tournament(
        RULE_LISTS["splendor"], "40k", players=players, out=tmp_path / "run", jobs=1
    )
    first, second = run.ratings().head(2).rows(named=True)
    assert first["strategy"] == "expert"
    assert first["low"] > second["high"]


def test_two_experts_finish_splendor_as_soon_as_people_do():
    assert played("splendor", ["expert", "expert"], 10_000).columns["turns"].mean() <= 27


@pytest.mark.parametrize(("game", "name"), EVERY_TUNED)
def test_reserving_can_be_switched_off(game, name):
    outcomes = played(game, [name, f"{name}:reserving=0"], 200)
    on, off = (outcomes.of(member, outcomes.columns["reserves"]).mean() for member in range(2))
    # The fallback still reserves when it can neither buy nor usefully take.
    assert off < on / 2


@pytest.mark.parametrize(
    ("game", "without"),
    [
        ("splendor", "reserving=0"),
        ("splendor", "blocking=0"),
        ("splendor", "noble_weight=0"),
        ("splendor", "demand_weight=0,aim_weight=0"),
        ("duel", "reserving=0"),
        ("duel", "blocking=0"),
        ("duel", "crown_weight=0"),
        ("duel", "demand_weight=0,breadth_weight=0"),
    ],
)
def test_expert_is_weaker_without_a_habit(game, without):
    assert win_rate(played(game, [f"expert:{without}", "expert"], 2500)) < 0.485


@pytest.mark.parametrize("game", GAME_NAMES)
def test_a_later_switch_makes_engine_buy_more_cheap_cards(game):
    outcomes = played(game, ["engine:switch_turn=8,greed=2", "engine:switch_turn=24,greed=2"], 300)
    early, late = (outcomes.of(n, outcomes.columns["cards_level_1"]).mean() for n in range(2))
    assert late > early + 1


GREEN_FOR_3_RED = 16
NOBLE_THREAT = """
nobles = ["4 white, 4 blue", "3 green, 3 red, 3 black", "4 blue, 4 green"]

[market]
level_3 = ["red 4: 7 green", "white 4: 7 black", "black 4: 7 red", "blue 4: 7 white"]
level_2 = ["red 2: 5 black", "green 3: 6 green", "blue 2: 5 blue", "white 2: 5 red"]
level_1 = ["blue: 3 black", "green: 3 red", "black 1: 4 blue", "red: 3 white"]

[[player]]
to_move = true
bonuses = "4 white, 2 blue, 1 green"
points = 10

[[player]]  # The green card that costs 3 red has no points, but would bring a noble.
bonuses = "2 green, 3 red, 3 black"
points = 12
"""


@pytest.mark.parametrize(("name", "blocks"), [("expert", True), ("expert-1", False)])
def test_splendors_expert_stops_a_win_by_a_noble(tmp_path, name, blocks):
    table = tmp_path / "table.toml"
    table.write_text(NOBLE_THREAT, encoding="utf-8")
    run = splendor_sim.simulate([name, "greedy"], 1, position=table, out=tmp_path / "run", jobs=1)
    move = run.turns(0).row(0, named=True)
    assert ((move["action"], move["card"]) == ("reserve", GREEN_FOR_3_RED)) == blocks
