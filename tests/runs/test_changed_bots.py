"""Bots whose play depends on a file that the run knows nothing about."""

import sys
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.runs.folder import open_run
from splendor_sim.runs.playing import play_run
from splendor_sim.runs.workers import Machines
from splendor_sim.studies import journal
from tests.processes import contents, parts, rows

BATCHED = """
GOOD = open("weights").read() == "good"

def choose_action(games):
    return games.default if GOOD else games.best(0)
"""
PLAIN = """
import random
GOOD, dice = open("weights").read() == "good", random.SystemRandom()

def choose(game):
    legal = game.legal()
    return dice.choice(legal) if dice.random() < NOISE else legal[-1 if GOOD else 0]
"""
PROGRAM = """
import json, sys
place = -1 if open("weights").read() == "good" else 0
for line in sys.stdin:
    legal = json.loads(line).get("legal")
    print(json.dumps({"action": legal[place]} if legal else {"protocol": 1}), flush=True)
"""
HERE = {"backend": "threads", "time_limit": 0}
SHORT = {"rules": {"max_turns": 16}, **HERE}


@pytest.fixture(autouse=True)
def bots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sources = {"batched": BATCHED, "program": PROGRAM}
    sources |= {"plain": PLAIN.replace("NOISE", "0"), "noisy": PLAIN.replace("NOISE", "0.2")}
    for name, source in sources.items():
        Path(f"{name}.py").write_text(source, "utf-8")
    train("bad")


def train(weights):
    Path("weights").write_text(weights, "utf-8")


def interrupt(run):
    """Leaves a run as if it had been killed before its last part."""
    parts(run.path)[-1].unlink()
    manifest = run.path / "manifest.json"
    text = manifest.read_text("utf-8")
    manifest.write_text(text.replace('"finished_laps"', '"finished_laps": 0, "was"'), "utf-8")


def test_new_weights_give_new_results(cli):
    def rate():
        done = cli("simulate", "batched.py", "greedy", "-n", 200, "--format", "json")
        return next(row["rate"] for row in done.json()["win_rate"] if row["strategy"] == "batched")

    assert rate() < 0.03
    train("good")
    assert 0.3 < rate() < 0.55


@pytest.mark.parametrize("bot", ["batched.py", "plain.py", f'p=exec:"{sys.executable}" program.py'])
def test_a_changed_bot_gets_another_folder_or_is_refused(bot):
    def play(games, **options):
        return splendor_sim.simulate([bot, "greedy"], games, **SHORT, **options)

    old = play(2)
    assert play(4).path == old.path
    stored = contents(old.path)
    train("good")
    for games in (4, 6):
        with pytest.raises(splendor_sim.InputError, match="would no longer play; choose another"):
            play(games, out=old.path)
    new = play(4)
    assert new.path.name == f"{old.path.name}-v2" and play(6).path == new.path
    assert rows(new.path).equals(rows(play(6, out="fresh").path))
    assert contents(old.path) == stored


def test_a_random_opponent_hides_no_change_in_a_tournament():
    Path("dice.py").write_text(PLAIN.replace("NOISE", "1"), "utf-8")
    entrants = ["dice.py", "plain.py", "greedy"]
    splendor_sim.tournament(entrants, 6, out="run", **SHORT)
    train("good")
    with pytest.raises(splendor_sim.InputError, match="that plain would no longer play"):
        splendor_sim.tournament(entrants, 6, out="run", **SHORT)


def test_a_random_bot_carries_on_but_is_not_answered_for_by_default(monkeypatch):
    def play(**options):
        return splendor_sim.simulate(["noisy.py", "greedy"], 22, **SHORT, **options)

    run = play()
    interrupt(run)
    first = parts(run.path)[0].read_bytes()
    monkeypatch.setattr("splendor_sim.runs.rechecking._STANDARD_ERRORS", 4.2)  # No false alarm.
    assert play().path == run.path and parts(run.path)[0].read_bytes() == first
    assert play(out=run.path).complete
    assert play().path != run.path


def test_a_random_bot_that_plays_quite_otherwise_is_found_out():
    run = splendor_sim.simulate(["noisy.py", "greedy"], 60, **SHORT)
    interrupt(run)
    train("good")
    assert splendor_sim.simulate(["noisy.py", "greedy"], 2, **SHORT).path != run.path


def test_exactly_so_many_games_get_a_folder_of_their_own():
    longer = splendor_sim.simulate(["greedy", "random"], 20)
    settings = open_run(longer.path).settings
    assert play_run(settings, 10, None, Machines(), exactly=True).games == 10
    assert play_run(settings, 10, None, Machines()).games == 20


@pytest.mark.parametrize("weights", ["bad", "good"])
def test_a_study_carries_on_only_with_the_same_play(monkeypatch, weights):
    def study():
        options = {"num_games": 2, "against": "batched.py", "rules": {"max_turns": 8}, **HERE}
        return splendor_sim.card_values("greedy", **options).report(format="json")

    def stopped(self, play, tasks, whole=journal.Journal.map):
        for number, result in enumerate(whole(self, play, tasks)):
            if number == 3:
                raise KeyboardInterrupt
            yield result

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(journal.Journal, "map", stopped)
        study()
    train(weights)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(journal.Journal, "map", stopped)
        study()
    kept = sorted(path.suffix for path in Path("runs").iterdir())
    assert kept == [".outdated"] * (weights == "good") + [".unfinished"]
