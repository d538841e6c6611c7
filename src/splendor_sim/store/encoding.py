"""Outcomes as the bytes of a Parquet part.

Arrow is handed NumPy's buffers directly: `pyarrow.array` would copy some, and import pandas.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from splendor_sim.games import game_named
from splendor_sim.play.outcomes import WHOLE_WIN, Outcomes
from splendor_sim.store import stamps
from splendor_sim.store.layout import Chunk
from splendor_sim.store.settings import RunSettings


def deals_of(settings: RunSettings, chunk: Chunk) -> NDArray[np.int64]:
    """The chunk's deals, with the shape (laps, tables)."""
    laps = np.arange(chunk.laps.start, chunk.laps.stop, dtype=np.int64)
    return laps[:, None] * len(settings.tables) + np.array(chunk.tables, np.int64)


def encode_part(
    settings: RunSettings, fingerprint: str, chunk: Chunk, outcomes: Sequence[Outcomes]
) -> bytearray:
    """`outcomes` has an item for each of the chunk's tables."""
    table = _table(settings, chunk, outcomes)
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(sink, table.schema, **_options(table)) as writer:
        writer.write_table(table, row_group_size=table.num_rows)
        stamp = stamps.Stamp(fingerprint, chunk.index, len(chunk.laps))
        writer.add_key_value_metadata({stamps.KEY: stamp.blank()})
    content = bytearray(sink.getvalue())
    stamps.seal(content)
    return content


def _options(table: pa.Table) -> dict[str, Any]:
    words = ["strategy", "ending", "win_share"]
    integers = [field.name for field in table.schema if pa.types.is_integer(field.type)]
    return {
        "store_schema": False,
        "compression": "none",
        "use_dictionary": words,
        "column_encoding": dict.fromkeys(integers, "DELTA_BINARY_PACKED"),
        "write_statistics": False,
    }


def _table(settings: RunSettings, chunk: Chunk, outcomes: Sequence[Outcomes]) -> pa.Table:
    laps, seatings, seats = len(chunk.laps), settings.seatings, settings.variant.players
    deals = deals_of(settings, chunk).ravel()
    games = (deals[:, None] * seatings + np.arange(seatings)).ravel()
    labels = list(dict.fromkeys(strategy.label for strategy in settings.strategies))
    codes = np.array([labels.index(strategy.label) for strategy in settings.strategies], np.int32)
    seated = [
        codes[np.array(settings.tables[table])[np.array(played.seatings)]]
        for table, played in zip(chunk.tables, outcomes, strict=True)
    ]
    first = outcomes[0]
    columns = {
        "game": _numbers(games.repeat(seats)),
        "deal": _numbers(deals.repeat(seatings * seats)),
        "table": _numbers(np.tile(np.array(chunk.tables, np.int32).repeat(seatings * seats), laps)),
        "seat": _numbers(np.tile(np.arange(seats, dtype=np.int32), len(games))),
        "strategy": _words(np.tile(np.ravel(seated), laps), labels),
        "win_share": _numbers(_rows([each.twelfths for each in outcomes]) / WHOLE_WIN),
        "ending": _words(
            _rows([each.ending for each in outcomes]), game_named(settings.variant.game).endings
        ),
    }
    for name in first.columns:
        values = _rows([each.columns[name] for each in outcomes])
        columns[name] = _numbers(values, values >= 0 if name in first.nullable else None)
    fields = [pa.field(name, each.type, name in first.nullable) for name, each in columns.items()]
    return pa.Table.from_arrays(list(columns.values()), schema=pa.schema(fields))


def _rows(by_table: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """One column in the order of the games, in which the tables take turns."""
    return (by_table[0] if len(by_table) == 1 else np.stack(by_table, axis=1)).ravel()


def _bitmap(flags: NDArray[np.bool_]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def _numbers(values: NDArray[Any], present: NDArray[np.bool_] | None = None) -> pa.Array:
    buffers = [
        None if present is None else _bitmap(present),
        _bitmap(values) if values.dtype == np.bool_ else pa.py_buffer(values),
    ]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _words(codes: NDArray[Any], words: Sequence[str]) -> pa.Array:
    encoded = [word.encode() for word in words]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    dictionary = pa.StringArray.from_buffers(
        len(words), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))
    )
    return pa.DictionaryArray.from_arrays(_numbers(codes), dictionary, safe=False)
