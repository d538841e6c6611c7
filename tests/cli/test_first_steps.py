"""What a newcomer tries, and reads."""

import re
import shlex
from pathlib import Path

import pytest

import splendor_sim


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("simulate greedy random -j -1", "from 1 to 1024, not '-1'"),
        ("simulate greedy random --seed x", "a whole number from 0"),
        ("help", "--help"),
        ("strategies list", "give none to list"),
        ("strategies shwo", "did you mean 'show'"),
        ("simulate greedy", "name it twice"),
        ("simulate greedy random 10k", "-n 10k"),
        ("simulate greedy,random", "each strategy on its own"),
        ("compare greedy random --against engine,points", "each strategy on its own"),
    ],
)
def test_a_slip_gets_the_advice_that_fits(cli, line, advice):
    exit_code, _, stderr = cli(*line.split())
    assert exit_code == 2 and advice in stderr


@pytest.mark.parametrize(
    "line", ["simulate greedy random -n 2 -o 'my run'", "strategies new 'my own.toml'"]
)
def test_the_next_step_can_be_pasted(cli, line):
    suggested = cli(*shlex.split(line)).stderr.rpartition(": splendor-sim ")[2]
    assert cli(*shlex.split(suggested)).exit_code == 0


def test_a_rule_is_named_once_and_stays_on_one_line():
    rules = 'name = "buy"\ndo = "buy"', 'name = "gather"\ndo = "collect"\nbest = "-missing"'
    Path("mine.toml").write_text("".join(f"[[rule]]\n{rule}\n" for rule in rules), "utf-8")
    run = splendor_sim.simulate(["mine.toml", "mine.toml"], 4)
    said = {turn["rule"] for record in splendor_sim.records(run) for turn in record["turns"]}
    own = {text for text in said if not text.startswith("fallback")}
    assert own == {"rule 1: buy", "rule 2 (gather): collect, best -missing"}
    text = splendor_sim.replay(run)
    assert "[rule 2 (gather)]" in re.sub(r"\s+", " ", text) and "[rule\n" not in text


def test_a_comparison_that_stops_early_ends_its_progress(cli):
    last = cli("compare", "greedy", "random").stderr.splitlines()[-1]
    assert re.fullmatch(r"Games ([\d,]+)/\1 \S+ 0:00:00 left", last.strip())


@pytest.mark.parametrize("study", ["compare engine points -n 200", "cards greedy -n 2"])
def test_a_study_is_the_same_on_another_backend(cli, study):
    line = [*study.split(), "--format", "json", "-j", 1]
    assert cli(*line, "--backend", "processes").json() == cli(*line).json()
    assert "needs the dask" in cli(*line, "--backend", "threads", "--scheduler", "unused").stderr


@pytest.mark.parametrize("section", ["ratings", "head_to_head"])
def test_an_empty_table_keeps_its_columns(section):
    twins = splendor_sim.simulate(("greedy" for _ in range(2)), 20)
    rivals = splendor_sim.simulate(["greedy", "random"], 20)
    empty, full = (getattr(run, section)() for run in (twins, rivals))
    assert (empty.height, empty.schema) == (0, full.schema)
    assert twins.report(section, format="csv") == ",".join(full.columns) + "\n"


def test_a_run_without_winners_claims_no_losses():
    run = splendor_sim.simulate(["greedy", "random"], 4, rules={"max_turns": 1})
    text = " ".join(run.report().split())
    assert "limit of 1 turn in all" in text and "only losses" not in text


def test_the_vocabulary_is_what_the_command_prints(cli):
    printed = cli("strategies", "features", "--game", "duel", "--format", "json").json()
    assert splendor_sim.vocabulary("duel") == printed
