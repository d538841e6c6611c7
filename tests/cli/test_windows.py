"""What Windows does differently, acted out on any system."""

import ctypes
import errno
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from splendor_sim.cli.main import expand_wildcards
from splendor_sim.players.external.children import Child
from splendor_sim.runs.command_line import shell_line
from tests.processes import rows

WINDOWS = SimpleNamespace(platform="win32")


def test_wildcards_are_expanded_and_other_words_are_kept(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.toml", "a.toml", "a[1].py", "a1.py"):
        Path(name).touch()
    typed = ["run", "*.toml", "a[1].p?", "a[1].py", "*.csv"]
    assert expand_wildcards(typed) == ["run", "a.toml", "b.toml", "a[1].py", "a[1].py", "*.csv"]


@pytest.mark.parametrize(
    ("word", "printed"),
    [
        (r"C:\runs\é-1", r"C:\runs\é-1"),
        ("R&D", '"R&D"'),
        ("old(1)^|;", '"old(1)^|;"'),
        ("engine:a=1,b=2", '"engine:a=1,b=2"'),
        ("my runs\\", r'"my runs\\"'),
        ('a"&b', '"a""&b"'),
        ("", '""'),
    ],
)
def test_printed_commands_are_quoted_for_its_shells(monkeypatch, word, printed):
    monkeypatch.setattr("splendor_sim.runs.command_line.sys", WINDOWS)
    assert shell_line(["report", word]) == f"report {printed}"


@pytest.mark.parametrize("name", ["manifest.json", "part-0000000.parquet"])
def test_a_reader_is_waited_for_briefly_and_then_named(cli, tmp_path, monkeypatch, name):
    replace = Path.replace

    def held_open(source, target):
        if target.name == name and next(refusals, False):
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr("splendor_sim.files.saving.sys", WINDOWS)
    monkeypatch.setattr(Path, "replace", held_open)
    play = ("simulate", "greedy", "random", "-o", tmp_path, "-n")
    refusals = iter([True, True])
    assert cli(*play, 10).exit_code == 0
    refusals = iter([True])
    monkeypatch.setattr("splendor_sim.files.saving.SECONDS_FOR_READERS", 0)
    exit_code, _, stderr = cli(*play, 20)
    assert exit_code == 1 and f"{name}: another program has it open" in stderr
    assert rows(tmp_path).height == 20


def test_an_invalid_argument_on_standard_output_is_a_closed_pipe(cli, monkeypatch):
    closed = Mock(side_effect=OSError(errno.EINVAL, "Invalid argument"))
    monkeypatch.setattr("splendor_sim.cli.commands.deliver", closed)
    assert cli("components", "nobles").exit_code == 1
    monkeypatch.setattr("splendor_sim.cli.main.sys", SimpleNamespace(platform="win32"))
    assert cli("components", "nobles") == (0, "", "")


def test_a_child_is_held_in_a_job_that_ends_with_it(monkeypatch):
    job, process = 11, 22
    kernel = Mock(**{"CreateJobObjectW.return_value": job, "OpenProcess.return_value": process})
    monkeypatch.setattr(ctypes, "WinDLL", lambda name: kernel, raising=False)
    monkeypatch.setattr("splendor_sim.players.external.children.sys", WINDOWS)

    def closed():
        return [call.args[0].value for call in kernel.CloseHandle.call_args_list]

    child = Child([sys.executable, "-S", "-c", "input()"], iter)
    assert [each.value for each in kernel.AssignProcessToJobObject.call_args.args] == [job, process]
    assert closed() == [process]
    child.stop(0)
    assert closed() == [process, job]


def test_what_a_child_prints_keeps_single_line_ends(capsys):
    Child([sys.executable, "-S", "-c", r"import os; os.write(2, b'a\r\nb\r')"], iter).stop(60)
    assert capsys.readouterr().err == "a\nb\r"
