"""Games as a table with a row for each turn, built from the engine's columns."""

import io
import itertools
import json
import mmap
import re
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from splendor_sim.errors import InputError, RunError
from splendor_sim.games.columns import Column, of_seat
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.notation.checking import Logger, follow_legal, variant_of
from splendor_sim.notation.records import Record, read_columns
from splendor_sim.players.registry import kind_of
from splendor_sim.players.rule_list.memory import NO_RULE
from splendor_sim.players.rule_list.player import AIM_COLUMNS, RULE_COLUMNS
from splendor_sim.rendering.render import csv_cell
from splendor_sim.runs.parts import NULL, arrow_array, arrow_batch, parquet_writer
from splendor_sim.runs.replaying import Replayed, RunReplay
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant

if TYPE_CHECKING:
    import polars as pl

RECORDED_TURNS_AT_ONCE = 2**16
CSV_ROWS_AT_ONCE = 2**12
_FIRST = ("game", "move", "seat", "turn", "strategy", "action")
_AFTER_THE_MOVE = ("second_aim_rule",)
_LAST = ("deal", "win_share", "card_level", "card_colour", "card_points")
"""Newer columns go at the end, so that a program which counts the others still finds them."""
_RESERVE = re.compile(r"(own|opponent_\d)_reserve_\d+")

Schema = Mapping[str, Column]


class _Words(dict[str, int]):
    """Gives each new text the next code."""

    def code(self, text: str | None) -> int:
        return NULL if text is None else self.setdefault(text, len(self))


@dataclass
class Turns:
    """Some rows of the table, in pieces that are joined when they are written."""

    schema: Schema
    pieces: list[dict[str, Numbers]] = field(default_factory=list)
    order: Numbers | None = None
    labels: _Words = field(default_factory=_Words)
    reasons: _Words = field(default_factory=_Words)
    colours: _Words = field(default_factory=_Words)

    def values(self, name: str) -> Numbers:
        """One column. Null is negative, and a text is its index in `words`."""
        parts = [
            piece[name] if name in piece else np.full(len(piece["game"]), NULL, np.int16)
            for piece in self.pieces
        ]
        joined = parts[0] if len(parts) == 1 else np.concatenate(parts)
        return joined if self.order is None else joined.take(self.order)

    def words(self, name: str) -> Sequence[str] | None:
        texts = {"strategy": self.labels, "card_colour": self.colours}
        texts |= {each.name: self.reasons for each in RULE_COLUMNS}
        return list(texts[name]) if name in texts else self.schema[name].words or None


class _States:
    """The columns that say how the game stood before each move.

    The engine logs the state after each turn, by seat. The table has it before, from the mover on.
    """

    def __init__(self, variant: Variant) -> None:
        described = ruleset_of(variant).state_log(variant)
        self._of_player = [each for each in described if each.fields[0].startswith("mover.")]
        self._shared = [each for each in described if each not in self._of_player]
        self._players = ["own", *(f"opponent_{nth}" for nth in range(1, variant.players))]

    @cached_property
    def watched(self) -> list[Column]:
        """What the engine must log."""
        return self._shared + [
            replace(
                each,
                name=f"seat_{seat}_{each.name}",
                fields=tuple(of_seat(field, seat) for field in each.fields),
            )
            for seat in range(len(self._players))
            for each in self._of_player
        ]

    @property
    def columns(self) -> list[Column]:
        """What the table gains."""
        return self._shared + [
            replace(each, name=f"{player}_{each.name}")
            for player in self._players
            for each in self._of_player
        ]

    def values(
        self, turns: Mapping[str, Numbers], setups: Mapping[str, Numbers], firsts: Numbers
    ) -> dict[str, Numbers]:
        """Works out the state columns from a log of turns.

        `firsts` has the row of each game's first turn, and `setups` its state before that.
        """

        def before(name: str) -> Numbers:
            shifted = np.roll(turns[name], 1)
            shifted[firsts] = setups[name]
            return shifted

        found, seats = {each.name: before(each.name) for each in self._shared}, len(self._players)
        movers, rows = turns["seat"], np.arange(len(turns["seat"]))
        for each in self._of_player:
            by_seat = np.stack([before(f"seat_{seat}_{each.name}") for seat in range(seats)])
            for nth, player in enumerate(self._players):
                found[f"{player}_{each.name}"] = by_seat[(movers + nth) % seats, rows]
        return found


_states_of = lru_cache(maxsize=16)(_States)


def _columns(variant: Variant) -> list[Column]:
    """The engine's turn log, with the rules that chose a move put before the mover's totals."""
    log = ruleset_of(variant).turn_log(variant)
    totals = [column.name for column in log].index("points")
    return [*log[:totals], *RULE_COLUMNS, *log[totals:]]


def _schema(variants: Collection[Variant], with_state: bool) -> Schema:
    """The table's columns, for games of these variants."""
    schema = {name: Column(name, ()) for name in _FIRST} | _united(map(_columns, variants))
    schema |= {name: schema.pop(name) for name in _AFTER_THE_MOVE if name in schema}
    if with_state:
        schema |= _united(_States(variant).columns for variant in variants)
    return schema | {name: Column(name, (), nullable=True) for name in _LAST}


def _united(groups: Iterable[list[Column]]) -> dict[str, Column]:
    """All the columns. One that some group lacks is null in that group's rows."""
    named = [{column.name: column for column in group} for group in groups]
    return {
        name: column if all(name in other for other in named) else replace(column, nullable=True)
        for group in named
        for name, column in group.items()
    }


def _card_details(variant: Variant, ids: Numbers, colours: _Words) -> dict[str, Numbers]:
    """The level, colour and points of the cards with these ids."""
    cards = sorted(variant.components("cards"), key=lambda card: card["id"])
    rows = [(card["level"], colours.code(card["bonus"]), card["points"]) for card in cards]
    places = np.where(ids < 0, -1, np.searchsorted([card["id"] for card in cards], ids))
    level, colour, points = np.array([*rows, (NULL,) * 3], np.int16).T[:, places]
    return {"card_level": level, "card_colour": colour, "card_points": points}


def run_turns(replay: RunReplay, with_state: bool = False) -> Iterator[Turns]:
    """The table for some games of a run, a batch of games at a time."""
    variant = replay.settings.variant
    states = _States(variant) if with_state else None
    schema = _schema([variant], with_state)
    for batch in replay.batches(states.watched if states else ()):
        turns = Turns(schema)
        for each in batch:
            log = each.log
            games = np.arange(log.numbers.size).repeat(np.diff(log.starts))
            shares = log.outcomes.twelfths.reshape(-1, variant.players) / WHOLE_WIN
            turns.pieces.append(
                {
                    **log.turns,
                    **_who_and_why(each, games, variant.game, turns),
                    **(states.values(log.turns, log.setups, log.starts[:-1]) if states else {}),
                    "deal": log.turns["game"] // replay.settings.seatings,
                    "win_share": shares[games, log.turns["seat"]],
                    **_card_details(variant, log.turns["card"], turns.colours),
                }
            )
        if len(batch) > 1:
            turns.order = np.argsort(turns.values("game"), kind="stable")
        yield turns


def _who_and_why(played: Replayed, games: Numbers, game: str, turns: Turns) -> dict[str, Numbers]:
    """Each turn's strategy and rules, as codes. `games` has the place of its game in the log."""
    (strategies, log), labels, reasons = played, turns.labels, turns.reasons
    seatings = np.array(log.outcomes.seatings)
    member = seatings[games % len(seatings), log.turns["seat"]]
    # A seat without a rule list leaves any byte in the log, so every byte needs an entry.
    codes = np.full((len(strategies), 256), -1, np.int32)
    for index, strategy in enumerate(strategies):
        for rule, text in kind_of(strategy).reasons(strategy, game).items():
            codes[index, rule] = reasons.code(text)
    aims = {name: log.turns[name] for name in AIM_COLUMNS.values()}
    return {
        "strategy": np.array([labels.code(each.label) for each in strategies], np.int32)[member],
        "rule": codes[member, log.turns["rule"]],
        **{name: np.where(aim == NO_RULE, -1, codes[member, aim]) for name, aim in aims.items()},
    }


class _StateLogger(Logger):
    """Follows a record, and adds the state columns to its log."""

    def watched(self) -> Sequence[Column]:
        return _states_of(self.variant).watched

    def at_start(self) -> None:
        self._setup = read_columns(self.game.batch, self.watched(), np.array([self.game.game]))

    def keep_log(self, log: dict[str, Numbers]) -> None:
        super().keep_log(log)
        if not len(log["move"]):
            return
        log |= _states_of(self.variant).values(log, self._setup, np.zeros(1, int))
        # The engine holds a stand-in for a blind reserve that the record does not name.
        rows = np.arange(len(log["card"]))
        named_at = dict(reversed(list(zip(log["card"].tolist(), rows.tolist(), strict=True))))
        for player in self.start.players if self.start else ():
            named_at |= {each.card: -1 for each in player.reserved}
        for name in filter(_RESERVE.fullmatch, log):
            is_named = [named_at.get(card, len(rows)) for card in log[name].tolist()] < rows
            log[name] = np.where(is_named, log[name], NULL)


def recorded_turns(records: Iterable[Record], with_state: bool = False) -> Iterator[Turns]:
    """The table for some legal records, which are read twice. They do not know their deals."""
    schema = _schema(dict.fromkeys(map(variant_of, records)), with_state)
    turns, rows = Turns(schema), 0
    for logged in follow_legal(records, _StateLogger if with_state else Logger):
        record, log, count = logged.record, logged.log, len(logged.record["turns"])
        labels = np.array([turns.labels.code(each) for each in record["strategies"]])
        log["game"] = np.full(count, record["number"], np.int64)
        log["strategy"] = labels[log["seat"]]
        log["rule"] = np.array(
            [turns.reasons.code(turn.get("rule")) for turn in record["turns"]], int
        )
        log["deal"] = np.full(count, NULL, np.int64)
        log["win_share"] = _win_shares(record)[log["seat"]]
        turns.pieces.append(log | _card_details(logged.variant, log["card"], turns.colours))
        rows += count
        if rows >= RECORDED_TURNS_AT_ONCE:
            yield turns
            turns, rows = Turns(schema), 0
    if turns.pieces:
        yield turns


def _win_shares(record: Record) -> Numbers:
    """Gives each seat's share of the win, which is null while the game is in progress."""
    seats = len(record["strategies"])
    if "result" not in record:
        return np.full(seats, NULL, float)
    winners = record["result"]["winners"]
    return np.isin(np.arange(seats), winners) / max(len(winners), 1)


def _arrow_batches(table: Iterable[Turns]) -> Iterator[pa.RecordBatch]:
    for turns in table:
        if any(len(piece["game"]) for piece in turns.pieces):
            nullable = {name for name, column in turns.schema.items() if column.nullable}
            columns = {
                name: arrow_array(turns.values(name), turns.words(name), name in nullable)
                for name in turns.schema
            }
            yield arrow_batch(columns, nullable)


def as_parquet(table: Iterable[Turns]) -> Iterator[bytes]:
    """A Parquet file, one row group at a time."""
    batches, written = _arrow_batches(table), io.BytesIO()
    if (first := next(batches, None)) is None:
        raise InputError("no move has been made, so there is no row to write")
    with parquet_writer(written, first.schema) as writer:
        for batch in itertools.chain([first], batches):
            writer.write_batch(batch)
            yield written.getvalue()
            written.seek(0)  # The writer counts its position itself.
            written.truncate()
    yield written.getvalue()


def as_frame(table: Iterable[Turns]) -> "pl.DataFrame":
    """A Polars frame over a temporary file that is mapped into memory.

    Only the columns that are used then take up memory, and the file goes with the frame.
    """
    import polars as pl

    def with_texts(batch: pa.RecordBatch) -> pa.Table:
        frame = pl.DataFrame(batch).cast({pl.Categorical: pl.String})
        return frame.to_arrow(compat_level=pl.CompatLevel.newest())  # This one needs no copy.

    pieces = map(with_texts, _arrow_batches(table))
    first = next(pieces)
    try:
        with tempfile.TemporaryFile() as file:
            with pa.ipc.new_stream(file, first.schema) as writer:
                for piece in itertools.chain([first], pieces):
                    writer.write_table(piece)
            file.flush()
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    except OSError as error:
        cause = error.strerror or error
        raise RunError(f"cannot keep the turns in {tempfile.gettempdir()}: {cause}") from error
    whole = pa.ipc.open_stream(pa.py_buffer(mapped)).read_all()
    return pl.DataFrame(pl.from_arrow(whole, rechunk=False))


def as_csv(table: Iterable[Turns]) -> Iterator[str]:
    """CSV text, some rows at a time. Polars hangs in a forked process, so it is not used."""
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
