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
from splendor_sim.players.external.children import Child
from splendor_sim.players.external.hosting import Host, TimeLimit, Watch
from splendor_sim.players.loading import load_strategies
from tests.playing import assert_as_reference, play

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "strategies" / "program.py"


def command(*words):
    return "exec:" + shlex.join([Path(sys.executable).as_posix(), "-S", *map(str, words)])


def program(folder, on_choose="pass", protocol=1):
    """It logs what it is sent, and takes the first legal action unless `on_choose` goes on."""
    (path := folder / "my program.py").write_text(
        textwrap.dedent(f"""
            import json, os, sys, time
            log = open({str(folder)!r} + f"/{{os.getpid()}}.log", "w", buffering=1)
            for line in sys.stdin:
                log.write(line)
                message = json.loads(line)
                if message["type"] == "start":
                    print(json.dumps({{"protocol": {protocol}}}), flush=True)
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
        Host(Watch(TimeLimit(1))).run(lambda: play("splendor", [spec, "greedy"], 1))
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
