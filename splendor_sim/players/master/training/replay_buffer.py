"""The positions met in self-play, each with the values that the net should learn for it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from splendor_sim.games.state import MOST_SEATS
from splendor_sim.players.master.net.policy import FEATURES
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
    counts: Array[Short] = array(MOST_SEATS)
    first: int
    """How many features each seat has, from the decider on, and where in the buffer they begin."""


class PolicySample(Layout):
    """A decision, or one of its options, which follow it in the buffer."""

    features: Array[Short] = array(FEATURES)
    options: Index
    """How many options the decision has."""
    value: float
    """What the value net makes of the option, for the mover."""


class ReplayBuffer(Layout):
    """Samples in the order of play, as the kernels see them. What finds no room is dropped."""

    samples: Pointer[Sample]
    count: int
    features: Pointer[Short]
    feature_count: int
    feature_room: int
    policy_samples: Pointer[PolicySample]
    policy_count: int
    policy_room: int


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
    policy_samples: Numbers

    def split(self, count: int) -> list["Experience"]:
        """Equal parts, which share these arrays."""
        return list(map(Experience, *(np.split(each, count) for each in vars(self).values())))

    def packed(self, parts: Sequence["Experience"]) -> "Experience":
        """Moves the filled start of each of its parts to the front, and returns that front."""
        features = 0
        for part in parts:
            part.samples["first"] += features
            features += len(part.features)
        contents = zip(*(vars(part).values() for part in parts), strict=True)
        return Experience(*map(_packed, vars(self).values(), contents))

    def buffer(self) -> Numbers:
        """A full `ReplayBuffer` that points to these arrays."""
        buffer = allocate(ReplayBuffer)
        for name, contents in vars(self).items():
            buffer[name] = contents.ctypes.data
        buffer["count"], buffer["policy_count"] = len(self.samples), len(self.policy_samples)
        return buffer


def _packed(whole: Numbers, parts: Sequence[Numbers]) -> Numbers:
    """Copies as bytes, which NumPy does without a second array."""
    end = 0
    for part in parts:
        whole[end : end + len(part)].view(np.uint8)[:] = part.view(np.uint8)
        end += len(part)
    return whole[:end]
