"""Successive halving: the better half of the moves go on to more playouts."""

import functools
import math
from collections.abc import Callable

import numpy as np

from splendor_sim.players.playouts.playouts import Outlook
from splendor_sim.simd.layout import Numbers

LEAD_WEIGHT = 0.5
HASTE, HASTE_MOVES = 0.6, 30
"""An endlessly delayed win loses `HASTE` of its worth, and one `HASTE_MOVES` away half of that."""
DOUBT = 0.5
"""The standard errors by which a move must beat the proposed one."""
MOST_MOVES = 1000


def scores(outlook: Outlook, players: int) -> Numbers:
    """Scores playouts, mostly by the win share.

    The lead makes the score less noisy, and haste keeps a winner from dawdling.
    """
    share, lead, moves = outlook
    lead = lead.clip(-1, 1)
    # No margin makes up for missing a win in this round, or for allowing one in the next.
    lead[(share == 1) & (moves < players)] = 1
    lead[(share == 0) & (moves <= players)] = -1
    score: Numbers = share * (1 - HASTE * moves / (moves + float(HASTE_MOVES))) + LEAD_WEIGHT * lead
    return score


@functools.cache
def most_moves(rollouts: int) -> int:
    """The most moves that can each have a playout in every round."""
    affordable = (count for count in range(2, MOST_MOVES) if count * _rounds(count) <= rollouts)
    return max(affordable, default=2)


def _rounds(count: int) -> int:
    return (count - 1).bit_length()


def ranking(count: int, rollouts: int, score: Callable[[Numbers, Numbers], Numbers]) -> list[int]:
    """Ranks moves, best first, by a `score` that takes moves and samples pair by pair.

    Move 0 is the proposed one: it stays to the last round, and has the benefit of the doubt.
    """
    alive, seen = np.arange(count), np.empty((count, 0))
    beaten: list[int] = []
    while len(alive) > 1:
        each = max(rollouts // (_rounds(len(alive)) * len(alive)), 1)
        rollouts -= each * len(alive)
        samples = seen.shape[1] + np.arange(each)
        fresh = score(np.repeat(alive, each), np.tile(samples, len(alive)))
        seen = np.concatenate([seen, fresh.reshape(len(alive), each)], axis=1)
        order = np.append(0, 1 + np.argsort(-seen[1:].sum(axis=1), kind="stable"))
        if len(alive) == 2:
            gains = seen[1] - seen[0]
            if gains.mean() > DOUBT * gains.std() / math.sqrt(len(gains)):
                order = order[::-1]
        kept, dropped = np.array_split(order, 2)
        beaten[:0] = alive[dropped].tolist()
        alive, seen = alive[kept], seen[kept]
    return [*alive.tolist(), *beaten]
