import os

import pytest

import splendor_sim
from splendor_sim.cli.main import program
from tests.processes import command, finish, posix_only, python, rows

HEAVY = {"numpy", "numba", "polars", "pyarrow", "pandas", "scipy", "matplotlib", "joblib", "dask"}


def test_version(cli):
    assert cli("--version") == (0, f"splendor-sim {splendor_sim.__version__}\n", "")


def test_help_lists_every_command_and_imports_nothing_heavy():
    with python("-X", "importtime", "-m", "splendor_sim", "--help") as process:
        exit_code, stdout, stderr = finish(process)
    imported = {line.split("|")[-1].strip() for line in stderr.splitlines()}
    assert exit_code == 0 and "click" in imported and not imported & HEAVY
    assert [name for name in program.commands if f"\n  {name} " not in stdout] == []


def test_every_public_name_can_be_imported():
    assert [getattr(splendor_sim, name).__name__ for name in splendor_sim.__all__] == list(
        splendor_sim.__all__
    )
    assert not hasattr(splendor_sim, "simulat")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simlate", "did you mean 'simulate'"),
        ("simulate", "Missing argument"),
        ("simulate a b --sed 1", "--seed"),
        ("simulate a b --game chess", "'splendor', 'duel'"),
        ("simulate a b -n 10 --num-games=20", "-n/--num-games takes one value, but is given 2"),
        ("compare a b --players 2 --players 3", "--players takes one value"),
        ("strategies --game duel --game splendor", "--game takes one value"),
        ("strategies --game duel show greedy --game splendor", "--game takes one value"),
    ],
)
def test_a_usage_error_is_one_line(cli, line, message):
    exit_code, stdout, stderr = cli(*line.split())
    assert (exit_code, stdout, stderr.count("\n")) == (2, "", 1)
    assert message in stderr


@pytest.mark.parametrize(
    ("failure", "exit_code", "stderr"),
    [
        (splendor_sim.RunError("two\nlines"), 1, "error: two lines\n"),
        (PermissionError(13, "Permission denied", "here"), 1, "error: here: Permission denied\n"),
        (KeyboardInterrupt(), 130, "Interrupted.\n"),
    ],
)
def test_failures_have_their_exit_status(cli, monkeypatch, failure, exit_code, stderr):
    def fail(*arguments, **options):
        raise failure

    monkeypatch.setattr("splendor_sim.simulate", fail)
    assert cli("simulate", "a", "b") == (exit_code, "", stderr)


@posix_only
def test_the_run_is_played_though_nobody_reads_either_stream(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = ("simulate", "greedy", "random", "-n", 100, "-o", tmp_path)
    with command(*arguments, stdout=writer, stderr=writer) as process:
        os.close(writer)
        assert finish(process)[0] == 0
    assert rows(tmp_path).height == 200


def test_a_terminal_without_utf8_and_one_job(tmp_path):
    script = (
        "import atexit, concurrent.futures.thread; from splendor_sim.cli.main import main;"
        "atexit.register(lambda: print('pools', __import__('polars').thread_pool_size(),"
        "__import__('pyarrow').cpu_count())); main()"
    )
    arguments = ("simulate", "é雪=greedy", "random", "-n", 100, "-j", 1, "-o", tmp_path)
    with python(
        "-c", script, *arguments, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    ) as process:
        exit_code, stdout, stderr = finish(process)
    assert exit_code == 0, stderr
    assert (stdout + stderr).isascii() and r"\xe9\u96ea" in stdout
    assert stdout.endswith("pools 1 1\n")
