"""Blocks of games stopped at a decision, with everything that a strategy could read."""

import numpy as np

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.language.vocabulary import vocabulary_of
from splendor_sim.players.registry import player_for
from splendor_sim.players.rule_list.player import compute_features

GAMES = 64


def seated(strategy, variant, pauses=(), ban=None):
    return SeatConfig(player_for(strategy, variant).compiled, frozenset(pauses), ban)


def pauses_at(variant, strategy, step):
    """Yields the batch and each decision of 64 games at one step."""
    seat = seated(strategy, variant, {ruleset_of(variant).step(step)})
    batch = Batch(variant, [seat] * variant.players)
    batch.deal(0, np.arange(GAMES))
    while not batch.done:
        batch.advance()
        for decision in batch.decisions():
            yield batch, decision
            batch.decide(decision)


def printed_features(game):
    """The features that are computed without any expansion."""
    return [each for each in vocabulary_of(game).features if each.otherwise is None]


def every_feature(batch, decision):
    """By scope and name, an array of (lane, row). A feature with one value has one row."""
    variant = batch.engine.variant
    vocabulary = vocabulary_of(variant.game)
    features = vocabulary.features if variant.is_expanded else printed_features(variant.game)
    rows = vocabulary.scopes(variant)
    compute_features(batch, decision.seat, {each.kernel for each in features} - {None})
    values = {scope: {} for scope in rows}
    for each in features:
        read = batch.read(each.field.replace("mover", f"players.{decision.seat}"), decision.lanes)
        values[each.scope][each.name] = read.reshape(len(read), -1)[:, : rows[each.scope]]
    return values
