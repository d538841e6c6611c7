"""Runs that keep the actions of bots and programs, and protocol 1. Never regenerated."""

import json
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.players.external.protocol import choose_message, start_message
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant

STORED = Path(__file__).parent / "release-2" / "bots"
each_game = pytest.mark.parametrize("game", GAME_NAMES)


@each_game
def test_the_kept_actions_replay_into_the_stored_rows_and_record(game):
    run = splendor_sim.load(STORED / game / "run")
    again = list(splendor_sim.records(run))
    [stored] = splendor_sim.records(STORED / game / "record.jsonl")
    assert len(again) == run.games and run.results.collect()["actions"].null_count() == 0
    for key in ("strategies", "setup", "turns", "result"):
        assert again[0][key] == stored[key]


def holds(now, then):
    """Objects may gain keys, and lists of objects may grow at the end."""
    if isinstance(then, dict):
        return all(holds(now[key], then[key]) for key in then)
    if isinstance(then, list) and then and isinstance(then[0], dict):
        return len(now) >= len(then) and all(map(holds, now, then))
    return now == then


@each_game
def test_a_program_is_still_sent_all_that_it_was(game):
    lines = (STORED / game / "messages.jsonl").read_bytes().splitlines()
    now = [start_message(make_variant(game, 2)), choose_message(splendor_sim.new_game(game), 1, 0)]
    assert holds(json.loads(json.dumps(now)), list(map(json.loads, lines)))
