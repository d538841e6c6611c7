"""Games as a table with a row for each turn, built from the engine's columns."""

import functools
import itertools
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from splendor_sim.errors import InputError
from splendor_sim.games.columns import Column
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.notation.checking import Logger, follow_legal, variant_of
from splendor_sim.notation.records import Record
from splendor_sim.players.registry import kind_of
from splendor_sim.players.rule_list.memory import NO_RULE
from splendor_sim.players.rule_list.player import AIM_COLUMNS, RULE_COLUMNS
from splendor_sim.rendering.render import csv_cell
from splendor_sim.runs.parquet import columns
from splendor_sim.runs.parquet.file import RowGroup, parquet_pieces
from splendor_sim.runs.replaying import Replayed, RunReplay
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant
from splendor_sim.viewer.turn_states import TurnStates

RECORDED_TURNS_AT_ONCE = 2**16
CSV_ROWS_AT_ONCE = 2**12
_FIRST = ("game", "move", "seat", "turn", "strategy", "action")
_LAST = ("second_aim_rule",)
"""Newer columns go at the end, so that a program which counts the others still finds them."""

Schema = Mapping[str, Column]


class _Words(dict[str, int]):
    """Gives each new text the next code."""

    def code(self, text: str | None) -> int:
        return -1 if text is None else self.setdefault(text, len(self))


@dataclass
class Turns:
    """Some rows of the table, in pieces that are joined when they are written."""

    schema: Schema
    pieces: list[dict[str, Numbers]] = field(default_factory=list)
    order: Numbers | None = None
    labels: _Words = field(default_factory=_Words)
    reasons: _Words = field(default_factory=_Words)

    def values(self, name: str) -> Numbers:
        parts = [
            piece[name] if name in piece else np.full(len(piece["game"]), -1, np.int16)
            for piece in self.pieces
        ]
        joined = parts[0] if len(parts) == 1 else np.concatenate(parts)
        return joined if self.order is None else joined.take(self.order)

    def words(self, name: str) -> Sequence[str] | None:
        texts = {"strategy": self.labels, **{each.name: self.reasons for each in RULE_COLUMNS}}
        return list(texts[name]) if name in texts else self.schema[name].words or None


def _columns(variant: Variant) -> list[Column]:
    """The rules that made a move stand between the move and the totals that it left."""
    log = ruleset_of(variant).turn_log(variant)
    totals = [column.name for column in log].index("points")
    return [*log[:totals], *RULE_COLUMNS, *log[totals:]]


def _schema(variants: Iterable[Variant]) -> Schema:
    """Where games are mixed, the columns that only one of them has are null for the others."""
    logs = [{column.name: column for column in _columns(variant)} for variant in variants]
    schema = {name: Column(name, ()) for name in _FIRST}
    for log in logs:
        for name, column in log.items():
            everywhere = all(name in other for other in logs)
            schema[name] = column if everywhere else replace(column, nullable=True)
    last = {name: schema.pop(name) for name in _LAST if name in schema}
    return schema | last


def run_turns(replay: RunReplay, with_state: bool = False) -> Iterator[Turns]:
    variant = replay.settings.variant
    states = TurnStates(variant) if with_state else None
    schema = {
        **_schema([variant]),
        **{each.name: each for each in (states.columns if states else ())},
    }
    for batch in replay.batches(states.watched if states else ()):
        turns = Turns(schema)
        for each in batch:
            piece = _with_words(each, variant.game, turns.labels, turns.reasons)
            turns.pieces.append(piece | (states.values(each.log) if states else {}))
        if len(batch) > 1:
            turns.order = np.argsort(turns.values("game"), kind="stable")
        yield turns


def _with_words(played: Replayed, game: str, labels: _Words, reasons: _Words) -> dict[str, Numbers]:
    strategies, log = played
    seatings = np.array(log.outcomes.seatings)
    seating = (np.arange(log.numbers.size) % len(seatings)).repeat(np.diff(log.starts))
    member = seatings[seating, log.turns["seat"]]
    # A seat without a rule list leaves any byte in the log, so every byte needs an entry.
    codes = np.full((len(strategies), 256), -1, np.int32)
    for index, strategy in enumerate(strategies):
        for rule, text in kind_of(strategy).reasons(strategy, game).items():
            codes[index, rule] = reasons.code(text)
    aims = {name: log.turns[name] for name in AIM_COLUMNS.values()}
    return {
        **log.turns,
        "strategy": np.array([labels.code(each.label) for each in strategies], np.int32)[member],
        "rule": codes[member, log.turns["rule"]],
        **{name: np.where(aim == NO_RULE, -1, codes[member, aim]) for name, aim in aims.items()},
    }


def recorded_turns(records: Iterable[Record]) -> Iterator[Turns]:
    """`records` is read twice."""
    schema = _schema(map(variant_of, {record["game"]: record for record in records}.values()))
    turns, rows = Turns(schema), 0
    for logged in follow_legal(records, Logger):
        record, log, count = logged.record, logged.log, len(logged.record["turns"])
        labels = np.array([turns.labels.code(each) for each in record["strategies"]])
        log["game"] = np.full(count, record["number"], np.int64)
        log["strategy"] = labels[log["seat"]]
        log["rule"] = np.array(
            [turns.reasons.code(turn.get("rule")) for turn in record["turns"]], int
        )
        turns.pieces.append(log)
        rows += count
        if rows >= RECORDED_TURNS_AT_ONCE:
            yield turns
            turns, rows = Turns(schema), 0
    if turns.pieces:
        yield turns


def _row_group(turns: Turns) -> RowGroup:
    encoded = {}
    for name, described in turns.schema.items():
        values, words = turns.values(name), turns.words(name)
        encode: Callable[[Numbers], columns.EncodedColumn] = columns.numbers
        if words is not None:
            encode = functools.partial(columns.words, choices=words)
        elif name == "game" and (values[1:] >= values[:-1]).all():
            encode = columns.rising
        encoded[name] = (
            columns.numbers_or_nulls(values, encode) if described.nullable else encode(values)
        )
    return encoded, len(values)


def as_parquet(table: Iterable[Turns]) -> Iterator[bytes]:
    filled = (turns for turns in table if any(len(piece["game"]) for piece in turns.pieces))
    if (first := next(filled, None)) is None:
        raise InputError("no move has been made, so there is no row to write")
    return parquet_pieces(map(_row_group, itertools.chain([first], filled)), {})


def as_csv(table: Iterable[Turns]) -> Iterator[str]:
    """Not by Polars, which hangs in a forked process and dies on a processor without AVX2."""
    for index, turns in enumerate(table):
        if index == 0:
            yield ",".join(turns.schema) + "\n"
        coded = [_csv_cells(turns, name) for name in turns.schema]
        for start in range(0, len(coded[0][1]), CSV_ROWS_AT_ONCE):
            rows = slice(start, start + CSV_ROWS_AT_ONCE)
            padded = np.hstack([cells.take(codes[rows], axis=0) for cells, codes in coded])
            padded[:, -1] = ord("\n")
            yield padded[padded != 0].tobytes().decode()


def _csv_cells(turns: Turns, name: str) -> tuple[Numbers, Numbers]:
    """Each distinct cell as bytes, padded with zeros up to its comma, and the cell of each row."""
    values, words = turns.values(name), turns.words(name)
    distinct = np.unique(values)

    def cell(value: int) -> bytes:
        if value < 0 and turns.schema[name].nullable:
            return b""
        text = json.dumps(value) if words is None else _quoted(words[value])
        return text.encode(errors="replace")

    cells = np.array(list(map(cell, distinct.tolist())))[:, None].view(np.uint8)
    commas = np.full((len(cells), 1), ord(","), np.uint8)
    return np.hstack([cells, commas]), np.searchsorted(distinct, values).astype(np.int32)


def _quoted(word: str) -> str:
    text: str = csv_cell(word)
    return text if re.fullmatch(r'[^,"\r\n]+', text) else '"' + text.replace('"', '""') + '"'
