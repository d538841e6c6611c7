"""Weights for tests."""

import functools

from splendor_sim.language.model import Strategy, WeightsFile
from splendor_sim.players.master.learner import random_arrays
from splendor_sim.players.master.weights import Weights
from splendor_sim.variants.variant import make_variant


@functools.cache
def random_weights(game, players=2):
    variant = make_variant(game, players)
    return Weights(variant, random_arrays(variant, seed=1))


def playing(weights, think=0):
    file = WeightsFile.of(weights.to_bytes())
    return Strategy("net", "master", (), (("think", think),), file)
