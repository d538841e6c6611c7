"""What a turn of a record says happened, and the refusals that it can meet."""

from collections.abc import Mapping, Sequence
from typing import Any

from splendor_sim.files.values import shown

Json = dict[str, Any]

TURN_KEYS = (
    *("seat", "privileges", "replenished", "action", "tokens", "cells", "card", "blind", "paid"),
    *("revealed", "joker", "ability_cell", "stolen", "royal", "returned", "noble"),
)
"""In the order of play. Any other key of a turn is a note."""
_TURN_KEYS = frozenset(TURN_KEYS)


class Foul(Exception):
    """What is wrong with a record, and the number of the rule that says so, if one does."""

    def __init__(self, reason: str, rule: int | None = None) -> None:
        super().__init__(reason)
        self.rule = rule


class Unsaid(Foul):
    """The turn stops short of something that the rules ask for."""


def require(condition: object, reason: str, rule: int | None = None) -> None:
    if not condition:
        raise Foul(reason, rule)


class Claims:
    """One turn of a record. Each key is taken as it is needed, so those left do not belong."""

    omits_the_obvious = False
    """If set, it may leave out the usual payment, and any choice that has one legal answer."""
    names_the_draw = True
    """If not, it does not say which card fills the market."""

    def __init__(self, turn: object, tokens: Sequence[str]) -> None:
        if not isinstance(turn, dict):
            raise Foul(f"a turn must be an object, not {shown(turn)}")
        self.given, self._tokens = turn, tokens
        self.left = left = turn.copy()
        self.seat, self.rule = left.pop("seat", None), left.pop("rule", None)
        if not (all(left.values()) and _TURN_KEYS.issuperset(left)):
            self.left = {key: left[key] for key in _TURN_KEYS & left.keys() if _is_given(left[key])}

    def take(self, key: str) -> Any:
        return self.left.pop(key, None)

    def needed(self, key: str, reason: str, rule: int) -> Any:
        try:
            return self.left.pop(key)
        except KeyError:
            raise Unsaid(self.lacks(key, reason), rule) from None

    def listed(self, key: str) -> list[Any]:
        values = self.left.pop(key, [])
        if not isinstance(values, list):
            raise Foul(f"{key} must be a list, not {shown(values)}")
        return values

    def next_of(self, key: str, reason: str, rule: int) -> Any:
        """The next value of a key that is a list only when it has several."""
        value = self.needed(key, reason, rule)
        if not isinstance(value, list):
            return value
        if value[1:]:
            self.left[key] = value[1:]
        return value[0]

    def counts(self, key: str, rule: int) -> list[int]:
        given, counts = self.left.pop(key, {}), [0] * len(self._tokens)
        if not isinstance(given, dict):
            raise Foul(f'{key} must be an object such as {{"red": 2}}, not {shown(given)}')
        for name, count in given.items():
            if type(count) is int and 0 < count < 1000 and name in self._tokens:
                counts[self._tokens.index(name)] = count
            elif count is not None and not (type(count) is int and 0 <= count < 1000):
                raise Foul(f"{key} has {shown(count)} where a count of tokens should be")
            elif count:
                place_among(self._tokens, name, rule)
        return counts

    def refuse_the_rest(self, rules: Mapping[str, int]) -> None:
        for key in (each for each in TURN_KEYS if _is_given(self.left.get(each))):
            raise Foul(f"{self.quoted(key)}, but none is due in this turn", rules.get(key))

    def in_words(self, counts: Sequence[int]) -> str:
        named = zip(self._tokens, counts, strict=False)
        return ", ".join(f"{count} {name}" for name, count in named if count) or "nothing"

    # These word a refusal in the terms in which the turn was written.

    def lacks(self, key: str, reason: str) -> str:
        return f"{reason}, but the turn has no {key!r}"

    def out_of_turn(self, due: int, again: str) -> str:
        return f"seat {due} is to play{again}, but 'seat' is {shown(self.seat)}"

    def quoted(self, key: str) -> str:
        return f"{key!r} is {shown(self.left[key])}"

    def named(self, noun: str, component: int) -> str:
        return f"{noun} {component}"

    def cells(self, *cells: Sequence[int]) -> str:
        return shown(cells[0] if len(cells) == 1 else list(cells))


def without_blanks(turn: Mapping[str, Any]) -> Json:
    """Other tools write `false`, `""` or `[]` for what did not happen."""
    return {key: value for key, value in turn.items() if key not in _TURN_KEYS or _is_given(value)}


def _is_given(value: object) -> bool:
    if isinstance(value, dict):
        return any(value.values())
    return bool(value) or type(value) is int


def place_among(words: Sequence[str], word: object, rule: int) -> int:
    if word not in words:
        raise Foul(f"{shown(word)} is not one of {', '.join(words)}", rule)
    return words.index(word)
