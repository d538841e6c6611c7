"""Splendor's kernel for each of the learned player's hooks, and its settings."""
# ruff: noqa: F401

from splendor_sim.players.master.splendor.features import TABLES, describe
from splendor_sim.players.master.splendor.memory import Mind
from splendor_sim.players.master.splendor.prospects import (
    appraise,
    awaits_tokens,
    decider_wins,
    drop_needless_options,
    is_winning,
)
from splendor_sim.simd.layout import Numbers

MINOR_STEPS = ("keep", "noble")
HARMLESS_STEPS = ("keep", "return")
DEEPENINGS = 6
HIDDEN_BY = {"see_nobles": ("nobles.*.waiting",)}
UNBLINKERED_STEPS = ("noble",)


def fill_mind(mind: Numbers) -> None:
    """Splendor needs no tables of its own."""
