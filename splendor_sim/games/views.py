"""What options mean, and what a seat sees, as arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from splendor_sim.games.columns import ids_of, lookup
from splendor_sim.games.state import BLIND, BUY, PAIR, PASS, RESERVE, UNSEEN
from splendor_sim.games.steps import Option, Step
from splendor_sim.simd import layout
from splendor_sim.simd.layout import Numbers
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
class SeatView:
    """Some games as the engine shows them to their movers. The first axis is always the game."""

    states: Numbers
    """A `State` for each game, with other players' blind cards blank but for their backs."""
    marks: Numbers
    """For each card, UNSEEN if it is in a deck or is one of those blind cards, and otherwise 0.
    A card that the mover put under a deck has UNSEEN plus its place from the bottom, from 1."""
    variant: Variant

    @cached_property
    def unseen(self) -> Numbers:
        unseen: Numbers = self.marks == UNSEEN
        return unseen

    def read(self, path: str) -> Numbers:
        return layout.view(self.states, path)

    def of_players(self, field: str) -> Numbers:
        """A field of each player: the mover's first, then the others' in the order of play."""
        values: Numbers = self.read(f"players.*.{field}")[self._from_the_mover]
        return values

    @cached_property
    def _from_the_mover(self) -> tuple[Numbers, Numbers]:
        players = self.variant.players
        seats = (self.read("progress.seat")[:, None] + np.arange(players)) % players
        return np.arange(len(seats))[:, None], seats

    def on_offer(self, field: str) -> Numbers:
        market = self.read(f"cards.*.{field}")[:, : sum(self.variant.market)]
        return np.concatenate([market, self.in_reserves(field)[:, 0]], axis=1)

    def in_reserves(self, field: str) -> Numbers:
        return self.of_players(f"reserve.*.{field}")[:, :, : self.variant.reserve_slots]

    def ids(self, kind: str, numbers: Numbers) -> Numbers:
        return _id_lookup(self.variant, kind)(numbers)


@lru_cache(maxsize=64)
def _id_lookup(variant: Variant, kind: str) -> Callable[[Numbers], Numbers]:
    return lookup(ids_of(variant, kind))


Reader = Callable[[SeatView], Numbers]


def shared_meaning(step: Step, option: Option) -> Meaning:
    """What any option means, other than a main action that takes tokens."""
    index = option.number
    if option.kind == PASS:
        return Meaning("pass")
    if option.kind == BLIND:
        return Meaning("reserve_blind", "deck", index)
    if option.kind in (BUY, RESERVE):
        return Meaning("buy" if option.kind == BUY else "reserve", "card", index)
    if step.picks in ("token", "colour"):
        return Meaning(step.name, "token", index, tokens=(index,) * (1 + (option.kind == PAIR)))
    if step.picks == "cell":
        return Meaning(step.name, "cell", index, cells=(index,))
    return Meaning(step.name, step.picks, index) if step.picks else Meaning(step.name)


SHARED_SEEN: dict[str, Reader] = {
    "card_ids": lambda view: view.ids("cards", view.on_offer("number")),
    "costs": lambda view: view.on_offer("cost"),
    "supply": lambda view: view.read("supply"),
    "tokens": lambda view: view.of_players("tokens"),
    "bonuses": lambda view: view.of_players("bonus"),
    "points": lambda view: view.of_players("points"),
    "cards": lambda view: view.of_players("cards"),
    "prizes": lambda view: view.of_players("prizes"),
    "reserved_ids": lambda view: view.ids("cards", view.in_reserves("number")),
    "reserved_levels": lambda view: view.in_reserves("level"),
    "reserved_points": lambda view: view.in_reserves("points"),
    "reserved_costs": lambda view: view.in_reserves("cost"),
    "card_points": lambda view: view.on_offer("points"),
    "card_levels": lambda view: view.on_offer("level"),
    "card_colours": lambda view: view.on_offer("colour"),
    "deck_sizes": lambda view: view.read("deck_sizes")[:, : len(view.variant.market)],
    "unseen": lambda view: view.unseen,
    "seat": lambda view: view.read("progress.seat"),
    "turns": lambda view: view.of_players("turns"),
    "step": lambda view: view.read("progress.step"),
    "paid": lambda view: view.read("turn.paid"),
}
