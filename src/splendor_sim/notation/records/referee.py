"""One game in lane 0 of the real engine, with every choice and every draw dictated."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.files.values import shown
from splendor_sim.games.columns import ids_of, of_seat
from splendor_sim.games.state import DECIDED, LEVEL_COUNT, WAITING
from splendor_sim.notation.positions.blocks import batch_holding, lay
from splendor_sim.notation.positions.model import Position
from splendor_sim.notation.records.claims import Claims, Foul, require
from splendor_sim.simd.layout import Numbers, view
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.variant import Variant

_START_RULE = 5
"""S5 and D5."""


class EngineReferee:
    """A `games.records.Referee`. It starts from a position, or from a random deal that the set-up
    then replaces."""

    def __init__(
        self, variant: Variant, logging: bool = False, start: Position | None = None
    ) -> None:
        self.variant, self._engine = variant, compiled_variant(variant)
        every_step = frozenset(range(len(self._engine.options)))
        self.batch = batch = Batch(variant, [SeatConfig(None, every_step)] * variant.players)
        self._ruleset = ruleset = self._engine.ruleset
        self._steps = [step.name for step in ruleset.steps]
        self._numbers = {
            kind: {each: number for number, each in enumerate(ids_of(variant, kind)) if number}
            for kind in ("cards", ruleset.prizes)
        }
        self._levels = [-1, *(card["level"] - 1 for card in variant.components("cards"))]
        self._lanes: dict[str, Numbers] = {}
        self.mover = 0
        if logging:
            batch.start_logging(1)
        self.moves_before = start.moves if start else 0
        if start:
            batch.fork(batch_holding(start, batch.seats), np.zeros(1, np.int64))
        else:
            batch.deal(0, np.zeros(1, np.int64))
        batch.advance()
        batch.blocks["house"]["stacked"] = 1

    def _lane(self, field: str) -> Numbers:
        if field not in self._lanes:
            lane = self.batch.field(field)[0, ..., 0]
            self._lanes[field] = lane.view(np.uint8) if lane.dtype == np.int8 else lane
        return self._lanes[field]

    def get(self, field: str) -> Any:
        return self._lane(of_seat(field, self.mover)).tolist()

    def put(self, field: str, values: Sequence[int]) -> None:
        self._lane(field)[: len(values)] = values

    def lay(self, field: str, printed: str) -> None:
        blocks = self.batch.blocks
        lay(view(blocks, field), view(blocks, f"house.{printed}")[0])

    def deal_market(self, listed: object, rule: int) -> None:
        if not isinstance(listed, list) or [type(row) for row in listed] != [list] * LEVEL_COUNT:
            raise Foul(f"the market must be {LEVEL_COUNT} lists of cards, from level 1", rule)
        slot = 0
        for level, (cards, slots) in enumerate(zip(listed, self._ruleset.market, strict=True)):
            deck = [number for number, each in enumerate(self._levels) if each == level]
            dealt, due = [card for card in cards if card is not None], min(slots, len(deck))
            require(len(dealt) == due, f"level {level + 1} must show {due} cards", rule)
            for place, card in enumerate(dealt, slot):
                number = self.number_of("cards", card, rule)
                require(number in deck, f"card {card} is dealt twice, or at the wrong level", rule)
                deck.remove(number)
                self.lay(f"cards.{place}", f"printed.{number}")
            self._deck(level)[:] = deck
            slot += slots

    def hand_out_gems(self, listed: object) -> None:
        """In place of the starting gems that the random deal gave."""
        due = self.variant.rule("starting_gems")
        listed = listed or [{}] * len(due)
        if not isinstance(listed, list) or len(listed) != len(due):
            raise Foul("'gems' must list the starting gems of each seat", _START_RULE)
        left = np.array([self.variant.stock[colour] for colour in COLOURS])
        for seat, given in enumerate(listed):
            gems = Claims({"tokens": given}, COLOURS).counts("tokens", _START_RULE)
            reason = f"seat {seat} starts with {due[seat]} gems, but 'gems' gives it {sum(gems)}"
            require(sum(gems) == due[seat], reason, _START_RULE)
            left -= gems
            require(left.min() >= 0, "'gems' has more of a colour than exist", _START_RULE)
            self.put(f"players.{seat}.tokens", gems)
        self.put("supply", left.tolist())

    def number_of(self, kind: str, component: object, rule: int) -> int:
        if type(component) is not int or component not in self._numbers[kind]:
            raise Foul(f"{shown(component)} is not the id of one of the {kind}", rule)
        return self._numbers[kind][component]

    def level_of(self, card: int) -> int:
        return int(self._levels[card])

    def _deck(self, level: int) -> Numbers:
        field = self.batch.field
        start, size = field("house.deck_starts")[0, level], field("secrets.sizes")[0, 0, level]
        return field("secrets.cards")[0, 0, start : int(start) + int(size)]

    def stack(self, card: int, level: int) -> bool:
        deck = self._deck(level)
        cards = deck.tolist()
        if card in cards:
            deck[cards.index(card)], deck[-1] = cards[-1], card
        return card in cards

    def at(self, step: str) -> bool:
        waiting = self.get("progress.status") == WAITING
        return bool(waiting and self._steps[self.get("progress.step")] == step)

    def choose(self, kind: int, index: int, refusal: str | Mapping[int, str]) -> None:
        step = self.get("progress.step")
        self.batch.find_faults(Decision(self.mover, step, np.zeros(1, np.int64)))
        numbers = self._engine.option_numbers[step]
        exists = 0 <= kind < numbers.shape[0] and 0 <= index < numbers.shape[1]
        require(exists and numbers[kind, index] >= 0, "the game has no such move at this point")
        if rule := int(self._lane("faults")[numbers[kind, index]]):
            raise Foul(refusal if isinstance(refusal, str) else refusal[rule], rule)
        self._lane("progress.kind")[...] = kind
        self._lane("progress.index")[...] = index
        self.proceed()

    def begin_turn(self) -> None:
        self.mover = self.get("progress.seat")
        self.proceed()

    def proceed(self) -> None:
        self._lane("progress.status")[...] = DECIDED
        self.batch.advance()
