"""Splendor's modules and card powers: what is in play, and what is refused."""

import json
from itertools import combinations

import pytest

from splendor_sim import InputError
from splendor_sim.variants.catalogue import COLOURS, deck_of
from splendor_sim.variants.components import export_components
from splendor_sim.variants.splendor.expansions import MODULES, most_gained
from splendor_sim.variants.variant import Variant, make_variant

FREE = dict.fromkeys(COLOURS, 0)


def variant(modules=(), rules=(), **components):
    return make_variant("splendor", 2, {"modules": modules, **dict(rules)}, components)


def card(level=1, bonus="red", **more):
    return {"level": level, "bonus": bonus, "points": 0, **FREE, **more}


def with_card(**columns):
    return ["printed", card(**columns)]


def cities(**first):
    faces = [{"tile": tile, "points": 9, **FREE, "other": 0} for tile in range(3)]
    return [faces[0] | first, *faces[1:]]


def ids(rows):
    return [row["id"] for row in rows]


def test_every_set_of_modules_is_stored_and_read_back():
    for modules in (each for size in range(5) for each in combinations(MODULES, size)):
        made = variant(list(reversed(modules)), {"extra_nobles": True, "copy_of_double": "two"})
        stored = json.loads(json.dumps(made.to_json()))
        assert made.rule("modules") == tuple(stored["rules"].get("modules", ())) == modules
        assert Variant.from_json(stored) == made
        typed = dict(setting.split("=") for setting in made.rule_settings)
        assert make_variant("splendor", 2, typed) == made
        assert made.ruleset == ("splendor.expansions" if modules else "splendor")


@pytest.mark.parametrize(
    "typed",
    ["cities,trading_posts", "Trading Posts and City", "[posts; cities]", {"Post", "cities"}],
)
def test_spellings_of_modules(typed):
    assert variant(typed).rule("modules") == ("cities", "trading_posts")


def test_rules_at_their_defaults_change_nothing():
    rules = {"modules": "none", "extra_nobles": "False", "copy_of_double": 1}
    assert make_variant("splendor", 2, rules, {"orient": "printed"}) == make_variant("splendor", 2)
    assert variant("cities", {"nobles": 0}) == variant("cities")


def test_what_is_in_play():
    printed, everything = variant(), variant("all", {"extra_nobles": "yes"})
    kinds = ("cards", "nobles", "orient", "cities", "posts")
    assert [len(printed.components(kind)) for kind in kinds] == [90, 10, 0, 0, 0]
    assert [len(everything.components(kind)) for kind in kinds] == [120, 12, 30, 14, 5]
    decks = list(map(deck_of, everything.components("cards")))
    assert [decks.count(deck) for deck in range(6)] == [40, 30, 20, 10, 10, 10]
    assert (everything.market, everything.rule("nobles")) == ((4, 4, 4, 2, 2, 2), 0)
    assert everything.custom == {}
    assert variant("cities", {"starting_points": [0, 20]}).rule("starting_points") == (0, 20)


def test_totals_of_the_printed_expansions():
    orient, faces = (variant("all").components(kind) for kind in ("orient", "cities"))
    for level, points, cost in [(1, 0, 8), (2, 10, 15), (3, 20, 10)]:
        cards = [each for each in orient if each["level"] == level]
        totals = [sum(each[key] for each in cards) for key in ("points", *COLOURS)]
        assert totals == [points, *[cost] * 5]
    totals = [sum(face[key] for face in faces) for key in ("points", *COLOURS, "other")]
    assert totals == [192, 17, 13, 16, 16, 20, 19]


@pytest.mark.parametrize("kind", ["orient", "cities", "posts"])
def test_an_export_is_the_printed_set(tmp_path, kind):
    export_components(kind, out=tmp_path / "set.csv")
    assert variant("all", **{kind: tmp_path / "set.csv"}) == variant("all")
    with pytest.raises(InputError, match=r"add the house rule modules=\w*" + kind):
        variant(**{kind: tmp_path / "set.csv"})


def test_new_orient_cards_avoid_the_ids_of_the_others():
    both = variant("orient", cards=with_card(), orient=with_card(bonus="wild"))
    assert ids(both.components("cards"))[-3:] == [119, 120, 121]
    assert both.components("cards")[-1]["bonus"] == "copy"
    assert Variant.from_json(both.to_json()) == both
    assert ids(variant("orient", orient=[card(), card()]).components("orient")) == [90, 91]


@pytest.mark.parametrize(
    "power",
    [
        {"Double": "yes"},
        {"bonus": "copy"},
        {"bonus": "none", "ability": "Two gold"},
        {"Effect": "Free level 1"},
        {"Discard two": "Ruby"},
    ],
)
def test_a_power_in_any_deck_needs_the_expansions_ruleset(power):
    made = variant(cards=with_card(**power))
    assert made.ruleset == "splendor.expansions"
    assert Variant.from_json(made.to_json()) == made


def test_a_deck_without_powers_is_stored_as_it_always_was():
    made = variant(cards=with_card(bonus_count=1, ability="none", discard_two="no"))
    assert made.ruleset == "splendor"
    assert list(made.custom["cards"][0]) == ["id", "level", "bonus", "points", *COLOURS]


@pytest.mark.parametrize(
    ("modules", "cards", "most"),
    [
        ((), None, 1),
        ("strongholds", None, 2),
        ("orient", None, 3),
        ("all", None, 6),
        ((), with_card(ability="free_level_1", copies=2), 3),
        ("all", with_card(ability="free_level_1", copies=20), 14),
    ],
)
def test_the_most_cards_in_a_turn(modules, cards, most):
    made = variant(modules, cards=cards)
    purchases = 1 + ("strongholds" in made.modules)
    assert most_gained(made, purchases) == most


COPIES = [card(level, "copy") for level in (1, 2, 3)]
POST = {**FREE, "red": 1, "power": "Draw two"}


@pytest.mark.parametrize(
    ("modules", "rules", "components", "message"),
    [
        ("orent", {}, {}, "did you mean 'orient'"),
        ([1], {}, {}, "takes a list of these words"),
        ((), {"extra_nobles": 2}, {}, "true or false"),
        ("cities", {"nobles": 3}, {}, "no nobles are dealt with modules=cities"),
        ((), {}, {"cards": with_card(ability="extra_turn")}, "unknown ability 'extra_turn'"),
        ((), {}, {"cards": with_card(discard_two="red", blue=1)}, "cannot also cost tokens"),
        ((), {}, {"cards": with_card(discard_two="red", bonus="copy")}, "copy card cannot"),
        ((), {}, {"cards": with_card(ability="two_gold")}, "must be none"),
        ((), {}, {"cards": with_card(bonus="copy", bonus_count=2)}, "must be 1 when"),
        ((), {}, {"cards": with_card(bonus="none", bonus_count=1)}, "must be 0 when"),
        ((), {}, {"cards": COPIES}, "no card could ever be bought"),
        ((), {}, {"cards": [*COPIES, card(red=11)]}, "no card could ever be bought"),
        ((), {}, {"cards": with_card(bonus="none", ability="two_gold", copies=41)}, "41 are gold"),
        (
            (),
            {"copy_of_double": "two"},
            {"cards": with_card(bonus="copy", copies=52)},
            "122 white bonuses",
        ),
        ("orient", {}, {"cards": with_card(id=90)}, "Orient cards both have id 90"),
        ("orient", {}, {"cards": with_card(copies=51)}, "level 1 has 101 cards"),
        (
            "orient",
            {},
            {"orient": [card(n, bonus, copies=55) for n, bonus in enumerate(COLOURS[:3], 1)]},
            "there are 255",
        ),
        (
            (),
            {"extra_nobles": True},
            {"nobles": [{"id": 10, "points": 3, **FREE, "red": 1}]},
            "extra nobles both have id 10",
        ),
        (
            (),
            {},
            {"cards": with_card(ability="free_level_1", points=20, copies=6)},
            "past the limit of 127",
        ),
        ("cities", {}, {"cities": cities(tile=1)}, "deals 3 tiles, but these have 2"),
        ("cities", {}, {"cities": ["printed", *cities()]}, "tile 0 has 3 faces"),
        ("cities", {}, {"cities": cities(points=0)}, "must require some"),
        ("cities", {}, {"cities": cities(other=1, **dict.fromkeys(COLOURS, 1))}, "every colour"),
        ("cities", {}, {"cities": cities(red=19)}, "city 0: the deck has too few cards"),
        ("cities", {}, {"cities": cities(other=19)}, "city 0: the deck has too few cards"),
        ("cities", {}, {"cards": [card(n) for n in (1, 2, 3)]}, "needs 13 points"),
        ("posts", {}, {"posts": ["printed", POST]}, "2 posts have the power draw_two"),
    ],
)
def test_what_cannot_be_played_is_refused(modules, rules, components, message):
    with pytest.raises(InputError, match=message):
        variant(modules, rules, **components)


def test_copy_cards_count_towards_a_city():
    assert variant("cities,orient", cities=cities(red=20)).components("cities")[0]["red"] == 20


def test_cities_do_not_pass_for_nobles(tmp_path):
    export_components("cities", out=tmp_path / "set.csv")
    with pytest.raises(InputError, match="columns of Splendor's cities"):
        variant(nobles=tmp_path / "set.csv")
