"""Reads tokens, cards and prizes as people write them, such as `red 2: 5 black`."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.values import plain_words, shown, whole_number
from splendor_sim.notation.wording import LETTERS, counts_in, listed, printed_name
from splendor_sim.variants.catalogue import Row
from splendor_sim.variants.spellings import column_meant, word_meant

LONGEST_NAME = 200
_MOST = 999
_WORD = re.compile(r"(?<![^\s,:])-\d+|\d+(?:\.\d+)?|[^\W\d_]+|[,;:]")
_ID = re.compile(r"\s*(?:#|id)\s*(\d{1,9})\s*", re.IGNORECASE)
_FILLERS = {"and", "x", "a", "the", "with", "for", "gem", "gems", "token", "tokens", "card"}
_FILLERS |= {"cards", "bonus", "bonuses", "free", "nothing", "turn", "noble", "royal"}
_SAME = {"yellow": "gold", "golds": "gold", "colourless": "none", "colorless": "none"}
_SAME |= {"grey": "none", "gray": "none", "cost": ":", "costs": ":", "needs": ":", ";": ","}
_SAME |= {"extra": "extra_turn", "again": "extra_turn", "take": "take_token", "l": "level"}
_SAME |= {"scroll": "privilege", ":": ":", ",": ","}
_COUNTED = ("points", "crowns", "level")


def words_in(text: str, place: str) -> list[str]:
    """Numbers, commas, colons and words, each word in its usual spelling."""
    if len(text) > LONGEST_NAME:
        raise InputError(f"{place}: {shown(text)} is longer than {LONGEST_NAME} characters")
    found = (word.casefold() for word in _WORD.findall(text.replace("\u00d7", " ")))
    return [_usual(word) for word in found if word not in _FILLERS]


def _usual(word: str) -> str:
    if word in _SAME or _is_number(word):
        return _SAME.get(word, word)
    for spelling in (word, word.removesuffix("s")):
        for meant in (word_meant(spelling), column_meant(spelling)):
            if meant in (*LETTERS, *_COUNTED):
                return meant
    return word_meant(word)


def _is_number(word: str) -> bool:
    return word[-1:].isdecimal()


def read_counts(value: object, kinds: Sequence[str], place: str) -> dict[str, int]:
    """`"2 red, 1 gold"`, a list of such texts, or `{ red = 2, gold = 1 }`."""
    if isinstance(value, Mapping):
        value = [
            f"{whole_number(count, 0, _MOST, f'{place}: {shown(kind)}')} {kind}"
            for kind, count in value.items()
        ]
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = ", ".join(value)
    if not isinstance(value, str):
        raise InputError(f'{place}: write counts such as "2 red, 1 blue", not {shown(value)}')
    words = [word for word in words_in(value, place) if word != ":"]
    return _counts([] if words == ["none"] else words, kinds, f"{place}, in {shown(value)}")


def _counts(words: Sequence[str], kinds: Sequence[str], place: str) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for phrase in " ".join(words).split(","):
        parts = phrase.split()
        for word in parts:
            if not _is_number(word) and word not in kinds:
                raise unknown("colour", word, kinds, place)
        if parts and _is_number(parts[-1]):
            parts.reverse()
        numbers = [_is_number(word) for word in parts]
        if any(numbers) and (numbers[-1] or not numbers[0] or (True, True) in pairwise(numbers)):
            raise InputError(f"{place}: put one number before each colour, as in 2 red, 1 blue")
        for before, word in pairwise(["", *parts]):
            if word in kinds:
                number = before if _is_number(before) else 1
                counts[word] += whole_number(number, 0, _MOST, f"{place}: {word}")
    return {kind: counts[kind] for kind in kinds if counts[kind]}


class Shelf:
    """The components of one kind. Each can be named once."""

    def __init__(self, noun: str, rows: Sequence[Row]) -> None:
        self.noun, self.rows = noun, rows
        self.places: dict[int, str] = {}
        """Where each one that has been taken was named."""
        self._kinds = [kind for kind in LETTERS if kind in rows[0]]
        self._words = {
            row[key]: key for row in rows for key in ("ability", "bonus") if key in row
        } | ({"none": "bonus"} if "bonus" in rows[0] else {})

    def take(self, name: object, place: str, level: int | None = None) -> Row:
        """`level` chooses between cards that the name fits equally."""
        found = self.matching(name, place)
        found = [row for row in found if row.get("level") == level] or found
        check_alike(found, name, self.noun, place)
        for row in found:
            if row["id"] not in self.places:
                self.places[row["id"]] = place
                return row
        first = self.places[found[0]["id"]].rpartition(", line ")[2]
        also = f", also on line {first}" if first.isdecimal() else ""
        raise InputError(f"{place}: the {self.noun} {shown(name)} is there twice{also}")

    def matching(self, name: object, place: str) -> list[Row]:
        if (number := self._id_in(name)) is not None:
            if found := [row for row in self.rows if row["id"] == number]:
                return found
            raise InputError(f"{place}: no {self.noun} has the id {shown(number)}")
        if not isinstance(name, str) or not plain_words(name):
            example = printed_name(self.rows[-1])
            raise InputError(f'{place}: name a {self.noun} as in "{example}", not {shown(name)}')
        readings = list(self._readings(words_in(name, place), f"{place}, in {shown(name)}"))
        found = [row for row in self.rows if any(not _misses(row, each) for each in readings)]
        if not found:
            nearest = sorted(self.rows, key=lambda row: _distance(row, readings, name))
            raise InputError(f"{place}: no {self.noun} is {shown(name)}; {_offer(nearest[:2])}")
        # Where one card has no points and another has some, to give none means the first.
        silent = all("points" not in each for each in readings) and self._kinds
        plain = [row for row in found if silent and not row["points"]]
        return plain if plain and len({row.get("bonus") for row in found}) == 1 else found

    def showing(self, name: str, place: str) -> list[Row]:
        """Those that fit a name without a cost, such as `red 2`."""
        words = words_in(name, place)
        face = {} if ":" in words else self._face(words, place)
        return [row for row in self.rows if "bonus" in face and not _misses(row, face)]

    def _id_in(self, name: object) -> int | None:
        if isinstance(name, int) and not isinstance(name, bool):
            return name
        # Where nothing has a cost, a bare number in quotes is the points.
        marked = f"#{name}" if self._kinds and str(name).strip().isdecimal() else str(name)
        return int(match[1]) if (match := _ID.fullmatch(marked)) else None

    def _readings(self, words: list[str], place: str) -> Iterator[Row]:
        """Without a colon, the cost may start at any word."""
        if not self._kinds:
            yield self._face(words, place)
        elif ":" in words:
            colon = words.index(":")
            cost = [word for word in words[colon:] if word != ":"]
            yield {**self._face(words[:colon], place), **self._cost(cost, place)}
        else:
            for start in range(len(words)):
                with suppress(InputError):
                    yield {**self._face(words[:start], place), **self._cost(words[start:], place)}

    def _cost(self, words: Sequence[str], place: str) -> Row:
        return {**dict.fromkeys(self._kinds, 0), **_counts(words, self._kinds, place)}

    def _face(self, words: Sequence[str], place: str) -> Row:
        """What the words say of a card, but for its cost."""
        face: dict[str, int | str] = {}
        rest = list(words)
        while rest:
            word = rest.pop(0)
            value: int | str = word
            if word == "level" and rest and _is_number(rest[0]):
                key, value = word, whole_number(rest.pop(0), 0, _MOST, f"{place}: the level")
            elif _is_number(word):
                key = rest.pop(0) if rest and rest[0] in ("points", "crowns") else "points"
                value = whole_number(word, 0, _MOST, f"{place}: the number of {key}")
            elif word in ("crowns", "double"):
                key, value = ("crowns", 1) if word == "crowns" else ("bonus_count", 2)
            elif word in self._words:
                key = self._words[word]
            elif word in ",:":
                continue
            else:
                raise unknown("word", word, [*self._words, *_COUNTED, "double"], place)
            if face.setdefault(key, value) != value:
                raise InputError(f"{place}: the {key} is given twice; the cost follows a colon")
        return face


def check_alike(found: Sequence[Row], name: object, noun: str, place: str) -> None:
    """A name may fit several components only if they are printed alike."""
    if len({(row.get("level"), printed_name(row)) for row in found}) > 1:
        raise InputError(f"{place}: {shown(name)} fits {len(found)} {noun}s; {_offer(found[:3])}")


def _misses(row: Row, reading: Row) -> int:
    return sum(row.get(key) != value for key, value in reading.items())


def _distance(row: Row, readings: Sequence[Row], name: str) -> tuple[int, float]:
    alike = difflib.SequenceMatcher(None, name.casefold(), printed_name(row)).ratio()
    return min((_misses(row, each) for each in readings), default=0), -alike


def _offer(rows: Sequence[Row]) -> str:
    names = listed([f'"{printed_name(row)}"' for row in rows])
    return f"did you mean {' or '.join(names.rsplit(' and ', 1))}?"


def counts_text(counts: Mapping[str, int]) -> str:
    return ", ".join(counts_in(counts))
