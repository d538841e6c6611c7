"""Reading one turn of a record."""

from tests.reference.faults import LAYOUT, IllegalGame, require

KEYS = frozenset(
    {"seat", "action", "card", "blind", "paid", "revealed", "returned"}
    | {"tokens", "noble"}
    | {"privileges", "replenished", "cells", "joker", "ability_cell", "stolen", "royal"}
)


def is_among(value, ids):
    """Whether `value` is one of `ids`. JSON's true is not the id 1."""
    return type(value) is int and value in ids


class Turn:
    """The rules take each key as they need it, so any that is left does not belong.

    A null, false or empty value counts as absent. Keys that the format does not define are notes.
    """

    def __init__(self, entry):
        require(isinstance(entry, dict), LAYOUT, "a turn must be an object")
        self.unread = {
            key: value
            for key, value in entry.items()
            if key in KEYS and (value or type(value) is int)
        }

    def take(self, key):
        return self.unread.pop(key, None)

    def take_list(self, key, rule):
        values = self.unread.pop(key, [])
        require(isinstance(values, list), rule, "a list is needed")
        return values

    def take_counts(self, key, kinds, rule):
        counts = self.unread.pop(key, {})
        require(isinstance(counts, dict), rule, "token counts must be an object")
        for kind, count in counts.items():
            require(kind in kinds, rule, "a token of no known kind")
            require(type(count) is int and count >= 0, rule, "a count must be a whole number")
        return {kind: count for kind, count in counts.items() if count}

    def take_next(self, key):
        """The next value of `royal` or `stolen`, which are lists only when there are several."""
        value = self.unread.pop(key, None)
        if not isinstance(value, list):
            return value
        require(len(value) > 1, LAYOUT, f"a single {key} is not written as a list")
        self.unread[key] = value[1] if len(value) == 2 else value[1:]
        return value[0]

    def refuse_unread(self, rule_of):
        for key, value in self.unread.items():
            raise IllegalGame(rule_of.get(key, LAYOUT), f"{key} {value!r} does not apply")
