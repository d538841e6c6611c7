"""One turn of a game, and its form in a JSON record. docs/records.md describes the keys."""

from collections.abc import Mapping
from functools import cache
from types import MappingProxyType
from typing import Any, NamedTuple

from splendor_sim.games.ruleset import base_ruleset
from splendor_sim.games.steps import RecordKey, Step
from splendor_sim.notation.position import cards_by_id, deck_at, deck_number, level_and_orient
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import Variant

Json = dict[str, Any]

_KEYS_OF_STEP = {
    "start": ("seat",),
    "action": ("action", "tokens", "cells", "card", "blind"),
    "draw": ("revealed",),
    "discard": ("gold_cards", "discarded"),
    "copy": ("copy", "copy_double"),
}
_PART_ACTIONS = {"free": "free", "conquest": "conquer"}
"""The keys whose values are parts of a turn, each with the `action` of such a part."""
_NAMES_A_CARD = ("card", "place", "from", "to", "remove")
_NOTHING: Mapping[str, Any] = MappingProxyType({})


class Turn(NamedTuple):
    """What one player did in one turn, or has done so far. Cards and tiles are given by id.

    A free card and a conquest are parts of a turn that are `Turn`s themselves, whose `action` is
    `free` or `conquer`.
    """

    ruleset: str
    """The `Variant.ruleset` of its game, whose steps give its keys."""
    seat: int
    action: str | None = None
    """`take`, `buy`, `reserve` or `pass`. It is None in a turn that has not come so far."""
    card: int | None = None
    blind: bool = False
    """Whether the card was reserved from a deck."""
    blind_deck: int | None = None
    """The deck of a blind reserve whose `card` is not known, counted from 1."""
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

    @property
    def free(self) -> tuple["Turn", ...]:
        """The free cards that its own purchase brought."""
        return self.choices.get("free", ())

    @property
    def conquest(self) -> "Turn | None":
        conquest: Turn | None = self.choices.get("conquest", (None,))[0]
        return conquest

    @property
    def parts(self) -> tuple["Turn", ...]:
        """The turn itself, then its free cards, its conquest and the free cards of that."""
        return (self, *self.free, *(self.conquest.parts if self.conquest else ()))

    @property
    def gained(self) -> list[int]:
        """The cards that the player came to own, in order."""
        return [p.card for p in self.parts if p.card is not None and p.action != "reserve"]

    @property
    def lost(self) -> list[int]:
        """The cards that the player gave up."""
        keys = _KEYS_OF_STEP["discard"]
        return [card for part in self.parts for key in keys for card in part.choices.get(key, ())]

    @classmethod
    def from_json(cls, variant: Variant, keys: Mapping[str, Any]) -> "Turn":
        """Reads a turn of a record that has been found legal."""
        get, picked, choices = keys.get, _picked_keys(variant.ruleset), {}
        for name in picked.keys() & keys.keys():
            if is_given(value := keys[name]):
                is_list = picked[name].form == "list" or picked[name].most > 1
                choices[name] = tuple(value) if is_list and type(value) is list else (value,)
                if name in _PART_ACTIONS:
                    part = {"seat": keys["seat"], "action": _PART_ACTIONS[name]}
                    choices[name] = tuple(cls.from_json(variant, e | part) for e in choices[name])
        action, card, revealed, drawn = map(get, ("action", "card", "revealed", "replenished"))
        card = card if type(card) is int else None
        deck = None
        if card is None and action == "reserve":
            deck = deck_at(get("level") or 0, variant.is_expanded and get("orient") is True)
        return cls(
            variant.ruleset,
            keys["seat"],
            action,
            card,
            deck is not None or get("blind") is True,
            deck,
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
            written = [each.to_json() for each in values] if name in _PART_ACTIONS else values
            keys[name] = list(written) if is_list else written[0]
        if self.blind_deck:
            keys["level"], keys["orient"] = level_and_orient(self.blind_deck)
        if self.action in _PART_ACTIONS.values():
            del keys["seat"], keys["action"]
        if self.replenished is not None:
            keys["replenished"] = list(self.replenished) or True
        order = (*_keys_in_order(self.ruleset), "rule", "level", "orient")
        return {name: value for name in order if (value := keys.get(name)) or type(value) is int}

    def deck(self, variant: Variant) -> int:
        """Gives the deck that its card came from, counted from 1."""
        if self.card is None:
            return self.blind_deck or 0
        return deck_number(cards_by_id(variant)[self.card])

    def with_card_hidden(self, deck: int) -> "Turn":
        """Turns a blind reserve into what the other players see of it."""
        choices = {key: values for key, values in self.choices.items() if key != "buried"}
        return self._replace(card=None, blind_deck=deck, choices=choices)

    def with_nothing_revealed(self) -> "Turn":
        parts = {
            key: tuple(part.with_nothing_revealed() for part in self.choices[key])
            for key in _PART_ACTIONS.keys() & self.choices.keys()
        }
        return self._replace(revealed=None, choices={**self.choices, **parts})


def is_given(value: object) -> bool:
    """Says whether a key has a value. Tools write `false`, `""` or `[]` for what did not happen."""
    if isinstance(value, dict):
        return any(value.values()) or any(type(value.get(key)) is int for key in _NAMES_A_CARD)
    return bool(value) or type(value) is int


def keys_of(step: Step) -> tuple[str, ...]:
    """Lists the keys of a record that say what happened at a step."""
    return _KEYS_OF_STEP.get(step.name) or (step.key.name,) * bool(step.key.name)


@cache
def _keys_in_order(ruleset: str) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(key for step in base_ruleset(ruleset).steps for key in keys_of(step))
    )


@cache
def _picked_keys(ruleset: str) -> Mapping[str, RecordKey]:
    """Gives the keys that are kept in `Turn.choices`."""
    steps = (step for step in base_ruleset(ruleset).steps if step.name != "action")
    return {key: step.key for step in steps for key in keys_of(step) if key not in Turn._fields}


@cache
def keys_of_play(ruleset: str) -> frozenset[str]:
    """Gives the keys that say what was played, by this ruleset or in any printed game.

    Other keys of a turn are notes. In a printed game, so are those of the expansions.
    """
    return frozenset(key for each in (*GAME_NAMES, ruleset) for key in _keys_in_order(each))


def without_blanks(turn: Mapping[str, Any], ruleset: str) -> Json:
    """Drops the keys of play that have no value."""
    of_play = keys_of_play(ruleset)
    return {key: value for key, value in turn.items() if key not in of_play or is_given(value)}
