"""Long studies that are stopped say what they know, and the same command carries on."""

import json
import signal
from pathlib import Path

import pytest

from splendor_sim.studies.field import Opponents
from tests.processes import finish, posix_only, python
from tests.studies.files import WEIGHTS, saved

TUNE = ("tune", "mine.toml", "-o", "tuned.toml", "--force", "-n", 3000, "--against", "greedy")
CARDS = ("cards", "greedy", "-n", 20)
EXPERIMENT = '[[study]]\nkind = "cards"\nstrategy = "greedy"\ngames = 20\n'
JSON = ("-j", 1, "--format", "json")

KILLED_AT_THE_FORTIETH_TASK = """
import itertools, os, signal
from splendor_sim.cli.main import main
from splendor_sim.studies import field, journal

journal.SECONDS_BETWEEN_SAVES = 0
play, calls = field.Opponents.play, itertools.count(1)

def play_or_die(*arguments):
    if next(calls) == 40:
        os.kill(os.getpid(), signal.SIGKILL)
    return play(*arguments)

field.Opponents.play = play_or_die
main()
"""


class Tasks:
    """Counts the tasks that are played, and presses Ctrl-C at one of them."""

    count, interrupt_at = 0, None

    def restart(self, interrupt_at=None):
        count, self.count, self.interrupt_at = self.count, 0, interrupt_at
        return count


@pytest.fixture
def tasks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, WEIGHTS)
    saved(tmp_path, EXPERIMENT, "study.toml")
    play, counter = Opponents.play, Tasks()

    def counted(*arguments):
        counter.count += 1
        if counter.count == counter.interrupt_at:
            raise KeyboardInterrupt
        return play(*arguments)

    monkeypatch.setattr(Opponents, "play", counted)
    return counter


def journals():
    return list(Path("runs").glob("*.unfinished*"))


@pytest.mark.parametrize("line", [TUNE, CARDS, ("run", "study.toml")], ids=lambda line: line[0])
def test_after_ctrl_c_only_the_rest_is_played(cli, tasks, line):
    undisturbed = cli(*line, *JSON).json()
    for finished_study in Path("runs").glob("*.json"):
        finished_study.unlink()
    all_tasks = tasks.restart(interrupt_at=40)
    exit_code, stdout, stderr = cli(*line, *JSON)
    assert (exit_code, stdout) == (130, "") and "The same command carries on" in stderr
    tasks.restart()
    assert cli(*line, *JSON).json() == undisturbed
    # The few tasks that had been sent out before Ctrl-C may end during the second command.
    assert all_tasks - 39 <= tasks.count <= all_tasks - 35
    assert journals() == []


@posix_only
@pytest.mark.parametrize("line", [TUNE, CARDS], ids=lambda line: line[0])
def test_after_a_kill_too(cli, tasks, line):
    undisturbed = cli(*line, *JSON).json()
    all_tasks = tasks.restart()
    assert not Path("runs").exists()
    with python("-c", KILLED_AT_THE_FORTIETH_TASK, *line, *JSON) as process:
        assert finish(process)[0] == -signal.SIGKILL
    assert cli(*line, *JSON).json() == undisturbed
    assert tasks.count <= all_tasks - 30 and journals() == []


def test_the_work_of_other_settings_is_left_alone_and_a_damaged_file_is_played_again(cli, tasks):
    undisturbed = cli(*TUNE, *JSON).json()
    all_tasks = tasks.restart(interrupt_at=40)
    cli(*TUNE, *JSON)
    [journal] = journals()
    for change in (("--seed", 1), ("--rule", "target_points=9"), ("--spread", 0.5)):
        assert "Continuing" not in cli(*TUNE, *change, *JSON).stderr
    journal.write_bytes(journal.read_bytes()[:5000])
    tasks.restart()
    assert cli(*TUNE, *JSON).json() == undisturbed
    assert tasks.count == all_tasks and journals() == []


def test_a_study_goes_on_where_its_work_cannot_be_kept(cli, tasks, monkeypatch):
    monkeypatch.setattr("splendor_sim.studies.journal.SECONDS_BETWEEN_SAVES", 0)
    Path("runs").touch()
    exit_code, stdout, stderr = cli(*TUNE, *JSON)
    assert exit_code == 0 and json.loads(stdout)["games"]
    assert stderr.count("a stop would lose the work") == 1


def test_ctrl_c_in_tune_gives_the_best_guess_and_writes_no_strategy(cli, tasks):
    tasks.restart(interrupt_at=40)
    *_, course, guess, last = cli(*TUNE, *JSON).stderr.splitlines()
    assert course.startswith("So far, after 2 of 8 generations") and last == "Interrupted."
    assert not Path("tuned.toml").exists()
    assert cli("strategies", "show", f"mine.toml:{guess.split()[-1]}").exit_code == 0


def test_ctrl_c_in_compare_gives_what_a_limit_there_would_have(cli, tasks):
    line = ("compare", "mine.toml", "twin=mine.toml:greed=2.6", "--margin", 0, "-j", 1)
    limited = " ".join(cli(*line, "-n", 4000).stdout.split())
    tasks.restart(interrupt_at=3)
    exit_code, _, stderr = cli(*line)
    known = stderr.splitlines()[-2]
    assert exit_code == 130 and known.startswith("So far, after 4,000 games, the win rate")
    assert known.partition("games, ")[2] in limited
