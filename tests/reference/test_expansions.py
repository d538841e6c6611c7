"""The reference's options, random games and knowledge, and the expansions' printed components."""

import random
from collections import Counter
from copy import deepcopy
from itertools import combinations, permutations
from math import prod

import pytest

from tests.reference import IllegalGame, check_record, final_state
from tests.reference.choosing import next_question, questions_in, random_components, random_record
from tests.reference.components import COLOURS, LEVELS, printed
from tests.reference.knowledge import could_be, hidden_from, true_layout
from tests.reference.records import play_turn, set_up
from tests.reference.scenarios import ALL
from tests.reference.scenarios_expansions import card, post, table
from tests.reference.scripting import buy, legal, reserve
from tests.reference.splendor import MODULES
from tests.reference.turn import KEYS, present
from tests.reference.unseen import is_unseen

MODULE_SETS = [list(chosen) for size in range(5) for chosen in combinations(MODULES, size)]


@pytest.fixture(scope="module")
def records():
    """A game with each set of modules: printed, and then with random components."""
    return [
        random_record(
            2 + seed % 3,
            {"modules": modules, "copy_of_double": ("one", "two")[seed % 2], "max_turns": 90},
            random_components(seed) if seed >= len(MODULE_SETS) else None,
            seed,
        )
        for seed, modules in enumerate(MODULE_SETS * 2)
    ]


def position(name, turns):
    """A scenario's game after this many turns."""
    (record,) = [each.record for each in ALL if each.name == f"splendor: {name}"]
    return final_state(record | {"turns": record["turns"][:turns], "result": None})


def is_chosen(option, entry):
    def agrees(key, value):
        written = present(entry).get(key)
        if key == "conquest":
            return (written and {"card": written["card"]}) == value
        if isinstance(written, list):
            written = sorted(written)
        return key in ("level", "orient") or written == present(option).get(key)

    return all(agrees(key, value) for key, value in option.items())


def test_random_games_are_legal_and_use_every_key(records):
    for record in records:
        check_record(record)
    keys = {key for record in records for turn in record["turns"] for key in turn}
    duel = {"privileges", "replenished", "cells", "joker", "ability_cell", "stolen", "royal"}
    assert keys == KEYS - duel - {"level", "orient"}


def test_every_choice_of_a_legal_scenario_is_among_the_options():
    steps = set()
    for name, record, _, rule in ALL:
        if record["game"] == "splendor" and not rule and not any(map(is_unseen, record["turns"])):
            for step, options, entry in (each for turn in questions_in(record) for each in turn):
                assert any(is_chosen(option, entry) for option in options), (name, step)
                steps.add(step)
    assert len(steps) == 13


def test_a_changed_turn_is_legal_only_if_its_choices_are_among_the_options(records):
    chance, verdicts = random.Random(0), Counter()
    for record in records[-4:]:
        game, keys = set_up(record), [item for turn in record["turns"] for item in turn.items()]
        for index, turn in enumerate(record["turns"]):
            others = [(key, value) for key, value in keys if turn.get(key, value) != value]
            for key, value in chance.sample(others, 3):
                asked = []
                try:
                    play_turn(deepcopy(game), index, turn | {key: value}, asked.append)
                except IllegalGame:
                    verdicts["illegal"] += 1
                    continue
                verdicts["legal"] += 1
                for step, options, entry in asked:
                    assert any(is_chosen(option, entry) for option in options), step
            play_turn(game, index, turn)
    assert min(verdicts["legal"], verdicts["illegal"]) > 20


def test_the_ways_to_pay_with_double_gold_and_a_gold_card():
    game = position("a gold card for four gems", 4)  # Two red and two blue are due.
    game.player.tokens |= {"red": 2, "gold": 1}
    game.bank["red"] -= 2
    game.bank["gold"] += 1
    action = {"action": "buy", "card": 1}

    def payments(gold_cards):
        options = next_question(game, [action, {"gold_cards": gold_cards}]).options
        return [option["paid"] for option in options]

    assert next_question(game, [action]).options == [{"gold_cards": []}, {"gold_cards": [2]}]
    assert payments([]) == [{"red": 2, "gold": 1}]
    assert payments([2]) == [{}, {"red": 1}, {"red": 2}]
    assert next_question(game, [action, {"gold_cards": [2]}, {"paid": {}}]) is None


def test_unseen_reserves_leave_a_game_legal():
    rules, hidden = {"modules": ["trading_posts", "orient"], "reserve_limit": 8}, 0
    for seed in range(12):
        record = random_record(2, rules | {"target_points": 40}, random_components(seed), seed)
        game, turns = set_up(record), deepcopy(record["turns"])
        for turn in turns:
            if turn.get("blind"):
                kept = turn.pop("card")
                hidden += turn.pop("buried", None) is not None
                turn |= {"level": game.cards[kept]["level"], "orient": kept in game.orient}
        check_record(record | {"turns": turns})
    assert hidden > 10


def after_draws(*draws):
    """Seats 0 and 1 hold `draw_two` and seat 2 does not. The deck began as cards 3 to 8."""
    cards = [card(), card(), *[card("red")] * 7]
    route = table(*cards, posts=[post("draw_two")], players=3, face_up=[1, 1, 1])
    turns = [buy(0, 0, post=0, revealed=1), buy(1, 1, post=0, revealed=2), reserve(2, 92)]
    for seat, kept, buried in draws:
        while len(turns) % 3 != seat:
            turns.append({"seat": len(turns) % 3, "action": "take", "tokens": {"red": 2}})
        turns.append(reserve(seat, kept, blind=True, buried=buried))
    return final_state(legal("", route, turns, [0, 0, 0]).record)


def test_only_its_holder_knows_a_buried_card():
    game = after_draws((0, 3, 4), (1, 5, 6))
    assert true_layout(game)[0][1] == [7, 8, 4, 6]
    hidden = [hidden_from(game, seat) for seat in range(3)]
    assert hidden == [{5, 6, 7, 8}, {3, 4, 7, 8}, {3, 4, 5, 6, 7, 8}]
    allowed = [
        (own, deck[2])
        for own, rival, *deck in permutations(range(3, 9))
        if could_be(game, 0, {1: deck, 2: [], 3: []}, [[own], [rival], [92]])
    ]
    assert allowed == [(3, 4)] * 24
    assert not could_be(game, 0, {1: [7, 8, 4, 92], 2: [], 3: []}, [[3], [5], [6]])
    assert not could_be(game, 0, {1: [7, 7, 4, 6], 2: [], 3: []}, [[3], [5], [92]])


def test_a_buried_card_is_followed_until_a_rival_draws_it_as_one_of_two():
    buried = [(0, 3, 4), (0, 5, 6), (0, 7, 8)]
    drawn_alone = after_draws(*buried, (2, 4, None))
    assert [4 in hidden_from(drawn_alone, seat) for seat in range(3)] == [False, True, False]
    one_of_two = after_draws(*buried, (1, 6, 4))
    assert [hidden_from(one_of_two, seat) for seat in range(2)] == [{4, 6}, {3, 5, 7, 8}]


def test_the_printed_orient_cards_add_up():
    cards = printed("splendor", "orient")
    assert [row["id"] for row in cards] == list(range(90, 120))
    for level, points, cost in zip(LEVELS, (0, 10, 20), (8, 15, 10), strict=True):
        deck = [row for row in cards if row["level"] == level]
        totals = [sum(row[column] for row in deck) for column in ("points", *COLOURS)]
        assert (len(deck), totals) == (10, [points, *[cost] * 5])
    # So no chain of free cards reaches a discard card, or goes beyond three cards.
    assert {row["level"] for row in cards if row["discard_two"] != "none"} == {3}
    grants = {(row["level"], row["ability"]) for row in cards if "free" in row["ability"]}
    assert grants == {(2, "free_level_1"), (3, "free_level_2")}


def test_the_printed_cities_add_up():
    faces = printed("splendor", "cities")
    totals = [sum(face[column] for face in faces) for column in ("points", *COLOURS, "other")]
    assert totals == [192, 17, 13, 16, 16, 20, 19]
    tiles = Counter(face["tile"] for face in faces)
    assert sum(map(prod, combinations(tiles.values(), 3))) == 280
