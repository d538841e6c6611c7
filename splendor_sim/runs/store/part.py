"""The columns of one Parquet part, read when first asked for.

Arrow's buffers are viewed directly: its own conversions to NumPy import pandas, which takes
longer than a small report does.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.runs.store.encoding import KEPT_ACTIONS

NULL = -1
_KINDS = {"i": pa.types.is_signed_integer, "u": pa.types.is_unsigned_integer}


class Part:
    """Words become their index in `words[column]`, null becomes -1, and shares become twelfths."""

    def __init__(self, file: BinaryIO, words: dict[str, Sequence[str]]) -> None:
        self._file = pq.ParquetFile(
            file, read_dictionary=list(words), pre_buffer=False, page_checksum_verification=True
        )
        self._words = words
        self._read: dict[str, NDArray[Any]] = {}
        self.names: list[str] = self._file.schema.names
        self.rows: int = self._file.metadata.num_rows

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._read:
            column = self._file.reader.read_column(self.names.index(name))
            chunks = [self._decoded(name, chunk) for chunk in column.chunks]
            self._read[name] = chunks[0] if len(chunks) == 1 else np.concatenate(chunks)
        return self._read[name]

    def texts(self, name: str) -> list[str | None]:
        return list(self._file.reader.read_column(self.names.index(name)).to_pylist())

    def _decoded(self, name: str, chunk: pa.Array) -> NDArray[Any]:
        if name in self._words:
            codes = [self._words[name].index(word) for word in chunk.dictionary.to_pylist()]
            indices = _values(chunk.indices)
            if codes == list(range(len(codes))):
                return indices.astype(np.int16)
            return np.array(codes, np.int16).take(indices)
        values = _values(chunk)
        if name == "win_share":
            # Exact, since 12 times the nearest float to a third is 4.
            twelfths = np.empty(len(values), np.int16)
            np.multiply(values, WHOLE_WIN, out=twelfths, casting="unsafe")
            return twelfths
        if chunk.null_count:
            filled: NDArray[Any] = values | (_bits(chunk, 0).view(np.int8) - 1)
            return filled
        return values


def kept_actions(paths: Iterable[Path]) -> dict[tuple[int, int], list[int]]:
    """Those of the foreign strategies in some parts, by game and seat."""
    kept = {}
    for path in paths:
        with path.open("rb") as file:
            part = Part(file, {})
            places = zip(part["game"].tolist(), part["seat"].tolist(), strict=True)
            for place, text in zip(places, part.texts(KEPT_ACTIONS), strict=True):
                if text is not None:
                    kept[place] = list(map(int, re.findall(r"\d{1,9}", text)))
    return kept


def _values(array: pa.Array) -> NDArray[Any]:
    if pa.types.is_boolean(array.type):
        return _bits(array, 1)
    kind = next((kind for kind, holds in _KINDS.items() if holds(array.type)), "f")
    values = np.frombuffer(array.buffers()[1], f"{kind}{array.type.byte_width}")
    return values[array.offset : array.offset + len(array)]


def _bits(array: pa.Array, buffer: int) -> NDArray[np.bool_]:
    bits = np.unpackbits(np.frombuffer(array.buffers()[buffer], np.uint8), bitorder="little")
    return bits[array.offset : array.offset + len(array)].view(np.bool_)
