"""Weights for tests."""

import functools

from splendor_sim.language.model import Strategy, WeightsFile
from splendor_sim.players.master.net import weights
from splendor_sim.variants.variant import make_variant


@functools.cache
def random_weights(game, players=2):
    return weights.random_weights(make_variant(game, players), seed=1)


def playing(net, think=0):
    file = WeightsFile.of(net.to_bytes())
    return Strategy("net", "master", (), (("think", think),), file)
