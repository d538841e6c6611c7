import tomllib

import numpy as np
import pytest

import splendor_sim
from splendor_sim.language.model import Parameter
from splendor_sim.language.rule_lists import rule_list
from splendor_sim.players.loading import load_strategies
from splendor_sim.studies.field import Field
from splendor_sim.studies.tune import study
from splendor_sim.studies.tune.space import Optimiser, axes_of
from tests.studies.files import PYTHON, WEIGHTS, refusal, saved

QUICK = ("-n", 6000, "--format", "json")


def values_of(spec, game=None):
    game, [strategy] = load_strategies([spec], game)
    return {name: each.value for name, each in rule_list(strategy, game).parameters.items()}


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_it_improves_a_file_and_changes_only_the_values(cli, tmp_path, game):
    mine, out = saved(tmp_path, WEIGHTS), tmp_path / "new" / "tuned.toml"
    found = cli("tune", mine, "-o", out, "--game", game, "-n", 30_000, "--format", "json").json()
    assert found["improved"] and 0 < found["low"] < found["gain"] < found["high"]
    assert found["against"] == ["greedy", "mine"]
    assert 27_000 < found["games"] <= 30_000
    values = tomllib.loads(out.read_text(encoding="utf-8"))["parameters"]
    distance, greed = values["distance"]["value"], values["greed"]
    assert distance in range(7) and type(distance) is int and -2.5 <= greed <= 7.5
    expected = WEIGHTS.replace("value = -3", f"value = {distance}").replace("2.5", str(greed))
    assert out.read_text(encoding="utf-8") == expected
    assert splendor_sim.compare(out, mine, game=game, seed=9).verdict == "first"


def test_jobs_do_not_change_the_result_but_the_seed_does(cli, tmp_path):
    command = ("tune", saved(tmp_path, WEIGHTS), "-o", tmp_path / "out.toml", *QUICK)
    alone = cli(*command, "-j", 1).json()
    assert cli(*command, "--force", "-j", 3).json() == alone
    assert cli(*command, "--force", "--seed", 2**63 - 1).json()["history"] != alone["history"]


def test_no_deal_is_used_at_two_stages_and_the_budget_is_what_is_played(tmp_path, monkeypatch):
    played, play = [], Field.play

    def spy(field, strategy, deals):
        played.append(deals)
        return play(field, strategy, deals)

    monkeypatch.setattr(Field, "play", spy)
    found = splendor_sim.tune(saved(tmp_path, WEIGHTS), against="greedy", num_games=4000, jobs=1)
    stages = list(dict.fromkeys(played))
    assert len(stages) == len(found.history) + 2
    assert len({deal for stage in stages for deal in stage}) == sum(map(len, stages))
    assert found.games == 2 * sum(map(len, played))
    assert found.fresh_games == 4 * len(stages[-1])


def test_values_that_do_worse_on_fresh_deals_are_not_written(tmp_path, monkeypatch):
    text = WEIGHTS.replace("value = -3", "value = 3")
    monkeypatch.setattr(study._Search, "run", lambda *_: (-4.0, 0.0))
    found = splendor_sim.tune(saved(tmp_path, text), tmp_path / "out.toml", num_games=20_000)
    assert found.gain.high < 0 and not found.improved
    assert found.parameters == {"distance": 3, "greed": 2.5}
    assert (tmp_path / "out.toml").read_text(encoding="utf-8") == text
    assert "did worse" in found.report() and "stronger" not in found.report()


def test_a_parameter_that_does_nothing_shows_no_gain(tmp_path):
    text = 'extends = "greedy"\n[parameters]\nidle = 1\n'
    found = splendor_sim.tune(saved(tmp_path, text), num_games=4000)
    assert (found.gain.value, found.improved, found.text) == (0, False, text)
    assert "show no gain" in found.report()


def test_in_place_with_only_one_parameter_at_several_table_sizes(cli, tmp_path):
    mine = saved(tmp_path, WEIGHTS)
    sizes = ("--players", 2, "--players", 4)
    found = cli("tune", f"{mine}:greed=4", "-o", mine, "--only", "distance", *sizes, *QUICK).json()
    [tuned] = found["parameters"]
    assert found["table_sizes"] == [2, 4] and tuned["value"] > -3
    assert values_of(mine) == {"distance": tuned["value"], "greed": 4, "fixed": 1}
    assert list(tmp_path.iterdir()) == [mine]


def test_a_file_that_extends_another_loads_from_where_it_is_written(tmp_path):
    saved(tmp_path, WEIGHTS, "a/base.toml")
    child = saved(tmp_path, 'extends = "base.toml"  # kept\n', "a/child.toml")
    out = tmp_path / "b" / "c" / "tuned.toml"
    found = splendor_sim.tune(child, out, num_games=10_000)
    assert found.text.startswith('extends = "../../a/base.toml"  # kept\n')
    assert found.adopted and values_of(out) == {**found.parameters, "fixed": 1}


def test_a_built_in_is_written_out_whole(tmp_path):
    found = splendor_sim.tune("engine", tmp_path / "out.toml", game="duel", num_games=400)
    assert values_of(tmp_path / "out.toml") == values_of("engine", "duel") | found.parameters


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("greedy",), "greedy has no [parameters]"),
        (("random",), "not a rule list"),
        (("search",), "not a rule list"),
        (("mine.py",), "not a rule list"),
        (("mine.toml", "--only", "gred"), "did you mean 'greed'"),
        (("mine.toml", "--only", "fixed"), "no choice of fixed"),
        (("mine.toml", "--spread", 0), "spread must be above 0"),
        (("mine.toml", "-n", 20), "too few"),
        (("mine.toml", "-o", "out.txt"), "must end in .toml"),
        (("mine.toml", "-o", "mine.toml/out.toml"), "cannot write"),
        (("child.toml", "-o", "mine.toml"), "would damage an input"),
    ],
)
def test_bad_input_is_refused_before_playing(cli, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(Field, "workers")
    files = {"mine.toml": WEIGHTS, "mine.py": PYTHON, "child.toml": 'extends = "mine.toml"'}
    for name, text in files.items():
        saved(tmp_path, text, name)
    out = [] if "-o" in arguments else ["-o", "new/out.toml"]
    assert words in refusal(cli("tune", *out, *arguments))
    assert {path.name: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()} == files


def test_the_budget_that_a_refusal_asks_for_is_enough(cli, tmp_path):
    command = ("tune", saved(tmp_path, WEIGHTS), "-o", tmp_path / "out.toml", "-n")
    least = refusal(cli(*command, 1)).split("-n ")[1].split()[0]
    assert cli(*command, least).exit_code == 0


@pytest.mark.parametrize(
    ("parameter", "low", "high", "step"),
    [
        (Parameter(14, 1, 30), 1, 30, "0.01"),
        (Parameter(0), -5, 5, "0.01"),
        (Parameter(100, min=0), 0, 300, "0.1"),
        (Parameter(50, max=2), -98, 2, "0.1"),
        (Parameter(0.3, 0.1, 0.7, 0.1), 0.1, 0.7, "0.1"),
        (Parameter(3, 1, 9, 2), 2, 8, "2"),
        (Parameter(1e9), -1e9, 1e9, "1e6"),
    ],
)
def test_ranges(parameter, low, high, step):
    [axis] = axes_of({"x": parameter}, (), "mine")
    assert (axis.low, axis.high, float(axis.step)) == (low, high, float(step))
    assert (axis.value(-1e9), axis.value(1e9)) == (low, high)


def test_the_optimiser_finds_whole_numbers_through_noise():
    parameters = {f"w{n}": Parameter(5, 0, 10, 1) for n in range(6)}
    parameters |= {"switch": Parameter(0, 0, 1, 1), "real": Parameter(0, 0, 2)}
    best, random = np.array([0, 10, 3, 7, 4, 5, 1, 1.25]), np.random.default_rng(0)
    optimiser = Optimiser(axes_of(parameters, (), "mine"), study.DEFAULT_SPREAD, seed=0)
    for _ in range(60):
        tried = np.array(optimiser.ask())
        assert (tried[:, :7] % 1 == 0).all() and (tried >= 0).all() and (tried <= 10).all()
        optimiser.tell(-np.abs(tried - best).sum(axis=1) + random.normal(0, 0.5, len(tried)))
    assert optimiser.centre(15) == pytest.approx(best, abs=0.2)


def test_the_optimiser_stays_in_range_when_nothing_matters():
    parameters = {"a": Parameter(9, 0, 1, 1), "b": Parameter(1, 0, 1e9, 1e-300)}
    optimiser = Optimiser(axes_of(parameters, (), "mine"), 1, seed=1)
    for _ in range(study.MOST_GENERATIONS):
        tried = optimiser.ask()
        assert all(a in (0, 1) and 0 <= b <= 1e9 for a, b in tried)
        optimiser.tell([0.5] * len(tried))
