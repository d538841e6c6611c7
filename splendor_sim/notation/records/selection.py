"""Which games are wanted, by number."""

import bisect
import numbers
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from splendor_sim.errors import InputError
from splendor_sim.files.values import shown

GameNumbers = int | str | Iterable[int]

_NUMBER = r"\s*([0-9][0-9_]{0,18})\s*"
_SPAN = re.compile(f"{_NUMBER}(?:[-\N{EN DASH}]{_NUMBER})?")


@dataclass(frozen=True)
class Selection:
    spans: tuple[range, ...]
    """In order, and apart."""

    def __contains__(self, number: int) -> bool:
        after = bisect.bisect(self.spans, number, key=lambda span: span.start)
        return after > 0 and number in self.spans[after - 1]

    @property
    def count(self) -> int:
        return sum(span.stop - span.start for span in self.spans)


def select(games: GameNumbers) -> Selection:
    """A number, some numbers, or text such as `17`, `0-999` or `3,17,40-49`."""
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
        yield from (_parse(part, games) for part in games.split(","))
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
