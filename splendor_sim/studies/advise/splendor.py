"""Proves wins and losses in Splendor, by bounds on how each seat can stand when the round ends.

A seat has at most one turn left in the round, and nobody can touch its tokens or its reserve. So
it can do no worse than with the cards that cannot be taken from it, and no better than with the
best of all the cards, seen or not, that it might be offered. The engine says what each would bring.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.compiled import blocks_for
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.games.columns import ids_of
from splendor_sim.games.splendor.state import NO_COLOUR
from splendor_sim.notation.position import Position, cards_by_id
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.advise.advice import Proof
from splendor_sim.variants.catalogue import COLOURS, LEVELS, Row
from splendor_sim.variants.variant import Variant


class _Standing(NamedTuple):
    """How a seat ends the round. The higher wins (S19)."""

    points: int
    fewness_of_cards: int
    ends_game: bool = False


def proof(before: Position, batch: Batch, lane: int, verdict: int) -> Proof:
    """Whether the move just made in a lane is sure to win or lose. `verdict` adds nothing here."""
    if before.variant.is_expanded:
        return None  # The bounds know nothing of cities, posts, free cards or conquests.
    if not _may_end_soon(before.variant, batch, lane):
        return None
    table = _Round(before, batch, lane)
    if table.may_be_cut_short:
        return None
    seats, mover = range(before.variant.players), before.seat
    rivals = [seat for seat in seats if seat != mover]

    def beats(seat: int, others: list[int]) -> bool:
        least = table.least(seat)
        ends = table.is_last or least.ends_game
        return ends and all(least[:2] > table.most(other)[:2] for other in others)

    if beats(mover, rivals):
        return "win"
    return "loss" if any(beats(rival, [mover]) for rival in rivals) else None


def _may_end_soon(variant: Variant, batch: Batch, lane: int) -> bool:
    """Whether the best card and the best noble would take some seat to the target."""
    best = (variant.components(kind) for kind in ("cards", "nobles"))
    gain = sum(max((row["points"] for row in rows), default=0) for rows in best)
    lead = int(batch.read("players.*.points", np.array(lane)).max())
    return bool(lead + gain >= variant.rule("target_points"))


class _Round:
    """The rest of the round. Cards that the mover had not seen count only by their level."""

    def __init__(self, before: Position, batch: Batch, lane: int) -> None:
        self._variant, self._batch, self._lane = before.variant, batch, lane
        variant, read = self._variant, self._read
        self._next, self.is_last = int(read("progress.seat")), bool(read("last_round"))
        last_move = read("progress.moves") + variant.players - self._next
        may_stall = read("passes") > 0 and not self.is_last
        self.may_be_cut_short = may_stall or last_move > variant.rule("max_turns")
        """S20, S21."""
        unseen = (card for level in LEVELS for card in before.unseen(level))
        self._unseen = {card: cards_by_id(variant)[card] for card in unseen}
        self._market = self._cards(read("cards.*.number")[: sum(variant.market)])

    def least(self, seat: int) -> _Standing:
        """What a seat can be sure of. Each earlier one may take a card, and any noble in reach."""
        if seat < self._next:
            return self._standing(seat)
        needs = self._read("nobles.*.needs")
        earlier = self._read("players.*.bonus")[self._next : seat, None]
        safe_nobles = (np.maximum(needs - earlier, 0).sum(axis=2) > 1).all(axis=0)
        idle, *market = self._outcomes(seat, self._seen(self._market), safe_nobles)
        _, *reserved = self._outcomes(seat, self._seen(self._reserve(seat)), safe_nobles)
        # Its only legal move may be to buy a card that brings nothing.
        anyhow = idle._replace(fewness_of_cards=idle.fewness_of_cards - 1)
        return max([anyhow, *sorted(market, reverse=True)[len(earlier) :], *reserved])

    def most(self, seat: int) -> _Standing:
        """What a seat could reach with any luck. Each earlier one may turn up any card."""
        if seat < self._next:
            return self._standing(seat)
        offered = self._market + self._reserve(seat)
        levels = {card["level"] for card in offered if card["id"] in self._unseen}
        unseen = (c for c in self._unseen.values() if seat > self._next or c["level"] in levels)
        return max(self._outcomes(seat, [*self._seen(offered), *unseen]))

    def _outcomes(
        self, seat: int, cards: Sequence[Row], nobles: Numbers | bool = True
    ) -> list[_Standing]:
        """How a seat stands after a turn with no purchase, and after each that it can afford."""
        variant, lanes = self._variant, np.arange(1 + len(cards))
        trials = Batch(
            variant, [SeatConfig(None, frozenset({0}))] * variant.players, blocks_for(len(lanes))
        )
        trials.fork(self._batch, np.full_like(lanes, self._lane))
        trials.advance()
        trials.write("nobles.*.waiting", lanes, self._read("nobles.*.waiting") * nobles)
        for field, blank, values in (
            ("points", 0, [card["points"] for card in cards]),
            ("colour", NO_COLOUR, [COLOURS.index(card["bonus"]) for card in cards]),
            ("cost", [0] * len(COLOURS), [[card[each] for each in COLOURS] for card in cards]),
        ):
            trials.write(f"cards.0.{field}", lanes, np.array([blank, *values]))
        trials.appraise(seat)
        found, now = trials.field("scratch.appraisal"), self._standing(seat)
        gains, wins = found["gain"].ravel().tolist(), found["wins"].ravel().tolist()
        return [
            _Standing(now.points + gains[lane], now.fewness_of_cards - (lane > 0), bool(wins[lane]))
            for lane in np.flatnonzero(found["affordable"].ravel()[lanes]).tolist()
        ]

    def _standing(self, seat: int) -> _Standing:
        points, cards = (int(self._read(f"players.{seat}.{each}")) for each in ("points", "cards"))
        return _Standing(points, -cards)

    def _read(self, field: str) -> Numbers:
        return self._batch.read(field, np.array(self._lane))

    def _reserve(self, seat: int) -> list[Row]:
        return self._cards(self._read(f"players.{seat}.reserve.*.number"))

    def _cards(self, numbers: Numbers) -> list[Row]:
        ids, printed = ids_of(self._variant, "cards"), cards_by_id(self._variant)
        return [printed[ids[number & 0xFF]] for number in numbers.tolist() if number]

    def _seen(self, cards: list[Row]) -> list[Row]:
        return [card for card in cards if card["id"] not in self._unseen]
