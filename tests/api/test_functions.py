"""Each command has a public function under it, with the same options."""

import inspect
import json
import pickle
import pydoc
import tempfile

import click
import numpy as np
import pytest

import splendor_sim
from splendor_sim import InputError
from tests.test_manual import commands

FUNCTION_OF = {
    "report": "load",
    "cards": "card_values",
    "run": "run_experiment",
    "components": "export_components",
    "strategies": "builtin_strategies",
    "strategies show": "strategy_text",
    "strategies new": "new_strategy",
    "strategies check": "check_strategy",
    "strategies features": "vocabulary",
}
PAIR = ["greedy", "random"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("name", "command"), list(commands()), ids=lambda each: str(each)[:20])
def test_every_option_is_a_keyword_that_help_shows(name, command):
    function = getattr(splendor_sim, FUNCTION_OF.get(name, name))
    options = {each.name for each in command.params if isinstance(each, click.Option)}
    assert options - set(inspect.signature(function).parameters) == set()
    assert all(f"{option}: " in pydoc.render_doc(function) for option in options)
    assert pickle.loads(pickle.dumps(function)) is function


@pytest.mark.parametrize(("name", "command"), list(commands()), ids=lambda each: str(each)[:20])
def test_every_argument_refuses_a_wrong_type_by_name(name, command, tmp_path):
    function = getattr(splendor_sim, FUNCTION_OF.get(name, name))
    parameters = inspect.signature(function).parameters
    needed = {key: "greedy" for key, each in parameters.items() if each.default is each.empty}
    for key in parameters:
        for wrong in (object(), b"1", [object()]):
            with pytest.raises(InputError, match=key):
                function(**needed | {key: wrong})
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["strategies", "strategies features"])
def test_with_a_format_a_listing_is_text(name):
    function = getattr(splendor_sim, FUNCTION_OF[name])
    assert "crowns" in function("duel", format="csv")
    assert not isinstance(function("duel"), str)
    with pytest.raises(InputError, match="did you mean 'json'"):
        function(format="jsn")


def test_a_misspelt_keyword_is_refused_with_the_right_one():
    with pytest.raises(TypeError, match=r"simulate\(\): unknown keyword 'sede'; .* 'seed'"):
        splendor_sim.simulate(PAIR, sede=1)
    with pytest.raises(TypeError, match=r"compare\(\): missing .* 'second'"):
        splendor_sim.compare("greedy")


@pytest.mark.parametrize(
    ("function", "arguments", "options", "message"),
    [
        ("simulate", [None], {}, "strategies must be a list, not None"),
        ("simulate", [["greedy", 3]], {}, "each of strategies must be text .* bot, not 3"),
        ("simulate", [PAIR], {"out": 3}, "out must be text or a path, not 3"),
        ("simulate", [PAIR], {"seed": 1.5}, "seed must be a whole number"),
        ("simulate", [PAIR], {"seed": True}, "seed must be a whole number"),
        ("simulate", [PAIR], {"game": ["duel"]}, "game must be text"),
        ("simulate", [PAIR], {"format": "jsn"}, "did you mean 'json'"),
        ("tournament", [PAIR], {"players": "2"}, "players must be a whole number"),
        ("compare", PAIR, {"margin": "2%"}, "margin must be a number"),
        ("load", [None], {}, "path must be text or a path"),
        ("replay", ["run", 1], {"trust_code": "no"}, "trust_code must be True or False"),
        ("replay", ["run", 1], {"jobs": 0}, "jobs must be a whole number from 1"),
        ("export_components", [3], {}, "kind must be text"),
    ],
)
def test_a_wrong_type_is_bad_input(function, arguments, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        getattr(splendor_sim, function)(*arguments, **options)
    assert list(tmp_path.iterdir()) == []


def test_numbers_and_lists_may_be_of_any_sort():
    run = splendor_sim.simulate(iter(PAIR), 1e1, seed=np.int64(3), jobs=np.int8(1), format="json")
    assert json.loads(run.report())["games"] == 10
    verdict = splendor_sim.replay(run, np.arange(4), check=True, jobs=1)
    assert verdict == "4 games checked: all as stored.\n"


def test_any_text_stream_will_do(tmp_path):
    with tempfile.NamedTemporaryFile("w+", dir=tmp_path) as stream:
        splendor_sim.replay(splendor_sim.simulate(PAIR, 2), 1, format="json", out=stream)
        stream.seek(0)
        assert json.load(stream)["number"] == 1


def test_out_writes_the_report(tmp_path):
    found = splendor_sim.compare(*PAIR, num_games=20, out="compared.json")
    assert json.loads((tmp_path / "compared.json").read_bytes())["games"] == found.games
    splendor_sim.load(splendor_sim.simulate(PAIR, 10), format="json", out="report.txt")
    assert json.loads((tmp_path / "report.txt").read_bytes())["games"] == 10
