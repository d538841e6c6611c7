"""Reads tokens, boards, cards and tiles as people type them, such as `red 2: 5 black`."""

import difflib
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.values import plain_words, shown, whole_number
from splendor_sim.notation.wording import (
    EMPTY_CELL,
    LETTERS,
    Board,
    cost_text,
    legend,
    listed,
    printed_name,
)
from splendor_sim.variants.catalogue import Row
from splendor_sim.variants.spellings import column_meant, word_meant
from splendor_sim.variants.variant import Variant

LONGEST_NAME = 200
_MOST = 999

_LINE_BREAK = re.compile(r"[\v\x85\u2028\u2029]")
_BLANK = re.compile(r"[^\S\n]|[\u115f\u1160\u2800\u3164\uffa0]")
_INVISIBLE = re.compile(
    r"[\xad\u034f\u061c\u17b4\u17b5\u180b-\u180f\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff"
    r"\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
"""With `_JOINER`, the characters that Unicode calls default-ignorable."""
_JOINER = re.compile(r"(?<![^\x00-\x7f])[\u200c\u200d\ufe00-\ufe0f]+")
"""After a character outside ASCII these are kept, since they shape emoji and some scripts."""

_WORD = re.compile(r"(?<![^\s,:])-\d+|\d+(?:\.\d+)?|[^\W\d_]+|[,;:]")
_ID = re.compile(r"\s*(?:#|id)\s*(\d{1,9})\s*", re.IGNORECASE)
_FILLERS = {"and", "x", "a", "the", "with", "for", "gem", "gems", "token", "tokens", "card"}
_FILLERS |= {"cards", "bonus", "bonuses", "free", "nothing", "turn", "noble", "royal"}
_SAME = {"yellow": "gold", "golds": "gold", "colourless": "none", "colorless": "none"}
_SAME |= {"grey": "none", "gray": "none", "cost": ":", "costs": ":", "needs": ":", ";": ","}
_SAME |= {"extra": "extra_turn", "again": "extra_turn", "take": "take_token", "l": "level"}
_SAME |= {"scroll": "privilege", ":": ":", ",": ","}
_POWERS = {
    "discard_two": re.compile(r"(?:\bdiscards?\s+)?\b2\s*([a-z]+)\s+cards\b", re.IGNORECASE),
    "ability": re.compile(r"\b(free[ _]+level[ _]*[12])\b", re.IGNORECASE),
    "power": re.compile(r"^\s*([a-z][a-z _]{3,}?(?:2|[a-z]))\s*(?::|$)", re.IGNORECASE),
}
"""For the columns of the expansions, the phrase of a name that gives each."""
_COUNTED = ("points", "crowns", "level")
_NUMBERS = {"one": "1", "two": "2", "three": "3"}
_TOKEN_OF_LETTER: dict[str, str | None] = {letter: token for token, letter in LETTERS.items()}
_TOKEN_OF_LETTER |= {"U": "blue", "Y": "gold", "*": "gold", EMPTY_CELL: None, "-": None, "_": None}


def as_it_looks(text: str) -> str:
    """Makes every kind of space a plain one, and drops the marks that cannot be seen.

    Phones, chat programs and word processors put these in without the writer knowing.
    """
    text = _BLANK.sub(" ", _LINE_BREAK.sub("\n", text))
    return text if text.isascii() else _JOINER.sub("", _INVISIBLE.sub("", text))


def words_in(text: str, place: str) -> list[str]:
    """Splits text into numbers, commas, colons and words, each word in its usual spelling."""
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


def spelt_out(text: str) -> str:
    """Expands the short notation's letters: `2k1w` is `2 black 1 white`, and `rr` is `red red`."""

    def spelt(found: re.Match[str]) -> str:
        tokens = [_TOKEN_OF_LETTER.get(letter) for letter in found[0].upper()]
        if all(tokens) and word_meant(found[0]) not in LETTERS:
            return f" {' '.join(map(str, tokens))} "
        return _NUMBERS.get(found[0].casefold(), found[0])

    return " ".join(re.sub(r"(?:[^\W\d_]|\$)+", spelt, text.rstrip(".")).split())


def items_in(text: str) -> list[str]:
    """Splits a list that has `/`, `;`, `|` or line ends between its items, or each in quotes."""
    items = []
    for line in text.split("\n"):
        for item in re.findall(r'["“”]([^"“”]*)["“”]', line) or re.split("[/;|]", line):
            items += re.split(r",(?=[^,:]*:)", item) if item.count(":") > 1 else [item]
    return [tidy for item in items if (tidy := item.strip(" ,[]-*"))]


def read_counts(value: object, kinds: Sequence[str], place: str) -> dict[str, int]:
    """Reads tokens from `"2 red, 1 gold"`, a list of such texts, or `{ red = 2, gold = 1 }`."""
    if isinstance(value, Mapping):
        value = [
            f"{whole_number(count, 0, _MOST, f'{place}: {shown(kind)}')} {kind}"
            for kind, count in value.items()
        ]
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = ", ".join(value)
    if not isinstance(value, str):
        raise InputError(f'{place}: write counts such as "2 red, 1 blue", not {shown(value)}')
    words = [word for word in words_in(as_it_looks(value), place) if word != ":"]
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


def read_board(value: object, side: int, tokens: Sequence[str], place: str) -> Board:
    """Reads a board from a list of rows, or from one text with a row on each line."""
    key, rows = legend(tokens), value
    if isinstance(value, str):
        rows = [row for row in as_it_looks(value).splitlines() if row.strip()]
    if not isinstance(rows, list) or len(rows) != side:
        raise InputError(f"{place}: `board` must be {side} rows of {side} letters ({key})")
    board = []
    for number, row in enumerate(rows, 1):
        text = as_it_looks(" ".join(map(str, row)) if isinstance(row, list) else str(row))
        at = f"{place}: row {number} of the board, {shown(text)},"
        cells = read_cells(text, tokens, at)
        if len(cells) != side:
            raise InputError(f"{at} has {len(cells)} cells, not {side}; use {key}")
        board.append(tuple(cells))
    return tuple(board)


def read_cells(text: str, tokens: Sequence[str], place: str) -> list[str | None]:
    """Reads a run of tokens, by letter or by name. An empty cell is None."""
    cells: list[str | None] = []
    for word in re.findall(r"[^\s,|]+", text):
        meant = words_in(word, place)
        if len(meant) == 1 and meant[0] in tokens:
            cells += meant
        elif set(word.upper()) <= _TOKEN_OF_LETTER.keys():
            cells += (_TOKEN_OF_LETTER[letter] for letter in word.upper())
        else:
            raise InputError(f"{place} has {shown(word)}; use {legend(tokens)}")
    return cells


class ComponentNames:
    """Finds the cards, or the tiles of one kind, of a variant by name, and names them.

    A name has a face (colour, points and marks) and a cost. `place` opens any error message.
    """

    def __init__(self, variant: Variant, kind: str) -> None:
        self.noun, self._rows = re.sub("ie$", "y", kind[:-1]), variant.components(kind)
        self._by_id = {row["id"]: row for row in self._rows}
        self._kinds = [kind for kind in (*LETTERS, "other") if kind in self._rows[0]]
        self._words = {
            row[key]: key for row in self._rows for key in ("ability", "bonus") if key in row
        } | ({"none": "bonus"} if "bonus" in self._rows[0] else {})
        self._has_powers = variant.is_expanded
        self._alike = Counter((row.get("bonus"), cost_text(row)) for row in self._rows)
        self._cached_matching = lru_cache(maxsize=1024)(self.matching)

    def matching(self, name: object, place: str) -> list[Row]:
        """Lists all that fit a name or an id. If none does, the error offers the nearest."""
        if (number := self._id_in(name)) is not None:
            if number in self._by_id:
                return [self._by_id[number]]
            raise InputError(f"{place}: no {self.noun} has the id {shown(number)}")
        if not isinstance(name, str) or not plain_words(name):
            example = printed_name(self._rows[-1])
            raise InputError(f'{place}: name a {self.noun} as in "{example}", not {shown(name)}')
        words, powers = self._split(name, place)
        plain_readings = self._readings(words, f"{place}, in {shown(name)}")
        readings = (
            [{**each, **powers} for each in plain_readings] if words or not powers else [powers]
        )
        found = [row for row in self._rows if any(not _misses(row, each) for each in readings)]
        if not found:
            nearest = sorted(self._rows, key=lambda row: _distance(row, readings, name))
            raise InputError(f"{place}: no {self.noun} is {shown(name)}; {_offer(nearest[:2])}")
        # Where one card has no points and another has some, to give none means the first.
        silent = all("points" not in each for each in readings) and self._kinds and not powers
        plain = [row for row in found if silent and not row["points"]]
        return plain if plain and len({row.get("bonus") for row in found}) == 1 else found

    def check_alike(self, found: Sequence[Row], name: object, place: str) -> None:
        """Refuses a name that fits several components, unless they are printed alike."""
        if len({(row.get("level"), row.get("orient"), printed_name(row)) for row in found}) > 1:
            fits = f"fits {len(found)} {self.noun}s"
            raise InputError(f"{place}: {shown(name)} {fits}; {_offer(found[:3])}")

    def read(self, name: str, place: str, likely: Collection[int]) -> int:
        """Finds the id for a name in the short notation, preferring one of the `likely` ids.

        Any other is still returned, so that the rules can say what is wrong with it.
        """
        found = self._cached_matching(spelt_out(name), place)
        return self._one([row for row in found if row["id"] in likely] or found, name, place)

    def read_offered(self, name: str, place: str, offered: Collection[int]) -> int:
        """As `read`, but among the few cards on offer a face without a cost is enough."""
        spelt, found = spelt_out(name), list[Row]()
        has_number = any(map(str.isdigit, spelt))
        for lookup in (self._showing, self._cached_matching):
            with suppress(InputError):
                found += (row for row in lookup(spelt, place) if row["id"] in offered)
            if found and has_number:
                break  # `red 3` is a face, though it could also be a cost.
        if not has_number:  # Names leave out 0 points.
            found = [row for row in found if not row["points"]] or found
        return self._one(found, name, place) if found else self.read(name, place, ())

    def written(self, component: int) -> str:
        """Names a component so that it reads back: as printed, or by id if that is unclear."""
        row = self._by_id[component]
        name, cost = printed_name(row), cost_text(row)
        if cost and self._alike[row.get("bonus"), cost] == 1:
            return name
        with suppress(InputError):
            if self._cached_matching(name, "") == [row]:
                return name
        return f"#{component}"

    def quoted(self, component: int) -> str:
        """Names a component for an error message."""
        return f'the {self.noun} "{printed_name(self._by_id[component])}"'

    def _one(self, found: Sequence[Row], name: str, place: str) -> int:
        distinct = list({row["id"]: row for row in found}.values())
        self.check_alike(distinct, name, place)
        return int(distinct[0]["id"])

    def _showing(self, name: str, place: str) -> list[Row]:
        """Lists the cards that fit a name without a cost, such as `red 2`."""
        words, powers = self._split(name, place)
        has_cost = ":" in words or self._first_count(words) < len(words)
        face = {} if has_cost else {**self._face(words, place), **powers}
        return [row for row in self._rows if "bonus" in face and not _misses(row, face)]

    def _split(self, name: str, place: str) -> tuple[list[str], Row]:
        """Splits a name into its plain words, and the columns that its other phrases give."""
        words, powers = words_in(name, place), dict[str, str]()
        if not self._has_powers:
            return words, powers
        for title in {row["name"] for row in self._rows if "tile" in row and "name" in row}:
            if title and plain_words(name).startswith(plain_words(title)):
                powers["name"] = max(title, powers.get("name", ""), key=len)
        name = name.strip()[len(powers.get("name", "")) :]
        for column, phrase in _POWERS.items():
            if column in self._rows[0] and (found := phrase.search(name)):
                value = plain_words(found[1]) if column != "discard_two" else _usual(found[1])
                powers[column] = value.replace("draw_2", "draw_two")
                name = name.replace(found[0], ":" * (column == "power"))
        words = words_in(name, place)
        if "bonus" in self._rows[0] and words[:1] == ["gold"]:
            words[0], powers["ability"] = "none", "two_gold"
        return [] if words == [":"] else words, powers

    def _id_in(self, name: object) -> int | None:
        if isinstance(name, int) and not isinstance(name, bool):
            return name
        # Where nothing has a cost, a bare number in quotes is the points.
        marked = f"#{name}" if self._kinds and str(name).strip().isdecimal() else str(name)
        return int(match[1]) if (match := _ID.fullmatch(marked)) else None

    def _readings(self, words: list[str], place: str) -> Iterator[Row]:
        """Yields each way to understand a name, as the columns that a component must have."""
        if not self._kinds or ("other" in self._kinds and {":", *self._kinds}.isdisjoint(words)):
            yield self._face(words, place)
        elif ":" in words:
            colon = words.index(":")
            cost = [word for word in words[colon:] if word != ":"]
            yield {**self._face(words[:colon], place), **self._cost(cost, place)}
        else:
            for start in self._cost_starts(words):
                with suppress(InputError):
                    yield {**self._face(words[:start], place), **self._cost(words[start:], place)}

    def _first_count(self, words: Sequence[str]) -> int:
        """Finds the first number that stands before a colour, or else the end of the words."""
        for index, (word, after) in enumerate(pairwise(words)):
            if _is_number(word) and after in self._kinds and words[:index][-1:] != ["level"]:
                return index
        return len(words)

    def _cost_starts(self, words: Sequence[str]) -> range:
        """Says where the cost may begin in a name without a colon.

        A number before a colour is part of the cost. The exceptions are costs that are written
        another way, as in `red 2 black 5` and `red 2 kkkkk`.
        """
        count = self._first_count(words)
        rest = words[count + 1 :]
        is_other_way = count > 0 and len(rest) > 1 and (_is_number(rest[-1]) or rest[0] == rest[1])
        return range(min(count + 1 + is_other_way, len(words)))

    def _cost(self, words: Sequence[str], place: str) -> Row:
        return {**dict.fromkeys(self._kinds, 0), **_counts(words, self._kinds, place)}

    def _face(self, words: Sequence[str], place: str) -> Row:
        """Reads what some words say of a component, apart from its cost."""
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


@lru_cache(maxsize=32)
def names_of(variant: Variant, kind: str) -> ComponentNames:
    return ComponentNames(variant, kind)


def _misses(row: Row, reading: Row) -> int:
    return sum(row.get(key) != value for key, value in reading.items())


def _distance(row: Row, readings: Sequence[Row], name: str) -> tuple[int, float]:
    alike = difflib.SequenceMatcher(None, name.casefold(), printed_name(row)).ratio()
    return min((_misses(row, each) for each in readings), default=0), -alike


def _offer(rows: Sequence[Row]) -> str:
    names = listed([f'"{printed_name(row)}"' for row in rows])
    return f"did you mean {' or '.join(names.rsplit(' and ', 1))}?"
