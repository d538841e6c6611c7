"""Advice: every move is legal, the plain ones come first, and the intervals are honest."""

import copy
import itertools
import json
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.notation.checking import position_at, position_file
from splendor_sim.studies.advise.playouts import advise
from tests.playing import COLOURS, TABLES, loaded, rule_list
from tests.recorded import recorded
from tests.reference import IllegalGame
from tests.reference import records as reference
from tests.reference.splendor import MODULES

EXAMPLES = Path(__file__).parents[2] / "examples" / "positions"
OPPORTUNIST = rule_list('[[rule]]\ndo = "buy"\nbest = "100 * wins + gain"', "opportunist")


def advice_at(record, move, playouts=2000, seed=0, jobs=1):
    return advise(position_at(record, move), loaded("greedy", record["game"]), playouts, seed, jobs)


def table_before(record, move):
    table = reference.set_up(record)
    for index, turn in enumerate(record["turns"][: move - 1]):
        reference.play_turn(table, index, turn)
    return table


def after(table, move):
    """The reference's table after a move, with any card in place of those that are unknown."""
    turn, table, drawn = copy.deepcopy(move), copy.deepcopy(table), []

    def draw(deck):
        tops = table.top_cards(deck) if hasattr(table, "top_cards") else table.decks[deck]
        drawn.append(min(set(tops) - set(drawn) or table.decks[deck] - set(drawn), default=None))
        return drawn[-1]

    if turn.get("blind"):
        deck = f"orient {turn.pop('level')}" if turn.pop("orient", False) else turn.pop("level")
        turn["card"] = draw(deck)
        if hasattr(table, "has_power") and table.has_power("draw_two"):
            turn["buried"] = draw(deck)
    for purchase in filter(None, [turn, turn.get("conquest")]):
        for part in (purchase, *purchase.get("free", ())):
            if part.get("card") in table.face_up():
                part["revealed"] = draw(table.deck_of(part["card"]))
    reference.play_turn(table, 0, turn)
    return table


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_every_move_is_a_legal_turn_that_tells_no_secret(game, players):
    (record,) = recorded(game, *["random"] * players)
    for number in (1, 14, 31, 48):
        table, moves = table_before(record, number), advice_at(record, number).moves
        assert len({each.text for each in moves}) == len(moves)
        assert [each.rate for each in moves] == sorted((m.rate for m in moves), reverse=True)
        for each in moves:
            assert 0 <= each.low <= each.rate <= each.high <= 1 and each.low < each.high
            assert "revealed" not in each.move and not {"blind", "card"} <= each.move.keys()
            if each.move.get("replenished"):
                assert each.move["replenished"] is True
                assert each.move.keys() <= {"seat", "privileges", "replenished"}
            else:
                after(table, each.move)


def test_splendor_lists_every_legal_action():
    (record,) = recorded("splendor", "greedy", "greedy")
    actions = [each.move["action"] for each in advice_at(record, 1).moves]
    assert (actions.count("take"), actions.count("reserve"), len(actions)) == (15, 15, 30)
    for number in (20, 45):
        table, listed = table_before(record, number), advice_at(record, number).moves
        takes = [dict.fromkeys(colours, 1) for colours in itertools.combinations(COLOURS, 3)]
        table.rules["token_limit"] = 99
        for tokens in takes + [{colour: 2} for colour in COLOURS]:
            try:
                after(table, {"seat": table.seat, "action": "take", "tokens": tokens})
            except IllegalGame:
                continue
            assert tokens in [each.move.get("tokens") for each in listed]


def test_duel_lists_actions_with_and_without_privileges_and_a_replenish():
    moves = splendor_sim.advise(EXAMPLES / "duel.toml", assume="expert-1", num_games=2000).moves
    kinds = {(each.move.get("action"), "privileges" in each.move) for each in moves}
    assert kinds == set(itertools.product(("take", "buy", "reserve", None), (False, True)))


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_a_win_in_one_comes_first(game):
    won_by_the_last_move = [
        record
        for record in recorded(game, "greedy", "greedy", deals=12)
        if record["result"]["winners"] == [record["turns"][-1]["seat"]]
    ]
    assert len(won_by_the_last_move) >= 3
    for record in won_by_the_last_move[:6]:
        last = len(record["turns"])
        best = advice_at(record, last).moves[0]
        assert best.rate == 1
        assert after(table_before(record, last), best.move).winners == [best.move["seat"]]


def test_the_only_defence_comes_first(tmp_path):
    text = (EXAMPLES / "splendor.toml").read_text(encoding="utf-8")
    text = text.replace('reserved = ["level 3"]', "") + "\n[rules]\ntarget_points = 8\n"
    (tmp_path / "table.toml").write_text(text, encoding="utf-8")
    moves = splendor_sim.advise(tmp_path / "table.toml", assume=OPPORTUNIST, num_games=4000).moves
    assert moves[0].text.startswith("Reserve the level 2 white card (2 points; costs 5 red)")
    assert moves[0].low > 0 and all(each.rate == 0 for each in moves[1:])


def test_intervals_cover_the_true_rates_even_of_the_move_that_comes_first():
    (record,) = recorded("splendor", "greedy", "greedy", target_points=4)
    truth = {each.text: each.rate for each in advice_at(record, 1, 500_000, seed=99).moves}
    answers = [advice_at(record, 1, seed=seed).moves for seed in range(60)]
    covered = [[each.low <= truth[each.text] <= each.high for each in moves] for moves in answers]
    assert sum(map(sum, covered)) / sum(map(len, covered)) > 0.93
    assert sum(each[0] for each in covered) >= 52


def test_the_seed_decides_and_the_jobs_do_not():
    (record,) = recorded("duel", "greedy", "greedy")
    answers = [advice_at(record, 40, 15_000, *each).moves for each in ((0, 1), (0, 3), (1, 1))]
    assert answers[0] == answers[1] != answers[2]


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_master_can_play_the_playouts_on_several_threads(game):
    (record,) = recorded(game, "greedy", "greedy")
    move = len(record["turns"]) - 3
    first, second = (
        splendor_sim.advise(record, move=move, assume="master", num_games=1000, jobs=jobs)
        for jobs in (1, 3)
    )
    assert first.moves == second.moves and first.document().data["method"] == "playouts"
    for each in first.moves:
        if not each.move.get("replenished"):
            after(table_before(record, move), each.move)


def test_a_run_a_record_and_a_position_file_get_the_same_advice(cli, tmp_path):
    run, file, table = tmp_path / "run", tmp_path / "games.jsonl", tmp_path / "table.toml"
    splendor_sim.simulate(["greedy", "random"], num_games=4, out=run, jobs=1)
    splendor_sim.replay(run, "0-3", format="json", out=file)
    (record,) = splendor_sim.records(run, 3)
    (tmp_path / "one.json").write_text(json.dumps(record), encoding="utf-8")
    table.write_text(position_file(record, 12), encoding="utf-8")
    answers = [
        cli("advise", *source, "-n", "2k", "--format", "json").json()["moves"]
        for source in (
            (run, "--number", 3, "--move", 12),
            (file, "--number", 3, "--move", 12),
            (tmp_path / "one.json", "--move", 12),
            (table,),
        )
    ]
    assert all(each == answers[0] for each in answers)
    assert answers[0][0].keys() >= {"move", "text", "rate", "low", "high", "playouts", "proven"}
    shown = " ".join(cli("advise", table, "-n", "2k", "--top", 3, "--assume", "greedy")[1].split())
    assert f"best 3 of {len(answers[0])} moves" in shown and "greedy is assumed to play" in shown
    for arguments, message in (
        ((run, "--move", 3), "--number 17"),
        ((file, "--move", 3), "--number 17"),
        ((file, "--number", 3), "--move 12"),
        ((file, "--number", 3, "--move", 999), "move number"),
        ((table, "--move", 3), "neither --number nor --move"),
        ((table, "--assume", "search"), "not a rule list"),
        ((table, "-n", 5), "number of playouts"),
        ((table, "--judge", "expert-1"), "cannot judge"),
        ((table, "--judge", "master:think=50"), "-n sets how far"),
        ((table, "--judge", "master", "--assume", "expert-1"), "one or the other"),
        ((tmp_path / "nowhere",), "no such file"),
    ):
        exit_code, stdout, stderr = cli("advise", *arguments)
        assert (exit_code, stdout) == (2, "") and message in stderr


def test_with_modules_the_plan_has_their_tiles_and_only_an_ended_game_is_proven():
    proofs = 0
    for record in recorded("splendor", "greedy", "greedy", deals=3, modules=tuple(MODULES)):
        kinds = {goal.kind for goal in advice_at(record, 9).plan}
        assert kinds == {"card", "city", "post"}
        for number in range(len(record["turns"]) - 3, len(record["turns"]) + 1):
            table = table_before(record, number)
            for move in advice_at(record, number).moves:
                if move.move["action"] == "reserve" and not move.proven:
                    continue  # It may stop before a choice that depends on the card drawn.
                end = after(table, move.move)
                assert (move.proven == "win") == (end.winners == [table.seat])
                assert move.proven != "loss" or (end.winners and table.seat not in end.winners)
                proofs += move.proven == "win"
    assert proofs
