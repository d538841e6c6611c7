"""A table between two turns, as plain data. Cards, nobles and royals are held by id."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from splendor_sim.files.toml import Keys
from splendor_sim.files.values import printable
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.notation.wording import Board
from splendor_sim.variants.catalogue import COLOURS, Row
from splendor_sim.variants.variant import Variant


class Owned(NamedTuple):
    """A card that a player has bought."""

    card: int
    colour: str
    """The card's bonus; for a joker, the colour that it was given."""


class Reserved(NamedTuple):
    """A card in a player's reserve."""

    level: int
    card: int | None
    """None if only the level is known."""
    hidden: bool = False
    """Whether it was reserved blind, from a deck."""


@dataclass(frozen=True)
class Holding:
    """What one player has. A count that the game lacks stays 0."""

    name: str
    tokens: Mapping[str, int] = field(default_factory=dict, hash=False)
    """The kinds of token that they hold, each with its count."""
    cards: tuple[Owned, ...] = ()
    reserved: tuple[Reserved, ...] = ()
    prizes: tuple[int, ...] = ()
    privileges: int = 0
    turns: int = 0
    """How many turns they have played."""


class Totals(NamedTuple):
    """What a player's cards and prizes add up to."""

    points: int
    crowns: int
    bonuses: dict[str, int]
    colour_points: dict[str, int]


@dataclass(frozen=True)
class Position:
    """The whole table. The bank or bag and the decks follow from what is stored."""

    variant: Variant
    seat: int
    """Whose turn it is."""
    market: tuple[tuple[int, ...], ...]
    """The face-up cards of levels 1 to 3, without any empty slots."""
    prizes: tuple[int, ...]
    """The nobles or royals that are still to be had."""
    players: tuple[Holding, ...]
    board: Board = ()
    passes: int = 0
    """The forced passes in a row just now, in a game that these can end."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """Sentences that say what was assumed where a position file was silent."""

    @property
    def moves(self) -> int:
        """The turns played so far, by everybody."""
        return sum(player.turns for player in self.players)

    @property
    def spare(self) -> dict[str, int]:
        """The tokens in the bank or the bag: those that are neither held nor on the board."""
        cells = [cell for row in self.board for cell in row]
        return {
            kind: count - cells.count(kind) - sum(each.tokens.get(kind, 0) for each in self.players)
            for kind, count in self.variant.stock.items()
        }

    def totals(self, seat: int) -> Totals:
        """Adds up a seat's cards, prizes and starting points."""
        won = totals_of(self.variant, self.players[seat].cards, self.players[seat].prizes)
        return won._replace(points=won.points + self.variant.rule("starting_points")[seat])

    def unseen(self, level: int) -> list[int]:
        """Lists the cards of a level that are in its deck, or reserved and not known."""
        seen: set[int | None] = set(self.market[level - 1])
        for player in self.players:
            seen.update(owned.card for owned in player.cards)
            seen.update(reserved.card for reserved in player.reserved)
        cards = self.variant.components("cards")
        return [card["id"] for card in cards if card["level"] == level and card["id"] not in seen]

    def deck_size(self, level: int) -> int:
        reserved = (card for player in self.players for card in player.reserved)
        return len(self.unseen(level)) - sum(
            card.card is None and card.level == level for card in reserved
        )

    def as_seen_by(self, viewer: int) -> "Position":
        """Hides the other players' blind reserves, but for their levels (S22, D27)."""
        players = (
            player if seat == viewer else replace(player, reserved=_face_down(player.reserved))
            for seat, player in enumerate(self.players)
        )
        return replace(self, players=tuple(players))

    def as_mover_sees_it(self) -> "Position":
        return self.as_seen_by(self.seat)


class Fault(NamedTuple):
    """Why a position cannot arise, and the key of a position file that is to blame."""

    keys: Keys
    reason: str


def tidy_name(name: str) -> str:
    """Makes a player's name one line of printable text."""
    return " ".join(printable(name).split())


def _face_down(reserved: tuple[Reserved, ...]) -> tuple[Reserved, ...]:
    return tuple(card._replace(card=None) if card.hidden else card for card in reserved)


@lru_cache(maxsize=64)
def components_by_id(variant: Variant, kind: str) -> Mapping[int, Row]:
    return {row["id"]: row for row in variant.components(kind)}


def cards_by_id(variant: Variant) -> Mapping[int, Row]:
    return components_by_id(variant, "cards")


@lru_cache(maxsize=32)
def prizes_by_id(variant: Variant) -> Mapping[int, Row]:
    return components_by_id(variant, ruleset_of(variant).prizes)


def totals_of(variant: Variant, cards: tuple[Owned, ...], prizes: tuple[int, ...]) -> Totals:
    """Adds up some cards and prizes."""
    points = sum(prizes_by_id(variant)[prize]["points"] for prize in prizes)
    crowns, bonuses, colour_points = 0, dict.fromkeys(COLOURS, 0), dict.fromkeys(COLOURS, 0)
    printed = cards_by_id(variant)
    for card, colour in cards:
        row = printed[card]
        points += row["points"]
        crowns += row.get("crowns", 0)
        if colour in COLOURS:
            bonuses[colour] += row.get("bonus_count", 1)
            colour_points[colour] += row["points"]
    return Totals(points, crowns, bonuses, colour_points)
