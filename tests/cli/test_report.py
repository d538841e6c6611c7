import csv
import io
import re
import shlex
import shutil
import subprocess
import sys

import pytest

import splendor_sim
from splendor_sim.runs import manifest as partitioning
from splendor_sim.studies.run_report.report import SECTIONS


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("report") / "my run [1]"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(partitioning, "ROWS_PER_PART", 1000)
        splendor_sim.simulate(["engine", "nobles"], num_games=2000, out=out)
    return out


@pytest.fixture
def parts(folder, tmp_path):
    """Those of a copy of the run, at tmp_path/run."""
    return sorted(shutil.copytree(folder, tmp_path / "run").glob("results/*.parquet"))


def test_json_has_the_promised_keys(cli, folder):
    data = cli("report", folder, "--format", "json").json()
    assert (data["games"], data["deals"], data["complete"]) == (2000, 1000, True)
    assert data["unfinished"] == data["endings"][-1]["games"]
    for key, names in {
        "win_rate": {"strategy", "rate"},
        "first_player": {"seat", "rate"},
        "timing": {"strategy", "nth", "turn", "share"},
        "endings": {"ending", "share"},
        "ratings": {"strategy", "elo"},
    }.items():
        assert data[key]
        assert all(names <= row.keys() and row["low"] < row["high"] for row in data[key])


@pytest.mark.parametrize("section", SECTIONS)
def test_csv_has_the_rows_of_the_json(cli, folder, section):
    rows = cli("report", folder, section, "--format", "json").json()[section.replace("-", "_")]
    read = list(
        csv.DictReader(io.StringIO(cli("report", folder, section, "--format", "csv").stdout))
    )
    assert [list(row) for row in read] == [list(row) for row in rows]
    assert [row.get("low") for row in read] == [
        str(row["low"]) if "low" in row else None for row in rows
    ]
    assert section in cli("report", "--help").stdout


def test_the_terminal_report_fits_80_columns(cli, folder, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.chdir(folder.parent)
    text = cli("report", folder.name).stdout
    assert text.startswith("Splendor: engine against nobles\n2,000 games for 2 players")
    assert text.isascii()
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["win-rat"], "unknown section 'win-rat'; did you mean 'win-rate'?"),
        (["--format", "csv"], "csv holds one section"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(cli, folder, tmp_path, arguments, message):
    status, stdout, stderr = cli("report", folder, *arguments, "-o", tmp_path / "out")
    assert (status, stdout, stderr.count("\n")) == (2, "", 1)
    assert message in stderr
    assert not list(tmp_path.iterdir())


def test_a_sections_commands_reproduce_it(cli, folder, tmp_path):
    cli("report", folder, "length", "--format", "markdown", "-o", tmp_path / "r.md")
    text = (tmp_path / "r.md").read_text(encoding="utf-8")
    assert "](r-length.svg)" in text
    assert (tmp_path / "r-length.svg").read_text(encoding="utf-8").startswith("<svg")
    for line in re.search(r"```sh\n(.*)\n```\n$", text, re.S)[1].splitlines():
        words = [word.replace(str(folder), str(tmp_path / "again")) for word in shlex.split(line)]
        result = cli(*words[1:], "--format", "json").json()
    assert result == cli("report", folder, "length", "--format", "json").json()


def test_html_has_a_chart_for_each_question(cli, folder):
    page = cli("report", folder, "--format", "html").stdout
    assert page.count("<section") == 7
    assert page.count('<img src="data:image/svg+xml') == 7


def test_a_partial_run_says_so_and_names_each_part(cli, parts, tmp_path):
    parts[0].unlink()
    parts[2].write_bytes(parts[2].read_bytes()[:100])
    for format in ("table", "markdown", "csv", "json"):
        status, stdout, stderr = cli("report", tmp_path / "run", "win-rate", "--format", format)
        said = " ".join((stdout + stderr).split())
        assert status == 0
        assert "partial: it has 1,000 of its 2,000 games" in said
        assert f"{parts[0].name} is missing" in said
        assert f"{parts[2].name} is truncated" in said
    data = cli("report", tmp_path / "run", "--format", "json").json()
    assert (data["games"], data["complete"], data["win_rate"][0]["games"]) == (1000, False, 1000)


def test_a_run_without_games_says_how_to_play_them(cli, parts, tmp_path):
    for part in parts:
        part.unlink()
    status, _, stderr = cli("report", tmp_path / "run")
    assert status == 2
    assert re.search("holds no games yet.*splendor-sim simulate engine nobles", stderr)


def test_a_part_that_goes_bad_after_opening_is_named(parts, tmp_path):
    run = splendor_sim.load(tmp_path / "run")
    parts[1].write_bytes(b"PAR1")
    with pytest.raises(splendor_sim.RunError, match=parts[1].name):
        run.win_rate()


def test_one_strategy_and_one_deal(cli, tmp_path):
    splendor_sim.simulate(["greedy", "greedy"], num_games=1, out=tmp_path)
    data = cli("report", tmp_path, "--format", "json").json()
    assert "ratings" not in data
    assert [(row["strategy"], row["rate"]) for row in data["win_rate"]] == [("greedy", 0.5)]
    assert "nothing to rate" in cli("report", tmp_path, "ratings", "head-to-head").stdout


def test_python_gets_the_same_report_and_rows(cli, folder, tmp_path):
    run = splendor_sim.load(folder)
    text = run.report(format="json", out=tmp_path / "r.json")
    assert text == (tmp_path / "r.json").read_text(encoding="utf-8")
    printed = cli("report", folder, "--format", "json")
    assert text == printed.stdout
    assert run.length().to_dicts() == printed.json()["length"]
    assert run.to_pandas()["win_share"].sum() == 2000 - printed.json()["unfinished"]


def test_a_plain_report_imports_nothing_slow(folder):
    script = (
        "import sys; from splendor_sim.cli.main import run; assert not run(sys.argv[1:]); "
        "print({'pandas', 'polars', 'scipy', 'matplotlib', 'jinja2'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, "report", folder], text=True)
    assert output.splitlines()[-1] == "set()"
