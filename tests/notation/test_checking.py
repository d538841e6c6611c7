"""The record checker, on hand-built games, the engine's own, and spoilt copies of them."""

import random
from copy import deepcopy

import pytest

from splendor_sim.errors import InputError
from splendor_sim.games.state import BUY
from splendor_sim.notation.records.checking import (
    IllegalRecord,
    check_record,
    follow_record,
    log_record,
)
from splendor_sim.notation.records.claims import Foul
from splendor_sim.notation.records.referee import EngineReferee
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant
from tests import reference
from tests.playing import TABLES, play
from tests.reference.scenarios import ILLEGAL, LEGAL

ODD_VALUES = [
    *(None, True, False, -1, 0, 1, 1.5, 256, 10**30, "", "red", "gold", "\ud800", "a\nb"),
    *([], [None], [[]], [0, 0], [[0, 0]], ["red"], {}, {"red": -1}, {"red": 10**30}, {"x": {}}),
]


def name_of(scenario):
    return scenario.name


def refusal(record):
    with pytest.raises(IllegalRecord) as caught:
        check_record(record)
    return caught.value


def short_game(game, turns=14):
    return play(game, ["random", "greedy"], 1, rules={"max_turns": turns}).records[0]


@pytest.mark.parametrize("scenario", LEGAL, ids=name_of)
def test_legal_games_are_accepted(scenario):
    assert len(list(follow_record(scenario.record))) == len(scenario.record["turns"]) + 1


@pytest.mark.parametrize("scenario", ILLEGAL, ids=name_of)
def test_illegal_games_are_refused_at_their_turn_and_rule(scenario):
    fault = refusal(scenario.record)
    assert (fault.turn, fault.rule) == (scenario.turn, scenario.rule)


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_following_a_record_gives_the_log_that_it_came_from(game, players):
    played = play(game, ["random"] * players, 8)
    for nth, record in enumerate(played.records):
        rows, logged = slice(*played.log.starts[nth : nth + 2]), log_record(record)
        for name in played.log.turns.keys() - {"game", "rule", "aim_rule", "second_aim_rule"}:
            assert (logged[name] == played.log.turns[name][rows]).all(), name


@pytest.mark.parametrize("game", GAME_NAMES)
def test_the_batch_holds_each_position(game):
    record = short_game(game, 40)
    batchs = follow_record(record)
    dealt = next(batchs).field("cards.number")[0, :12, 0] - 1
    assert dealt.tolist() == [card for level in record["setup"]["market"] for card in level]
    for batch, state in zip(batchs, reference.replay(record), strict=True):
        held = [list(player.tokens.values()) for player in state.players]
        assert batch.field("players.tokens")[0, :2, :, 0].tolist() == held


def test_a_refusal_names_the_game_the_turn_and_the_rule():
    record = short_game("splendor") | {"number": 17}
    record["turns"][0] = {"seat": 0, "action": "take", "tokens": {"red": 3}}
    assert str(refusal(record)) == (
        "game 17, move 1 (turns[0]): takes 3 red, but a pair is two of one colour and no more "
        "(rule S8)"
    )


@pytest.mark.parametrize(
    ("game", "change", "rule", "words"),
    [
        ("splendor", {"format": 2}, None, "the format is 2"),
        ("splendor", {"game": "splendour"}, None, "did you mean 'splendor'"),
        ("splendor", {"turns": None}, None, "'turns' is missing"),
        ("splendor", {"rules": {"gold": 99}}, None, "gold must be a whole number from 0 to 20"),
        ("splendor", {"components": {"cards": "cards.csv"}}, None, "must be lists of rows"),
        ("splendor", {"strategies": ["a"] * 5}, "S1", "not for 5 players"),
        ("splendor", {"setup": {"market": [[0, 1, 2, 2], [], []]}}, "S3", "card 2 is dealt twice"),
        ("splendor", {"setup": {"market": [[0, 1, 2], [], []]}}, "S3", "must show 4 cards"),
        ("duel", {"strategies": ["a"] * 3}, "D5", "not for 3 players"),
        ("duel", {"rules": {"max_turns": 15}}, "D26", "not over after its 14 turns"),
    ],
)
def test_faults_outside_the_turns(game, change, rule, words):
    fault = refusal(short_game(game) | change)
    assert (fault.turn, fault.rule) == (None, rule)
    assert words in str(fault)


def test_a_record_without_max_turns_may_be_of_any_length():
    rules = {"max_turns": 900, "target_points": 60, "token_limit": 5}
    records = play("splendor", ["random"] * 2, 20, rules=rules).records
    record = max(records, key=lambda record: len(record["turns"]))
    assert len(record["turns"]) > 200
    check_record(record | {"rules": rules | {"max_turns": None}, "components": {"cards": None}})


def places(value, path=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, key)
            yield from places(item, (*path, key))


def changed(record, path, value):
    record = holder = deepcopy(record)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return record


@pytest.mark.parametrize("game", GAME_NAMES)
def test_any_value_anywhere_is_accepted_or_gets_one_short_line(game):
    record, refusals = short_game(game, 6), []
    kinds = {(len(path), *(k for k in path if isinstance(k, str))): path for path in places(record)}
    for path in kinds.values():
        for value in ODD_VALUES:
            try:
                check_record(changed(record, path, value))
            except InputError as error:
                refusals.append(str(error))
    assert len(refusals) > 0.8 * len(kinds) * len(ODD_VALUES)
    assert all(line.isprintable() and len(line) < 250 for line in refusals)


@pytest.mark.parametrize("game", GAME_NAMES)
def test_the_reference_agrees_about_games_with_a_key_from_another_turn(game):
    chance, legal = random.Random(0), 0
    records = play(game, ["random"] * 2, 10, rules={"max_turns": 50}).records
    keys = [item for record in records for turn in record["turns"] for item in turn.items()]
    for _ in range(200):
        record, (key, value) = chance.choice(records), chance.choice(keys)
        having = [index for index, turn in enumerate(record["turns"]) if key in turn]
        index = chance.choice(having if having and chance.random() < 0.8 else range(50))
        spoilt = changed(record, ("turns", index, key), value)
        try:
            reference.check_record(spoilt)
        except reference.IllegalGame as fault:
            assert refusal(spoilt).turn == fault.turn
        else:
            check_record(spoilt)
            legal += 1
    assert 0 < legal < 100


@pytest.mark.parametrize("index", [-1, 200, 999])
def test_an_option_that_does_not_exist_is_a_foul(index):
    referee = EngineReferee(make_variant("splendor", 2))
    referee.begin_turn()
    with pytest.raises(Foul, match="no such move"):
        referee.choose(BUY, index, "")
