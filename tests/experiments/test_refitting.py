"""Each side is fitted with the same effort, on other deals, once."""

import json
import shlex
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.players.master.defaults import shipped
from splendor_sim.players.master.net.weights import parse_weights
from splendor_sim.runs.limits import MAX_GAMES
from splendor_sim.studies.field import Opponents

# Either weight can stand in for the other, so a refit wins back what one of them is worth.
TWO_WEIGHTS = """
[parameters]
one = { value = 3, min = 0, max = 6, step = 1 }
other = { value = 0, min = 0, max = 6, step = 1 }
greed = { value = 4, min = 0, max = 20 }
[define]
worth = "greed * points - price - (one + other) * missing"
[[rule]]
do = "buy"
best = "worth"
[[rule]]
do = "collect"
best = "worth"
"""
TEST = 'strategy = "mine.toml"\ngames = 3000\nwithout.parameters.one = 0\n'
REFIT = 'refit = true\nrefit_games = "30k"\n'


@pytest.fixture(autouse=True)
def mine(scratch):
    Path("mine.toml").write_text(TWO_WEIGHTS, encoding="utf-8")


def seated(folder):
    return json.loads(Path(folder, "manifest.json").read_text(encoding="utf-8"))["strategies"]


def test_a_refit_wins_back_what_other_parameters_can(study, monkeypatch, cli):
    [unfitted] = study(TEST)["rows"]
    play, fitted_on = Opponents.play, []

    def watched(opponents, subject, seed, deals, ban):
        fitted_on.append((dict(subject.parameters)["one"], deals))
        return play(opponents, subject, seed, deals, ban)

    monkeypatch.setattr(Opponents, "play", watched)
    found = study(TEST + REFIT)
    assert found["rows"][0]["high"] < unfitted["low"] / 2
    subject, opponent = seated(found["runs"][1])
    assert subject["parameters"]["one"] == 0 < subject["parameters"]["other"]
    assert opponent["parameters"] == {}
    assert min(deals.min() for _, deals in fitted_on) > MAX_GAMES
    assert 2 * sum(len(deals) for _, deals in fitted_on) == pytest.approx(2 * 30_000, rel=0.02)

    fitted_on.clear()
    assert study(TEST + REFIT) == found
    assert not fitted_on
    report = cli("report", found["runs"][1], "win-rate", "--format", "markdown").stdout
    [command] = [line for line in report.splitlines() if "splendor-sim simulate" in line]
    assert cli(*shlex.split(command[command.index("simulate") :])).exit_code == 0


def test_the_range_of_two_fits_takes_in_both(study):
    lines = TEST + "refit = true\nrefit_games = 4000\n"
    [single], [row] = study(lines)["rows"], study(lines + "fits = 2")["rows"]
    first, second = row["fits"]
    assert first == {key: single[key] for key in first} != second
    assert row["value"] == pytest.approx((first["value"] + second["value"]) / 2)
    assert row["low"] == min(first["low"], second["low"])
    assert row["high"] == max(first["high"], second["high"])
    assert row["significant"] == (row["low"] > 0 or row["high"] < 0)


@pytest.mark.parametrize(("against", "fitted"), [("", 3), ('against = "mine.toml"', 1)])
def test_a_table_of_one_strategy_is_refitted_whole(study, against, fitted):
    lines = f'strategy = "mine.toml"\nplayers = 3\nrules.gold = 1\nrefit = true\n{against}'
    [folder] = study(lines, quick=True)["runs"]
    assert [each["label"] for each in seated(folder)].count("refitted mine") == fitted


def test_master_is_trained_as_long_on_each_side_and_under_its_limits(study):
    found = study(
        'levels = ["master", "master:think=1", "random"]\ngames = 4\n'
        "refit = true\nrefit_games = 64\n"
        "without.rules.target_points = 8\nparameters.master.see_nobles = 0\n"
        'parameters."master:think=1".see_nobles = 0'
    )
    fits = [parse_weights(path.read_bytes(), "") for path in Path("runs/fits").glob("*.npz")]
    assert len({each.training["key"] for each in fits}) == 2
    assert {(each.training["games"], each.ignored) for each in fits} == {(64, ("see_nobles",))}
    tables = [seated(folder) for folder in found["runs"][:4]]
    assert len({subject["weights"] for subject, _ in tables}) == 2
    unfitted = {shipped("splendor", 2, is_general).digest for is_general in (False, True)}
    assert {opponent["weights"] for _, opponent in tables} == unfitted
    assert "not refitted for the house rules in random play" in found["answer"]


def test_a_short_refit_for_a_longer_race_leaves_master_as_strong(study):
    lines = 'strategy = "master"\nagainst = "expert"\nrules.target_points = 21\ngames = 400\n'
    [unfitted], [fitted] = (
        study(lines + refit)["rows"] for refit in ("", "refit = true\nrefit_games = 256")
    )
    assert fitted["value"] > unfitted["low"]


def test_an_interrupted_refit_carries_on_to_the_same_answer(study, monkeypatch):
    lines = TEST + "refit = true\nrefit_games = 2000"
    play, calls = Opponents.play, []

    def counted(*arguments):
        calls.append(None)
        if len(calls) == stop:
            raise KeyboardInterrupt
        return play(*arguments)

    monkeypatch.setattr(Opponents, "play", counted)
    stop = 0
    whole, needed = study(lines), len(calls)
    Path("runs").rename("earlier")
    calls.clear()
    stop = needed - 10
    with pytest.raises(KeyboardInterrupt):
        study(lines)
    assert study(lines) == whole
    assert len(calls) < 1.1 * needed


def test_a_file_s_refit_can_be_cancelled_by_a_study():
    Path("e.toml").write_text(
        'refit = true\nstrategy = "mine.toml"\n[[study]]\n[[study]]\nrefit = false',
        encoding="utf-8",
    )
    found = splendor_sim.run_experiment("e.toml", quick=True, jobs=1).document()
    studies = found.data["experiments"][0]["studies"]
    assert [seated(each["runs"][0])[0]["label"] for each in studies] == ["refitted mine", "mine"]
