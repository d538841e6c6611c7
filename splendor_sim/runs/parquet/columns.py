"""NumPy arrays as the contents of Parquet columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splendor_sim.runs.parquet import bits

PLAIN, RLE, DELTA_BINARY_PACKED, RLE_DICTIONARY = 0, 3, 5, 8
LARGEST_DICTIONARY = 2**12


class ColumnType(NamedTuple):
    physical: int
    converted: int | None = None


BOOLEAN, DOUBLE, TEXT = ColumnType(0), ColumnType(5), ColumnType(6, 0)
INTEGERS = {"int16": ColumnType(1, 16), "int32": ColumnType(1), "int64": ColumnType(2)}


@dataclass(frozen=True)
class EncodedColumn:
    type: ColumnType
    encoding: int
    data: bytes
    dictionary: tuple[int, bytes] | None = None
    """The number of entries, and the entries."""
    bounds: tuple[bytes, bytes] | None = None
    nulls: int | None = None
    """None if the column cannot hold any."""


def numbers(values: NDArray[Any]) -> EncodedColumn:
    """Booleans, or signed integers of 16 bits or more."""
    if values.dtype == np.bool_:
        return EncodedColumn(BOOLEAN, PLAIN, bits.packed(values, 1))
    kind = INTEGERS[values.dtype.name]
    if not len(values):
        return EncodedColumn(kind, PLAIN, b"")
    stored = f"<i{max(values.itemsize, 4)}"
    low, high = int(values.min()), int(values.max())
    bounds = _bounds(low, high, stored)
    if high - low >= min(len(values), LARGEST_DICTIONARY):
        return EncodedColumn(kind, PLAIN, values.astype(stored).tobytes(), bounds=bounds)
    entries = (low + np.arange(high - low + 1)).astype(stored)
    indices = _indices(values - low if low else values, high - low)
    return EncodedColumn(kind, RLE_DICTIONARY, indices, (len(entries), entries.tobytes()), bounds)


def numbers_or_nulls(
    values: NDArray[Any], encode: Callable[[NDArray[Any]], EncodedColumn] = numbers
) -> EncodedColumn:
    """A negative number stands for null. `encode` is given the rest."""
    present = values >= 0
    column = encode(kept := values.compress(present))
    levels = bits.hybrid(present, 1) if len(kept) else bits.repeated_zero(len(values))
    return replace(column, data=_sized(levels) + column.data, nulls=len(values) - len(kept))


def rising(values: NDArray[np.int64]) -> EncodedColumn:
    bounds = _bounds(values[0], values[-1], "<i8")
    return EncodedColumn(INTEGERS["int64"], DELTA_BINARY_PACKED, bits.rising(values), bounds=bounds)


def words(codes: NDArray[Any], choices: Sequence[str]) -> EncodedColumn:
    """The text `choices[code]` for each code."""
    if not len(codes):
        return EncodedColumn(TEXT, PLAIN, b"")
    entries = b"".join(_sized(word.encode()) for word in choices)
    return EncodedColumn(
        TEXT, RLE_DICTIONARY, _indices(codes, int(codes.max())), (len(choices), entries)
    )


def fractions(numerators: NDArray[Any], denominator: int) -> EncodedColumn:
    """Doubles from 0 to 1."""
    entries = (np.arange(denominator + 1) / denominator).astype("<f8")
    indices = _indices(numerators, denominator)
    return EncodedColumn(DOUBLE, RLE_DICTIONARY, indices, (len(entries), entries.tobytes()))


def _indices(codes: NDArray[Any], largest: int) -> bytes:
    width = bits.width_for(largest)
    runs = bits.hybrid(codes, width) if largest else bits.repeated_zero(len(codes))
    return bytes([width]) + runs


def _bounds(low: int, high: int, stored: str) -> tuple[bytes, bytes]:
    return np.array(low, stored).tobytes(), np.array(high, stored).tobytes()


def _sized(data: bytes) -> bytes:
    return len(data).to_bytes(4, "little") + data
