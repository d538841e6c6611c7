"""Extending, repairing and refusing."""

import errno
import json
import os
import shutil

import pyarrow.parquet as pq
import pytest

import splendor_sim
from splendor_sim.runs.folder import locked, open_run
from tests.processes import contents, parts, rows

pytestmark = pytest.mark.usefixtures("small_parts")
TABLE = ("simulate", "greedy", "random")
PLAY = (*TABLE, "-n", 1000)


@pytest.fixture
def run(cli, tmp_path, small_parts):
    """A finished run of five parts."""
    assert cli(*PLAY, "-o", tmp_path / "run").exit_code == 0
    return tmp_path / "run"


def edit_manifest(run, **changes):
    path = run / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes), "utf-8")


def test_a_larger_n_gives_the_files_of_one_long_run(cli, run, tmp_path):
    for games in (1, 250, 400, 1000):
        assert cli(*TABLE, "-n", games, "-o", tmp_path / "steps").exit_code == 0
    assert contents(tmp_path / "steps") == contents(run)


def test_only_the_games_that_are_lacking_are_played(cli, run):
    before = [path.stat().st_ino for path in parts(run)]
    assert "200/200" in cli(*TABLE, "-n", 1200, "-o", run).stderr
    assert [path.stat().st_ino for path in parts(run)][:5] == before


def test_a_smaller_n_loses_nothing_and_says_so(cli, run):
    before = contents(run)
    done = cli(*TABLE, "-n", 10, "-o", run, "--format", "json")
    assert done.json()["games"] == 1000
    assert "holds 1,000 games, more than were asked for" in done.stderr
    assert contents(run) == before


def test_a_smaller_n_calls_off_the_rest_of_an_interrupted_run(cli, run):
    before = contents(run)
    edit_manifest(run, planned_laps=10**9, finished_laps=0)
    assert not open_run(run).complete
    assert cli(*PLAY, "-o", run).exit_code == 0
    assert contents(run) == before


@pytest.mark.parametrize("options", [("-j", 1), ("-j", 3), ("-j", 2, "--backend", "processes")])
def test_workers_do_not_change_a_byte(cli, run, tmp_path, options):
    assert cli(*PLAY, *options, "-o", tmp_path / "other").exit_code == 0
    assert contents(tmp_path / "other") == contents(run)


def test_the_size_of_parts_does_not_change_the_rows(cli, run, tmp_path, monkeypatch):
    monkeypatch.setattr("splendor_sim.runs.manifest.ROWS_PER_PART", 1500)
    cli(*PLAY, "-o", tmp_path / "other")
    assert len(parts(tmp_path / "other")) == 2
    assert rows(tmp_path / "other").equals(rows(run))


def flip_a_bit(content, at=200):
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]


def other_run(part, games, seed):
    out = part.parents[2] / "other"
    splendor_sim.simulate(["greedy", "random"], games, seed=seed, out=out)
    shutil.copy(out / "results" / part.name, part)


DAMAGE = {
    "is missing": lambda part: part.unlink(),
    "is truncated": lambda part: part.write_bytes(part.read_bytes()[:-100]),
    "is not Parquet": lambda part: part.write_bytes(b""),
    "checksum is wrong": lambda part: part.write_bytes(flip_a_bit(part.read_bytes())),
    "size has changed": lambda part: part.write_bytes(part.read_bytes()[1:]),
    "not written by a run": lambda part: rows(part.parents[1]).write_parquet(part),
    "a copy of part-0000000": lambda part: shutil.copy(parts(part.parents[1])[0], part),
    "other settings": lambda part: other_run(part, 1000, seed=1),
}


@pytest.mark.parametrize("index", [2, 4])
@pytest.mark.parametrize("fault", DAMAGE)
def test_a_bad_part_is_named_and_repaired_and_nothing_is_destroyed(cli, run, fault, index):
    before, part = contents(run), parts(run)[index]
    DAMAGE[fault](part)
    kept = {f"set-aside/{part.name}": part.read_bytes()} if part.exists() else {}

    stored = open_run(run)
    [problem] = stored.problems
    assert part.name in problem and fault in problem
    assert (stored.games, stored.complete) == (800, False)
    assert stored.results.collect().height == 1600
    assert part.name in cli("report", run).stdout

    assert problem in cli(*PLAY, "-o", run).stderr
    assert contents(run) == before | kept


def test_a_part_of_a_shorter_or_longer_run_is_noticed(cli, run):
    before = contents(run)
    other_run(parts(run)[4], 900, seed=0)
    other_run(run / "results" / "part-0000005.parquet", 1200, seed=0)
    assert open_run(run).problems == (
        "results/part-0000004.parquet lacks some of its games",
        "results/part-0000005.parquet is foreign: it comes from a longer run",
    )
    cli(*PLAY, "-o", run)
    shutil.rmtree(run / "set-aside")
    assert contents(run) == before


def test_a_stray_file_is_named_and_never_moved_over_another(cli, run):
    for text in ("first", "second"):
        (run / "results" / "mine.parquet").write_text(text, "utf-8")
        assert open_run(run).games == 1000
        assert "mine.parquet is foreign" in open_run(run).problems[0]
        cli(*PLAY, "-o", run)
    assert contents(run / "set-aside") == {"mine.parquet": b"first", "2-mine.parquet": b"second"}
    assert not open_run(run).problems


def test_a_long_stretch_of_missing_parts_is_one_line(run):
    edit_manifest(run, planned_laps=10**9, finished_laps=10**9)
    assert open_run(run).problems == (
        "results/part-0000005.parquet to part-9999999.parquet are missing",
    )


@pytest.mark.parametrize("failing_write", range(1, 8))
def test_a_full_disk_stops_the_run_and_the_same_command_ends_it(
    cli, run, tmp_path, monkeypatch, failing_write
):
    writes = iter(range(1, 100))

    def replace(source, target, real=os.replace):
        if next(writes) == failing_write:
            raise OSError(errno.ENOSPC, "No space left on device")
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)
    failed = cli(*PLAY, "-o", tmp_path / "full")
    assert failed.exit_code == 1
    assert "No space left on device" in failed.stderr.splitlines()[-1]
    assert cli(*PLAY, "-o", tmp_path / "full").exit_code == 0
    assert contents(tmp_path / "full") == contents(run)


@pytest.mark.parametrize(
    ("arguments", "difference"),
    [
        ((*PLAY, "--seed", 3), "its seed is 0, not 3"),
        ((*PLAY, "--rule", "target_points=12"), "its rule target_points is 15, not 12"),
        ((*PLAY, "--game", "duel"), "its game is splendor, not duel"),
        ((*PLAY, "greedy"), "it has 2 players, not 3"),
        (("simulate", "greedy", "engine"), "strategies are greedy, random, not greedy, engine"),
        (("simulate", "greedy=engine", "random"), "the text of its strategy greedy differs"),
    ],
)
def test_other_settings_are_refused_with_the_difference_named(cli, run, arguments, difference):
    before = contents(run)
    exit_code, stdout, stderr = cli(*arguments, "-o", run)
    assert (exit_code, stdout, stderr.count("\n")) == (2, "", 1)
    assert difference in stderr
    assert contents(run) == before


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json"])
def test_a_folder_that_is_not_a_run_is_left_alone(cli, tmp_path, name):
    (tmp_path / name).write_text('{"name": "mine"}', "utf-8")
    for target, message in [(tmp_path, "is not a run"), (tmp_path / name, "cannot be a run")]:
        refused = cli(*PLAY, "-o", target)
        assert refused.exit_code == 2 and message in refused.stderr
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_second_command_is_refused(cli, run):
    before = contents(run)
    with locked(run):
        refused = cli(*TABLE, "-n", 2000, "-o", run)
    assert refused.exit_code == 2 and "is in use" in refused.stderr
    assert contents(run) == before


def test_a_run_of_another_engine_reports_but_is_not_extended(cli, run):
    edit_manifest(run, engine_version=999)
    before = contents(run)
    assert cli("report", run, "--format", "json").json()["games"] == 1000
    refused = cli(*TABLE, "-n", 2000, "-o", run)
    assert refused.exit_code == 2 and "engine version 999" in refused.stderr
    assert contents(run) == before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 3}, "a newer version may read it"),
        ({"seed": -1}, "seed"),
        ({"seed": "0"}, "seed"),
        ({"game": "../os"}, "unknown game"),
        ({"players": 10**9}, "players"),
        ({"rules": {"max_turns": 10**30}}, "max_turns"),
        ({"components": {"cards": "cards.csv"}}, "lists of rows"),
        ({"tables": [[0, 2]]}, "each table"),
        ({"tables": [[0, 1], [0, 0]]}, "same number of seatings"),
        ({"tables": []}, "tables"),
        ({"strategies": [{"label": "x"}]}, "not a stored strategy"),
        ({"laps_per_part": 0}, "laps_per_part"),
        ({"planned_laps": 10**18}, "planned_laps"),
        ({"finished_laps": 501}, "finished_laps"),
    ],
)
def test_a_manifest_with_impossible_values_is_refused(run, changes, message):
    edit_manifest(run, **changes)
    with pytest.raises(splendor_sim.InputError, match=f"manifest.json.*{message}"):
        open_run(run)


def test_no_value_in_a_manifest_gives_anything_but_a_run_or_a_refusal(run):
    sound = json.loads((run / "manifest.json").read_bytes())
    odd = [None, True, 1.5, float("nan"), -(10**40), "\x1b", [], [[]], [[[0], {}]], {"a": []}]
    refusals = 0
    for key in sound:
        for value in odd:
            edit_manifest(run, **sound | {key: value})
            try:
                assert open_run(run).command.isprintable()
            except splendor_sim.InputError:
                refusals += 1
    assert refusals > len(sound) * len(odd) * 0.9


@pytest.mark.parametrize("text", ["", '{"format": 1', "[" * 100_000, "9" * 10_000])
def test_a_manifest_that_is_not_json_is_refused(run, text):
    (run / "manifest.json").write_text(text, "utf-8")
    with pytest.raises(splendor_sim.InputError, match="not valid JSON"):
        open_run(run)


def test_stored_code_is_not_run_by_opening_or_reporting(cli, tmp_path):
    mark, script, run = tmp_path / "ran", tmp_path / "mine.py", tmp_path / "run"
    code = f"open({str(mark)!r}, 'w').close()\ndef choose_action(games): return games.default\n"
    script.write_text(code, "utf-8")
    assert cli("simulate", script, "greedy", "-n", 10, "-o", run).exit_code == 0
    mark.unlink()
    script.unlink()
    assert splendor_sim.load(run).to_pandas().shape[0] == 20
    assert cli("report", run).exit_code == 0
    assert open_run(run).settings.strategies[0].texts == (code,)
    assert not mark.exists()


@pytest.mark.parametrize("backend", ["threads", "processes"])
def test_a_strategy_that_fails_at_once_leaves_no_folder_in_the_way(cli, tmp_path, backend):
    script = tmp_path / "mine.py"
    script.write_text("def choose_action(games): return 1 / 0\n", "utf-8")
    out = tmp_path / "runs" / "a"
    failed = cli("simulate", script, "greedy", "-o", out, "-j", 1, "--backend", backend)
    assert failed.exit_code == 1
    assert "mine: game 0" in failed.stderr and "ZeroDivisionError" in failed.stderr
    assert list(tmp_path.iterdir()) == [script]


def test_a_report_finds_altered_bytes_in_a_run_too_large_to_verify(cli, run, monkeypatch):
    monkeypatch.setattr("splendor_sim.runs.folder.GAMES_VERIFIED_ON_OPENING", 10)
    before, part = contents(run), parts(run)[1]
    column = pq.read_metadata(part).row_group(0).column(5)
    last = column.data_page_offset + column.total_compressed_size - 1
    part.write_bytes(flip_a_bit(part.read_bytes(), last))
    failed = cli("report", run, "win-rate")
    assert failed.exit_code == 1 and part.name in failed.stderr
    cli(*PLAY, "-o", run)
    assert contents(run).items() > before.items()
