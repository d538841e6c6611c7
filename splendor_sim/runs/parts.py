"""The Parquet parts of a run: plays a chunk of deals into one, and reads one back.

Arrays pass between NumPy and Arrow as bare buffers. pyarrow's own conversions import pandas,
which takes longer than a small run does.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from splendor_sim.engine.recording import Outcomes
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.players.matches import play_match
from splendor_sim.players.stored import KeptActions
from splendor_sim.runs.manifest import Chunk, Manifest
from splendor_sim.runs.settings import RunSettings
from splendor_sim.runs.survey import STAMP_KEY, Stamp, seal
from splendor_sim.runs.tasks import tick

ACTIONS = "actions"
"""The last column of a run that keeps any strategy's actions."""
NULL = -1
_ENCODINGS = (
    (pa.types.is_integer, "DELTA_BINARY_PACKED"),
    (pa.types.is_floating, "BYTE_STREAM_SPLIT"),
)
_KINDS = {"i": pa.types.is_signed_integer, "u": pa.types.is_unsigned_integer}


def play_chunk(manifest: Manifest, earlier: KeptActions, chunk: Chunk) -> tuple[Chunk, bytearray]:
    """A worker's task: plays a chunk, and returns it with the bytes of its part.

    It reads and writes no file. `earlier` has the bots' actions in games that are already stored.
    """
    settings, outcomes = manifest.settings, []
    for lineup, deals in zip(chunk.lineups, _deals_of(settings, chunk).T.copy(), strict=True):
        tick()
        seated = settings.seated(lineup)
        outcomes.append(
            play_match(
                settings.variant,
                seated,
                settings.seed,
                deals,
                first_games=deals * settings.seatings,
                tick=tick,
                position=settings.position,
                keeping=manifest.keeping(seated),
                earlier=earlier,
            )
        )
    return chunk, encode_part(manifest, chunk, outcomes)


def _deals_of(settings: RunSettings, chunk: Chunk) -> NDArray[np.int64]:
    """The chunk's deals, with the shape (laps, line-ups)."""
    laps = np.arange(chunk.laps.start, chunk.laps.stop, dtype=np.int64)
    return laps[:, None] * len(settings.lineups) + np.array(chunk.lineups, np.int64)


def encode_part(manifest: Manifest, chunk: Chunk, outcomes: Sequence[Outcomes]) -> bytearray:
    """The bytes of a part, with its stamp. `outcomes` has an item for each line-up of the chunk."""
    endings = ruleset_of(manifest.settings.variant).endings
    columns = {
        **_who_sat_where(manifest.settings, chunk, outcomes),
        "win_share": arrow_array(_rows([each.twelfths for each in outcomes]) / WHOLE_WIN),
        "ending": arrow_array(_rows([each.ending for each in outcomes]), endings),
    }
    nullable = {*outcomes[0].nullable, ACTIONS}
    for name in manifest.columns:
        values = _rows([each.columns[name] for each in outcomes])
        columns[name] = arrow_array(values, nullable=name in nullable)
    if manifest.keeps_actions:
        nothing = np.full(outcomes[0].twelfths.shape, None)
        kept = [nothing if each.kept_actions is None else each.kept_actions for each in outcomes]
        columns[ACTIONS] = _text_array(_rows(kept).tolist())
    table, file = arrow_batch(columns, nullable), pa.BufferOutputStream()
    with parquet_writer(file, table.schema) as writer:
        writer.write_batch(table)
        stamp = Stamp(manifest.fingerprint, chunk.index, len(chunk.laps))
        writer.add_key_value_metadata({STAMP_KEY: stamp.blank()})
    content = bytearray(file.getvalue())
    seal(content)
    return content


def _who_sat_where(
    settings: RunSettings, chunk: Chunk, outcomes: Sequence[Outcomes]
) -> dict[str, pa.Array]:
    laps, seatings, seats = len(chunk.laps), settings.seatings, settings.variant.players
    deals = _deals_of(settings, chunk).ravel()
    games = (deals * seatings).repeat(seatings) + np.tile(np.arange(seatings), len(deals))
    lineups = np.array(chunk.lineups, np.int16).repeat(seatings * seats)
    labels = list(dict.fromkeys(strategy.label for strategy in settings.strategies))
    codes = np.array([labels.index(strategy.label) for strategy in settings.strategies], np.int32)
    seated = [
        codes[np.array(settings.lineups[lineup])[np.array(played.seatings)]]
        for lineup, played in zip(chunk.lineups, outcomes, strict=True)
    ]
    return {
        "game": arrow_array(games.repeat(seats)),
        "deal": arrow_array(deals.repeat(seatings * seats)),
        "table": arrow_array(np.tile(lineups, laps)),
        "seat": arrow_array(np.tile(np.arange(seats, dtype=np.int16), len(games))),
        "strategy": arrow_array(np.tile(np.ravel(seated), laps), labels),
    }


def _rows(by_lineup: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """One column in the order of the games, in which the line-ups take turns."""
    return (by_lineup[0] if len(by_lineup) == 1 else np.stack(by_lineup, axis=1)).ravel()


def arrow_array(
    values: NDArray[Any], words: Sequence[str] | None = None, nullable: bool = False
) -> pa.Array:
    """A column for Arrow. With `words`, the values index them. If `nullable`, negative is null."""
    values = np.ascontiguousarray(values, None if words is None else np.int32)
    is_valid = _bitmap(values >= 0) if nullable else None
    data = _bitmap(values) if values.dtype == np.bool_ else pa.py_buffer(values)
    array = pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [is_valid, data])
    if words is None:
        return array
    return pa.DictionaryArray.from_arrays(array, _text_array(words), safe=False)


def _text_array(texts: Sequence[str | None]) -> pa.Array:
    encoded = [(text or "").encode(errors="replace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    is_valid = _bitmap(np.array([text is not None for text in texts], bool))
    buffers = [is_valid, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)


def _bitmap(flags: NDArray[np.bool_]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def arrow_batch(columns: dict[str, pa.Array], nullable: Collection[str]) -> pa.RecordBatch:
    schema = pa.schema((name, array.type, name in nullable) for name, array in columns.items())
    return pa.RecordBatch.from_arrays(list(columns.values()), schema=schema)


def parquet_writer(file: object, schema: pa.Schema) -> pq.ParquetWriter:
    """A writer with the settings that suit columns of small whole numbers.

    pyarrow's defaults take nearly twice as long, for files half as large again. Splitting whole
    numbers into byte streams would be a little quicker, but DuckDB 1.3 cannot read that.
    """
    encodings = {
        field.name: encoding
        for field in schema
        for applies, encoding in _ENCODINGS
        if applies(field.type)
    }
    return pq.ParquetWriter(
        file,
        schema,
        use_dictionary=[field.name for field in schema if pa.types.is_dictionary(field.type)],
        column_encoding=encodings,
        compression={"win_share": "lz4", ACTIONS: "zstd"},
        write_statistics=["game"],  # Enough for readers to skip to a game.
        write_batch_size=2**14,
        write_page_checksum=True,
        store_schema=False,  # Readers then give plain text for words, and the stamp stays last.
    )


class Part:
    """The columns of one part as NumPy arrays, each read when it is first asked for.

    Words become their index in `words[column]`, null becomes -1, and shares become twelfths.
    """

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

    def equals(self, other: "Part") -> bool:
        """Whether both hold the same rows."""
        mine, theirs = (each._file.reader.read_all(use_threads=False) for each in (self, other))
        return bool(mine.equals(theirs))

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


def kept_actions(paths: Iterable[Path], games: Collection[int] | None = None) -> KeptActions:
    """Reads the actions that some parts keep: of these games, or of all."""
    kept = {}
    for path in paths:
        with path.open("rb") as file:
            part = Part(file, {})
            places = zip(part["game"].tolist(), part["seat"].tolist(), strict=True)
            for (game, seat), text in zip(places, part.texts(ACTIONS), strict=True):
                if text is not None and (games is None or game in games):
                    kept[game, seat] = list(map(int, re.findall(r"\d{1,9}", text)))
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
