"""Hints, in the notation that the person types."""

from collections.abc import Sequence

import numpy as np

from splendor_sim.engine.stepping import SteppedGames
from splendor_sim.interface.games import Game, Games
from splendor_sim.language.model import Strategy
from splendor_sim.notation.typed.writing import written_move
from splendor_sim.players.registry import player_for
from splendor_sim.studies.advise.advice import RatedMove
from splendor_sim.variants.variant import Variant

MOVES_SHOWN = 3


def rated_moves(moves: Sequence[RatedMove], variant: Variant) -> list[str]:
    return [f"{each.rate:6.0%}  {written_move(each.move, variant)}" for each in moves[:MOVES_SHOWN]]


def next_choice(adviser: Strategy, games: SteppedGames) -> list[str]:
    """What a compiled player would choose. Advice on whole moves is no use once a turn has begun.

    The game is played again with that player looking on, as it plans when a turn begins.
    """
    variant, history = games.variant, games.history
    onlookers = [player_for(adviser, variant).compiled] * variant.players
    again = SteppedGames(variant, games.seed, history.deals, onlookers).deal()
    batch, firsts = again.batch, again.batch.engine.first_actions
    for action in history.actions[0, : history.lengths[0]]:
        (decision,) = batch.decisions()
        batch.decide(decision, np.array([action - firsts[decision.step]]))
        again.step(again.lanes, np.array([action]))
    (decision,) = batch.decisions()
    action = firsts[decision.step] + batch.proposed(decision)[0]
    return [f"{adviser.label} would choose: {Game(Games(again)).describe(action)}."]
