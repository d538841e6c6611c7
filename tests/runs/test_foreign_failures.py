"""Foreign code that exits, crashes, prints or stays silent, in real worker processes."""

import os
import signal

import psutil
import pytest

import splendor_sim
from splendor_sim.errors import InputError, RunError
from splendor_sim.players.external.hosting import TimeLimit
from tests.players.test_programs import program
from tests.processes import command, family, posix_only, wait_until
from tests.runs.test_interruptions import gone

BATCHED = """import os, time
def choose_action(games):
    if (games.table.turn > 2).any():
        {}
    return games.default
"""
PLAIN = """import os, time
def choose(game):
    if game.view()["turns"][0] > 2:
        {}
    return game.legal()[0]
"""


def strategy(kind, fault, folder):
    if kind == "program":
        return program(folder, f"if message['view']['turns'][0] > 2: {fault}")
    (folder / "mine.py").write_text({"batched": BATCHED, "plain": PLAIN}[kind].format(fault))
    return folder / "mine.py"


@pytest.mark.parametrize(
    ("kind", "fault", "backend", "message"),
    [
        ("batched", "os._exit(0)", "threads", "it exited with status 0"),
        ("batched", "time.sleep(99)", "processes", "it gave no answer within 2 s"),
        ("plain", "os._exit(0)", "dask", "it exited with status 0"),
        ("plain", "sum(range(10**12))", "threads", "it gave no answer within 2 s"),
        pytest.param("plain", "os.kill(os.getpid(), 9)", "threads", "signal 9", marks=posix_only),
        ("program", "time.sleep(99)", "threads", "it gave no answer within 2 s"),
    ],
)
def test_the_run_stops_and_nothing_is_scored(
    cli, tmp_path, monkeypatch, kind, fault, backend, message
):
    monkeypatch.setattr("splendor_sim.players.external.hosting.SECONDS_BEFORE_A_NOTE", 1.5)
    options = ("-n", 2, "-j", 1, "--backend", backend, "--time-limit", 2, "-o", tmp_path / "run")
    failed = cli("simulate", strategy(kind, fault, tmp_path), "greedy", *options)
    error = failed.stderr.splitlines()[-1]
    assert (failed.exit_code, failed.stdout) == (1, "") and not (tmp_path / "run").exists()
    assert error.startswith("error: mine: game 0, turn 3: ") and message in error
    assert "no answer" not in message or "Waiting for mine (game 0, turn 3)" in failed.stderr
    programs = [int(log.stem) for log in tmp_path.glob("*.log")]
    wait_until(lambda: gone([each for each in psutil.process_iter() if each.pid in programs]))


def test_only_the_default_limit_grows_with_a_batch(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("splendor_sim.players.external.hosting.DEFAULT_TIME_LIMIT", TimeLimit(1, 1))
    spec = strategy("batched", "time.sleep(len(games) / 20)", tmp_path)
    command = ("simulate", spec, "greedy", "-n", 60, "-j", 1, "--rule", "max_turns=5", "-o")
    assert cli(*command, tmp_path / "slow").exit_code == 0
    stopped = cli(*command, tmp_path / "stopped", "--time-limit", 1)
    assert stopped.exit_code == 1 and "30 shown together), turn 3: it gave no" in stopped.stderr


def test_an_exit_while_loading_or_in_a_passed_bot_spares_this_process(cli, tmp_path):
    (tmp_path / "mine.py").write_text("import os\nos._exit(0)\nchoose_action = len")
    failed = cli("strategies", "check", tmp_path / "mine.py", "-j", 1)
    assert failed.exit_code == 1 and "mine: loading: it exited with status 0" in failed.stderr
    with pytest.raises(RunError, match="lambda: game 0, turn 1: it exited with status 3"):
        splendor_sim.compare(lambda game: os._exit(3), "greedy", jobs=1)


def test_even_native_prints_go_to_standard_error(cli, tmp_path):
    spec, run = strategy("batched", "print('á'); os.write(1, b'native')", tmp_path), tmp_path / "r"
    for arguments in (
        ("simulate", spec, "greedy", "-n", 2, "-j", 1, "-o", run),
        ("replay", run, 0, "--trust-code"),
    ):
        finished = cli(*arguments, "--format", "json")
        assert finished.json() and "á" in finished.stderr and "native" in finished.stderr


@posix_only
def test_a_stuck_program_does_not_outlive_a_killed_command(tmp_path):
    spec = strategy("program", "open('stuck', 'w'); time.sleep(99)", tmp_path)
    with command("simulate", spec, "greedy", "-j", 1, cwd=tmp_path) as process:
        wait_until(lambda: (tmp_path / "stuck").exists() or process.poll())
        processes = family(process)
        process.send_signal(signal.SIGKILL)
    assert len(processes) == 3
    wait_until(lambda: gone(processes))


@pytest.mark.parametrize("limit", [-1, float("nan")])
def test_a_bad_time_limit_is_refused(limit):
    with pytest.raises(InputError, match="the time limit is a number of seconds"):
        splendor_sim.compare("greedy", "random", time_limit=limit)
