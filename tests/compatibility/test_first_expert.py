"""What was stored or written for the first release's `expert` goes on as `expert-1`."""

import hashlib
import shutil
import tomllib
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.language.strategy_files import builtin_file
from splendor_sim.language.vocabulary import vocabulary_of
from splendor_sim.players.loading import load_strategies
from splendor_sim.variants import GAME_NAMES

RELEASED = {
    "splendor": "ea6e2e741722882ffd70da77251c1cf33b03e12db0e54a0b4a82a3a507cd98ea",
    "duel": "1a3288bdda3de62bef74386633bc84e52387854aca2ae2bd473c50bb9d1bf3c8",
}
STORED = Path(__file__).parent / "format-1/splendor/extends-expert"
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


def test_a_released_run_replays_and_is_extended_after_a_one_line_upgrade(cli):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    stored = splendor_sim.load("run").results.collect()
    assert len(list(splendor_sim.records("run", "0-19"))) == 20

    def simulate(expert, out):
        options = ["-n", 40, "--seed", 7, "-j", 1, "-o", out]
        return cli("simulate", expert, "habits.toml:claiming=1", *options)

    refused = simulate("expert", "run")
    assert refused.exit_code == 2
    assert "give it as expert=expert-1" in refused.stderr
    assert 'write extends = "expert-1"' in refused.stderr

    habits = Path("habits.toml")
    upgraded = habits.read_text("utf-8").replace('extends = "expert"', 'extends = "expert-1"')
    habits.write_text(upgraded, "utf-8")
    for out in ("run", "afresh"):
        assert simulate("expert=expert-1", out).exit_code == 0
        assert splendor_sim.load(out).results.collect().head(len(stored)).equals(stored)
    extended, afresh = (splendor_sim.load(out).results.collect() for out in ("run", "afresh"))
    assert len(extended) == 2 * len(stored) and extended.equals(afresh)

    habits.write_text(upgraded.replace("points >= 3", "points >= 4"), "utf-8")
    assert simulate("expert=expert-1", "run").exit_code == 2


@pytest.mark.parametrize(
    "text",
    [
        'parameters = { snatch_weight = 1 }\nrule = [{ do = "reserve", when = "snatch_weight" }]',
        'define = { block_noble = "turn" }',
        'rule = [{ name = "stepping stone", do = "reserve", when = "points > 3" }]',
    ],
)
def test_expert_always_means_the_expert_of_today(text):
    assert extending(text).texts[1:] == load("expert").texts


@pytest.mark.parametrize(
    "text",
    [
        "parameters = { snatch_weights = 1 }",
        '[[rule]]\ndo = "buy"\n' * 58,
        f'rule = [{{ do = "buy", best = "{" + ".join(["purchase"] * 30)}" }}]',
    ],
    ids=["an idle name much like a newer one", "the most rules", "a long expression"],
)
def test_a_file_that_fits_only_the_first_expert_is_told_how_to_upgrade(text):
    with pytest.raises(splendor_sim.InputError, match=r'extends = "expert-1" in mine.toml, line 1'):
        extending(text)
    assert extending(text, "expert-1").texts[1:] == load("expert-1").texts


def test_a_file_that_fits_neither_is_not():
    with pytest.raises(splendor_sim.InputError, match=r"did you mean 'points'\?$"):
        extending('rule = [{ do = "buy", best = "pionts" }]')
