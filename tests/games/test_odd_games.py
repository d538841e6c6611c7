"""Odd decks and house rules, up to the stated limits, against the reference rules."""

import random

import pytest

from splendor_sim.games.ruleset import base_ruleset
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.catalogue import catalogue_of
from splendor_sim.variants.variant import make_variant
from tests.playing import COLOURS, assert_as_reference, busy, check_by_engine, play

ABILITIES = ("none", "extra_turn", "steal_token", "privilege", "take_token")


def odd_rules(chance, game, prizes):
    """Any house rules but `modules`, whose components these decks would clash with."""
    rules = {}
    for rule in catalogue_of(game).house_rules:
        high = len(prizes) if rule.deals and len(prizes) < rule.high else rule.high
        values = rule.words or (rule.low, high, chance.randint(rule.low, high))
        if not rule.for_each and rule.name != "modules" and chance.random() < 0.6:
            rules[rule.name] = chance.choice(values)
    return rules | {"max_turns": chance.choice((7, 80, 160))}


def odd_handicaps(chance, variant):
    """Each seat gets nothing, a little, or the most that the other house rules leave it."""
    rules = {name: variant.rule(name) for name in catalogue_of(variant.game).rules}
    stock = catalogue_of(variant.game).stock(rules)
    left = {"starting_gems": sum(stock[colour] for colour in COLOURS)}
    left |= {"starting_gold": stock["gold"]} if "starting_gold" in rules else {}
    handicaps = {name: [] for name in ("starting_points", *left)}

    def up_to(most):
        return chance.choice((0, 0, min(most, 1), most))

    for _ in range(variant.players):
        handicaps["starting_points"].append(up_to(rules["target_points"] - 1))
        room = rules["token_limit"]
        for name in left:
            count = up_to(min(room, left[name]))
            handicaps[name].append(count)
            room, left[name] = room - count, left[name] - count
    return handicaps


def odd_cards(chance, game):
    sizes = chance.choice([(1, 1, 1), (2, 5, 1), (6, 6, 6), (30, 20, 10), (100, 100, 50)])
    costs = chance.choice([(0,), (0, 0, 0, 1), (0, 0, 1, 2), (0,) * 9 + (20,), (0, 1, 20, 20, 20)])
    points = chance.choice([(0,), (0, 0, 1), (0, 1, 2, 5), (0, 19, 20)])
    crowns = chance.choice([(0,), (0, 1, 3), (0, 6, 9)])
    levels = [level for level, size in enumerate(sizes, 1) for _ in range(size)]
    cards = []
    for number, level in zip(chance.sample(range(10_000), len(levels)), levels, strict=True):
        card = {"id": number, "level": level, "points": chance.choice(points)}
        card |= {colour: chance.choice(costs) for colour in COLOURS}
        card["bonus"] = chance.choice(COLOURS)
        if game == "duel":
            card["bonus"] = chance.choice((*COLOURS, *COLOURS, "joker", "none"))
            card["bonus_count"] = {"joker": 1, "none": 0}.get(card["bonus"], chance.randint(1, 2))
            card["ability"] = chance.choice(ABILITIES[: 4 if card["bonus"] == "none" else 5])
            card |= {"pearl": chance.choice(costs), "crowns": chance.choice(crowns)}
        cards.append(card)
    return cards


def odd_prizes(chance, game):
    if game == "duel":
        count, details = chance.choice((1, 2, 8)), lambda: {"ability": chance.choice(ABILITIES[:4])}
    else:
        count, details = chance.choice((1, 4, 63)), lambda: needs(chance)
    return [
        {"id": number, "points": chance.choice((0, 3, 20)), **details()}
        for number in chance.sample(range(63), count)
    ]


def needs(chance):
    wanted = {colour: chance.choice((0, 0, 0, 1)) for colour in COLOURS}
    return wanted | {chance.choice(COLOURS): chance.choice((1, 1, 2, 20))}


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("game", GAME_NAMES)
def test_odd_games(game, seed):
    chance, described = random.Random(seed), base_ruleset(game)
    prizes = odd_prizes(chance, game)
    components = {"cards": odd_cards(chance, game), described.prizes: prizes}
    rules, players = odd_rules(chance, game, prizes), chance.choice(catalogue_of(game).players)
    if seed % 2:
        rules |= odd_handicaps(chance, make_variant(game, players, rules, components))
    members = ["random", "greedy", busy(game), "random"]
    learned = ["master", "master:think=3", "random", "master"]
    for table in (members[:players], members[2 : 2 + players] * 2, learned):
        played = play(
            game, table[:players], 3, rules=rules, components=components, seed=seed, seatings=[1]
        )
        check_by_engine(assert_as_reference(played)[0])


def free_deck(game, points=0, **details):
    """250 free cards, of which 120 are white."""
    extras = {"ability": "none", "pearl": 0, "crowns": 0} if game == "duel" else {}
    card = {"points": points, **dict.fromkeys(COLOURS, 0), **extras, **details}
    return [
        {**card, "level": 1 + index // 100, "bonus": COLOURS[0 if index < 120 else 1 + index % 4]}
        for index in range(250)
    ]


def most(played, column):
    return played.log.outcomes.columns[column].max()


def test_one_player_can_own_all_250_cards():
    cards = free_deck("duel", ability="extra_turn")
    played = play("duel", ["greedy"] * 2, 1, rules={"max_turns": 260}, components={"cards": cards})
    assert_as_reference(played)
    assert [most(played, each) for each in ("cards", "bonus_white", "cards_level_1")] == [
        250,
        120,
        100,
    ]


def test_the_fewest_cards_win_a_tie_beyond_127():
    rules = {"max_turns": 600, "nobles": 0}
    cards = {"cards": free_deck("splendor")}
    played = play("splendor", ["greedy", "random"], 2, rules=rules | {"gems": 1}, components=cards)
    records = assert_as_reference(played)
    assert most(played, "cards") > 127
    for record in records:
        assert record["result"]["winners"] == [record["strategies"].index("random")]


@pytest.mark.parametrize(("game", "highest"), [("splendor", 96), ("duel", 79)])
def test_the_largest_scores(game, highest):
    described = base_ruleset(game)
    prize = {"ability": "none"} if game == "duel" else dict.fromkeys(COLOURS, 0) | {"white": 4}
    cards = free_deck(game, 19, **{"crowns": 2} if game == "duel" else {})
    cards = [card | {"bonus": "white"} for card in cards[::3]]
    components = {"cards": cards, described.prizes: [{"points": 20, **prize}] * 8}
    rules = {name: 60 for name in catalogue_of(game).rules if name.startswith("target")}
    played = play(game, ["greedy", "random"], 20, rules=rules, components=components)
    assert_as_reference(played)
    assert most(played, "points") >= highest


@pytest.mark.parametrize("game", GAME_NAMES)
def test_the_longest_game_with_the_dearest_cards(game):
    dear = dict.fromkeys((*COLOURS, "pearl") if game == "duel" else COLOURS, 20)
    rules = {"max_turns": 30_000} | ({"gems": 20, "token_limit": 40} if game == "splendor" else {})
    components = {"cards": free_deck(game, **dear)}
    played = play(game, ["random", "greedy"], 1, rules=rules, components=components, seatings=[0])
    assert_as_reference(played)
    assert (most(played, "turns"), most(played, "cards")) == (15_000, 0)
