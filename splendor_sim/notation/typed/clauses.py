"""Cuts a typed line into clauses, each of which starts with a keyword such as `take` or `pay`."""

import re
from functools import cache
from typing import NamedTuple

from splendor_sim.errors import InputError
from splendor_sim.notation.positions.boards import TOKEN_OF_LETTER
from splendor_sim.notation.positions.names import read_counts
from splendor_sim.notation.wording import LETTERS
from splendor_sim.variants.spellings import word_meant

ACTIONS = ("take", "buy", "reserve", "pass")
OPENING = ("privilege", "replenish", *ACTIONS)
"""A move starts with one of these. They come in this order, and one action ends them."""
LONGEST_MOVE = 1000
_CELL = r"[a-z][1-9]"

_SPELLINGS = {
    "privilege": r"(?:(?:spends?|spent|uses?)\s+(?:(?:an?|\d)\s+)?)?(?:privileges?|priv|scrolls?)"
    r"(?:\s+(?:on|for))?",
    "replenish": r"(?:replenish(?:es|ed)?|refill(?:s|ed)?)(?:\s+the\s+board)?",
    "take": r"takes?|took",
    "buy": r"buys?|bought|purchases?",
    "reserve": r"reserve[sd]?|res",
    "pass": r"pass(?:es|ed)?",
    "resign": r"resign(?:s|ed)?",
    "pay": r"pays?|paid|paying",
    "as": r"as",
    "steal": r"steals?|stole",
    "royal": r"royals?",
    "return": r"return(?:s|ed|ing)?|(?:puts?|gives?|gave)\s+back|discard(?:s|ed)?|drops?",
    "noble": r"(?:(?:receives?|gets?)\s+(?:the\s+|a\s+)?)?nobles?",
    "new": r"new(?:\s+card)?|reveal(?:s|ed|ing)?|turn(?:s|ed)?\s+up",
}
_ARROW = r"-+>|=>|\N{RIGHTWARDS ARROW}|[\N{EN DASH}\N{EM DASH}]>"
_GOLD = rf"(?:(?:takes?|took|with)\s+)?(?:(?:an?|1|the)\s+)?gold|with(?=\s+{_CELL}\b)"
_NAMING = ("buy", "reserve", "new", "royal")
"""These name a card, whose abilities are spelt like keywords."""
_ONE_TOKEN = (
    r"(?=[\s:]+(?:(?:1|an?|the|token|gem)\s+)*(?!(?:an?|the|tokens?|gems?)\b)"
    r"[a-z]+\d?\b(?!\s*[:\d]))"
)
_FROM_THE_RESERVE = re.compile(
    r"\bfrom\s+(?:\w+\s+)?(?:reserve|hand)\b|(?:(?<=buy\s)|(?<=buys\s))reserved\b", re.IGNORECASE
)
_ENDS = re.compile(r"^[\s,;:=]+|(?:[\s,;:+]|\b(?:and|then|with)\b)+$", re.IGNORECASE)
_NUMBERS = {"one": "1", "two": "2", "three": "3"}


class Clause(NamedTuple):
    keyword: str
    text: str


def split_line(line: str) -> tuple[str, list[Clause]]:
    """What stands before the first keyword, and the clauses."""
    if len(line) > LONGEST_MOVE:
        raise InputError(f"a move has at most {LONGEST_MOVE:,} characters")
    line = _FROM_THE_RESERVE.sub("", " ".join(line.split()))
    keywords: list[str] = []
    texts, start = [], 0
    while True:
        naming = bool(keywords) and keywords[-1] in _NAMING
        found = _keywords(naming, naming and "reserve" in keywords).search(line, start)
        texts.append(_ENDS.sub("", line[start : found.start() if found else None]))
        if not found:
            return texts[0], list(map(Clause, keywords, texts[1:]))
        keyword, start = str(found.lastgroup), found.end()
        if keyword == "take" and "buy" in keywords:
            keyword = "ability"
        keywords.append("new" if keyword == "arrow" else keyword)


@cache
def _keywords(naming: bool, reserving: bool) -> re.Pattern[str]:
    spellings = {"gold": _GOLD} if reserving else {}
    after = {"take": _ONE_TOKEN, "steal": _ONE_TOKEN, "privilege": rf"(?=\s*{_CELL}\b)"}
    words = (
        rf"(?P<{keyword}>\b(?:{spelling})(?![^\W\d]){after.get(keyword, '') * naming})"
        for keyword, spelling in (spellings | _SPELLINGS).items()
    )
    return re.compile("|".join([f"(?P<arrow>{_ARROW})", *words]), re.IGNORECASE)


def spelt_out(text: str) -> str:
    """With the board's letters as words: `2k1w` is `2 black 1 white`, and `rr` is `red red`."""

    def spelt(found: re.Match[str]) -> str:
        tokens = [TOKEN_OF_LETTER.get(letter) for letter in found[0].upper()]
        if all(tokens) and word_meant(found[0]) not in LETTERS:
            return f" {' '.join(map(str, tokens))} "
        return _NUMBERS.get(found[0].casefold(), found[0])

    return " ".join(re.sub(r"(?:[^\W\d_]|\$)+", spelt, text.rstrip(".")).split())


def counts_of(clause: Clause, tokens: tuple[str, ...]) -> dict[str, int]:
    return read_counts(spelt_out(clause.text), tokens, clause.keyword)
