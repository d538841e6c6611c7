"""Parquet's encodings of whole numbers, a whole column at a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from splendor_sim.runs.parquet.thrift import varint, zigzag

DELTAS_PER_BLOCK = 128
MINIBLOCKS = 4


def width_for(largest: int) -> int:
    """The bits that `packed` gives each value."""
    bits = max(largest.bit_length(), 1)
    return bits if bits <= 8 else next(width for width in (16, 32, 64) if bits <= width)


def packed(values: NDArray[Any], width: int, multiple: int = 8) -> bytes:
    """`width` bits for each value, lowest first, with zeros up to a whole `multiple` of values."""
    words = np.zeros(len(values) + -len(values) % multiple, f"<u{max(width // 8, 1)}")
    words[: len(values)] = values
    if width == 1:
        return np.packbits(words, bitorder="little").tobytes()
    if width >= 8:
        return words.tobytes()
    # Neighbours close ranks in pairs, until each 8-byte word has its 8 values in `width` bytes.
    for size in (1, 2, 4):
        words = words.view(f"<u{2 * size}")
        upper = words >> 8 * size
        upper *= (1 << 8 * size) - (1 << width * size)
        words -= upper
    return np.ndarray(len(words), f"V{width}", words, strides=(8,)).tobytes()


def hybrid(values: NDArray[Any], width: int) -> bytes:
    """The RLE/bit-packing hybrid, as one bit-packed run."""
    return varint((len(values) + 7) // 8 << 1 | 1) + packed(values, width)


def repeated_zero(count: int) -> bytes:
    """The same, as one run of zeros that are at most 8 bits wide."""
    return varint(count << 1) + b"\0"


def rising(values: NDArray[np.int64]) -> bytes:
    """DELTA_BINARY_PACKED, for values that never fall. All blocks have one width."""
    steps = values[1:] - values[:-1]
    width = width_for(int(steps.max(initial=0)))
    bodies = np.frombuffer(packed(steps, width, DELTAS_PER_BLOCK), np.uint8)
    bodies = bodies.reshape(-1, DELTAS_PER_BLOCK // 8 * width)
    least_step = 0
    heads = np.tile(np.array([least_step, *[width] * MINIBLOCKS], np.uint8), (len(bodies), 1))
    blocks = np.hstack([heads, bodies]).tobytes()
    unused_miniblocks = -len(steps) % DELTAS_PER_BLOCK // (DELTAS_PER_BLOCK // MINIBLOCKS)
    end = len(blocks) - unused_miniblocks * bodies.shape[1] // MINIBLOCKS
    sizes = b"".join(map(varint, (DELTAS_PER_BLOCK, MINIBLOCKS, len(values))))
    return sizes + zigzag(int(values[0])) + blocks[:end]
