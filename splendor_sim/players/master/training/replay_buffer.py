"""The positions met in self-play, each with the values that the net should learn for it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from splendor_sim.games.state import MOST_SEATS
from splendor_sim.simd.kernels import routine
from splendor_sim.simd.layout import (
    Array,
    Byte,
    Index,
    Layout,
    Numbers,
    Pointer,
    Short,
    allocate,
    array,
)

NOT_PLAYED = -1
_DISCOUNT = 0.998
"""Draws a value towards a fair share at each move, so that a leader gains by finishing."""


class Sample(Layout):
    """One afterstate, apart from its features."""

    target: Array[float] = array(MOST_SEATS)
    """The values to learn, by seat. Until `set_targets`, those of the best choice on offer."""
    game: Index
    """The game's ticket, or NOT_PLAYED for a move that the search only looked into."""
    decider: Byte
    explored: Byte
    """The move to it was a random one."""


class ReplayBuffer(Layout):
    """Samples in the order of play, as the kernels see them."""

    samples: Pointer[Sample]
    features: Pointer[Short]
    """Of shape (count, seats, width), with the seats counted from the decider."""
    width: int
    count: int
    capacity: int


class Results(Layout):
    """How the games of a buffer ended."""

    seats: int
    td_lambda: float
    """How much of a target is what really happened, and not the next position's best value."""
    shares: Pointer[float]
    """Win shares, of shape (games, MOST_SEATS). `set_targets` uses them up."""


@routine
def set_targets(buffer: ReplayBuffer, results: Results) -> None:
    """Sets each played sample's target to its lambda-return, working back from the game's result.

    As in Watkins's Q(lambda), the return is cut at a random move, since what followed that says
    little about the moves before it.
    """
    fair = 1 / results.seats
    for number in range(buffer.count - 1, -1, -1):
        sample = buffer.samples[number]
        trace = 0.0 if sample.explored else results.td_lambda
        for seat in range(results.seats if sample.game != NOT_PLAYED else 0):
            place = sample.game * MOST_SEATS + seat
            best, later = sample.target[seat], results.shares[place]
            sample.target[seat] = later
            results.shares[place] = fair + _DISCOUNT * (trace * later + (1 - trace) * best - fair)


@dataclass(frozen=True)
class Experience:
    """The contents of a replay buffer, as NumPy arrays."""

    samples: Numbers
    features: Numbers

    @classmethod
    def joined(cls, parts: Sequence["Experience"]) -> "Experience":
        features = np.concatenate([part.features for part in parts])
        samples = allocate(Sample, len(features))
        samples[:] = np.concatenate([part.samples for part in parts])
        return cls(samples, features)

    def buffer(self) -> Numbers:
        """A `ReplayBuffer` that points to these arrays."""
        buffer = allocate(ReplayBuffer)
        buffer["samples"], buffer["features"] = self.samples.ctypes.data, self.features.ctypes.data
        buffer["count"], _, buffer["width"] = self.features.shape
        return buffer
