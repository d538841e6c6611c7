"""Proves wins and losses in Splendor, by bounds on how each seat can stand when the round ends.

A seat has at most one turn left in the round, and nobody can touch its tokens or its reserve. So
it can do no worse than with the cards that cannot be taken from it, and no better than with the
best of all the cards, seen or not, that it might be offered.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from splendor_sim.engine.batch import Batch
from splendor_sim.games.columns import ids_of
from splendor_sim.games.splendor.state import GOLD
from splendor_sim.games.state import MARKET
from splendor_sim.notation.positions.model import Position, cards_by_id, prizes_by_id
from splendor_sim.studies.advise.advice import Proof
from splendor_sim.variants.catalogue import COLOURS, LEVELS, Row

Standing = tuple[int, int]
"""S19: points, and minus the cards owned. The higher wins."""


class _Seat(NamedTuple):
    points: int
    cards: int
    tokens: list[int]
    bonus: list[int]
    reserve: list[Row]

    def short_of(self, cost: Row, bought: Row | None = None) -> Iterator[int]:
        """For each colour, by how much its bonuses fall short, counting a card just bought."""
        for colour, bonus in zip(COLOURS, self.bonus, strict=True):
            yield max(cost[colour] - bonus - bool(bought and bought["bonus"] == colour), 0)

    def can_afford(self, card: Row) -> bool:
        needs = zip(self.short_of(card), self.tokens, strict=False)
        return sum(max(need - held, 0) for need, held in needs) <= self.tokens[GOLD]

    def points_with(self, card: Row | None, nobles: Iterable[Row]) -> int:
        """After a turn in which it buys this card or none, and receives its best noble."""
        earned = (noble["points"] for noble in nobles if not any(self.short_of(noble, card)))
        return self.points + (card["points"] if card else 0) + max(earned, default=0)

    def purchases(self, cards: Iterable[Row], nobles: list[Row]) -> list[Standing]:
        affordable = filter(self.can_afford, cards)
        return [(self.points_with(card, nobles), -self.cards - 1) for card in affordable]


def proof(before: Position, batch: Batch, lane: int, verdict: int) -> Proof:
    """The lane holds the game just after the move. The solver's verdict adds nothing to this."""
    table = _Round(before, batch, lane)
    if table.may_be_cut_short:
        return None
    seats, mover = range(before.variant.players), before.seat
    rivals = [seat for seat in seats if seat != mover]

    def beats(seat: int, others: list[int]) -> bool:
        least = table.least(seat)
        ends = table.is_last or least[0] >= before.variant.rule("target_points")
        return ends and all(least > table.most(other) for other in others)

    if beats(mover, rivals):
        return "win"
    return "loss" if any(beats(rival, [mover]) for rival in rivals) else None


class _Round:
    """The rest of the round. Cards that the mover had not seen count only by their level."""

    def __init__(self, before: Position, batch: Batch, lane: int) -> None:
        variant = before.variant

        def read(field: str) -> Any:
            return batch.read(field, np.array(lane)).tolist()

        def rows(kind: str, numbers: list[int]) -> list[Row]:
            printed = cards_by_id(variant) if kind == "cards" else prizes_by_id(variant)
            return [printed[ids_of(variant, kind)[number & 0xFF]] for number in numbers if number]

        self._next, self.is_last = read("progress.seat"), bool(read("last_round"))
        last_move = read("progress.moves") + variant.players - self._next
        may_stall = read("passes") > 0 and not self.is_last
        self.may_be_cut_short = may_stall or last_move > variant.rule("max_turns")
        """S20, S21."""
        unseen = (card for level in LEVELS for card in before.unseen(level))
        self._unseen = {card: cards_by_id(variant)[card] for card in unseen}
        self._market = rows("cards", read("cards.*.number")[:MARKET])
        dealt = zip(read("nobles.*.number"), read("nobles.*.waiting"), strict=True)
        self._nobles = rows("nobles", [number for number, waiting in dealt if waiting])
        self._seats = [
            _Seat(
                read(f"players.{seat}.points"),
                read(f"players.{seat}.cards"),
                read(f"players.{seat}.tokens"),
                read(f"players.{seat}.bonus"),
                rows("cards", read(f"players.{seat}.reserve.*.number")),
            )
            for seat in range(variant.players)
        ]

    def least(self, seat: int) -> Standing:
        """What it can make sure of. Each earlier seat may take a card, and any noble in reach."""
        player, earlier = self._seats[seat], self._seats[self._next : seat]
        if seat < self._next:
            return player.points, -player.cards
        nobles = [n for n in self._nobles if all(sum(each.short_of(n)) > 1 for each in earlier)]
        market = sorted(player.purchases(self._seen(self._market), nobles), reverse=True)
        # Its only legal move may be to buy a card that brings nothing.
        anyhow = player.points_with(None, nobles), -player.cards - 1
        reserved = player.purchases(self._seen(player.reserve), nobles)
        return max([anyhow, *market[len(earlier) :], *reserved])

    def most(self, seat: int) -> Standing:
        """What it could reach with any luck. Each earlier seat may turn up a card of any level."""
        player = self._seats[seat]
        if seat < self._next:
            return player.points, -player.cards
        offered = self._market + player.reserve
        levels = {card["level"] for card in offered if card["id"] in self._unseen}
        unseen = (c for c in self._unseen.values() if seat > self._next or c["level"] in levels)
        purchases = player.purchases([*self._seen(offered), *unseen], self._nobles)
        return max([(player.points_with(None, self._nobles), -player.cards), *purchases])

    def _seen(self, cards: list[Row]) -> list[Row]:
        return [card for card in cards if card["id"] not in self._unseen]
