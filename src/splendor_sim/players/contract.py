"""What a player that lives in Python is given, and what it must do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from splendor_sim.engine.batch import Pause, Session
from splendor_sim.games.mechanics import Numbers

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIXERS = ((30, np.uint64(0xBF58476D1CE4E5B9)), (27, np.uint64(0x94D049BB133111EB)))
_THINKING_STREAM = 2
"""The engine's shuffles branch from the seed at 1."""


@dataclass(frozen=True)
class Sitting:
    """The games of one seating that a session is playing."""

    session: Session
    seed: int
    deals: Numbers
    numbers: Numbers
    """The number of each game in its run. Like `deals`, it is indexed by ticket."""
    tick: Callable[[], None]

    def keys(self, pause: Pause) -> Numbers:
        """A random key for each lane, fixed by seed, deal, seat, move and decision."""
        session, lanes = self.session, pause.lanes
        keys = branches(np.array([self.seed], np.uint64), _THINKING_STREAM)
        for counts in (
            self.deals[session.tickets(lanes)],
            pause.seat,
            session.read("progress.moves", lanes),
            session.read("turn.choices", lanes),
        ):
            keys = branches(keys, counts)
        return keys


def branches(keys: Numbers, counts: Numbers | int) -> Numbers:
    """`lanes.streams.branch`, which only kernels can call, for arrays."""
    bits: Numbers = keys + np.atleast_1d(counts).astype(np.uint64) * _GOLDEN
    for shift, factor in _MIXERS:
        bits = (bits ^ (bits >> shift)) * factor
    bits ^= bits >> 31
    return bits


class Driver(Protocol):
    """A player that lives in Python."""

    steps: frozenset[int]
    """The steps of a turn at which it is asked."""
    blocks: int
    """How many blocks of games it is best shown at once."""

    def choose(self, sitting: Sitting, pause: Pause) -> Numbers:
        """A legal option for each lane of the pause."""
        ...
