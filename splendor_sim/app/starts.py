"""Makes the record that a game goes on from: part of another, a position, or a real table."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from msgspec import Meta, Struct

from splendor_sim.errors import InputError
from splendor_sim.files.values import whole_number
from splendor_sim.notation import notation_of
from splendor_sim.notation.checking import PositionKeeper, follow_legal
from splendor_sim.notation.position import Holding, Owned, Position, Reserved, components_by_id
from splendor_sim.notation.position_checks import faults
from splendor_sim.notation.position_files import _likely_turn, position_text
from splendor_sim.notation.records import Record, new_record
from splendor_sim.notation.turns import Json
from splendor_sim.variants.catalogue import LEVELS
from splendor_sim.variants.variant import Variant

Count = Annotated[int, Meta(ge=0, le=999)]


def record_before(game: Record | Position, move: int | None, seed: int) -> tuple[Record, int]:
    """Cuts a record off just before a move, counted from 1, and says whose move that is.

    None stands for the move to come. A position becomes a record with no moves.
    """
    record = record_from(game, seed) if isinstance(game, Position) else game
    (kept,) = follow_legal([record], PositionKeeper)
    if move is None and kept.game.ending:
        raise InputError("the game is over, so say which move of it, such as --move 12")
    last = len(kept.turns) + (not kept.game.ending)
    move = whole_number(last if move is None else move, 1, last, "the move number in this game")
    begun = {**kept.record, "turns": kept.record["turns"][: move - 1], "result": None}
    return begun, kept.positions[move - 1].seat


def record_from(position: Position, seed: int = 0) -> Json:
    """Starts a record at a position, which must name its blind cards: unseen ones are drawn."""
    chance, players = random.Random(seed), list(position.players)
    for seat, player in enumerate(position.players):
        for slot, card in enumerate(player.reserved):
            if card.card is None:
                reserved = list(players[seat].reserved)
                reserved[slot] = card._replace(card=chance.choice(position.unseen(card.level)))
                players[seat] = replace(player, reserved=tuple(reserved))
                position = replace(position, players=tuple(players))
    setup = {"position": position_text(position, stored=True)}
    return new_record(position.variant, 0, [player.name for player in players], setup, ())


class Hand(Struct, forbid_unknown_fields=True):
    """What one player has at a real table. Cards and tiles are given by id."""

    tokens: dict[str, Count] = {}
    cards: list[tuple[int, str]] = []
    """Each with the colour that it counts as."""
    reserved: list[tuple[Count, int | None, bool]] = []
    """Each as its deck, the card if it is known, and whether it was taken blind."""
    tiles: dict[str, list[int]] = {}
    privileges: Count = 0


class Layout(Struct, forbid_unknown_fields=True):
    """A real table, as the page of its set-up describes it."""

    market: list[list[int]]
    tiles: dict[str, list[int]]
    """Those in the middle, by kind."""
    board: list[str | None] = []
    hands: list[Hand] = []
    """They are given only for a game that is joined midway."""
    mover: Count = 0


def record_of_layout(layout: Layout, variant: Variant, names: Sequence[str]) -> Json:
    """Starts the record of a real game. Following that record finds what is wrong with it."""
    notation = notation_of(variant)
    side, prizes = notation.board_side, layout.tiles.get(notation.ruleset.prize, [])
    if (len(layout.market), len(layout.board)) != (len(variant.market), side * side):
        raise InputError("the table must have a row for each deck, and any board in full")
    board = [layout.board[row * side : (row + 1) * side] for row in range(side)]
    if not layout.hands:
        setup = {"market": layout.market[: len(LEVELS)], notation.heading: board or prizes}
        return new_record(variant, 0, names, setup, ())
    _check_midway(layout, variant)
    players = tuple(_holding(*each, variant) for each in zip(layout.hands, names, strict=True))
    market, rows = tuple(map(tuple, layout.market)), tuple(map(tuple, board))
    position = Position(variant, layout.mover, market, tuple(prizes), players, rows)
    turn = _likely_turn(position)
    with_turns = (replace(p, turns=turn - (seat >= layout.mover)) for seat, p in enumerate(players))
    position = replace(position, players=tuple(with_turns))
    for fault in faults(position):
        raise InputError(fault.reason)
    return record_from(position)


def _holding(hand: Hand, name: str, variant: Variant) -> Holding:
    return Holding(
        name,
        {kind: count for kind, count in hand.tokens.items() if count},
        tuple(sorted(map(Owned._make, hand.cards))),
        tuple(Reserved(deck + 1, card, is_blind) for deck, card, is_blind in hand.reserved),
        tuple(hand.tiles.get(notation_of(variant).ruleset.prize, ())),
        hand.privileges,
    )


def _check_midway(layout: Layout, variant: Variant) -> None:
    """Refuses what no position could hold, so that the rules can be asked about the rest."""
    hands, ruleset = layout.hands, notation_of(variant).ruleset
    if len(hands) != variant.players or layout.mover >= variant.players:
        raise InputError(f"this game is for {variant.players} players")
    reserved = [each for hand in hands for each in hand.reserved]
    cards = [card for row in layout.market for card in row]
    cards += [card for hand in hands for card, _ in hand.cards]
    cards += [card for _, card, _ in reserved if card is not None]
    tiles = [layout.tiles, *(hand.tiles for hand in hands)]
    prizes = [each for by_kind in tiles for each in by_kind.get(ruleset.prize, ())]
    tokens = [*filter(None, layout.board), *(kind for hand in hands for kind in hand.tokens)]
    for noun, given, known in (
        ("card", cards, components_by_id(variant, "cards")),
        (ruleset.prize, prizes, components_by_id(variant, ruleset.prizes)),
        ("token", tokens, ruleset.tokens),
        ("deck", [deck for deck, _, _ in reserved], range(len(variant.market))),
    ):
        if not set(given).issubset(known):
            raise InputError(f"the table has a {noun} that is not in this game")


def layout_of(position: Position, is_midway: bool, unknown: Sequence[int]) -> Layout:
    """Describes a table for the page of its set-up, so that a slip in it can be mended."""
    prize = notation_of(position.variant).ruleset.prize
    hands = [
        Hand(
            dict(player.tokens),
            list(player.cards),
            [
                (each.level - 1, None if each.card in unknown else each.card, each.hidden)
                for each in player.reserved
            ],
            {prize: list(player.prizes)},
            player.privileges,
        )
        for player in position.players
    ]
    market, tiles = list(map(list, position.market)), {prize: list(position.prizes)}
    board = [cell for row in position.board for cell in row]
    return Layout(market, tiles, board, hands * is_midway, position.seat)
