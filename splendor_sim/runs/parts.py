"""Encodes the results of games as the bytes of one Parquet part."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from splendor_sim.engine.recording import Outcomes
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.players.external.stored_actions import KeptActions
from splendor_sim.players.matches import play_match
from splendor_sim.players.registry import keeps_actions
from splendor_sim.runs.manifest import Chunk
from splendor_sim.runs.parquet import columns
from splendor_sim.runs.parquet.file import parquet_file
from splendor_sim.runs.settings import RunSettings
from splendor_sim.runs.survey import KEY, Stamp, seal
from splendor_sim.runs.tasks import tick

KEPT_ACTIONS = "actions"
"""The last column of a run that has a plain bot or a program, and of no other."""


def deals_of(settings: RunSettings, chunk: Chunk) -> NDArray[np.int64]:
    """The chunk's deals, with the shape (laps, line-ups)."""
    laps = np.arange(chunk.laps.start, chunk.laps.stop, dtype=np.int64)
    return laps[:, None] * len(settings.lineups) + np.array(chunk.lineups, np.int64)


def encode_part(
    settings: RunSettings,
    fingerprint: str,
    names: Sequence[str],
    chunk: Chunk,
    outcomes: Sequence[Outcomes],
) -> bytearray:
    """`outcomes` has an item for each line-up of the chunk, and `names` picks from its columns."""
    endings = ruleset_of(settings.variant).endings
    part = {
        **_who_sat_where(settings, chunk, outcomes),
        "win_share": columns.fractions(_rows([each.twelfths for each in outcomes]), WHOLE_WIN),
        "ending": columns.words(_rows([each.ending for each in outcomes]), endings),
    }
    for name in names:
        encode = columns.numbers_or_nulls if name in outcomes[0].nullable else columns.numbers
        part[name] = encode(_rows([each.columns[name] for each in outcomes]))
    if keeps_actions(settings.strategies):
        part[KEPT_ACTIONS] = _kept_actions(outcomes)
    rows = chunk.deals * settings.seatings * settings.variant.players
    stamp = Stamp(fingerprint, chunk.index, len(chunk.laps))
    content = parquet_file(part, rows, {KEY: stamp.blank()})
    seal(content)
    return content


def _who_sat_where(
    settings: RunSettings, chunk: Chunk, outcomes: Sequence[Outcomes]
) -> dict[str, columns.EncodedColumn]:
    laps, seatings, seats = len(chunk.laps), settings.seatings, settings.variant.players
    deals = deals_of(settings, chunk).ravel()
    games = (deals * seatings).repeat(seatings) + np.tile(np.arange(seatings), len(deals))
    lineups = np.array(chunk.lineups, np.int16).repeat(seatings * seats)
    labels = list(dict.fromkeys(strategy.label for strategy in settings.strategies))
    codes = np.array([labels.index(strategy.label) for strategy in settings.strategies], np.int16)
    seated = [
        codes[np.array(settings.lineups[lineup])[np.array(played.seatings)]]
        for lineup, played in zip(chunk.lineups, outcomes, strict=True)
    ]
    return {
        "game": columns.rising(games.repeat(seats)),
        "deal": columns.rising(deals.repeat(seatings * seats)),
        "table": columns.numbers(np.tile(lineups, laps)),
        "seat": columns.numbers(np.tile(np.arange(seats, dtype=np.int16), len(games))),
        "strategy": columns.words(np.tile(np.ravel(seated), laps), labels),
    }


def _kept_actions(outcomes: Sequence[Outcomes]) -> columns.EncodedColumn:
    """Each foreign seat's actions as text, such as `31 40 2`, and null for the other seats."""
    nothing = np.full(outcomes[0].twelfths.shape, None)
    rows = _rows([nothing if each.kept_actions is None else each.kept_actions for each in outcomes])
    is_kept = np.array([actions is not None for actions in rows])
    texts = [" ".join(map(str, actions)) for actions in rows[is_kept]]
    codes = np.where(is_kept, is_kept.cumsum() - 1, -1)
    return columns.numbers_or_nulls(codes, partial(columns.words, choices=texts))


def _rows(by_lineup: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """One column in the order of the games, in which the line-ups take turns."""
    return (by_lineup[0] if len(by_lineup) == 1 else np.stack(by_lineup, axis=1)).ravel()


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


def play_chunk(
    settings: RunSettings, fingerprint: str, names: list[str], earlier: KeptActions, chunk: Chunk
) -> tuple[Chunk, bytearray]:
    outcomes = []
    for lineup, deals in zip(chunk.lineups, deals_of(settings, chunk).T.copy(), strict=True):
        tick()
        outcomes.append(
            play_match(
                settings.variant,
                settings.seated(lineup),
                settings.seed,
                deals,
                first_games=deals * settings.seatings,
                tick=tick,
                position=settings.position,
                earlier=earlier,
            )
        )
    return chunk, encode_part(settings, fingerprint, names, chunk, outcomes)
