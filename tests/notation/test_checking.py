"""The record checker, on hand-built games, the engine's own, and spoilt copies of them."""

import random
from copy import deepcopy

import numpy as np
import pytest

import splendor_sim
from splendor_sim.errors import InputError
from splendor_sim.notation.checking import (
    Follower,
    IllegalRecord,
    Logger,
    decisions_of,
    follow,
    position_at,
    positions_of,
)
from splendor_sim.notation.position import Reserved
from splendor_sim.variants import GAME_NAMES
from tests import reference
from tests.playing import TABLES, check_by_engine, play
from tests.reference.scenarios import ILLEGAL, LEGAL
from tests.reference.turn import EXPANSION_KEYS

ODD_VALUES = [
    *(None, True, False, -1, 0, 1, 1.5, 256, 10**30, "", "red", "gold", "\ud800", "a\nb"),
    *([], [None], [[]], [0, 0], [[0, 0]], ["red"], {}, {"red": -1}, {"red": 10**30}, {"x": {}}),
]


def name_of(scenario):
    return scenario.name


def refusal(record):
    with pytest.raises(IllegalRecord) as caught:
        check_by_engine(record)
    return caught.value


def short_game(game, turns=14):
    return play(game, ["random", "greedy"], 1, rules={"max_turns": turns}).records[0]


@pytest.mark.parametrize("scenario", LEGAL, ids=name_of)
def test_legal_games_are_accepted(scenario):
    assert len(positions_of(scenario.record)) == len(scenario.record["turns"]) + 1


@pytest.mark.parametrize("scenario", ILLEGAL, ids=name_of)
def test_illegal_games_are_refused_at_their_turn_and_rule(scenario):
    fault = refusal(scenario.record)
    assert (fault.turn, fault.rule) == (scenario.turn, scenario.rule)


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_following_a_record_gives_the_log_that_it_came_from(game, players):
    played = play(game, ["random"] * players, 8)
    followers = list(follow(played.records, Logger))
    assert len(followers) == 8
    for nth, followed in enumerate(followers):
        rows, logged = slice(*played.log.starts[nth : nth + 2]), followed.log
        for name in played.log.turns.keys() - {"game", "rule", "aim_rule", "second_aim_rule"}:
            assert (logged[name] == played.log.turns[name][rows]).all(), name


@pytest.mark.parametrize("game", GAME_NAMES)
def test_each_decision_has_the_game_as_it_stood(game):
    record = short_game(game, 40)
    made = decisions_of(record)
    numbers = np.arange(len(made.actions))
    assert not made.games.faults[numbers, made.actions].any()
    assert made.games.over.tolist() == [False] * len(numbers) + [True]
    tokens = made.games.read("players.tokens")[:, :2]
    for index, state in enumerate(reference.replay(record)):
        held = [list(player.tokens.values()) for player in state.players]
        assert tokens[np.searchsorted(made.turns, index, "right")].tolist() == held


def test_games_checked_together_get_the_verdicts_that_they_get_apart():
    scenarios = [*LEGAL[::2], *ILLEGAL[::2]] * 2
    random.Random(0).shuffle(scenarios)
    followers = follow([scenario.record for scenario in scenarios], Follower)
    for scenario, followed in zip(scenarios, followers, strict=True):
        fault = followed.fault and (followed.fault.turn, followed.fault.rule)
        assert fault == ((scenario.turn, scenario.rule) if scenario in ILLEGAL else None)


def without_result(record, turns=None):
    return {key: record[key] for key in record if key != "result"} | {
        "turns": record["turns"][:turns]
    }


@pytest.mark.parametrize("game", GAME_NAMES)
def test_a_game_in_progress_has_a_move_to_come(game):
    record = short_game(game)
    for turns in (0, 9):
        begun = without_result(record, turns)
        assert position_at(begun, None) == position_at(record, turns + 1)
        assert "result" not in decisions_of(begun).record
    assert decisions_of(without_result(record)).record == record
    with pytest.raises(InputError, match="the game is over"):
        position_at(record, None)


@pytest.mark.parametrize(
    ("turns", "result", "words"),
    [
        (9, {"winners": [1]}, None),
        (9, {"winners": [0], "points": [0, 0]}, None),
        (9, {"winners": [0], "points": [9, 0]}, "the points are"),
        *((9, {"winners": seats}, "did not resign") for seats in ([], [0, 1], [2], [1, 1], "1")),
        (14, {"winners": [1]}, "the ending is 'unfinished'"),
    ],
)
def test_a_resigned_game(turns, result, words):
    record = without_result(short_game("splendor"), turns)
    record["result"] = {"ending": "resigned", **result}
    if words:
        assert words in str(refusal(record))
    else:
        assert position_at(record, None).moves == 9
        assert decisions_of(record).record["result"] == {"points": [0, 0]} | record["result"]


def with_levels_only(record):
    levels = {card["id"]: card["level"] for card in Follower(record).variant.components("cards")}
    record = deepcopy(record)
    for turn in record["turns"]:
        if turn.get("blind"):
            turn["level"] = levels[turn.pop("card")]
    return record


@pytest.mark.parametrize(
    ("game", "players", "rules"),
    [
        *((game, players, {}) for game, players in TABLES),
        ("splendor", 2, {"gems": 2, "gold": 2}),
        ("splendor", 4, {"reserve_limit": 8}),
    ],
)
def test_blind_cards_may_be_given_by_level_and_are_learned_when_bought(game, players, rules):
    records = play(game, ["random"] * players, 40, rules=rules, seatings=[0]).records
    learned = unknown = 0
    for record, followed in zip(
        records, follow(map(with_levels_only, records), Logger), strict=True
    ):
        assert followed.fault is None
        bought = {turn["card"] for turn in record["turns"] if turn["action"] == "buy"}
        due = {turn["card"] for turn in record["turns"] if turn.get("blind")} & bought
        found = [turn.get("card", -1) for turn in followed.record["turns"] if turn.get("blind")]
        assert set(found) - {-1} == due
        assert followed.log["card"][followed.log["blind"]].tolist() == found
        learned, unknown = learned + len(due), unknown + found.count(-1)
    assert learned and unknown


def test_an_unknown_blind_card_shows_only_its_level():
    record = without_result(short_game("splendor"), 0)
    take = {"seat": 1, "action": "take", "tokens": {"red": 2}}
    record["turns"] = [{"seat": 0, "action": "reserve", "level": 3}, take]
    end = positions_of(record)[-1]
    assert (end.players[0].reserved, end.deck_size(3)) == ((Reserved(3, None, True),), 15)
    with pytest.raises(InputError, match="name that card"):
        position_at(record, None)
    record["turns"].append({"seat": 0, "action": "reserve", "level": 1})
    assert decisions_of(record).turns.tolist() == [0, 1, 2]
    assert refusal(changed(record, ("turns", 0, "level"), 4)).rule == "S9"


@pytest.mark.parametrize("game", GAME_NAMES)
@pytest.mark.parametrize("note", ["a good move", True, 3, [1], ""])
def test_in_a_printed_game_the_keys_of_the_expansions_are_notes(game, note):
    records = play(game, ["random"] * 2, 8, rules={"max_turns": 12}).records
    with_blind_reserve = next(r for r in records if any(turn.get("blind") for turn in r["turns"]))
    plain = decisions_of(with_levels_only(with_blind_reserve)).record
    noted = plain | {
        "setup": plain["setup"] | {"cities": note, "orient": note},
        "turns": [turn | dict.fromkeys(EXPANSION_KEYS, note) for turn in plain["turns"]],
    }
    assert list(splendor_sim.records(noted)) == [noted]
    for format in ("table", "notation", "csv"):
        assert splendor_sim.replay(noted, format=format) == splendor_sim.replay(
            plain, format=format
        )
    turns = [turn | {"level": None} if "card" in turn else turn for turn in noted["turns"]]
    reference.check_record(noted | {"turns": turns})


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
    check_by_engine(record | {"rules": rules | {"max_turns": None}, "components": {"cards": None}})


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
                check_by_engine(changed(record, path, value))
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
            check_by_engine(spoilt)
            legal += 1
    assert 0 < legal < 100
