import json
import pickle
from pathlib import Path

import pytest

from splendor_sim.errors import InputError
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.catalogue import COLOURS, catalogue_of
from splendor_sim.variants.house_rules import parse_rules
from splendor_sim.variants.variant import Variant, make_variant

NOBLE = {"points": 3, **dict.fromkeys(COLOURS, 1)}


@pytest.mark.parametrize(("players", "gems"), [(2, 4), (3, 5), (4, 7)])
def test_defaults_follow_the_table(players, gems):
    variant = make_variant("splendor", players)
    assert [variant.rule(name) for name in ("gems", "gold", "nobles")] == [gems, 5, players + 1]
    assert variant.house_rules == {"max_turns": 100 * players}


def test_duel_defaults():
    variant = make_variant("duel", 2)
    assert {name: variant.rule(name) for name in catalogue_of("duel").rules} == {
        "max_turns": 200,
        "target_points": 20,
        "token_limit": 10,
        "reserve_limit": 3,
        "starting_points": (0, 0),
        "starting_gems": (0, 0),
        "target_crowns": 10,
        "target_colour_points": 10,
        "starting_privileges": 1,
    }


def test_no_more_nobles_are_dealt_than_there_are():
    two = {"nobles": [NOBLE, NOBLE]}
    assert make_variant("splendor", 4, None, two).rule("nobles") == 2
    with pytest.raises(InputError, match="only 2 nobles"):
        make_variant("splendor", 4, {"nobles": 3}, two)


def test_saying_the_default_changes_nothing():
    plain = make_variant("splendor", 3)
    rules = parse_rules(["gems=5", " Max-Turns = 300.0", "stalemate=Score", "gold_payment=free"])
    said = make_variant("splendor", 3, rules, {"cards": plain.components("cards"), "royals": None})
    assert said == plain
    assert hash(said) == hash(plain)
    assert said.custom == {}


def test_a_variant_survives_json_and_pickle():
    variant = make_variant("splendor", 2, {"short_take": "free", "gold": "2"}, {"nobles": [NOBLE]})
    assert variant.to_json() == {
        "game": "splendor",
        "players": 2,
        "rules": {"max_turns": 200, "gold": 2, "short_take": "free"},
        "components": {"nobles": [{"id": 0, **NOBLE}]},
    }
    assert Variant.from_json(json.loads(json.dumps(variant.to_json()))) == variant
    assert pickle.loads(pickle.dumps(variant)) == variant


@pytest.mark.parametrize(
    "data",
    [
        [],
        {"game": "duel"},
        {"game": ["duel"], "players": 2},
        {"game": "duel", "players": "2"},
        {"game": "duel", "players": 2, "rules": [1]},
        {"game": "duel", "players": 2, "components": {"royals": [1]}},
        {"game": "duel", "players": 2, "components": {"royals": [{"points": [], "ability": 1}]}},
        {
            "game": "duel",
            "players": 2,
            "components": {"royals": str(catalogue_of("duel").kinds["royals"].printed)},
        },
    ],
)
def test_damaged_json_is_refused(data):
    with pytest.raises(InputError):
        Variant.from_json(data)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("duel", 3), "Splendor Duel is for exactly 2 players, not 3"),
        (("splendor", 5), "Splendor is for 2 to 4 players, not 5"),
        (("splendour", 2), "did you mean 'splendor'"),
        (("splendor", 2, {"target_pionts": 9}), "did you mean 'target_points'"),
        (("splendor", 2, {"target_crowns": 9}), "belongs to Splendor Duel"),
        (("duel", 2, {"gold": 2}), "gold belongs to Splendor;"),
        (("splendor", 2, {"stalemate": "drew"}), "did you mean 'draw'"),
        (("duel", 2, {"stuck_turn": "forbid"}), "can only be 'skip'"),
        (("splendor", 2, {"gold": 1, "Gold": 2}), "twice"),
        (("splendor", 2, None, {"royals": "r.csv"}), "royals belong to Splendor Duel"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        make_variant(*arguments)


@pytest.mark.parametrize("settings", [["gold"], ["gold="], ["=3"], ["gold=1", "gold=2"]])
def test_malformed_rule_options(settings):
    with pytest.raises(InputError, match="--rule"):
        parse_rules(settings)


@pytest.mark.parametrize("game", GAME_NAMES)
def test_house_rules_keep_to_the_limits_in_the_manual(game):
    manual = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
    for name, rule in catalogue_of(game).rules.items():
        [row] = [line for line in manual.splitlines() if line.startswith(f"| `{name}` |")]
        if rule.words:
            assert all(f"`{word}`" in row for word in rule.words)
            continue
        if isinstance(rule.default, bool):
            assert "`false`, `true`" in row
            continue
        if rule.for_each:
            assert f"| One for each {rule.for_each} |" in row
            continue
        assert f"| {rule.low} to {rule.high} |" in row
        for value in (rule.low, rule.high):
            assert make_variant(game, 2, {name: value}).rule(name) == value
        for value in (rule.low - 1, rule.high + 1):
            with pytest.raises(InputError, match=f"from {rule.low} to {rule.high}"):
                make_variant(game, 2, {name: value})
