"""Blocks of games stopped at a decision, with everything that a strategy could read."""

import numpy as np

from splendor_sim.engine.batch import VERDICT, Session, Sitter
from splendor_sim.engine.compiled import kit_for
from splendor_sim.engine.recording import Recording
from splendor_sim.games import game_named
from splendor_sim.players.rule_list.program import compiled

GAMES = 64


def pauses_at(variant, strategy, step):
    """Yields the session and each pause of 64 games at one step."""
    kit = kit_for(variant)
    session = Session(kit)
    sitter = Sitter(compiled(strategy, variant), frozenset({kit.mechanics.step(step)}))
    session.seat([sitter] * variant.players)
    results = Recording(kit.mechanics, VERDICT, GAMES * variant.players)
    session.record_results(results, 0, variant.players)
    session.deal(0, np.arange(GAMES))
    while not session.done:
        session.advance()
        for pause in session.pauses():
            yield session, pause
            session.decide(pause)


def every_feature(session, pause):
    """By scope and name, an array of (lane, row). A feature with one value has one row."""
    variant = session.kit.variant
    game = game_named(variant.game)
    features, rows = game.vocabulary.features, game.mechanics.scopes(variant)
    session.inspect(pause.seat, groups={each.group for each in features} - {None})
    values = {scope: {} for scope in rows}
    for each in features:
        read = session.read(each.field.replace("mover", f"players.{pause.seat}"), pause.lanes)
        values[each.scope][each.name] = read.reshape(len(read), -1)[:, : rows[each.scope]]
    return values
