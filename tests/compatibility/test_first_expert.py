"""What was stored or written for the first release's `expert` outlives that strategy's changes."""

import hashlib
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.language.builtins import builtin_file
from splendor_sim.language.rule_lists import rule_list
from splendor_sim.language.vocabulary import vocabulary_of
from splendor_sim.players.loading import load_strategies
from splendor_sim.variants import GAME_NAMES

RELEASED = {
    "splendor": "ea6e2e741722882ffd70da77251c1cf33b03e12db0e54a0b4a82a3a507cd98ea",
    "duel": "1a3288bdda3de62bef74386633bc84e52387854aca2ae2bd473c50bb9d1bf3c8",
}
each_game = pytest.mark.parametrize("game", GAME_NAMES)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load(spec, game="splendor"):
    return load_strategies([spec], game)[1][0]


def extending(text, base="expert", game="splendor"):
    Path("mine.toml").write_text(f'extends = "{base}"\n{text}', encoding="utf-8")
    return load("mine.toml", game)


@each_game
@pytest.mark.parametrize("name", ["expert-1", "search"])
def test_the_released_text_is_kept(game, name):
    [text] = load(name, game).texts
    assert hashlib.sha256(text.encode()).hexdigest() == RELEASED[game]


@each_game
def test_only_expert_is_listed_as_the_strongest_rule_list(game):
    rows = splendor_sim.builtin_strategies(game)
    assert [row["name"] for row in rows if "strongest rule" in row["description"]] == ["expert"]


@each_game
def test_expert_keeps_each_name_as_the_same_kind_of_thing(game):
    first, now = (tomllib.loads(builtin_file(name, game).text) for name in ("expert-1", "expert"))
    for table in ("parameters", "define"):
        assert first[table].keys() <= now[table].keys()
    old, new = ({(rule["name"], rule["do"]) for rule in file["rule"]} for file in (first, now))
    assert old <= new


@each_game
def test_no_name_of_expert_hides_a_feature_from_the_files_that_extend_it(game):
    file = tomllib.loads(builtin_file("expert", game).text)
    features = {feature.name for feature in vocabulary_of(game).features}
    assert not features & {*file["parameters"], *file["define"]}


@each_game
def test_a_file_can_still_use_and_replace_each_definition(game):
    definitions = tomllib.loads(builtin_file("expert-1", game).text)["define"]
    uses = "".join(f'[[rule]]\ndo = "buy"\nbest = "{name}"\n' for name in definitions)
    copies = "".join(f'{name} = """{text}"""\n' for name, text in definitions.items())
    for text in (uses, f"[define]\n{copies}"):
        assert extending(text, game=game).texts[1] == builtin_file("expert", game).text


@pytest.mark.parametrize("specs", [["expert", "mine.toml"], ["expert=expert-1", "mine.toml"]])
def test_a_released_run_is_extended_with_the_strategy_that_began_it(cli, specs):
    mine, [released] = extending("parameters = { bar = 5 }"), load("expert-1").texts
    then = [
        replace(load("expert"), texts=(released,)),
        replace(mine, texts=(mine.texts[0], released)),
    ]
    splendor_sim.simulate(then, 20, out="old", jobs=1)
    whole = splendor_sim.simulate(then, 60, out="whole", jobs=1)
    said = cli("simulate", *specs, "-n", 60, "-o", "old", "-j", 1)
    assert said.exit_code == 0
    assert splendor_sim.load("old").results.collect().equals(whole.results.collect())
    refused = cli("simulate", *specs, "-n", 60, "-o", "old", "--seed", 1)
    assert "its seed is 0, not 1; choose" in refused.stderr


@pytest.mark.parametrize(
    "text",
    [
        'parameters = { bar_cards = 9 }\nrule = [{ do = "reserve", when = "turn < bar_cards" }]',
        'define = { block_noble = "held" }\nchoose = { take = "block_noble" }',
        'parameters = { my_sprint = 1 }\nrule = [{ name = "buy", when = "my_sprint" }]',
        "parameters = { wins_in = 3 }",
        'rule = [{ name = "stepping stone", do = "reserve", when = "points > 3" }]',
    ],
)
def test_a_file_with_its_own_use_for_a_newer_name_means_what_it_did(text):
    assert extending(text).texts[1:] == extending(text, "expert-1").texts[1:]


@pytest.mark.parametrize(
    "text",
    [
        "parameters = { bar = 5 }",
        "parameters = { block_noble = 9 }",
        'rule = [{ name = "stepping stone", when = "false" }]',
        'rule = [{ name = "stepping stone", do = "buy", when = "my_sprint > 1" }]',
        'parameters = { bar_cards = 9 }\nrule = [{ do = "buy", when = "my_sprint > bar_cards" }]',
    ],
)
def test_any_other_file_extends_the_expert_of_today(text):
    mine = extending(text)
    assert mine.texts[1] == load("expert").texts[0]
    assert rule_list(mine, "splendor").rules != rule_list(load("expert"), "splendor").rules


@pytest.mark.parametrize(
    "text",
    [
        "parameters = { snatch_weights = 1 }",
        '[[rule]]\ndo = "buy"\n' * 58,
        f'rule = [{{ do = "buy", best = "{" + ".join(["purchase"] * 30)}" }}]',
    ],
    ids=["an idle name much like a newer one", "the most rules", "a long expression"],
)
def test_a_file_that_fits_only_the_released_expert_extends_it(text):
    assert extending(text).texts[1:] == load("expert-1").texts


def test_weights_stay_with_the_expert_that_they_were_tuned_for():
    for name in ("expert-1", "expert"):
        weights = rule_list(load(name), "splendor").parameters
        tuned = "".join(f"{key} = {each.value}\n" for key, each in weights.items())
        assert extending(f"[parameters]\n{tuned}").texts[1:] == load(name).texts
