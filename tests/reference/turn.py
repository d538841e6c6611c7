"""One turn, read from a record or written as it is played."""

from typing import NamedTuple

from tests.reference.faults import LAYOUT, IllegalGame, require

EXPANSION_KEYS = frozenset(
    {"orient", "gold_cards", "discarded", "copy", "copy_double", "free"}
    | {"gem", "buried", "post", "stronghold", "conquest"}
)
KEYS = EXPANSION_KEYS | frozenset(
    {"seat", "action", "card", "blind", "level", "paid", "revealed", "returned"}
    | {"tokens", "noble"}
    | {"privileges", "replenished", "cells", "joker", "ability_cell", "stolen", "royal"}
)


def is_among(value, ids):
    """Whether `value` is one of `ids`. JSON's true is not the id 1."""
    return type(value) is int and value in ids


def present(keys):
    """These keys of a turn, less those that are null, false or empty."""
    return {key: value for key, value in keys.items() if value or type(value) is int}


class Question(NamedTuple):
    """A point in a turn of Splendor at which the player chooses, even if from one option.

    `options` has every legal choice, each as the keys that it gives to `entry`, which is the
    record's object for the turn, its conquest or a free card. The steps are:

    action      `action` with `tokens` or `card`, or with `blind`, `level` and `orient`
    keep        `card` and `buried` (T7)
    discarded   `discarded` (O9)
    gold_cards  `gold_cards`, if the player owns any (O5)
    paid        `paid`, given the gold cards
    copy        `copy` and `copy_double` (O6)
    free        `card` (O8)
    gem         `gem` (T4, T5)
    stronghold  `stronghold` (H3)
    conquest    `conquest`: None, or an object with the `card`, if it can be bought (H6)
    returned    `returned`, all tokens at once
    noble, post the key of that name
    """

    step: str
    options: list
    entry: dict


class Turn:
    """A recorded turn. The rules take each key as they need it, so any left does not belong.

    Keys that the format does not define are notes. `ask`, if given, is shown each `Question`.
    """

    def __init__(self, entry, ask=None):
        require(isinstance(entry, dict), LAYOUT, "a turn must be an object")
        self.entry = entry
        self.ask = ask
        self.unread = {key: value for key, value in present(entry).items() if key in KEYS}
        self.parts = []

    def offer(self, step, list_options):
        """Mark a choice. The options are listed only if somebody wants to see them."""
        if self.ask:
            self.ask(Question(step, list_options(), self.entry))

    def turn_up(self, key, list_cards):
        """Mark the drawing of a card, which a record has already settled."""

    def peek(self, key):
        return self.unread.get(key)

    def take(self, key):
        return self.unread.pop(key, None)

    def take_list(self, key, rule):
        values = self.unread.pop(key, [])
        require(isinstance(values, list), rule, "a list is needed")
        return values

    def take_cards(self, key, among, rule):
        """A set of distinct ids, which may be written in any order."""
        cards = self.take_list(key, rule)
        require(all(is_among(card, among) for card in cards), rule, f"{key} must be of {among}")
        require(len(set(cards)) == len(cards), rule, f"{key} names a card twice")
        return set(cards)

    def take_counts(self, key, kinds, rule):
        counts = self.unread.pop(key, {})
        require(isinstance(counts, dict), rule, "token counts must be an object")
        for kind, count in counts.items():
            require(kind in kinds, rule, "a token of no known kind")
            require(type(count) is int and count >= 0, rule, "a count must be a whole number")
        return {kind: count for kind, count in counts.items() if count}

    def take_one_of(self, key, values, rule):
        """Offer these ids or colours as the step `key`, and return the one chosen."""
        self.offer(key, lambda: [{key: value} for value in values])
        value = self.take(key)
        require(type(value) in (int, str) and value in values, rule, f"{key} must be of {values}")
        return value

    def take_next(self, key):
        """The next value of `royal` or `stolen`, which are lists only when there are several."""
        value = self.unread.pop(key, None)
        if not isinstance(value, list):
            return value
        require(len(value) > 1, LAYOUT, f"a single {key} is not written as a list")
        self.unread[key] = value[1] if len(value) == 2 else value[1:]
        return value[0]

    def take_free_card(self):
        """The next object under `free`, as a turn of its own. It is empty if none is left."""
        first, *rest = self.take_list("free", "O8") or [{}]
        self.unread |= present({"free": rest})
        return self.part(first)

    def part(self, entry):
        """A conquest or a free card, as a turn of its own."""
        self.parts.append(Turn(entry, self.ask))
        return self.parts[-1]

    def refuse_unread(self, rule_of):
        for key, value in self.unread.items():
            raise IllegalGame(rule_of.get(key, LAYOUT), f"{key} {value!r} does not apply")
        for part in self.parts:
            part.refuse_unread(rule_of)


class LiveTurn(Turn):
    """A turn whose `entry` is written just before the rules read and check each key.

    `ask` returns one of a question's options, and `draw` one of the cards that could be on top.
    """

    def __init__(self, entry, ask, draw):
        super().__init__(entry, ask)
        self.draw = draw

    def write(self, keys):
        self.unread |= present(keys)
        # In a record, the card of a blind reserve stands in place of its deck.
        self.entry |= present(keys | {"level": None, "orient": None})

    def offer(self, step, list_options):
        self.write(self.ask(Question(step, list_options(), self.entry)))

    def turn_up(self, key, list_cards):
        self.write({key: self.draw(list_cards())})

    def take_free_card(self):
        self.entry.setdefault("free", []).append({})
        return self.part(self.entry["free"][-1])

    def part(self, entry):
        self.parts.append(LiveTurn(entry, self.ask, self.draw))
        return self.parts[-1]
