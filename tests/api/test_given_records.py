"""Records that are passed in Python, in the place of a file."""

import copy
import json

import numpy as np
import pytest

import splendor_sim
from splendor_sim.errors import InputError
from tests.playing import play


@pytest.fixture(scope="module")
def games():
    return play("splendor", ["greedy", "random"], 1).records


def test_they_give_what_their_file_gives(games, tmp_path):
    path, before = tmp_path / "games.jsonl", copy.deepcopy(games)
    path.write_text("\n".join(map(json.dumps, games)), encoding="utf-8")
    assert splendor_sim.replay(games[1]) == splendor_sim.replay(path, 1)
    assert splendor_sim.replay(iter(games), format="csv") == splendor_sim.replay(path, format="csv")
    assert splendor_sim.replay(games, check=True) == "2 games checked: all legal.\n"
    options = {"move": 9, "num_games": 2000, "jobs": 1}
    advice = splendor_sim.advise(path, number=1, **options)
    assert splendor_sim.advise(games[1], **options).moves == advice.moves
    assert list(splendor_sim.records(games[1] | {"number": np.int64(1)})) == games[1:]
    assert games == before


def test_bad_ones_are_refused(games):
    for given, message in [
        (games[0] | {"turns": games[0]["turns"][1:]}, "game 0, move 1"),
        ({"moves": []}, "this is not a game record"),
        (games[0] | {"turns": {1, 2}}, "a record holds only what JSON can: not a set"),
        ([], "there are no games"),
        (7, "source must be"),
    ]:
        with pytest.raises(InputError, match=message):
            splendor_sim.replay(given)
    with pytest.raises(InputError, match="say which one"):
        splendor_sim.advise(games, move=3)
