"""Numbers, dashes and quotes that may not be what was meant."""

import pytest

from splendor_sim.errors import InputError
from splendor_sim.language.expressions import parse
from splendor_sim.players.loading import load_strategies


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("greedy greedy \u2013n 10", "plain - in place of the en dash"),
        ("greedy greedy \u2014seed=1", "plain - in place of the em dash"),
        ("greedy greedy --num\u2011games 10", "non-breaking hyphen"),
        ("greedy greedy -o \u201crun\u201d", "straight quotes"),
        ("greedy greedy --out=\u2018my run\u2019", "straight quotes"),
        ("greedy greedy --rule gold=\u201c2\u201d", "straight quotes"),
        ("greedy engine:switch_turn=\u20132", "en dash"),
        ("greedy search:rollouts=20.000", "may be a decimal or 20000"),
        ("greedy greedy -n 100.000", "may be a decimal or 100000"),
        ("greedy greedy --rule max_turns=1.000", "may be a decimal or 1000"),
    ],
)
def test_on_the_command_line(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    status, _, error = cli("simulate", *arguments.split())
    assert (status, error.count("\n")) == (2, 1)
    assert message in error
    assert not list(tmp_path.iterdir())


def test_a_file_may_have_such_signs_in_its_name(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("components", "nobles", "-o", "Ann\u2019s \u2013 nobles.csv").exit_code == 0


def test_a_long_dash_in_an_expression_is_named():
    with pytest.raises(InputError, match="em dash"):
        parse("points \u2014 price", "here")


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ('best = "max(0,5 * points, price)"', "line 3: 0,5 is read as two numbers, 0 and 5"),
        ('best = "1.000 * points"', "line 3: 1.000 is read as 1; write thousands as 1000"),
        ("[parameters]\nbig = { value = 20.000 }", "line 4: 20.000 is read as 20"),
        ('best = "max(0, 5 * points, price)"', ""),
        ('best = "max(0,5 * points) + 1.250"', ""),
    ],
)
def test_a_doubtful_number_still_plays_and_gets_one_note(tmp_path, capsys, line, note):
    path = tmp_path / "mine.toml"
    path.write_text(f'[[rule]]\ndo = "buy"\n{line}', encoding="utf-8")
    load_strategies([path, path])
    said = capsys.readouterr().err
    assert note in said
    assert said.count("\n") == bool(note)


def test_a_parameter_with_three_decimals_keeps_its_value(capsys):
    _, [strategy] = load_strategies(["engine:switch_turn=13.000"])
    assert strategy.parameters == (("switch_turn", 13),)
    assert "13.000 is read as 13" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["replay", "simulate greedy greedy --nobles"])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"game": \u201csplendor\u201d}', "straight quotes"),
        ('{"seed": \u20131}', "en dash"),
        ('{"turns": [{"seat": 0},\n]}', "comma before"),
    ],
)
def test_in_json(cli, tmp_path, command, text, message):
    (path := tmp_path / "mine.json").write_text(text, encoding="utf-8")
    status, _, error = cli(*command.split(), path)
    assert status == 2 and message in error
