"""What `cards` and `balance` share: both measure a component by banning it.

This module lists the components that can be banned, and reads from logged games where each one
appeared, and who got it when.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from splendor_sim.engine.recording import Outcomes, TurnLog
from splendor_sim.engine.seats import Ban
from splendor_sim.errors import InputError, unknown
from splendor_sim.games.columns import ACTION_NAMES
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.field import SUBJECT, subject_turns
from splendor_sim.variants.catalogue import Row, catalogue_of
from splendor_sim.variants.variant import Variant

CARDS = "cards"
NOUNS = {CARDS: "card", "nobles": "noble", "royals": "royal", "cities": "city", "posts": "post"}
"""The kinds of component that can be banned, and what one of each is called."""
_BAN_FIELDS = {"nobles": "prize", "royals": "prize"}
Only = int | str | Sequence[int | str] | None
"""The components that a user asks for: see `chosen`."""


class Component(NamedTuple):
    """One card, noble, royal, city or trading post of a variant."""

    kind: str
    id: int

    @property
    def noun(self) -> str:
        return NOUNS[self.kind]

    @property
    def ban(self) -> Ban:
        return Ban(**{_BAN_FIELDS.get(self.kind, self.noun): self.id})


@lru_cache(maxsize=32)
def in_play(variant: Variant) -> Mapping[Component, Row]:
    """Every component that a game of the variant can have, cards first, with its row."""
    catalogue = catalogue_of(variant.game)
    undealt = {rule.deals for rule in catalogue.house_rules if not variant.rule(rule.name)}
    return {
        Component(kind, row["id"]): row
        for kind in NOUNS
        if kind in catalogue.kinds and kind not in undealt
        for row in variant.components(kind)
    }


def chosen(variant: Variant, only: Only, likeliest: Sequence[Component] = ()) -> list[Component]:
    """Finds the components that `--only` names, as in `12`, `12,15`, `noble:3` or `Royal Ruby`.

    A bare id means one of the `likeliest` if it can, and otherwise a card.
    """
    rows = in_play(variant)
    found: set[Component] = set()
    for given in [only] if isinstance(only, int | str) else only or ():
        text = " ".join(str(given).split())
        named = {each for each in rows if rows[each].get("name", "").casefold() == text.casefold()}
        if text and named and not text.isdecimal():
            found |= named
        else:
            found |= {_numbered(word.strip(), rows, likeliest) for word in text.split(",")}
    return [each for each in rows if each in found]


def _numbered(
    word: str, rows: Mapping[Component, Row], likeliest: Sequence[Component]
) -> Component:
    typed = re.fullmatch(r"(?:([a-z]+)[: ] ?)?(\d{1,9})", word.lower())
    if not typed:
        if names := {row["name"] for row in rows.values() if row.get("name")}:
            raise unknown("id or name", word, names, "--only")
        raise InputError(f"--only takes an id, such as 12 or noble:3, not {word!r}")
    noun, number = typed[1], int(typed[2])
    for each in (*likeliest, *rows):
        if each.id == number and noun in (None, each.noun, each.kind):
            return each
    raise InputError(f"--only: there is no {noun or 'card'} {number} in play")


def _ids(columns: Mapping[str, Numbers], names: str) -> list[Numbers]:
    """The columns whose names match a pattern, alone or with a number: `noble` finds `noble_2`."""
    return [ids for name, ids in columns.items() if re.fullmatch(rf"({names})(_\d+)?", name)]


def starts_with(setups: Mapping[str, Numbers], component: Component) -> Numbers | None:
    """Which set-ups have the component on the table. None if its kind is not dealt, but fixed."""
    slots = _ids(setups, "market" if component.kind == CARDS else component.noun)
    return np.any([ids == component.id for ids in slots], axis=0) if slots else None


def cards_seen(log: TurnLog, cards: Sequence[int]) -> Numbers:
    """For each of these ids and each deal, whether the card left its deck in any of its games."""
    (deals, seatings), games = log.numbers.shape, np.arange(log.numbers.size)
    seen = np.zeros((max(cards, default=0) + 2, deals), bool)  # The last row takes any other id.
    for columns, names, places in (
        (log.setups, "market", games),
        (log.turns, r"card|buried|\w*revealed", np.repeat(games, np.diff(log.starts))),
    ):
        for ids in _ids(columns, names):
            seen[np.minimum(ids, len(seen) - 1), places // seatings] = True
    return seen[list(cards)]


class Gains(NamedTuple):
    """The components of one kind that the subject got: an entry for each time."""

    ids: Numbers
    deals: Numbers
    """The place of the deal among those of the log."""
    turns: Numbers


def gains(log: TurnLog, kind: str) -> Gains:
    """Finds where in a log the subject got components of a kind."""
    found = _cards_gained(log) if kind == CARDS else _awards(log.outcomes, NOUNS[kind])
    return Gains(*map(np.concatenate, zip(*found, strict=True)))


def _cards_gained(log: TurnLog) -> Iterator[Gains]:
    """Gives the cards that were bought, then those of each way to conquer one or take one free."""
    others = [name for name in log.turns if re.fullmatch(r"conquest|(conquest_)?free_\d+", name)]
    deals, turns, actions, cards, *more = subject_turns(log, "turn", "action", "card", *others)
    for ids in (np.where(actions == ACTION_NAMES.index("buy"), cards, -1), *more):
        yield Gains(ids[ids >= 0], deals[ids >= 0], turns[ids >= 0])


def _awards(games: Outcomes, noun: str) -> Iterator[Gains]:
    """Gives the first nobles, say, that the subject got, then the second, and so on."""
    for name in filter(re.compile(rf"{noun}_\d+").fullmatch, games.columns):
        ids, turns = (games.of(SUBJECT, games.columns[key]) for key in (name, f"{name}_turn"))
        yield Gains(ids[ids >= 0], np.nonzero(ids >= 0)[0], turns[ids >= 0])
