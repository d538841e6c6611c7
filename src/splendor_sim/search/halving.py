"""Successive halving: the better half of the moves go on to more playouts."""

import math
from collections.abc import Callable

import numpy as np

from splendor_sim.engine.session import Numbers
from splendor_sim.search.evaluation import Outlook

LEAD_WEIGHT = 1.0
HASTE = 0.005
DOUBT = 0.5


def scores(outlook: Outlook, players: int) -> Numbers:
    """Mostly the win share. The lead steadies it, and haste keeps a winner from dawdling."""
    share, lead, moves = outlook
    at_once = (moves < players) & (share == 1)
    lead = np.where(at_once, 1, np.clip(lead, -1, 1))
    score: Numbers = share + LEAD_WEIGHT * lead - HASTE * share * moves
    return score


def most_moves(rollouts: int) -> int:
    """As many as can each have a playout in every round."""
    count = 2
    while (count + 1) * _rounds(count + 1) <= rollouts and count < 1000:
        count += 1
    return count


def _rounds(count: int) -> int:
    return math.ceil(math.log2(count))


def best_move(count: int, rollouts: int, score: Callable[[Numbers, Numbers], Numbers]) -> int:
    """`score` takes moves and samples, pair by pair. Move 0 has the benefit of the doubt."""
    alive, seen = np.arange(count), np.empty((count, 0))
    while len(alive) > 1:
        each = max(rollouts // (_rounds(len(alive)) * len(alive)), 1)
        rollouts -= each * len(alive)
        samples = seen.shape[1] + np.arange(each)
        fresh = score(np.repeat(alive, each), np.tile(samples, len(alive)))
        seen = np.concatenate([seen, fresh.reshape(len(alive), each)], axis=1)
        gains = seen[1:] - seen[0]
        if len(alive) == 2:
            doubt = DOUBT * gains.std() / math.sqrt(gains.size)
            return int(alive[1]) if gains.mean() > doubt else 0
        ranked = 1 + np.argsort(-gains.mean(axis=1), kind="stable")
        kept = np.append(0, ranked[: (len(alive) + 1) // 2 - 1])
        alive, seen = alive[kept], seen[kept]
    return 0
