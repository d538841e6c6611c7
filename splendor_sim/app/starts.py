"""Makes the record that a game goes on from: part of another, a position, or a real table."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Annotated, TypeVar

from msgspec import Meta, Struct

from splendor_sim.errors import InputError
from splendor_sim.notation import notation_of
from splendor_sim.notation.checking import PositionKeeper, follow_legal
from splendor_sim.notation.position import (
    Holding,
    Owned,
    Position,
    Reserved,
    components_by_id,
)
from splendor_sim.notation.position_checks import faults
from splendor_sim.notation.position_files import likely_turn, position_text
from splendor_sim.notation.records import Record, market_keys, new_record
from splendor_sim.notation.turns import Json
from splendor_sim.variants.limits import MAX_CARDS
from splendor_sim.variants.variant import Variant
from splendor_sim.viewer.frames import kinds_by_noun

Count = Annotated[int, Meta(ge=0, le=999)]
Item = TypeVar("Item")
Few = Annotated[list[Item], Meta(max_length=MAX_CARDS)]


def record_before(game: Record | Position, move: int | None, seed: int) -> tuple[Record, int]:
    """Cuts a record off just before a move, counted from 1, and says whose move that is.

    None stands for the move to come. A position becomes a record with no moves.
    """
    record = record_from(game, seed) if isinstance(game, Position) else game
    (kept,) = follow_legal([record], PositionKeeper)
    move = kept.move_meant(move)
    begun = {**kept.record, "turns": kept.record["turns"][: move - 1], "result": None}
    return begun, kept.positions[move - 1].seat


def record_from(position: Position, seed: int = 0) -> Json:
    """Starts a record at a position, which must name its blind cards: unseen ones are drawn."""
    setup = {"position": position_text(position.determinised(seed), stored=True)}
    return new_record(position.variant, 0, [each.name for each in position.players], setup, ())


def never_shown(start: Position | None, record: Record, seat: int) -> list[int]:
    """Lists the blind cards that a seat's rivals had at a record's start, and have not bought.

    A record has to name these, even if they are secret or only guessed.
    """
    rivals = [each for place, each in enumerate(start.players if start else ()) if place != seat]
    blind = (each.card for rival in rivals for each in rival.reserved if each.hidden)
    bought = {turn.get("card") for turn in record["turns"]}
    return [card for card in blind if card is not None and card not in bought]


class Hand(Struct, forbid_unknown_fields=True):
    """What one player has at a real table. Cards and tiles are given by id."""

    tokens: dict[str, Count] = {}
    cards: Few[tuple[int, str, bool]] = []
    """Each with the colour that it counts as, and whether it is a copy that gives two."""
    reserved: Few[tuple[Count, int | None, bool]] = []
    """Each as its deck, the card if it is known, and whether it was taken blind."""
    tiles: dict[str, Few[int]] = {}
    privileges: Count = 0
    strongholds: Few[int] = []
    """The card that each stands on."""


class Layout(Struct, forbid_unknown_fields=True):
    """A real table, as the page of its set-up describes it."""

    market: Few[Few[int]]
    tiles: dict[str, Few[int]]
    """Those in the middle, by kind."""
    board: list[str | None] = []
    hands: Few[Hand] = []
    """They are given only for a game that is joined midway."""
    mover: Count = 0


def record_of_layout(layout: Layout, variant: Variant, names: Sequence[str]) -> Json:
    """Starts the record of a real game. Following that record finds what is wrong with it."""
    notation = notation_of(variant)
    side, prizes = notation.board_side, layout.tiles.get(notation.ruleset.prize, [])
    cities = layout.tiles.get("city", [])
    if (len(layout.market), len(layout.board)) != (len(variant.market), side * side):
        raise InputError("the table must have a row for each deck, and any board in full")
    board = [layout.board[row * side : (row + 1) * side] for row in range(side)]
    if not layout.hands:
        setup = {**market_keys(layout.market), notation.heading: board or cities or prizes}
        return new_record(variant, 0, names, setup, ())
    _check_midway(layout, variant)
    players = tuple(_holding(*each, variant) for each in zip(layout.hands, names, strict=True))
    market, rows = tuple(map(tuple, layout.market)), tuple(map(tuple, board))
    strongholds = {
        card: (seat, hand.strongholds.count(card))
        for seat, hand in enumerate(layout.hands)
        for card in hand.strongholds
    }
    position = Position(variant, layout.mover, market, tuple(prizes), players, rows)
    position = replace(position, cities=tuple(cities), strongholds=strongholds)
    turn = likely_turn(position)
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
        posts=tuple(hand.tiles.get("post", ())),
    )


def _check_midway(layout: Layout, variant: Variant) -> None:
    """Refuses what no position could hold, so that the rules can be asked about the rest."""
    hands, ruleset = layout.hands, notation_of(variant).ruleset
    if len(hands) != variant.players or layout.mover >= variant.players:
        raise InputError(f"this game is for {variant.players} players")
    reserved = [each for hand in hands for each in hand.reserved]
    face_up = [card for row in layout.market for card in row]
    cards = face_up + [card for hand in hands for card, _, _ in hand.cards]
    cards += [card for _, card, _ in reserved if card is not None]
    tokens = [*filter(None, layout.board), *(kind for hand in hands for kind in hand.tokens)]
    checks: list[tuple[str, Sequence[object], Collection[object]]] = [
        ("card", cards, components_by_id(variant, "cards")),
        ("token", tokens, ruleset.tokens),
        ("deck", [deck for deck, _, _ in reserved], range(len(variant.market))),
        ("stronghold", [card for hand in hands for card in hand.strongholds], face_up),
    ]
    kinds = kinds_by_noun(variant)
    for tiles in (layout.tiles, *(hand.tiles for hand in hands)):
        for noun, ids in tiles.items():
            checks.append(
                ("tile", ids, components_by_id(variant, kinds[noun]) if noun in kinds else ())
            )
    for noun, given, known in checks:
        if not set(given).issubset(known):
            raise InputError(f"the table has a {noun} that cannot be there in this game")
    if len(held := [card for hand in hands for card in {*hand.strongholds}]) > len(set(held)):
        raise InputError("the strongholds on one card must all be one player's")


def layout_of(position: Position, is_midway: bool, unknown: Collection[int]) -> Layout:
    """Describes a table for the page of its set-up, so that a slip in it can be mended."""
    prize = notation_of(position.variant).ruleset.prize
    hands = [
        Hand(
            dict(player.tokens),
            list(player.cards),
            [
                (each.deck - 1, None if each.card in unknown else each.card, each.hidden)
                for each in player.reserved
            ],
            _by_noun({prize: player.prizes, "post": player.posts}),
            player.privileges,
            [
                card
                for card, on in position.strongholds.items()
                if on[0] == seat
                for _ in range(on[1])
            ],
        )
        for seat, player in enumerate(position.players)
    ]
    market = list(map(list, position.market))
    tiles = _by_noun({prize: position.prizes, "city": position.cities})
    board = [cell for row in position.board for cell in row]
    return Layout(market, tiles, board, hands * is_midway, position.seat)


def _by_noun(tiles: dict[str, tuple[int, ...]]) -> dict[str, list[int]]:
    return {noun: list(ids) for noun, ids in tiles.items() if ids}
