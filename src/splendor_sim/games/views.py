"""How a game explains its options and its state to the players that live in Python."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from splendor_sim.games.mechanics import Column, Numbers, Option, ids_of, lookup
from splendor_sim.games.state import BLIND, BUY, MARKET, PASS, RESERVE
from splendor_sim.variants.variant import Variant


class Meaning(NamedTuple):
    """What an option does."""

    kind: str
    """An action of the strategy language, `pass`, or the name of a smaller decision."""
    scope: str = ""
    row: int = -1
    """With `scope`, the card, deck, line or other thing that it is about."""
    tokens: tuple[int, ...] = ()
    cells: tuple[int, ...] = ()
    """The tokens that it is about: by kind, or by where they lie on the board."""


@dataclass(frozen=True)
class Eyes:
    """Reads some games for one seat. The first axis of what `read` gives is the game."""

    read: Callable[[str], Numbers]
    variant: Variant
    seat: int

    def of_players(self, field: str) -> Numbers:
        """For this seat, then the others in the order of play."""
        players = self.variant.players
        return self.read(f"players.*.{field}")[:, (self.seat + np.arange(players)) % players]

    def on_offer(self, field: str) -> Numbers:
        own = self.of_players(f"reserve.*.{field}")[:, 0, : self.variant.rule("reserve_limit")]
        return np.concatenate([self.read(f"cards.*.{field}")[:, :MARKET], own], axis=1)

    def in_reserves(self, field: str, secret: bool = True) -> Numbers:
        """A secret field is 0 for an opponent's blind card."""
        values = self.of_players(f"reserve.*.{field}")
        if secret:
            values[:, 1:][self.of_players("reserve.*.hidden")[:, 1:] != 0] = 0
        return values[:, :, : self.variant.rule("reserve_limit")]

    def ids(self, kind: str, numbers: Numbers) -> Numbers:
        return lookup(ids_of(self.variant, kind))(numbers)


Reader = Callable[[Eyes], Numbers]


@dataclass(frozen=True)
class Views:
    meaning: Callable[[str, Option], Meaning]
    """Of an option at the step of this name."""
    state: Mapping[str, Reader]
    """What a player can see, by its name in `games.state`."""
    closeness: Callable[[Variant], Column]
    """How far a seat has come towards its nearest victory, where 1 is all the way."""
    rollouts: int
    """The playouts for a move that `search` makes by default: about 10 ms' worth."""
    board: Reader | None = None
    """The kind of token in each cell, or -1."""
    gambles: frozenset[str] = frozenset()
    """The kinds of option before the action whose outcome is left to chance."""
    rules_only: frozenset[tuple[str, str]] = frozenset()
    """The (scope, name) of features that are made from a rule list's own expressions."""


def shared_meaning(step: str, option: Option) -> Meaning:
    """For passing, for cards, and for the decisions that pick a kind of token."""
    if option.kind == PASS:
        return Meaning("pass")
    if option.kind == BLIND:
        return Meaning("reserve_blind", "deck", option.number)
    if option.kind in (BUY, RESERVE):
        return Meaning("buy" if option.kind == BUY else "reserve", "card", option.number)
    return Meaning(step, "token", option.number, tokens=(option.number,))


SHARED_STATE: dict[str, Reader] = {
    "card_ids": lambda eyes: eyes.ids("cards", eyes.on_offer("number")),
    "costs": lambda eyes: eyes.on_offer("cost"),
    "supply": lambda eyes: eyes.read("supply"),
    "tokens": lambda eyes: eyes.of_players("tokens"),
    "bonuses": lambda eyes: eyes.of_players("bonus"),
    "points": lambda eyes: eyes.of_players("points"),
    "cards": lambda eyes: eyes.of_players("cards"),
    "prizes": lambda eyes: eyes.of_players("prizes"),
    "reserved_ids": lambda eyes: eyes.ids("cards", eyes.in_reserves("number")),
    "reserved_levels": lambda eyes: eyes.in_reserves("level", secret=False),
    "reserved_points": lambda eyes: eyes.in_reserves("points"),
    "reserved_costs": lambda eyes: eyes.in_reserves("cost"),
}
