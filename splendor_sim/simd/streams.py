"""Counter-based random numbers: a draw depends on a key and a count, never on earlier draws."""

import numpy as np

from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.layout import Array, Key, Numbers
from splendor_sim.simd.values import Lanes, Operand, Words, words

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


@kernel
def branch(key: Key, count: int) -> Key:
    """Derives a new key from a key and a count, as SplitMix64's output of that number.

    Unlike other kernels it also runs as Python, on arrays.
    """
    bits = key + np.uint64(count) * _GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ (bits >> np.uint64(31))


@kernel
def below(key: Key, count: int, limit: int) -> int:
    """Draws a whole number from 0 up to `limit`, exclusive, each as likely."""
    return int(
        np.int64(((branch(key, count) >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))
    )


@kernel
def lanes_below(key: Array[Words], counts: Lanes, limit: Operand) -> Words:
    """As `below` in every lane at once, for limits up to 256.

    It is MurmurHash3's finaliser, with one half of the key put in before each multiplication.
    """
    bits = key[0] + words(counts) * 0x9E3779B9
    bits = (bits ^ (bits >> 16)) * 0x85EBCA6B + key[1]
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE35
    return ((bits >> 8) * limit) >> 24


def branches(keys: Numbers, counts: Numbers | int) -> Numbers:
    """`branch`, for arrays."""
    return np.asarray(branch(keys, np.atleast_1d(counts)))  # type: ignore[arg-type]
