"""Turns positions and moves into the data that the drawing of the table, `table.js`, reads.

A *spot* names one thing on the table: `card:34`, `noble:2`, `deck:0`, `token:red` or `cell:12`.
Pages point at things by their spots, to mark a move or to offer a choice. Decks count from 0 there.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.notation import notation_of
from splendor_sim.notation.position import Position, components_by_id
from splendor_sim.notation.turns import Json, Turn
from splendor_sim.notation.wording import Cell, card_text, prize_text
from splendor_sim.rendering.html import drawn_piece
from splendor_sim.variants.variant import Variant
from splendor_sim.viewer.story import Move, Story


def spot(kind: str, name: object) -> str:
    return f"{kind}:{name}"


def spots_of(turn: Turn, variant: Variant) -> list[str]:
    """Lists what a turn takes from the table. A token that is taken twice is there twice."""
    spots = [spot("token", kind) for kind, count in turn.tokens.items() for _ in range(count)]
    spots += [spot("cell", n) for n in _numbered(notation_of(variant).cells_taken(turn), variant)]
    spots += [spot("deck", turn.deck(variant) - 1)] if turn.blind else []
    cards = (part.card for part in turn.parts if not part.blind)
    return spots + [spot("card", card) for card in cards if card is not None]


def _numbered(cells: Iterable[Cell], variant: Variant) -> list[int]:
    return [notation_of(variant).board_side * row + column for row, column in cells]


@lru_cache(maxsize=4096)
def _face(variant: Variant, noun: str, number: int) -> str:
    row = components_by_id(variant, kinds_by_noun(variant)[noun])[number]
    return drawn_piece(row, card_text(row) if noun == "card" else prize_text(row, noun))


def kinds_by_noun(variant: Variant) -> dict[str, str]:
    """Gives the kind of component for each noun that names a piece, such as `cities` for `city`."""
    ruleset = ruleset_of(variant)
    return {"card": "cards", ruleset.prize: ruleset.prizes, **ruleset.other_awards}


class Frames:
    """Makes the frames of one variant's games, and collects the face of each piece in them.

    A page is sent only those faces, so it learns nothing of a card that no frame names.
    """

    def __init__(self, variant: Variant, unknown: Collection[int] = ()) -> None:
        """Cards whose ids are `unknown` lie face down."""
        self._unknown = unknown
        self._variant, self._notation = variant, notation_of(variant)
        self._faces: dict[str, str] = {}

    def piece(self, kind: str, number: int) -> str:
        """Gives the spot of a card or tile, and keeps its face for the page."""
        self._faces[spot(kind, number)] = _face(self._variant, kind, number)
        return spot(kind, number)

    def include(self, name: str) -> None:
        """Keeps the face of whatever is at a spot, if that is a card or tile."""
        kind, _, number = name.partition(":")
        if kind in kinds_by_noun(self._variant):
            self.piece(kind, int(number))

    def box(self) -> Json:
        """Gives what all the frames share. Call it once they have been made."""
        notation, variant = self._notation, self._variant
        return {
            "tokens": notation.ruleset.tokens,
            "slots": variant.market,
            "goals": notation.goals(variant),
            "tokenLimit": variant.rule("token_limit"),
            "privileges": notation.privileges,
            "countsCards": variant.is_expanded,
            "spareName": notation.spare,
            "faces": self._faces,
        }

    def table(self, position: Position) -> Json:
        """Gives the frame of a position."""
        tiles = {self._notation.ruleset.prize: position.prizes, "city": position.cities}
        if "trading_posts" in self._variant.modules:
            tiles["post"] = tuple(components_by_id(self._variant, "posts"))
        return {
            "seat": position.seat,
            "market": [[self._card(card) for card in row] for row in position.market],
            "decks": list(map(position.deck_size, position.decks)),
            "tiles": self._tiles(tiles),
            "strongholds": {spot("card", card): on for card, on in position.strongholds.items()},
            "board": [cell for row in position.board for cell in row],
            "spare": _held(position.spare),
            "players": [self._player(position, seat) for seat in range(len(position.players))],
        }

    def after(self, story: Story, move: Move) -> Json:
        """Gives the frame just after a move, with what the move did."""
        turn, before = move.turn, move.before
        board = [cell for row in self._notation.board_for_action(turn, before) for cell in row]
        was = [cell for row in before.board for cell in row]
        emptied = _numbered(self._notation.cells_taken(turn), self._variant)
        told = {
            "seat": before.seat,
            "text": move.text,
            "rule": turn.rule,
            "again": story.earns_another_turn(move),
            "spots": spots_of(turn, self._variant),
            "cards": self._cards(part.card for part in turn.parts),
            "fresh": self._cards(part.revealed for part in turn.parts),
            "taken": {cell: board[cell] or was[cell] for cell in emptied},
            "replenish": self._replenish(move, was, board) if turn.replenished else None,
        }
        return {**self.table(move.after), "move": told}

    def _replenish(self, move: Move, was: list[str | None], board: list[str | None]) -> Json:
        """Says which tokens came and where, and who gained a privilege by it (D9)."""
        spent = _numbered(move.turn.choices.get("privileges", ()), self._variant)
        rival = move.before.players[1 - move.before.seat]
        return {
            "tokens": move.turn.replenished,
            "cells": [n for n, token in enumerate(board) if token and (n in spent or not was[n])],
            "gainer": rival.name if rival.privileges < self._notation.privileges else None,
        }

    def _tiles(self, tiles: Mapping[str, Iterable[int]]) -> list[str]:
        return [self.piece(noun, each) for noun, ids in tiles.items() for each in ids]

    def _cards(self, cards: Iterable[int | None]) -> list[str]:
        return [self.piece("card", card) for card in cards if card is not None]

    def _card(self, card: int | None) -> str | None:
        return None if card is None or card in self._unknown else self.piece("card", card)

    def _player(self, position: Position, seat: int) -> Json:
        player, totals = position.players[seat], position.totals(seat)
        return {
            "points": totals.points,
            "crowns": totals.crowns,
            "bonuses": _held({**totals.bonuses, "gold": 2 * totals.gold_cards}),
            "counts": _held({**totals.counts, "gold": totals.gold_cards}),
            "colourPoints": _held(totals.colour_points),
            "tokens": player.tokens,
            "cards": len(player.cards),
            "reserved": [
                [self._card(each.card), each.hidden, each.deck - 1] for each in player.reserved
            ],
            "tiles": self._tiles(
                {self._notation.ruleset.prize: player.prizes, "post": player.posts}
            ),
            "privileges": player.privileges,
            "turns": player.turns,
        }


def _held(counts: Mapping[str, int]) -> dict[str, int]:
    return {kind: count for kind, count in counts.items() if count}
