"""Moves one game between the engine's memory and plain data.

`Lane` reads a game that is being stepped, `position_after` keeps a `Position` in step with it, and
`batch_holding` goes the other way.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.compiled import Snapshots, compiled_variant
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.engine.stepping import SteppedGames, lay
from splendor_sim.games.columns import Column, id_column, ids_of
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.state import MOST_SEATS, PLAYING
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
from splendor_sim.notation.wording import Board
from splendor_sim.simd.layout import Numbers, view
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.catalogue import COLOURS, LEVELS, deck_of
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
    """Reads one of some stepped games as plain numbers. Cards are the engine's numbers here."""

    def __init__(self, games: SteppedGames, game: int) -> None:
        self.game, self.variant, self._batch = game, games.variant, games.batch
        self.ruleset, self.notation = games.batch.engine.ruleset, notation_of(self.variant)
        self.numbering = _numbering(self.variant)
        self.ids, self.deck_of = self.numbering.ids, self.numbering.deck_of
        self.market_size = sum(self.variant.market)
        self.faults = games.faults[game].data
        self._block, self._lane = divmod(game, WIDTH)
        self._views: dict[str, Numbers] = {}

    def view(self, field: str) -> Numbers:
        """Gives a live view of a field, such as `players.0.tokens`, with bytes from 0 to 255."""
        rows = self._batch.field(field)[self._block, ..., self._lane]
        self._views[field] = unsigned = rows.view(np.uint8) if rows.itemsize == 1 else rows
        return unsigned

    def get(self, field: str) -> Any:
        """Gives a field as a number, or as lists of them."""
        return (self._views[field] if field in self._views else self.view(field)).tolist()

    def market(self) -> list[int]:
        """Lists the card in each market slot, with 0 for none."""
        slots: list[int] = self.get("cards.number")
        return slots[: self.market_size]

    def buried(self) -> Numbers:
        """Gives a live view of the cards under the decks, each with its number, deck and seat."""
        secrets = self._batch.field("secrets")[self._block, self._lane]
        buried: Numbers = secrets["buried"][: secrets["burials"]]
        return buried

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
        return action not in self.numbering.defaults and self.faults.tobytes().count(0) > 1

    def result(self) -> dict[str, Any]:
        """Gives the `result` of a record, as things stand. Until the end nobody is a winner."""
        winners = [seat for seat, won in enumerate(self.get("players.twelfths")) if won]
        points = self.get("players.points")[: self.variant.players]
        return {"ending": self.ending, "points": points, "winners": winners}


class OwnParts(NamedTuple):
    """The parts of a position that each game keeps in its own way."""

    prizes: tuple[int, ...]
    privileges: Sequence[int] = (0,) * MOST_SEATS
    board: Board = ()
    passes: int = 0


def first_position(
    lane: Lane, labels: Sequence[str], start: Position | None = None, unnamed: Collection[int] = ()
) -> Position:
    """Reads the table of a game that has just been dealt, or been set up from `start`."""
    own, players = lane.notation.read_table(lane), []
    for seat, name in enumerate(_distinct_names(labels)):
        held = start.players[seat] if start else Holding(name)
        cards, reserved = tuple(sorted(held.cards)), _reserve(lane, seat, ())
        tokens, privileges = _tokens(lane, seat), own.privileges[seat]
        players.append(Holding(name, tokens, cards, reserved, held.prizes, privileges, held.turns))
    return lane.notation.with_modules(_position(lane, _market(lane), players, own), lane, unnamed)


def position_after(
    lane: Lane, before: Position, turn: Turn, unnamed: Collection[int] = ()
) -> Position:
    """Reads the table after a turn, or after the part of one that has been played.

    The engine keeps only the totals of the cards bought, so those come from `before` and `turn`.
    `unnamed` are the numbers of face-down cards that only hold the place of unknown ones.
    """
    own, market, players = lane.notation.read_table(lane), before.market, list(before.players)
    for seat, player in enumerate(players):
        cards, reserved, prizes, turns = player.cards, player.reserved, player.prizes, player.turns
        privileges = own.privileges[seat]
        if seat == turn.seat:
            turns += 1
            if turn.action != "take" or turn.conquest:
                market, reserved = _market(lane), _reserve(lane, seat, unnamed)
            if turn.action == "buy" and turn.card is not None:
                printed = cards_by_id(lane.variant)[turn.card]["bonus"]
                owned = Owned(turn.card, lane.notation.colour_given(turn) or printed)
                cards = tuple(sorted([*cards, owned]))
            if own.prizes != before.prizes:
                count = lane.get(f"players.{seat}.prizes")
                prizes = tuple(lane.get(f"players.{seat}.prize_ids")[:count])
        elif privileges == player.privileges and not (turn.choices and turn.action == "buy"):
            continue  # Sharing what has not changed saves time.
        tokens = _tokens(lane, seat)
        players[seat] = Holding(player.name, tokens, cards, reserved, prizes, privileges, turns)
    return lane.notation.with_modules(_position(lane, market, players, own), lane, unnamed)


def _position(
    lane: Lane, market: tuple[tuple[int, ...], ...], players: list[Holding], own: OwnParts
) -> Position:
    seat = lane.get("progress.seat")
    return Position(lane.variant, seat, market, own.prizes, tuple(players), own.board, own.passes)


def _tokens(lane: Lane, seat: int) -> dict[str, int]:
    counts = lane.get(f"players.{seat}.tokens")
    return dict(compress(zip(lane.ruleset.tokens, counts, strict=True), counts))


def _market(lane: Lane) -> tuple[tuple[int, ...], ...]:
    id_of, slots = lane.ids["cards"].__getitem__, iter(lane.market())
    rows = [filter(None, islice(slots, size)) for size in lane.variant.market]
    return tuple([tuple(map(id_of, row)) for row in rows])


def _reserve(lane: Lane, seat: int, unnamed: Collection[int]) -> tuple[Reserved, ...]:
    if not any(cards := lane.get(f"players.{seat}.reserve.number")):
        return ()
    ids, reserved = lane.ids["cards"], []
    for card, blind in zip(cards, lane.get(f"players.{seat}.reserve.hidden"), strict=True):
        if card:
            level, orient = level_and_orient(lane.deck_of[card] + 1)
            reserved.append(
                Reserved(level, None if card in unnamed else ids[card], blind > 0, orient)
            )
    return tuple(reserved)


def _distinct_names(labels: Sequence[str]) -> list[str]:
    """Adds the seat to any name that is blank or shared."""
    tidy = list(map(tidy_name, labels))
    return [
        name if name and tidy.count(name) == 1 else f"{name} (seat {seat})".lstrip()
        for seat, name in enumerate(tidy)
    ]


class FirstLane:
    """Writes to the first game of some blocks, as in `lane["progress.seat"] = 1`."""

    def __init__(self, blocks: Numbers) -> None:
        self.blocks = blocks

    def __setitem__(self, path: str, values: object) -> None:
        view(self.blocks, path)[0, ..., 0] = values


def batch_holding(position: Position, seat_configs: Sequence[SeatConfig]) -> Batch:
    """Makes a batch whose first lane is about to play the position, and whose others are idle."""
    batch = Batch(position.variant, seat_configs)
    batch.blocks[:] = batch.engine.template
    batch.seat(seat_configs)
    _write_position(FirstLane(batch.blocks), position)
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


def _write_position(lane: FirstLane, position: Position) -> None:
    """Writes a position over a lane that holds what a new game starts with."""
    variant, blocks = position.variant, lane.blocks
    numbers = {card: number for number, card in enumerate(ids_of(variant, "cards"))}
    lane["progress.status"], lane["progress.seat"] = PLAYING, position.seat
    lane["progress.moves"] = position.moves
    house, secrets = blocks["house"][0], blocks["secrets"][0, 0]
    for index, deck in enumerate(position.decks):
        for slot, card in enumerate(position.market[index], sum(variant.market[:index])):
            lay(blocks["cards"][0, slot : slot + 1], house["printed"][numbers[card]])
        unseen, start = position.unseen(deck), house["deck_starts"][index]
        secrets["cards"][start : start + len(unseen)] = [numbers[card] for card in unseen]
        secrets["sizes"][index] = len(unseen)
        lane[f"deck_sizes.{index}"] = position.deck_size(deck)
    for seat, player in enumerate(position.players):
        _write_counts(lane, position, seat)
        reserve = blocks["players"]["reserve"][0, seat]
        for slot, each in enumerate(player.reserved):
            if each.card is not None:
                lay(reserve[slot : slot + 1], house["printed"][numbers[each.card]])
            lane[f"players.{seat}.reserve.{slot}.level"] = each.level
            lane[f"players.{seat}.reserve.{slot}.hidden"] = TRUE * each.hidden
    notation_of(variant).write_table(lane, position)


def _write_counts(lane: FirstLane, position: Position, seat: int) -> None:
    player, totals = position.players[seat], position.totals(seat)
    levels = [cards_by_id(position.variant)[owned.card]["level"] for owned in player.cards]
    rows = {
        "tokens": [player.tokens.get(kind, 0) for kind in ruleset_of(position.variant).tokens],
        **{f"bonus.{index}": totals.bonuses[colour] for index, colour in enumerate(COLOURS)},
        "points": totals.points,
        "cards": len(levels),
        "by_level": [levels.count(level) for level in LEVELS],
        "reserved": len(player.reserved),
        "reserves": len(player.reserved),
        "turns": player.turns,
        "prizes": len(player.prizes),
        **{f"prize_ids.{nth}": prize for nth, prize in enumerate(player.prizes)},
    }
    for row, values in rows.items():
        lane[f"players.{seat}.{row}"] = values
