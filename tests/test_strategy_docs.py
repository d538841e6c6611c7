"""The tutorial, the language's manual and the worked rule lists do what they say."""

import re
import shlex
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.files.toml import read_toml
from splendor_sim.variants import GAME_NAMES

ROOT = Path(__file__).parent.parent
EXAMPLES = [
    pytest.param(path, game, id=f"{path.stem}-{game}")
    for path in sorted((ROOT / "strategies").glob("*.toml"))
    for game in GAME_NAMES
    if read_toml(path).data.get("game", game) == game
]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(text):
    """The language and the text of each block of code, with the line before it."""
    return re.findall(r"([^\n]*)\n\n```(\w+)\n(.*?)```", text, re.DOTALL)


def test_the_tutorial_runs_as_written(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = {}
    for before, language, text in blocks(page("tutorial.md")):
        if language == "toml":
            Path(re.search(r"as `(.+)`:", before)[1]).write_text(text, encoding="utf-8")
            continue
        for line in text.splitlines():
            program, *arguments = shlex.split(line)
            quicker = ["--judge", "master:think=8"] * (arguments[0] == "review")
            finished = cli(*arguments, *quicker)
            assert (program, finished.exit_code) == ("splendor-sim", 0), finished.stderr
            said[" ".join(arguments)] = finished.stdout
    for better, worse in [("mine", "greedy"), ("wary", "mine.toml"), ("tuned", "wary.toml")]:
        assert f"\n{better} is better" in said[f"compare {better}.toml {worse}"]
    assert "\nmine is better" in said["compare mine.toml mine.toml:demand_weight=0"]
    assert "\ntuned is better" in said["compare tuned.toml wary.toml --against expert"]
    assert any("Tuning made wary stronger" in text for text in said.values())
    assert splendor_sim.check_strategy("tuned.toml", game="duel", num_games=200).rate.value > 0.4


@pytest.mark.parametrize("game", GAME_NAMES)
def test_the_manuals_strategies_play(tmp_path, game):
    texts = [text for _, kind, text in blocks(page("strategy-language.md")) if kind == "toml"]
    assert len(texts) == 4
    for text in texts:
        (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
        found = splendor_sim.check_strategy(
            tmp_path / "mine.toml", against="random", game=game, num_games=200
        )
        assert found.rate.low > 0.7


def test_the_reference_of_features_is_current(cli):
    command = "splendor-sim strategies features --format markdown"
    assert f"{command} > docs/features.md" in page("architecture.md")
    current = cli(*command.split()[1:]).stdout
    assert page("features.md") == current, f"run: {command} > docs/features.md"


@pytest.mark.parametrize(("path", "game"), EXAMPLES)
def test_an_example_plays_decently_and_uses_all_its_rules(path, game):
    found = splendor_sim.check_strategy(path, game=game, num_games=1000)
    assert found.rate.low > 0.2 and found.unfinished < 10
    assert all(firing.turns for firing in found.rules)


@pytest.mark.parametrize(
    "path", sorted({each.values[0] for each in EXAMPLES}), ids=lambda p: p.stem
)
def test_the_command_in_an_example_runs(cli, monkeypatch, path):
    monkeypatch.chdir(ROOT)
    [command] = re.findall(r"^# +splendor-sim (.*)", read_toml(path).text, re.MULTILINE)
    assert cli(*shlex.split(command), "-n", 100).exit_code == 0
