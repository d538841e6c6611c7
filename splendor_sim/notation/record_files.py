"""Reads files of game records, as JSON or in the short notation, and picks games by number."""

import bisect
import json
import numbers
import re
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

from splendor_sim.errors import InputError
from splendor_sim.files.tables import json_hint
from splendor_sim.files.text import read_text
from splendor_sim.files.values import shown
from splendor_sim.notation.checking import Follower, follow, is_game_number, variant_of
from splendor_sim.notation.names import as_it_looks
from splendor_sim.notation.turns import without_blanks
from splendor_sim.notation.typed_games import LineError, is_typed, records_of, typed_games

MAX_BYTES = 250_000_000
MAX_TYPED_BYTES = 20_000_000

# Files that were joined end to end keep their byte-order marks.
_BETWEEN = re.compile(r"[\s,\ufeff]*")


GameNumbers = int | str | Iterable[int]

_NUMBER = r"\s*([0-9][0-9_]{0,18})\s*"
_SPAN = re.compile(f"{_NUMBER}(?:[-\N{EN DASH}]{_NUMBER})?")


@dataclass(frozen=True)
class Selection:
    """The numbers of some games."""

    spans: tuple[range, ...]
    """They are in order, and do not touch."""

    def __contains__(self, number: int) -> bool:
        after = bisect.bisect(self.spans, number, key=lambda span: span.start)
        return after > 0 and number in self.spans[after - 1]

    @property
    def count(self) -> int:
        return sum(span.stop - span.start for span in self.spans)


def select(games: GameNumbers) -> Selection:
    """Reads a number, some numbers, or text such as `17`, `0-999` or `3,17,40-49`."""
    spans: list[range] = []
    for span in sorted(_spans(games), key=lambda span: span.start):
        if spans and span.start <= spans[-1].stop:
            spans[-1] = range(spans[-1].start, max(spans[-1].stop, span.stop))
        else:
            spans.append(span)
    if not spans:
        raise InputError("no games are asked for")
    return Selection(tuple(spans))


def _spans(games: GameNumbers) -> Iterator[range]:
    if isinstance(games, str):
        yield from (_parse(part, games) for part in as_it_looks(games).split(","))
    elif isinstance(games, range) and games.step == 1 and 0 <= games.start < games.stop:
        yield games
    else:
        for number in games if isinstance(games, Iterable) else [games]:
            if not isinstance(number, numbers.Integral) or int(number) < 0:
                raise InputError(f"{shown(number)} is not a game's number")
            yield range(int(number), int(number) + 1)


def _parse(part: str, whole: str) -> range:
    # In `0-1,000` the comma groups digits, and reading it as a list would give other games.
    if (match := _SPAN.fullmatch(part)) and not re.match(r"\s*0\d", part):
        first, last = (int(each.replace("_", "")) for each in (match[1], match[2] or match[1]))
        if first <= last:
            return range(first, last + 1)
    raise InputError(f"{shown(whole)} does not name games; write 17, 0-999 or 3,17,40-49")


def _number(text: str) -> int | float:
    """Reads 3.0 as 3, which is how tools that hold numbers as floats write it."""
    value = float(text)
    return int(value) if value.is_integer() else value


_DECODER = json.JSONDecoder(parse_float=_number, parse_constant=lambda name: None)


class RecordFile(ABC):
    """Some games to check with `faults`, and then to iterate over.

    A game without a `number` gets its place in the file, from 0.
    """

    def __init__(self, path: str | PathLike[str], text: str, wanted: Selection | None) -> None:
        self._path, self._text, self._wanted = path, text, wanted
        self.count = 0
        """How many games `faults` has checked."""

    @abstractmethod
    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Yields the wanted games. Call it only once `faults` has found none."""

    @abstractmethod
    def _verdicts(self) -> Iterator[tuple[int, str | None]]:
        """Yields the number of each wanted game, and its first fault if it has one."""

    def faults(self) -> Iterator[str]:
        """Checks the wanted games, and yields a line for each that is not legal."""
        self.count, seen = 0, set()
        for number, fault in self._verdicts():
            self.count += 1
            if fault:
                yield f"{self._path}, {fault}"
            if self._wanted:
                seen.add(number)
        for span in self._wanted.spans if self._wanted else ():
            if not any(number in span for number in seen):
                last = f" to {span[-1]}" if span[1:] else ""
                raise InputError(f"{self._path} has no game with the number {span.start}{last}")
        if not self.count:
            raise InputError(f"{self._path}: there are no games in it")


def open_record_file(path: str | PathLike[str], wanted: Selection | None = None) -> RecordFile:
    return record_file_of(path, read_text(path, MAX_BYTES), wanted)


def record_file_of(
    path: str | PathLike[str], text: str, wanted: Selection | None = None
) -> RecordFile:
    """Tells from a file's text whether it is JSON or the short notation. `path` only names it."""
    text = text.rstrip()
    if not is_typed(text):
        return _JsonFile(path, text, wanted)
    if len(text) > MAX_TYPED_BYTES:
        raise InputError(f"{path}: the short notation has a limit of {MAX_TYPED_BYTES:,} bytes")
    return _TypedFile(path, text, wanted)


def given_records(records: Iterable[object], wanted: Selection | None = None) -> RecordFile:
    """Treats records that were passed in Python as the lines of a file, which copies them."""
    try:
        text = "\n".join(json.dumps(record, default=_as_json) for record in records)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"a record holds only what JSON can: {error}") from None
    return _JsonFile("the records given", text, wanted)


def _as_json(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if not hasattr(value, "tolist"):
        raise TypeError(f"not a {type(value).__name__}")
    return value.tolist()  # NumPy's numbers and arrays.


class _TypedFile(RecordFile):
    """Games in the short notation. Checking them is what turns them into records."""

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (record for record in self._read if isinstance(record, dict))

    def _verdicts(self) -> Iterator[tuple[int, str | None]]:
        try:
            games = [
                g for g in typed_games(self._text) if not self._wanted or g.number in self._wanted
            ]
        except LineError as fault:
            raise InputError(f"{self._path}, {fault}") from None
        self._read = records_of(games)
        for game, record in zip(games, self._read, strict=True):
            yield game.number, str(record) if isinstance(record, LineError) else None


class _JsonFile(RecordFile):
    """JSON games: one to a line, indented or in an array. Only the text is kept in memory."""

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for _, record in self._wanted_games():
            ruleset = variant_of(record).ruleset
            record["turns"] = [without_blanks(turn, ruleset) for turn in record["turns"]]
            yield record

    def _verdicts(self) -> Iterator[tuple[int, str | None]]:
        lines: deque[int] = deque()
        unreadable = []

        def readable_games() -> Iterator[dict[str, Any]]:
            try:
                for line, record in self._wanted_games():
                    lines.append(line)
                    yield record
            except InputError as error:
                unreadable.append(error)

        for followed in follow(readable_games(), Follower):
            line, fault = lines.popleft(), followed.fault
            yield followed.record["number"], f"line {line}: {fault}" if fault else None
        if unreadable:
            raise unreadable[0]

    def _wanted_games(self) -> Iterator[tuple[int, Any]]:
        for place, (line, record) in enumerate(self._values()):
            if not isinstance(record, dict) or not record.keys() & {"format", "turns"}:
                raise InputError(
                    f"{self._path}, line {line}: this is not a game record, "
                    "which is a JSON object with 'turns'"
                )
            if record.get("format") is None:
                record["format"] = 1
            if record.get("number") is None:
                record["number"] = place
            number = record["number"]
            if not self._wanted or (is_game_number(number) and number in self._wanted):
                yield line, record

    def _values(self) -> Iterator[tuple[int, Any]]:
        """Yields each JSON value of the file, with the line on which it starts."""
        text, line, counted = self._text, 1, 0
        start, end = self._skip(0), len(text)
        if text.startswith("[", start) and text.endswith("]"):
            start, end = self._skip(start + 1), end - 1
        while start < end:
            line, counted = line + text.count("\n", counted, start), start
            try:
                value, stop = _DECODER.raw_decode(text, start)
            except json.JSONDecodeError as error:
                reason = "it is cut short" if error.pos == len(text) else error.msg.lower()
                place = f"{self._path}, line {error.lineno}, column {error.colno}"
                reason = reason.removesuffix(" at") + json_hint(error)
                raise InputError(f"{place}: not JSON: {reason}") from None
            except RecursionError:
                raise InputError(f"{self._path}, line {line}: it is nested too deeply") from None
            except ValueError:
                raise InputError(f"{self._path}, line {line}: a number is far too long") from None
            yield line, value
            start = self._skip(stop)

    def _skip(self, start: int) -> int:
        between = _BETWEEN.match(self._text, start)
        assert between is not None
        return between.end()
