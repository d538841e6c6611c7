"""Moves one game between the engine's memory and plain data.

`Lane` reads and writes the game's fields. `position_after` keeps a `Position` in step with it, and
`batch_holding` goes the other way.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.compiled import Snapshots, compiled_variant
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.games.columns import Column, id_column, ids_of
from splendor_sim.games.state import PLAYING
from splendor_sim.notation import notation_of
from splendor_sim.notation.position import (
    Holding,
    Owned,
    Position,
    Reserved,
    cards_by_id,
    level_and_orient,
    tidy_name,
)
from splendor_sim.notation.turns import Turn
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.catalogue import LEVELS, deck_of
from splendor_sim.variants.variant import Variant

TRUE = -1
"""A mask's value for true."""


class _Numbering(NamedTuple):
    """The tables between a variant's names and ids and the engine's numbers."""

    steps: list[str | None]
    """The name of each step. A game that is over is at the first, which has None."""
    actions: dict[tuple[str | None, int, int], int]
    """The action for a step's name and an option's kind and index."""
    defaults: frozenset[int]
    """The actions that are their step's default."""
    ids: dict[str, list[int]]
    """For each kind of component, the id of each number."""
    numbers: dict[str, dict[int, int]]
    deck_of: list[int]
    """The deck of each card's number, from 0."""
    full_decks: list[bytes]


@lru_cache(maxsize=32)
def _numbering(variant: Variant) -> _Numbering:
    engine = compiled_variant(variant)
    steps = engine.ruleset.steps
    options = [
        (step, option) for step, each in zip(steps, engine.options, strict=True) for option in each
    ]
    ids = {kind: ids_of(variant, kind) for kind in notation_of(variant).component_kinds}
    homes, decks = [-1, *map(deck_of, variant.components("cards"))], len(variant.market)
    return _Numbering(
        [None, *(step.name for step in steps[1:])],
        {(step.name, option.kind, option.number): n for n, (step, option) in enumerate(options)},
        frozenset(n for n, (step, option) in enumerate(options) if option == step.default),
        ids,
        {kind: {each: n for n, each in enumerate(ids[kind]) if n} for kind in ids},
        homes,
        [bytes(n for n, each in enumerate(homes) if each == deck) for deck in range(decks)],
    )


class Lane:
    """Reads and writes one game of a batch. Cards are the engine's numbers here."""

    def __init__(self, batch: Batch, game: int, faults: Sequence[int] = ()) -> None:
        """For a stepped game, `faults` is a live view of the rule that each action would break."""
        self.batch, self.game, self.faults = batch, game, faults
        self.variant, self.ruleset = batch.engine.variant, batch.engine.ruleset
        self.notation, self.numbering = notation_of(self.variant), _numbering(self.variant)
        self.ids, self.numbers = self.numbering.ids, self.numbering.numbers
        self.deck_of, self.market_size = self.numbering.deck_of, sum(self.variant.market)
        self._block, self._lane = divmod(game, WIDTH)
        self.secrets = batch.field("secrets")[self._block, self._lane]
        self._deck_starts: list[int] = batch.field("house.deck_starts")[0].tolist()
        self._shuffled, self._sizes = self.secrets["cards"].data, self.secrets["sizes"].data
        self._views: dict[str, Numbers] = {}

    def view(self, field: str) -> Numbers:
        """Gives a live view of a field, such as `players.0.tokens`, with bytes from 0 to 255."""
        rows = self.batch.field(field)[self._block, ..., self._lane]
        self._views[field] = unsigned = rows.view(np.uint8) if rows.itemsize == 1 else rows
        return unsigned

    def get(self, field: str) -> Any:
        """Gives a field as a number, or as lists of them."""
        return (self._views[field] if field in self._views else self.view(field)).tolist()

    def put(self, field: str, values: int | Sequence[int]) -> None:
        """Sets a field, or the first few values of an array."""
        self.batch.field(field)[self._block, ..., self._lane].flat[: np.size(values)] = values

    def lay(self, slot: str, printed: str) -> None:
        """Puts a component in a slot, as in `lay("cards.3", "printed.17")`."""
        rows = self.batch.field(slot)[self._block, None].view(np.uint8).reshape(-1, WIDTH)
        rows[:, self._lane] = self.batch.field(f"house.{printed}.rows")[0, : len(rows)]

    def market(self) -> list[int]:
        """Lists the card in each market slot, with 0 for none."""
        slots: list[int] = self.get("cards.number")
        return slots[: self.market_size]

    def tokens(self, seat: int) -> dict[str, int]:
        counts = self.get(f"players.{seat}.tokens")
        return dict(compress(zip(self.ruleset.tokens, counts, strict=True), counts))

    def deck(self, deck: int) -> memoryview:
        """Gives a writable view of a deck's shuffled cards, with the top one last."""
        start = self._deck_starts[deck]
        shuffled: memoryview = self._shuffled[start : start + self._sizes[deck]]
        return shuffled

    def set_deck(self, deck: int, cards: Sequence[int]) -> None:
        self._sizes[deck] = len(cards)
        self.deck(deck)[:] = bytes(cards)

    def buried(self) -> Numbers:
        """Gives a live view of the cards under the decks, each with its number, deck and seat."""
        buried: Numbers = self.secrets["buried"][: self.secrets["burials"]]
        return buried

    def unnamed(self) -> list[int]:
        """Lists the cards in reserves and under decks that only hold the place of unknown ones."""
        return []

    @property
    def decision(self) -> str | None:
        """The name of the step that the game waits at, or None if it is over."""
        name: str | None = self.numbering.steps[self.get("progress.step")]
        return name

    @property
    def ending(self) -> str | None:
        return self.ruleset.endings[ending - 1] if (ending := self.get("progress.ending")) else None

    def legal(self) -> list[int]:
        return [action for action, fault in enumerate(self.faults) if not fault]

    def needs_saying(self, action: int) -> bool:
        """Says whether an action is neither its step's default nor the only legal one."""
        return action not in self.numbering.defaults and bytes(self.faults).count(0) > 1

    def result(self) -> dict[str, Any]:
        """Gives the `result` of a record, as things stand. Until the end nobody is a winner."""
        winners = [seat for seat, won in enumerate(self.get("players.twelfths")) if won]
        points = self.get("players.points")[: self.variant.players]
        return {"ending": self.ending, "points": points, "winners": winners}


def first_position(lane: Lane, labels: Sequence[str], start: Position | None = None) -> Position:
    """Reads the table of a game that has just been dealt, or been set up from `start`."""
    players = []
    for seat, name in enumerate(_distinct_names(labels)):
        held = start.players[seat] if start else Holding(name)
        tokens, reserved = lane.tokens(seat), _reserve(lane, seat)
        players.append(replace(held, name=name, tokens=tokens, reserved=reserved))
    return _position(lane, _market(lane), players)


def position_after(lane: Lane, before: Position, turn: Turn) -> Position:
    """Reads the table after a turn, or after the part of one that has been played.

    The engine keeps only the totals of the cards bought, so those come from `before` and `turn`.
    """
    seat, market, players = turn.seat, before.market, list(before.players)
    mover = players[seat]
    cards, reserved = mover.cards, mover.reserved
    if turn.action != "take" or turn.conquest:  # Otherwise no card has moved, which saves time.
        market, reserved = _market(lane), _reserve(lane, seat)
    if turn.action == "buy" and turn.card is not None:
        colour = lane.notation.colour_given(turn) or cards_by_id(lane.variant)[turn.card]["bonus"]
        cards = tuple(sorted([*cards, Owned(turn.card, colour)]))
    count = lane.get(f"players.{seat}.prizes")
    prizes = tuple(lane.get(f"players.{seat}.prize_ids")[:count]) if count else ()
    tokens, turns = lane.tokens(seat), mover.turns + 1
    players[seat] = Holding(mover.name, tokens, cards, reserved, prizes, mover.privileges, turns)
    return _position(lane, market, players)


def _position(lane: Lane, market: tuple[tuple[int, ...], ...], players: list[Holding]) -> Position:
    own = lane.notation.read_table(lane, tuple(players))
    return Position(lane.variant, lane.get("progress.seat"), market, **own)


def _market(lane: Lane) -> tuple[tuple[int, ...], ...]:
    id_of, slots = lane.ids["cards"].__getitem__, iter(lane.market())
    rows = [filter(None, islice(slots, size)) for size in lane.variant.market]
    return tuple([tuple(map(id_of, row)) for row in rows])


def _reserve(lane: Lane, seat: int) -> tuple[Reserved, ...]:
    if not any(cards := lane.get(f"players.{seat}.reserve.number")):
        return ()
    ids, unnamed = lane.ids["cards"], lane.unnamed()
    return tuple(
        Reserved(lane.deck_of[card] + 1, None if card in unnamed else ids[card], blind > 0)
        for card, blind in zip(cards, lane.get(f"players.{seat}.reserve.hidden"), strict=True)
        if card
    )


def _distinct_names(labels: Sequence[str]) -> list[str]:
    """Adds the seat to any name that is blank or shared."""
    tidy = list(map(tidy_name, labels))
    return [
        name if name and tidy.count(name) == 1 else f"{name} (seat {seat})".lstrip()
        for seat, name in enumerate(tidy)
    ]


def batch_holding(position: Position, seat_configs: Sequence[SeatConfig]) -> Batch:
    """Makes a batch whose first lane is about to play the position, and whose others are idle."""
    batch = Batch(position.variant, seat_configs)
    batch.blocks[:] = batch.engine.template
    batch.seat(seat_configs)
    _write_position(Lane(batch, 0), position)
    return batch


def batch_at(position: Position, seat_configs: Sequence[SeatConfig]) -> Batch:
    """As `batch_holding`, but what the mover cannot see is left for each fork to draw afresh."""
    return batch_holding(position.as_mover_sees_it(), seat_configs)


def snapshot_of(position: Position, seed: int = 0) -> Snapshots:
    """Packs a position for `SteppedGames.resume`. The seed draws any cards that it leaves open."""
    batch = batch_holding(position.determinised(seed), [SeatConfig(None)] * len(position.players))
    return batch.engine.snapshot(batch.blocks, np.zeros(1, np.int64), batch.engine.state_rows)


def blind_card_columns(position: Position) -> list[Column]:
    """Gives columns for a set-up's log: the card drawn for each of a position's unknown ones."""
    return [
        id_column(
            f"blind_{seat}_{slot}",
            f"players.{seat}.reserve.{slot}.number",
            position.variant,
            "cards",
        )
        for seat, player in enumerate(position.players)
        for slot, reserved in enumerate(player.reserved)
        if reserved.card is None
    ]


def with_blind_cards(position: Position, setup: Mapping[str, int]) -> Position:
    """Names a position's unknown cards, from the logged values of `blind_card_columns`."""
    players = []
    for seat, player in enumerate(position.players):
        reserved = (
            each._replace(card=setup.get(f"blind_{seat}_{slot}", each.card))
            for slot, each in enumerate(player.reserved)
        )
        players.append(replace(player, reserved=tuple(reserved)))
    return replace(position, players=tuple(players))


def _write_position(lane: Lane, position: Position) -> None:
    """Writes a position over a lane that holds what a new game starts with."""
    numbers = lane.numbers["cards"]
    lane.put("progress.status", PLAYING)
    lane.put("progress.seat", position.seat)
    lane.put("progress.moves", position.moves)
    lane.put("deck_sizes", list(map(position.deck_size, position.decks)))
    for index, deck in enumerate(position.decks):
        for slot, card in enumerate(position.market[index], sum(lane.variant.market[:index])):
            lane.lay(f"cards.{slot}", f"printed.{numbers[card]}")
        lane.set_deck(index, [numbers[card] for card in position.unseen(deck)])
    for seat, player in enumerate(position.players):
        _write_counts(lane, position, seat)
        for slot, each in enumerate(player.reserved):
            place = f"players.{seat}.reserve.{slot}"
            if each.card is not None:
                lane.lay(place, f"printed.{numbers[each.card]}")
            lane.put(f"{place}.level", level_and_orient(each.deck)[0])
            lane.put(f"{place}.hidden", TRUE * each.hidden)
    lane.notation.write_table(lane, position)


def _write_counts(lane: Lane, position: Position, seat: int) -> None:
    player, totals = position.players[seat], position.totals(seat)
    levels = [cards_by_id(position.variant)[owned.card]["level"] for owned in player.cards]
    rows: dict[str, int | Sequence[int]] = {
        "tokens": [player.tokens.get(kind, 0) for kind in lane.ruleset.tokens],
        "bonus": list(totals.bonuses.values()),
        "points": totals.points,
        "cards": len(levels),
        "by_level": [levels.count(level) for level in LEVELS],
        "reserved": len(player.reserved),
        "reserves": len(player.reserved),
        "turns": player.turns,
        "prizes": len(player.prizes),
        "prize_ids": player.prizes,
    }
    for row, values in rows.items():
        lane.put(f"players.{seat}.{row}", values)
