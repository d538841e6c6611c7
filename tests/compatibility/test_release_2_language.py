"""Strategy files with forbids, a second aim and every word added with them. Never regenerated."""

import json
import re
import shutil
import tomllib
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.language.vocabulary import vocabulary_of
from splendor_sim.variants import GAME_NAMES

STORED = Path(__file__).parent / "release-2" / "language"


@pytest.mark.parametrize("game", GAME_NAMES)
def test_the_stored_files_play_their_stored_games(game, tmp_path):
    """Replaying raises unless every column of every game comes out as stored."""
    assert len(list(splendor_sim.records(STORED / game / "run", "0-59"))) == 60
    folder = shutil.copytree(STORED / game / "run", tmp_path / "run")
    strategies = [STORED / game / "new-words.toml", STORED / game / "forbidding.toml"]
    assert splendor_sim.simulate(strategies, 80, seed=3, out=folder).games == 80


@pytest.mark.parametrize("game", GAME_NAMES)
def test_every_word_stands_in_a_stored_file(game):
    """A new word needs a new folder, with a run that depends on its meaning."""
    texts = (path.read_text("utf-8") for path in STORED.parents[1].glob(f"**/{game}/*.toml"))
    stored, known = set(re.findall(r"\w+", " ".join(texts))), vocabulary_of(game)
    words = (*known.features, *known.lookups, *known.actions, *known.choices, *known.forbiddable)
    assert {word.name for word in words} - stored == set()


@pytest.mark.parametrize("game", GAME_NAMES)
def test_expert_keeps_the_names_that_files_and_commands_refer_to(game):
    promised = json.loads((STORED / game / "expert-names.json").read_text(encoding="utf-8"))
    file = tomllib.loads(splendor_sim.strategy_text("expert", game=game))
    rules = [rule.get("name") for rule in file["rule"]]
    assert set(promised) <= {*file["parameters"], *file["define"], *rules}
