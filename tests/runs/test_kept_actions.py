"""New runs of `master` and `search` keep their actions."""

import json

import pytest

import splendor_sim
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.matches import log_match, match_record
from splendor_sim.runs.folder import open_run
from splendor_sim.studies.field import numbered
from tests.processes import contents, rows


@pytest.mark.parametrize(
    ("game", "specs", "games"),
    [
        ("splendor", ["master", "expert"], 140),
        ("duel", ["master", "random"], 140),
        ("splendor", ["search:rollouts=16", "greedy"], 2),
    ],
)
def test_the_replay_is_the_game_that_the_player_played(tmp_path, game, specs, games):
    run = splendor_sim.simulate(specs, games, game=game, out=tmp_path)
    assert json.loads((tmp_path / "manifest.json").read_bytes())["format"] == 2
    assert rows(tmp_path).drop_nulls("actions")["strategy"].to_list() == [specs[0]] * games
    variant, (_, seated) = open_run(tmp_path).settings.variant, load_strategies(specs, game)
    log = log_match(variant, seated, 0, numbered(range(games // 2)))
    played = [match_record(variant, seated, log, nth) for nth in range(games)]
    assert list(splendor_sim.records(run)) == played


def test_a_tournament_grows_into_the_files_of_one_long_run(tmp_path):
    for folder, games in [("steps", 6), ("steps", 18), ("whole", 18)]:
        run = splendor_sim.tournament(["greedy", "master", "random"], games, out=tmp_path / folder)
    assert contents(tmp_path / "steps") == contents(tmp_path / "whole")
    assert splendor_sim.replay(run, check=True) == "18 games checked: all as stored.\n"
