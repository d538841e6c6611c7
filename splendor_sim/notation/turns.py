"""One turn of a game, and its form in a JSON record. docs/records.md describes the keys."""

from collections.abc import Mapping
from functools import cache
from types import MappingProxyType
from typing import Any, NamedTuple

from splendor_sim.games.ruleset import base_ruleset
from splendor_sim.games.steps import RecordKey
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import Variant

Json = dict[str, Any]

ACTION_KEYS = ("action", "tokens", "cells", "card", "blind")
_KEYS_OF_STEP = {"start": ("seat",), "action": ACTION_KEYS, "draw": ("revealed",)}
_NOTHING: Mapping[str, Any] = MappingProxyType({})


class Turn(NamedTuple):
    """What one player did in one turn, or has done so far. Cards and tiles are given by id."""

    ruleset: str
    """The `Variant.ruleset` of its game, whose steps give its keys."""
    seat: int
    action: str | None = None
    """`take`, `buy`, `reserve` or `pass`. It is None in a turn that has not come so far."""
    card: int | None = None
    blind: bool = False
    """Whether the card was reserved from a deck."""
    level: int | None = None
    """The deck of a blind reserve whose `card` is not known."""
    tokens: Mapping[str, int] = _NOTHING
    """The gems taken from the bank."""
    paid: Mapping[str, int] = _NOTHING
    returned: Mapping[str, int] = _NOTHING
    revealed: int | None = None
    """The card that filled the gap in the market."""
    replenished: tuple[str, ...] | None = None
    """The tokens that refilled the board. It is empty if they have yet to be drawn."""
    choices: Mapping[str, tuple[Any, ...]] = _NOTHING
    """What was picked at each other step, in order, under the record key of that step."""
    rule: str | None = None
    """The rule of a rule list that chose the action."""

    @classmethod
    def from_json(cls, variant: Variant, keys: Mapping[str, Any]) -> "Turn":
        """Reads a turn of a record that has been found legal."""
        get, picked, choices = keys.get, _picked_keys(variant.ruleset), {}
        for name in picked.keys() & keys.keys():
            if is_given(value := keys[name]):
                is_list = picked[name].form == "list" or picked[name].most > 1
                choices[name] = tuple(value) if is_list and type(value) is list else (value,)
        action, card, revealed, drawn = map(get, ("action", "card", "revealed", "replenished"))
        card = card if type(card) is int else None
        is_unknown = card is None and action == "reserve"
        return cls(
            variant.ruleset,
            keys["seat"],
            action,
            card,
            is_unknown or get("blind") is True,
            get("level") if is_unknown else None,
            get("tokens") or _NOTHING,
            get("paid") or _NOTHING,
            get("returned") or _NOTHING,
            revealed if type(revealed) is int else None,
            () if drawn is True else tuple(drawn) if drawn else None,
            choices,
            get("rule"),
        )

    def to_json(self) -> Json:
        """Writes the keys that apply, in the order of play."""
        keys: Json = dict(zip(self._fields, self, strict=True))
        for name, values in self.choices.items():
            is_list = len(values) > 1 or _picked_keys(self.ruleset)[name].form == "list"
            keys[name] = list(values) if is_list else values[0]
        keys["blind"] = self.blind or None
        if self.replenished is not None:
            keys["replenished"] = list(self.replenished) or True
        order = _written_keys(self.ruleset)
        return {name: value for name in order if (value := keys.get(name)) or value == 0}

    def with_card_hidden(self, level: int) -> "Turn":
        """Turns a blind reserve into what the other players see of it."""
        return self._replace(card=None, level=level)


def is_given(value: object) -> bool:
    """Says whether a key has a value. Tools write `false`, `""` or `[]` for what did not happen."""
    if isinstance(value, dict):
        return any(value.values())
    return bool(value) or type(value) is int


@cache
def _keys_in_order(ruleset: str) -> tuple[str, ...]:
    steps = base_ruleset(ruleset).steps
    keys = (key for step in steps for key in _KEYS_OF_STEP.get(step.name, [step.key.name]))
    return tuple(dict.fromkeys(filter(None, keys)))


@cache
def _written_keys(ruleset: str) -> tuple[str, ...]:
    return (*_keys_in_order(ruleset), "rule", "level")


@cache
def _picked_keys(ruleset: str) -> Mapping[str, RecordKey]:
    return {step.key.name: step.key for step in base_ruleset(ruleset).steps if step.key.field}


@cache
def keys_of_play() -> frozenset[str]:
    """Gives the keys that say what was played, in any game. Other keys of a turn are notes."""
    return frozenset(key for game in GAME_NAMES for key in _keys_in_order(game))


def without_blanks(turn: Mapping[str, Any]) -> Json:
    """Drops the keys of play that have no value."""
    of_play = keys_of_play()
    return {key: value for key, value in turn.items() if key not in of_play or is_given(value)}
