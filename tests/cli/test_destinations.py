"""What `-o` means, and what it may not replace."""

import errno
import json
import os
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.studies.field import Field
from tests.processes import command, contents, finish, posix_only

STUDY = "compare greedy random -n 20"


@pytest.fixture(autouse=True)
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return splendor_sim.simulate(["greedy", "random"], 20, out="runs/first")


@pytest.mark.parametrize(
    ("line", "name", "start"),
    [
        ("report runs/first highlights", "a.HTML", b"<!doctype html"),
        ("report runs/first highlights", "a.md", b"# splendor"),
        ("report runs/first win-rate", "a.csv", b"strategy,rate"),
        ("report runs/first", "a.txt", b"splendor: greedy"),
        ("report runs/first --format table", "a.json", b"splendor: greedy"),
        ("replay runs/first 3", "a.parquet", b"par1"),
        ("replay runs/first 3", "a.jsonl", b'{"format": 1'),
        (STUDY, "a.json", b'{"first": "greedy"'),
        ("strategies check greedy -n 20", "a.csv", b"number,name,do"),
    ],
)
def test_the_suffix_sets_the_default_format(cli, line, name, start):
    assert cli(*line.split(), "-o", name)[:2] == (0, "")
    assert Path(name).read_bytes().lower().startswith(start)


def test_the_suffix_does_so_in_python_too(run):
    assert json.loads(run.report(out="a.json"))["games"] == 20
    found = splendor_sim.compare("greedy", "random", num_games=20)
    assert found.report(out="a.csv").startswith("first,second,")
    splendor_sim.replay(run, 3, move=2, out="a.toml")
    assert splendor_sim.advise("a.toml", assume="greedy", num_games=1000).moves


@pytest.mark.parametrize("line", ["report runs/first", "replay runs/first 3", STUDY])
@pytest.mark.parametrize(
    "name", ["mine.toml", "runs/first/manifest.json", "runs/first/results/part-0000000.parquet"]
)
def test_results_replace_no_strategy_and_no_part_of_a_run(cli, tmp_path, line, name):
    splendor_sim.new_strategy("mine.toml")
    before = contents(tmp_path)
    assert cli(*line.split(), "-o", name).exit_code == 2
    assert contents(tmp_path) == before


@pytest.mark.parametrize("line", ["report runs/first", "components cards", STUDY])
def test_an_impossible_place_is_bad_input(cli, line):
    exit_code, _, stderr = cli(*line.split(), "-o", "runs/first/manifest.json/a.txt")
    assert (exit_code, stderr.count("cannot write")) == (2, 1)


@pytest.mark.parametrize(
    ("cause", "exit_code"), [(errno.EACCES, 2), (errno.EROFS, 2), (errno.ENOSPC, 1)]
)
def test_a_read_only_folder_is_bad_input_and_a_full_disk_is_not(cli, monkeypatch, cause, exit_code):
    def refuse(*arguments, **options):
        raise OSError(cause, os.strerror(cause))

    monkeypatch.setattr(Path, "mkdir", refuse)
    assert cli("simulate", "greedy", "random", "-n", 2, "-o", "new").exit_code == exit_code


def test_a_report_can_go_to_a_device(cli):
    assert cli("report", "runs/first", "-o", os.devnull).exit_code == 0


def test_a_run_is_not_stored_under_the_name_of_a_report(cli):
    exit_code, _, stderr = cli("simulate", "greedy", "random", "-o", "results.csv")
    assert exit_code == 2 and "a run is a folder" in stderr
    assert not Path("results.csv").exists()


def test_a_tilde_is_the_home_folder(cli, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "runs"))
    assert cli("report", "~/first", "--out=~/a.txt").exit_code == 0
    assert (tmp_path / "runs" / "a.txt").is_file()


@pytest.mark.parametrize("typed", ["runs", "runs/frist"])
def test_a_missing_run_suggests_one_that_exists(cli, typed):
    assert f"did you mean {str(Path('runs/first'))!r}?" in cli("report", typed).stderr


@posix_only
def test_accents_survive_a_locale_that_knows_only_ascii():
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for line in ("simulate é=greedy random -n 2 -o café", "replay café 0"):
        with command(*line.split(), env=os.environ | locale) as process:
            exit_code, stdout, stderr = finish(process)
        assert exit_code == 0 and "é" in stdout, stderr


@pytest.mark.parametrize(
    "line",
    [
        "advise g.json --move 3 -o g.json",
        "replay g.json -o g.json",
        f"{STUDY} --cards my.csv -o runs/../my.csv",
        "cards greedy -n 2 --cards my.csv -o my.csv",
        "strategies check greedy --cards my.csv -o my.csv",
        "run e.toml -o my.csv",
        "tune mine.toml --against other.toml -o other.toml",
    ],
)
def test_no_command_replaces_its_own_input(cli, run, tmp_path, line):
    splendor_sim.replay(run, 3, out="g.json")
    splendor_sim.export_components("cards", out="my.csv")
    splendor_sim.new_strategy("mine.toml")
    splendor_sim.new_strategy("other.toml")
    Path("e.toml").write_text('[[study]]\nstrategy = "greedy"\ncards = "my.csv"', "utf-8")
    before = contents(tmp_path)
    exit_code, _, stderr = cli(*line.split())
    assert exit_code == 2 and "would damage an input" in stderr
    assert contents(tmp_path) == before


def test_nor_does_a_report_from_python():
    text = splendor_sim.export_components("cards", out="my.csv")
    found = splendor_sim.compare("greedy", "random", num_games=20, cards="my.csv")
    with pytest.raises(splendor_sim.InputError, match="would damage an input"):
        found.report(out="my.csv")
    assert Path("my.csv").read_text(encoding="utf-8") == text


def test_too_many_games_for_a_page_are_refused_before_any_is_played(monkeypatch):
    run = splendor_sim.simulate(["greedy", "random"], 60, out="runs/more")
    monkeypatch.setattr("splendor_sim.runs.replaying.RunReplay.__iter__", None)
    with pytest.raises(splendor_sim.InputError, match="1 to 50 games"):
        splendor_sim.replay(run, format="html")


USERS_FILES = {
    "mine.toml": '[[rule]]\ndo = "buy"',
    "net.npz": "PK",
    "deck.xlsx": "PK",
    "deck.csv": "sep=;\nLevel;Bonus;Points;White;Blue;Green;Red;Black\n1;red;0;3;0;0;0;0",
    "royals.txt": "id\tpoints\tability\n0\t2\tsteal",
    "deck.json": '[{"level": 1, "bonus": "red", "points": 0, "white": 3}]',
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", USERS_FILES)
@pytest.mark.parametrize(
    "line", ["report runs/first length", "replay runs/first 3 --format position --move 2"]
)
def test_results_replace_nothing_that_a_user_made(cli, line, name, encoding):
    Path(name).write_text(USERS_FILES[name], encoding)
    assert cli(*line.split(), "-o", name).exit_code == 2
    assert Path(name).read_text(encoding) == USERS_FILES[name]


@pytest.mark.parametrize("format", ["json", "notation"])
def test_a_report_does_not_replace_a_record(cli, run, format):
    splendor_sim.replay(run, 3, format=format, out="game.txt")
    assert "holds game records" in cli("report", "runs/first", "-o", "game.txt").stderr


@pytest.mark.parametrize(
    "line",
    [
        *(f"replay runs/first 3 -o a.{kind}" for kind in ("json", "txt", "csv", "html", "md")),
        "replay runs/first 3 --format notation -o a.txt",
        "replay runs/first 3 --move 2 -o a.toml",
        *(f"report runs/first length -o a.{kind}" for kind in ("json", "txt", "csv", "md")),
        "cards greedy -n 2 -o a.csv",
    ],
)
def test_results_replace_earlier_results(cli, line):
    assert [cli(*line.split()).exit_code for _ in range(2)] == [0, 0]


def test_tune_replaces_another_strategy_only_when_told_to(cli):
    splendor_sim.new_strategy("mine.toml")
    Path("other.toml").write_text("# precious", "utf-8")
    line = ["tune", "mine.toml", "-n", "400", "-o", "other.toml"]
    assert "add --force" in cli(*line).stderr
    assert Path("other.toml").read_text("utf-8") == "# precious"
    assert cli(*line, "--force").exit_code == 0
    assert "[parameters]" in Path("other.toml").read_text("utf-8")


def test_a_file_that_is_edited_during_its_tuning_is_kept(monkeypatch):
    path, play = splendor_sim.new_strategy("mine.toml"), Field.play

    def edit_and_play(*arguments):
        path.write_text("# edited", "utf-8")
        return play(*arguments)

    monkeypatch.setattr(Field, "play", edit_and_play)
    tuning = splendor_sim.tune(path, path, num_games=400)
    assert path.read_text("utf-8") == "# edited"
    assert Path("mine-2.toml").read_text("utf-8") == tuning.text
