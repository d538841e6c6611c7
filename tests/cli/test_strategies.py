import tomllib

import pytest

from splendor_sim.language.strategy_files import builtin_file
from splendor_sim.language.vocabulary import vocabulary_of
from splendor_sim.players.registry import builtin_names
from splendor_sim.variants import GAME_NAMES
from tests.studies.files import PYTHON, WEIGHTS, refusal, saved

JSON = ("--format", "json")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(cli, *arguments):
    return cli("strategies", "check", *arguments, "-n", 1000, *JSON).json()


@pytest.mark.parametrize("game", GAME_NAMES)
def test_every_built_in_is_listed_with_a_description(cli, game):
    rows = cli("strategies", "--game", game, *JSON).json()["strategies"]
    assert tuple(row["name"] for row in rows) == builtin_names(game)
    assert all(row["description"] and row["game"] == game for row in rows)
    assert all(f"\n{name} " in cli("strategies").stdout for name in builtin_names(game)[:2])


def test_show_prints_a_file_that_can_be_saved(cli, tmp_path):
    for arguments in (("show", "greedy", "--game", "duel"), ("--game", "duel", "show", "greedy")):
        assert cli("strategies", *arguments).stdout == builtin_file("greedy", "duel").text
    assert tomllib.loads(cli("strategies", "show", "crowns").stdout)["game"] == "duel"
    assert "not a rule list" in cli("strategies", "show", "search").stdout
    shown = cli("strategies", "show", f"{saved(tmp_path, WEIGHTS)}:greed=7").stdout
    assert shown == WEIGHTS.replace("2.5", "7")


@pytest.mark.parametrize("game", GAME_NAMES)
def test_features_lists_the_whole_vocabulary(cli, game):
    listed, words = cli("strategies", "features", *JSON).json(), vocabulary_of(game)
    own = {key: [row for row in rows if game in row["games"]] for key, rows in listed.items()}
    for key in ("features", "actions", "choices"):
        expected = sorted((each.name, each.scope) for each in getattr(words, key))
        assert sorted((row["name"], row["scope"]) for row in own[key]) == expected
    assert {row["name"]: row["value"] for row in own["constants"]} == words.constants
    sheet = cli("strategies", "features", "--game", game, "--format", "csv").stdout
    assert len(sheet.splitlines()) == 1 + len(words.features)


@pytest.mark.parametrize("game", GAME_NAMES)
def test_a_new_file_beats_greedy_and_knows_its_game(cli, game):
    assert cli("strategies", "new", "a/mine.toml", "--game", game).exit_code == 0
    found = check(cli, "a/mine.toml")
    assert found["game"] == game and found["low"] > 0.5 and found["never_fired"] == []


def test_a_new_file_can_be_a_copy(cli, tmp_path):
    cli("strategies", "new", "copy.toml", "--from", "greedy")
    assert (tmp_path / "copy.toml").read_text("utf-8") == builtin_file("greedy", "splendor").text
    saved(tmp_path, 'extends = "copy.toml"', "child.toml")
    cli("strategies", "new", "far/child.toml", "--from", "child.toml")
    assert check(cli, "far/child.toml")["rules"] == check(cli, "greedy")["rules"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("new", "mine.toml"), "already exists"),
        (("new", "other.txt"), "must end in .toml"),
        (("new", "other.toml", "--from", "random"), "not a rule list"),
        (("new", "other.toml", "--from", "nobles", "--game", "duel"), "only for Splendor"),
        (("show", "gredy"), "did you mean 'greedy'"),
        (("chek", "greedy"), "did you mean 'check'"),
        (("check", "mine.toml"), "mine.toml, line 3: unknown feature 'pionts'"),
    ],
)
def test_bad_input(cli, tmp_path, arguments, words):
    text = '[[rule]]\ndo = "buy"\nbest = "pionts"\n'
    mine = saved(tmp_path, text)
    assert words in refusal(cli("strategies", *arguments))
    assert list(tmp_path.iterdir()) == [mine] and mine.read_text("utf-8") == text


@pytest.mark.parametrize(("game", "players"), [("splendor", 3), ("duel", 2)])
def test_check_counts_each_rule_the_aim_and_the_fallback(cli, tmp_path, game, players):
    rules = [
        'do = "aim"\nwhen = "turn <= 3"',
        'do = "take"\nwhen = "turn == 1"',
        'do = "buy"\nwhen = "level == 4"',
        'do = "buy"',
        'do = "buy"\nbest = "points"',
    ]
    mine = saved(tmp_path, "".join(f"[[rule]]\n{rule}\n" for rule in rules))
    found = check(cli, mine, "--game", game, "--players", players)
    games, fired = found["games"], [row["fired"] for row in found["rules"]]
    assert fired == [3 * games, games, 0, found["actions"]["buy"], 0]
    assert found["never_fired"] == [3, 5]
    assert sum(fired[1:]) + found["fallback"]["fired"] + found["actions"]["pass"] == found["turns"]
    text = cli("strategies", "check", mine, "--game", game, "-n", 10).stdout
    assert "Rules 3 and 5 never fired. The fallback played" in text


def test_check_plays_python_too(cli, tmp_path):
    found = check(cli, saved(tmp_path, PYTHON, "mine.py"), "--against", "random", "-j", 1)
    assert found["low"] > 0.5 and found["actions"]["buy"] > 5 * found["games"]
    assert "rules" not in found
