"""The messages that protocol 1 has gained, and the digests of bots. Never regenerated."""

import json
import sys
from pathlib import Path

import pytest

from splendor_sim.players.loading import load_strategies
from splendor_sim.variants import GAME_NAMES
from tests.compatibility.test_release_2_bots import holds
from tests.players.test_programs import WHIMSICAL, logs, program
from tests.playing import play

STORED = Path(__file__).parent / "release-3" / "bots"
BOTS = """
from splendor_sim import Game, new_game
def plain(game): return game.legal()[0]
class Bot:
    def choose(self, game): return plain(game if isinstance(game, Game) else new_game())
"""


def messages(game, folder):
    """All that a program is sent in one game."""
    play(game, [program(folder, WHIMSICAL, end="{}"), "random"], 1, seatings=[1])
    return logs(folder)[0]


@pytest.mark.parametrize("game", GAME_NAMES)
def test_a_program_is_still_sent_all_that_it_was(game, tmp_path):
    """The stored messages leave out the keys that release 2 pins, and `id`, which may be any."""
    stored = list(map(json.loads, (STORED / f"{game}.jsonl").read_bytes().splitlines()))
    assert stored[-1]["type"] == "end" and holds(messages(game, tmp_path), stored)


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="a digest is of Python's bytecode")
def test_passed_bots_have_the_digests_by_which_stored_runs_know_them():
    names = {"__name__": "__main__"}
    exec(BOTS, names)
    strategies = load_strategies([names["plain"], names["Bot"]()])[1]
    digests = [each.texts[0].split()[-1].rstrip(".") for each in strategies]
    assert digests == ["bc3294eb6e7a2c52c3d09e5c26b37d50", "2574857f815755341e0adf1ca240bc67"]
