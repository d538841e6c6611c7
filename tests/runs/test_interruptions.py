"""Real processes, stopped in every way. The same command must then end the run."""

import os
import signal

import psutil
import pytest

from splendor_sim.runs.folder import open_run
from tests.processes import command, contents, family, finish, parts, posix_only, python, wait_until

pytestmark = posix_only
PLAY = ("simulate", "greedy", "random")

KILL_AT_EVERY_STEP = """
import itertools, os, signal, sys
import splendor_sim.studies.simulate, splendor_sim.runs.parts, splendor_sim.runs.manifest

splendor_sim.runs.manifest.ROWS_PER_PART = 400

def play(folder, steps):
    def die_at_the_last_step(event, arguments):
        nonlocal steps
        if event in ("open", "os.mkdir", "os.rename") and str(arguments[0]).startswith(folder):
            if (steps := steps - 1) == 0:
                os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(die_at_the_last_step)
    for games in (300, 500):
        splendor_sim.simulate(["greedy", "random"], games, out=folder)
    os._exit(0)

for steps in itertools.count(1):
    child = os.fork() or play(f"{sys.argv[1]}/{steps}", steps)
    if not os.WIFSIGNALED(status := os.waitpid(child, 0)[1]):
        sys.exit(os.WEXITSTATUS(status))
"""

SLEEPER = """
import pathlib, time

def choose_action(games):
    pathlib.Path("sleeping").touch()
    time.sleep(1000)
"""

MODULES = "splendor_sim.engine.loop", "splendor_sim.games.splendor.turn"

WRITER = """
import pathlib, sys, time
from splendor_sim.cli.main import enforce_interrupts
from splendor_sim.files.saving import save_bytes

def pieces():
    try:
        print("writing", flush=True)
        time.sleep(1000)
    finally:
        time.sleep(1000 if sys.argv[2] == "True" else 0)
    yield b""

enforce_interrupts()
save_bytes(pathlib.Path(sys.argv[1]), pieces())
"""

FORK = """
import os, signal, sys, splendor_sim

def replayed():
    return [splendor_sim.replay(sys.argv[1], 3, format=each) for each in ("json", "csv")]

in_parent = replayed()
if os.fork() == 0:
    signal.alarm(60)
    print(replayed() == in_parent, "polars" in sys.modules, flush=True)
    os._exit(0)
os.wait()
"""


def gone(processes):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(alive, processes))


def test_sigkill_before_every_change_to_the_folder(cli, tmp_path, small_parts):
    cli(*PLAY, "-n", 500, "-o", tmp_path / "undisturbed")
    with python("-c", KILL_AT_EVERY_STEP, tmp_path / "killed") as process:
        exit_code, _, stderr = finish(process)
    assert exit_code == 0, stderr
    folders = list((tmp_path / "killed").iterdir())
    assert len(folders) > 20
    for folder in folders:
        if (folder / "manifest.json").exists():
            assert not open_run(folder).problems
        assert cli(*PLAY, "-n", 500, "-o", folder).exit_code == 0
        assert contents(folder) == contents(tmp_path / "undisturbed")


def test_one_run_survives_each_kind_of_stop_in_turn(cli, tmp_path, small_parts):
    run = tmp_path / "run"
    cli(*PLAY, "-n", 2, "-o", run)

    def kill_a_worker(process):
        max(family(process)[1:], key=lambda child: sum(child.cpu_times()[:2])).kill()

    for backend, stop, status, last_words in [
        ("threads", lambda process: process.kill(), -signal.SIGKILL, ""),
        ("threads", lambda process: process.terminate(), 130, "Interrupted."),
        ("threads", lambda process: os.killpg(process.pid, signal.SIGINT), 130, "Interrupted."),
        ("processes", kill_a_worker, 1, "a worker process died"),
        ("processes", lambda process: process.kill(), -signal.SIGKILL, ""),
    ]:
        wanted = len(parts(run)) + 3
        with command(*PLAY, "-n", "1B", "-o", run, "-j", 2, "--backend", backend) as process:
            wait_until(lambda: len(parts(run)) >= wanted or process.poll())  # noqa: B023
            assert "is in use" in cli(*PLAY, "-o", run).stderr
            processes = family(process)
            stop(process)
            exit_code, _, stderr = finish(process)
        assert exit_code == status and last_words in stderr and "Traceback" not in stderr
        wait_until(lambda: gone(processes))  # noqa: B023
        partial = cli("report", run, "win-rate", "--format", "json").json()
        assert (partial["complete"], partial["problems"]) == (False, [])

    games = open_run(run).games + 500
    for folder in (run, tmp_path / "undisturbed"):
        assert cli(*PLAY, "-n", games, "-o", folder).exit_code == 0
    assert contents(run) == contents(tmp_path / "undisturbed")


@pytest.mark.parametrize("backend", ["threads", "processes"])
def test_ctrl_c_does_not_wait_for_a_strategy_that_sleeps(tmp_path, backend):
    (tmp_path / "sleeper.py").write_text(SLEEPER, "utf-8")
    arguments = ("simulate", "sleeper.py", "greedy", "-j", 2, "--backend", backend)
    with command(*arguments, cwd=tmp_path) as process:
        wait_until(lambda: (tmp_path / "sleeping").exists() or process.poll())
        processes = family(process)
        os.killpg(process.pid, signal.SIGINT)
        exit_code, stdout, stderr = finish(process)
    assert (exit_code, stdout) == (130, "")
    assert stderr.endswith("Interrupted.\n") and "Traceback" not in stderr
    wait_until(lambda: gone(processes))


def test_a_write_that_the_system_cuts_short(cli, tmp_path):
    cli(*PLAY, "-n", 100, "-o", tmp_path / "undisturbed")
    limited = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000));"
        "from splendor_sim.cli.main import main; main()"
    )
    cli(*PLAY, "-n", 100, "-o", tmp_path / "run")
    with python("-B", "-c", limited, *PLAY, "-n", "20k", "-o", tmp_path / "run") as process:
        exit_code, _, stderr = finish(process)
    assert exit_code == 1 and "cannot write" in stderr.splitlines()[-1]
    assert open_run(tmp_path / "run").games == 100
    for name in ("run", "undisturbed"):
        cli(*PLAY, "-n", "20k", "-o", tmp_path / name)
    assert contents(tmp_path / "run") == contents(tmp_path / "undisturbed")


@pytest.mark.parametrize(("stop", "status"), [("terminate", 130), ("kill", -signal.SIGKILL)])
def test_the_compiler_ends_with_its_command_and_leaves_no_file(tmp_path, stop, status):
    environment = os.environ | {"SPLENDOR_SIM_CACHE": str(tmp_path / "cache")}
    with command(*PLAY, "-o", tmp_path / "run", env=environment) as process:
        wait_until(lambda: any("backend" in " ".join(p.cmdline()) for p in family(process)[1:]))
        processes = family(process)
        getattr(process, stop)()
        assert finish(process)[0] == status
    wait_until(lambda: gone(processes))
    assert {path.suffix for path in tmp_path.rglob("*") if path.is_file()} <= {".lock"}


def test_a_compiler_whose_reader_has_gone_stops_before_it_has_anything_to_write():
    reader, writer = os.pipe()
    os.close(reader)
    with python("-m", "splendor_sim.simd.backend.build", *MODULES, stdout=writer) as process:
        os.close(writer)
        assert finish(process) == (1, None, "")


@pytest.mark.parametrize("deaf", [False, True])
def test_sigterm_leaves_no_half_written_file(tmp_path, deaf):
    with python("-c", WRITER, tmp_path / "out.txt", deaf) as process:
        assert process.stdout.readline() == "writing\n" and list(tmp_path.iterdir())
        process.terminate()
        finish(process)
    assert list(tmp_path.iterdir()) == []


def test_a_forked_child_replays_and_polars_is_never_loaded(cli, tmp_path):
    cli(*PLAY, "-n", 20, "-o", tmp_path)
    with python("-c", FORK, tmp_path) as process:
        exit_code, stdout, stderr = finish(process)
    assert (exit_code, stdout) == (0, "True False\n"), stderr
