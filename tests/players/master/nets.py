"""Weights for tests."""

import functools
from pathlib import Path

from splendor_sim.language.model import Strategy, WeightsFile
from splendor_sim.players.master.defaults import shipped
from splendor_sim.players.master.net import weights
from splendor_sim.variants.variant import make_variant

_STORED = Path(__file__).parents[2] / "compatibility" / "release-2" / "learned"
FORMAT_1 = {
    (game, players): next((_STORED / folder / "weights").iterdir())
    for game, players, folder in (("splendor", 3, "splendor-3"), ("duel", 2, "duel-2"))
}
"""Weights that the last release shipped."""


@functools.cache
def random_weights(game, players=2):
    return weights.random_weights(make_variant(game, players), seed=1)


def shipped_weights(game, players=2, is_general=False):
    return weights.parse_weights(shipped(game, players, is_general).content, "master")


def playing(net, think=0):
    file = WeightsFile.of(net.to_bytes())
    return Strategy("net", "master", (), (("think", think),), file)
