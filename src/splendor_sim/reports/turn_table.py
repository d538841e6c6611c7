"""Games as a table with a row for each turn, built from the engine's columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO

import numpy as np
import pyarrow as pa

from splendor_sim.engine.session import Numbers
from splendor_sim.games import game_named
from splendor_sim.games.layouts import NO_RULE
from splendor_sim.games.variant import Variant
from splendor_sim.play.checking import log_record, variant_of
from splendor_sim.play.records import Record, rules_in_words
from splendor_sim.reports.render import csv_cell
from splendor_sim.runner.replaying import Replayed, RunReplay

ROWS_PER_GROUP = 2**17
_FIRST = ("game", "move", "seat", "turn", "strategy", "action")
_REASONS = ("rule", "aim_rule")


class _Words(dict[str, int]):
    """Gives each new text the next code."""

    def code(self, text: str | None) -> int:
        return -1 if text is None else self.setdefault(text, len(self))


def run_tables(replay: RunReplay) -> Iterator[pa.Table]:
    variant = replay.settings.variant
    for batch in replay.batches():
        labels, reasons = _Words(), _Words()
        logs = [_with_words(each, variant.game, labels, reasons) for each in batch]
        turns = logs[0]
        if len(logs) > 1:
            order = np.argsort(np.concatenate([log["game"] for log in logs]), kind="stable")
            turns = {name: np.concatenate([log[name] for log in logs])[order] for name in turns}
        yield _table(variant, turns, labels, reasons)


def _with_words(played: Replayed, game: str, labels: _Words, reasons: _Words) -> dict[str, Numbers]:
    strategies, log = played
    seatings = np.array(log.outcomes.seatings)
    seating = (np.arange(log.numbers.size) % len(seatings)).repeat(np.diff(log.starts))
    member = seatings[seating, log.turns["seat"]]
    # A seat without a rule list leaves any byte in the log, so every byte needs an entry.
    codes = np.full((len(strategies), 256), -1, np.int32)
    for index, strategy in enumerate(strategies):
        for rule, text in rules_in_words(strategy, game).items():
            codes[index, rule] = reasons.code(text)
    aim = log.turns["aim_rule"]
    return {
        **log.turns,
        "strategy": np.array([labels.code(each.label) for each in strategies], np.int32)[member],
        "rule": codes[member, log.turns["rule"]],
        "aim_rule": np.where(aim == NO_RULE, -1, codes[member, aim]),
    }


def record_tables(records: Iterable[Record]) -> Iterator[pa.Table]:
    """`records` is read twice. If it mixes games, the columns of one are null for another."""
    firsts = {record["game"]: record for record in records}
    schema = pa.unify_schemas([_record_table(record).schema for record in firsts.values()])
    waiting, rows = [schema.empty_table()], 0
    for record in records:
        waiting.append(_record_table(record))
        rows += len(record["turns"])
        if rows >= ROWS_PER_GROUP:
            yield _joined(waiting)
            waiting, rows = waiting[:1], 0
    if rows:
        yield _joined(waiting)


def _joined(tables: Sequence[pa.Table]) -> pa.Table:
    return pa.concat_tables(tables, promote_options="default").combine_chunks()


def _record_table(record: Record) -> pa.Table:
    turns, labels, reasons = log_record(record), _Words(), _Words()
    count = len(record["turns"])
    turns |= {
        "game": np.full(count, record["number"], np.int64),
        "strategy": np.array([labels.code(each) for each in record["strategies"]])[turns["seat"]],
        "rule": np.array([reasons.code(turn.get("rule")) for turn in record["turns"]]),
        "aim_rule": np.full(count, -1),
    }
    return _table(variant_of(record), turns, labels, reasons)


def _table(
    variant: Variant, turns: Mapping[str, Numbers], labels: _Words, reasons: _Words
) -> pa.Table:
    logged = game_named(variant.game).mechanics.turn_log(variant)
    nullable = {column.name for column in logged if column.nullable}
    words: dict[str, Iterable[str]] = {each.name: each.words for each in logged if each.words}
    words |= {"strategy": labels, **dict.fromkeys(_REASONS, reasons)}
    columns = {}
    for name in dict.fromkeys([*_FIRST, *(column.name for column in logged)]):
        values = turns[name]
        nulls = values < 0 if name in nullable else None
        if name in words:
            codes = _array(values.astype(np.int32), nulls)
            choices = pa.array(list(words[name]), pa.string())
            columns[name] = pa.DictionaryArray.from_arrays(codes, choices, safe=False)
        else:
            columns[name] = _array(values, nulls)
    return pa.table(columns)


def _array(values: Numbers, nulls: Numbers | None) -> pa.Array:
    """Without a copy, which `pyarrow.array` makes value by value when it is given a mask."""
    present = None if nulls is None else pa.py_buffer(np.packbits(~nulls, bitorder="little"))
    data = np.packbits(values, bitorder="little") if values.dtype == np.bool_ else values
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [present, pa.py_buffer(data)])


def write_parquet(tables: Iterator[pa.Table], file: IO[bytes]) -> None:
    from pyarrow import parquet

    first = next(tables)
    # Without Arrow's own schema in the file, readers see plain text and not categories.
    with parquet.ParquetWriter(
        file, first.schema, store_schema=False, write_statistics=["game"]
    ) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def csv_pieces(tables: Iterable[pa.Table]) -> Iterator[str]:
    from pyarrow import csv

    for index, table in enumerate(tables):
        for name in ("strategy", *_REASONS):
            column = table[name].combine_chunks()
            texts = pa.array(map(csv_cell, column.dictionary.to_pylist()), pa.string())
            table = table.set_column(
                table.column_names.index(name), name, texts.take(column.indices)
            )
        sink = pa.BufferOutputStream()
        csv.write_csv(table, sink, csv.WriteOptions(include_header=not index))
        yield sink.getvalue().to_pybytes().decode()
