"""A decision needs only its `Step`, and a stepped game keeps its own record."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from splendor_sim.notation.recorded_game import RecordedGame
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant

WITH_A_NEW_STEP = """
import json, random
from splendor_sim.games.duel import turn
from splendor_sim.games.steps import RecordKey, Words

new = {"name": "filch", "key": RecordKey("filched", 20, "turn.stolen", 3)}
new["words"] = Words("pocket {}", "nick red")
turn.STEPS = tuple(step._replace(**new) if step.name == "steal" else step for step in turn.STEPS)

import splendor_sim
game, chance, said = splendor_sim.new_game("duel", seed=1), random.Random(0), []
while not game.over:
    action = chance.choice(game.legal())
    said += [game.describe(action)] * (game.decision == "filch")
    game.step(action)
record = game.record()
splendor_sim.replay(record, format="notation", out="game.txt")
found = {form: splendor_sim.replay("game.txt", format=form) for form in ("table", "csv", "html")}
print(json.dumps([said, record, *splendor_sim.records("game.txt"), found]))
"""


def test_every_written_form_follows_from_the_declaration(tmp_path):
    """Duel's steal is declared anew under other names, which no other code knows."""
    output = subprocess.check_output([sys.executable, "-c", WITH_A_NEW_STEP], cwd=tmp_path)
    said, record, read_back, found = json.loads(output)
    filched = [turn["filched"] for turn in record["turns"] if "filched" in turn]
    assert filched and said == [f"pocket 1 {token}" for token in filched]
    assert read_back == record and "; nick " in Path(tmp_path, "game.txt").read_text()
    assert "pocket" in found["table"] and said[0] in found["html"] and "filched_1" in found["csv"]


@pytest.mark.parametrize("name", GAME_NAMES)
def test_a_recorded_game_shows_each_seat_only_what_it_may_see(name):
    game, chance, hidden = RecordedGame.dealt(make_variant(name, 2), 0, 1), random.Random(0), 0
    while not game.over[0] and len(game.turns) < 40:
        mover, count = game.lane.get("progress.seat"), len(game.turns)
        own, other = game.turn_so_far(mover), game.turn_so_far(1 - mover)
        assert other == (own.with_card_hidden(other.blind_deck) if own.blind else own)
        game.play(chance.choice(game.lane.legal()))
        for turn in game.turns[count:]:
            (seen,) = game.turns_seen_by(1 - mover, count)
            assert own.action in (None, turn.action) and own.card in (None, turn.card)
            assert game.turns_seen_by(mover, count) == [turn]
            assert (seen.card, bool(seen.blind_deck)) == (
                None if turn.blind else turn.card,
                turn.blind,
            )
            hidden += turn.blind
    assert hidden
