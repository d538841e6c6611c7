"""Duel's kernel for each of the learned player's hooks, and its settings."""
# ruff: noqa: F401

from splendor_sim.games.duel.board import LINES
from splendor_sim.players.master.duel.features import TABLES, describe
from splendor_sim.players.master.duel.lines import awaits_tokens, drop_needless_options
from splendor_sim.players.master.duel.memory import Mind
from splendor_sim.players.master.duel.prospects import appraise, decider_wins, is_winning
from splendor_sim.simd.layout import Numbers

MINOR_STEPS = ("gold", "keep", "take_token")
HARMLESS_STEPS = (*MINOR_STEPS, "return")
DEEPENINGS = 6
HIDDEN_BY = {"see_nobles": ("royal_waiting",)}
UNBLINKERED_STEPS = ("royal",)
_TAILS = [LINES.index(cells[1:] or cells) for cells in LINES]


def fill_mind(mind: Numbers) -> None:
    mind["tails"] = _TAILS
