from copy import deepcopy

import pytest

from tests.reference import IllegalGame, check_record, final_state, replay
from tests.reference.components import printed
from tests.reference.duel import LINES, SPIRAL
from tests.reference.records import set_up
from tests.reference.scenarios import ALL
from tests.reference.turn import EXPANSION_KEYS, present

LEGAL = [scenario for scenario in ALL if scenario.rule is None]
ILLEGAL = [scenario for scenario in ALL if scenario.rule is not None]
# The keys of the optional steps, and those that only narrow down an unseen card.
OPTIONAL_KEYS = {"privileges", "replenished", "conquest", "orient"}


def name_of(scenario):
    return scenario.name


def record_of(name):
    (scenario,) = [scenario for scenario in ALL if scenario.name == name]
    return deepcopy(scenario.record)


def fault_in(record):
    with pytest.raises(IllegalGame) as caught:
        check_record(record)
    return caught.value.turn, caught.value.rule


@pytest.mark.parametrize("scenario", LEGAL, ids=name_of)
def test_legal_games_are_accepted(scenario):
    assert final_state(scenario.record).moves == len(scenario.record["turns"])


@pytest.mark.parametrize("scenario", ILLEGAL, ids=name_of)
def test_illegal_games_are_refused_at_the_fault(scenario):
    assert fault_in(scenario.record) == (scenario.turn, scenario.rule)


def test_scenario_names_are_distinct():
    assert len({scenario.name for scenario in ALL}) == len(ALL)


def test_no_key_of_a_legal_turn_can_be_left_out():
    for scenario in LEGAL:
        turns = scenario.record["turns"]
        notes = EXPANSION_KEYS if set_up(scenario.record).is_printed else ()
        for index, turn in enumerate(turns):
            for key in present(turn).keys() - {*OPTIONAL_KEYS, *notes}:
                cut = [*turns[:index], turn | {key: None}, *turns[index + 1 :]]
                assert fault_in(scenario.record | {"turns": cut})[0] == index, scenario.name


@pytest.mark.parametrize("name", ["splendor: a pair from four", "duel: short diagonals"])
@pytest.mark.parametrize(
    "surplus",
    [{"card": 0}, {"blind": True}, {"paid": {"red": 1}}, {"noble": 0}, {"royal": 0}],
    ids=str,
)
def test_a_key_that_does_not_apply_must_be_null(name, surplus):
    record = record_of(name)
    record["turns"][0] |= dict.fromkeys(surplus)
    check_record(record)
    record["turns"][0] |= surplus
    assert fault_in(record)[0] == 0


@pytest.mark.parametrize(
    ("name", "setup", "rule"),
    [
        ("splendor: a deck runs out", {"market": [[0, 1, 2, None], [92], [93]]}, "S3"),
        ("splendor: a deck runs out", {"market": [[0, 1, 2, 2], [92], [93]]}, "S3"),
        ("splendor: a deck runs out", {"market": [[0, 1, 2, 3], [93], [92]]}, "S3"),
        ("splendor: a deck runs out", {"nobles": [0, 1, 1]}, "S4"),
        ("splendor: a deck runs out", {"nobles": [0, 1, 10]}, "S4"),
        ("duel: short diagonals", {"board": [["red"] * 5] * 5}, "D5"),
    ],
)
def test_a_wrong_set_up_is_refused(name, setup, rule):
    record = record_of(name)
    record["setup"] |= setup
    assert fault_in(record) == (None, rule)


@pytest.mark.parametrize(
    ("face_up", "rule"), [([3, 4, 4], "S3"), ([5, 4, 4], "S3"), ([7, 4, 4], "record")]
)
def test_the_market_must_be_as_wide_as_face_up(face_up, rule):
    record = record_of("splendor: a deck runs out")
    record["rules"]["face_up"] = [4, 1, 6]
    check_record(record)
    record["rules"]["face_up"] = face_up
    assert fault_in(record) == (None, rule)


def test_the_board_has_its_lines_and_spiral():
    assert [sum(len(line) == length for line in LINES) for length in (1, 2, 3)] == [25, 72, 48]
    assert [(step["row"], step["col"]) for step in printed("duel", "spiral")] == SPIRAL


def test_replay_keeps_each_position():
    states = list(replay(record_of("duel: a privilege comes from the opponent")))
    held = [[player.privileges for player in state.players] for state in states]
    assert held == [[0, 2], [1, 2], [0, 3], [0, 3], [0, 3], [0, 0]]


def test_splendor_result_columns():
    columns = final_state(record_of("splendor: the delayed noble")).result_columns(0)
    expected = {"points": 6, "turns": 2, "cards_level_1": 1, "bonus_white": 1, "win_share": 0}
    expected |= {"nobles": 2, "noble_1": 1, "noble_1_turn": 1, "noble_2": 0, "noble_2_turn": 2}
    expected |= {"noble_5": None, "nobles_in_play": 0b111, "ending": "unfinished"}
    assert {key: columns[key] for key in expected} == expected


def test_duel_result_columns():
    columns = final_state(record_of("duel: a win by crowns and colour")).result_columns(0)
    expected = {"win_share": 1, "crowns": 10, "royals": 2, "royal_1": 3, "royal_2": 1}
    expected |= {"won_by_points": False, "won_by_crowns": True, "won_by_colour": True}
    assert {key: columns[key] for key in expected} == expected
    columns = final_state(record_of("duel: royal cards at three and six")).result_columns(0)
    assert (columns["royal_2_turn"], columns["royal_2_move"]) == (2, 3)
