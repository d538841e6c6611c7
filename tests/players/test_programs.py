"""`exec:COMMAND`, with real processes."""

import json
import re
import shlex
import sys
import textwrap
from pathlib import Path

import numpy as np
import psutil
import pytest

import splendor_sim
from splendor_sim.errors import InputError, RunError
from splendor_sim.notation.position_files import read_position
from splendor_sim.players.external.children import Child
from splendor_sim.players.external.hosting import Host, TimeLimit, Watchdog
from splendor_sim.players.external.protocol import start_message
from splendor_sim.players.loading import load_strategies
from splendor_sim.variants.variant import make_variant
from tests.players.test_bots import BLIND
from tests.playing import assert_as_reference, play

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "strategies" / "program.py"


def command(*words):
    return "exec:" + shlex.join([Path(sys.executable).as_posix(), "-S", *map(str, words)])


def program(folder, on_choose="pass", protocol=1, end=None):
    """It logs what it is sent, and takes the first legal action unless `on_choose` goes on."""
    (path := folder / "my program.py").write_text(
        textwrap.dedent(f"""
            import json, os, sys, time
            log = open({str(folder)!r} + f"/{{os.getpid()}}.log", "w", buffering=1)
            for line in sys.stdin:
                log.write(line)
                message = json.loads(line)
                if message["type"] == "start":
                    start = message
                    print(json.dumps({{"protocol": {protocol}, "end": {bool(end)}}}), flush=True)
                    continue
                if message["type"] == "end":
                    print({end!r}, flush=True)
                    continue
                answer = {{"action": message["legal"][0]}}
                {on_choose}
                print(json.dumps(answer), flush=True)
            log.write('"closed"')
        """),
        encoding="utf-8",
    )
    return "mine=" + command(path.as_posix())


def logs(folder):
    return [list(map(json.loads, log.read_bytes().splitlines())) for log in folder.glob("*.log")]


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_the_example_needs_only_the_standard_library_and_beats_random(game):
    played = play(game, [command(EXAMPLE.as_posix()), "random"], 3)
    assert_as_reference(played)
    outcomes = played.log.outcomes
    assert outcomes.of(0, outcomes.twelfths).mean() >= 10


def test_it_starts_once_for_a_worker_and_the_run_needs_it_no_more(cli, tmp_path):
    spec, run = program(tmp_path, "print('thinking'); answer['action'] /= 1"), tmp_path / "run"
    options = ("-n", 44, "-j", 1, "--rule", "max_turns=4", "--format", "json", "-o", run)
    finished = cli("simulate", spec, "greedy", *options)
    assert finished.json()["games"] == 44 and finished.stderr.count("thinking\n") == 88
    ((start, *asked, closed),) = logs(tmp_path)
    assert closed == "closed" and not psutil.pid_exists(int(next(tmp_path.glob("*.log")).stem))
    (times,) = cli("report", run, "--format", "json").json()["move_time"]
    assert [times] == finished.json()["move_time"] and times["moves"] == 88
    assert times["strategy"] == "mine" and 0 < times["seconds"] <= times["longest_answer"]
    assert re.search(r"mine takes [\d.]+ ms a move", cli("report", run, "move-time").stdout)
    assert len({each["id"] for each in asked}) == 44 and len(asked) == 88
    page = (ROOT / "docs" / "bots.md").read_text(encoding="utf-8")
    section = page.partition("\n## Programs")[2].partition("\n## ")[0]
    assert {*start, *start["actions"][0], *asked[0]} <= set(re.findall(r"`(\w+)`", section))
    game = splendor_sim.new_game(rules={"max_turns": 4})
    assert len(start["actions"]) == game.action_count and asked[0]["legal"] == game.legal()
    assert all(np.array_equal(asked[0]["view"][name], seen) for name, seen in game.view().items())
    assert cli("replay", run, "0-43", "--check").exit_code == cli("report", run).exit_code == 0
    assert len(logs(tmp_path)) == 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("sys.exit(0)", "it exited with status 0"),
        ("1 / 0", "it exited with status 1"),
        ("answer = {'action': 0}", "action 0 .* is illegal by rule S13"),
        ("answer = {'action': '30'}", "it must answer with a legal action, not '30'"),
        ("answer = {'move': 30}", 'its answer has no "action"'),
        ("while True: print('stuck')", "it printed 10,000 lines, and none was a JSON object"),
        ("answer['log'] = 'x' * 16_000_000", "it printed a line past the limit of 16,000,000 b"),
    ],
)
def test_a_fault_names_the_program_the_game_and_the_turn(tmp_path, fault, message):
    with pytest.raises(RunError, match=f"^mine: game 6, turn 1: {message}"):
        play("splendor", [program(tmp_path, fault), "greedy"], [3])


@pytest.mark.parametrize(
    "fault",
    [
        "print(json.dumps(answer))",
        "print(json.dumps(answer), flush=True); time.sleep(0.1); answer['action'] = 0",
        "print(json.dumps({'depth': 3}), flush=True); time.sleep(0.1)",
    ],
)
def test_an_extra_answer_is_named_and_not_taken_for_a_bad_one(tmp_path, fault):
    spec = program(tmp_path, f"if message['view']['turns'][0] == 1: {fault}")
    with pytest.raises(RunError, match=r"^mine: game 0, turn \d: it gave an extra answer, \{"):
        play("splendor", [spec, "greedy"], 1)


def sittings(folder):
    """The messages of each seat of each game."""
    (log,) = logs(folder)
    asked = [each for each in log[1:] if each != "closed"]
    return [
        [each for each in asked if each["id"] == n] for n in dict.fromkeys(m["id"] for m in asked)
    ]


def assert_told_the_game(messages, record, cards_at_start):
    """The moves are the record's, less the rivals' blind cards, and all else follows from them."""
    seat, told, players = messages[0]["seat"], [], len(record["strategies"])
    turns = [{k: v for k, v in turn.items() if k != "rule"} for turn in record["turns"]]
    prize = {"splendor": "noble", "duel": "royal"}[record["game"]]
    for message in messages:
        first_new = len(told)
        told += message["moves"]
        so_far = [*told, message.get("turn", {})]
        bought = {turn["card"] for turn in so_far if turn.get("action") == "buy"}
        for turn, true in zip(told[first_new:], turns[first_new:], strict=False):
            if true.get("blind") and true["seat"] != seat and true["card"] not in bought:
                assert "card" not in turn and turn["level"] in (1, 2, 3)
                turn = {k: v for k, v in turn.items() if k != "level"} | {"card": true["card"]}
            assert turn == true
        if message["type"] == "end":
            break
        turn, view, whole = message["turn"], message["view"], turns[len(told)]
        assert turn["seat"] == seat and turn.keys() - {"level"} <= whole.keys() | {"paid"}
        acted = message["decision"] not in ("privilege", "replenish", "action")
        assert turn.get("action") == (whole["action"] if acted else None)
        for place, (cards, prizes) in enumerate(zip(*message["owned"].values(), strict=True)):
            theirs = [each for each in so_far if each["seat"] == (seat + place) % players]
            new = [each["card"] for each in theirs if each.get("action") == "buy"]
            assert cards == cards_at_start[(seat + place) % players] + new
            won = [each[prize] for each in theirs if prize in each]
            assert prizes[len(prizes) - len(won) :] == won
            assert (len(cards), len(prizes)) == (view["cards"][place], view["prizes"][place])
        blind = {each.get("card") for each in so_far if each.get("blind")}
        assert message["blind"] == [card in blind for card in view["reserved_ids"][0]]
    assert message["type"] == "end" and len(told) == len(turns)
    assert message["result"] == record["result"]
    assert np.flatnonzero(message["win_shares"]).tolist() == record["result"]["winners"]


WHIMSICAL = (
    "legal, seed = message['legal'], message['seed']; "
    "blind = [n for n in legal if start['actions'][n]['kind'] == 'reserve_blind']; "
    "answer['action'] = [legal[0], legal[seed % len(legal)], (blind or legal)[0]][seed // 7 % 3]"
)
"""It often buys, often reserves blind, and otherwise does anything."""


@pytest.mark.parametrize(("game", "rivals"), [("splendor", [BLIND, "random"]), ("duel", [BLIND])])
def test_it_is_told_the_moves_the_owners_and_the_end_but_no_blind_card(tmp_path, game, rivals):
    played = play(game, [program(tmp_path, WHIMSICAL, end="{}"), *rivals], 3, seatings=[1])
    for messages, record in zip(sittings(tmp_path), played.records, strict=True):
        assert_told_the_game(messages, record, [[]] * 3)
    asked = [each for messages in sittings(tmp_path) for each in messages]
    assert any("level" in turn for each in asked for turn in each["moves"])
    assert any(True in each.get("blind", ()) for each in asked)


def test_from_a_position_it_is_told_who_owned_what(tmp_path):
    path = ROOT / "examples" / "positions" / "duel.toml"
    spec = program(tmp_path, end="{}")
    options = {"position": path, "out": tmp_path / "run", "backend": "threads", "time_limit": 0}
    (record,) = splendor_sim.records(splendor_sim.simulate([spec, "greedy"], 1, **options))
    owned = [[each.card for each in held.cards] for held in read_position(path).players]
    assert all(owned)
    assert_told_the_game(*sittings(tmp_path), record, owned)


def test_an_environment_tells_it_of_each_game_that_ends(tmp_path):
    envs = splendor_sim.gymnasium_vector_env(2, program(tmp_path, end="{}"), rules={"max_turns": 4})
    seen, _ = envs.reset(seed=0)
    for _ in range(5):
        seen, *_ = envs.step(seen["action_mask"].argmax(axis=1))
    envs.close()
    told = [[(each["type"], len(each["moves"])) for each in one] for one in sittings(tmp_path)]
    first, second = (
        [("choose", 0), ("choose", 2), ("end", 2)],
        [("choose", 1), ("choose", 2), ("end", 1)],
    )
    assert sorted(told) == [first, first, second, second]


def test_an_action_is_no_answer_to_the_end(tmp_path):
    spec = program(tmp_path, end='{"action": 1}')
    with pytest.raises(RunError, match="game 0, at its end: it must answer `end` with"):
        play("splendor", [spec, "greedy"], 1, rules={"max_turns": 2})


def test_the_start_message_says_what_the_numbers_mean():
    variant = make_variant("duel", 2)
    start, view = start_message(variant), splendor_sim.new_game("duel").view()
    names, cards = {n: name for name, n in start["constants"].items()}, start["cards"]
    assert start["steps"][view["step"]] == "action" and list(start["market"]) == [5, 4, 3]
    for slot, card in enumerate(view["card_ids"][:12]):
        (row,) = [each for each in cards if each["id"] == card]
        assert names[view["card_colours"][slot]] == row["bonus"]
        assert names[view["card_abilities"][slot]] == row["ability"]
    assert start["spiral"][0] == 12 and sorted(start["spiral"]) == list(range(25))
    wide = start_message(make_variant("splendor", 2, {"face_up": [5, 6, 1]}))
    assert list(wide["market"]) == [5, 6, 1] and "spiral" not in wide


def test_long_lines_are_read_whole(tmp_path):
    spec = program(tmp_path, "answer['log'] = 'x' * 70_000")
    assert_as_reference(play("splendor", [spec, "greedy"], 1, rules={"max_turns": 4}))


def test_a_program_that_stops_reading_cannot_block_the_sender():
    child = Child(
        [sys.executable, "-S", "-c", "import time; print(1, flush=1); time.sleep(99)"], iter
    )
    child.send(bytes(1_000_000))
    assert child.receive(lambda: None).strip() == b"1"
    child.stop(0)


def test_a_silent_program_is_ended_also_outside_a_worker(tmp_path):
    spec = program(tmp_path, "time.sleep(99)")
    with pytest.raises(RunError, match="turn 1: it gave no answer within 1 s"):
        Host(Watchdog(TimeLimit(1))).run(lambda: play("splendor", [spec, "greedy"], 1))
    assert not any(psutil.pid_exists(int(log.stem)) for log in tmp_path.glob("*.log"))


def test_another_version_of_the_protocol_is_refused(tmp_path):
    with pytest.raises(RunError, match="it speaks protocol 2, and this version speaks 1"):
        play("splendor", [program(tmp_path, protocol=2), "greedy"], 1)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("exec:", "give a command"),
        ("exec:no-such-program --fast", "there is no program 'no-such-program'"),
        ("exec:python 'bot.py", "its command has no closing quotation"),
        ("exec:python \u201cmy bot.py\u201d", "use straight quotes"),
        ("exec:python bot.py \u2013depth 3", "in place of the en dash"),
        ("exec:bot.py", "is not on the PATH; write ./bot.py, or put its interpreter before it"),
    ],
)
def test_a_bad_command_is_refused(tmp_path, spec, message):
    (tmp_path / "bot.py").touch()
    with pytest.raises(InputError, match=message):
        load_strategies([spec], folder=tmp_path)


def test_labels_and_what_makes_a_program_another_strategy(tmp_path):
    def loaded(spec):
        return load_strategies([spec], folder=tmp_path)[1][0]

    spec = command("bot.py", "--depth=3")
    (tmp_path / "bot.py").touch()
    before = loaded(spec)
    assert before.label == spec and loaded(f"old={spec}").label == "old"
    assert len(loaded(spec + " x" * 200).label) == 200 and loaded(spec) == before
    (tmp_path / "bot.py").write_text("changed", encoding="utf-8")
    assert loaded(spec) != before
