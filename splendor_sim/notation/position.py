"""A table between two turns, as plain data. Cards and tiles are held by id.

Decks count from 1. Orient's three, if they are in play, come after those of the base game.
"""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

from splendor_sim.files.toml import Keys
from splendor_sim.files.values import printable
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.notation.wording import Board, is_gold_card
from splendor_sim.variants.catalogue import COLOURS, LEVELS, Row, deck_of
from splendor_sim.variants.variant import Variant

GIVEN_A_COLOUR = ("joker", "copy")
"""The bonuses of the cards whose owners choose their colour."""


class Owned(NamedTuple):
    """A card that a player has bought."""

    card: int
    colour: str
    """The card's bonus; for a joker or a copy card, the colour that it was given."""
    double: bool = False
    """Whether it is a copy card that gives two bonuses."""


class Reserved(NamedTuple):
    """A card in a player's reserve."""

    deck: int
    card: int | None
    """None if only the deck is known."""
    hidden: bool = False
    """Whether it was reserved blind, from a deck."""
    known_by: int | None = None
    """The seat of a rival who knows this blind card, having buried it (T7)."""


class Buried(NamedTuple):
    """A card that a seat has put under a deck (T7)."""

    deck: int
    seat: int
    card: int | None
    """None if it is not known."""


_FaceDown = TypeVar("_FaceDown", Reserved, Buried)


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
    posts: tuple[int, ...] = ()


class Totals(NamedTuple):
    """What a player's cards and prizes add up to."""

    points: int
    crowns: int
    bonuses: dict[str, int]
    colour_points: dict[str, int]
    counts: dict[str, int]
    """The cards of each colour. A double card counts once."""
    gold_cards: int


@dataclass(frozen=True)
class Position:
    """The whole table. The bank or bag and the decks follow from what is stored."""

    variant: Variant
    seat: int
    """Whose turn it is."""
    market: tuple[tuple[int, ...], ...]
    """The face-up cards of each deck, without any empty slots."""
    prizes: tuple[int, ...]
    """The nobles or royals that are still to be had."""
    players: tuple[Holding, ...]
    board: Board = ()
    passes: int = 0
    """The forced passes in a row just now, in a game that these can end."""
    cities: tuple[int, ...] = ()
    strongholds: Mapping[int, tuple[int, int]] = field(default_factory=dict, hash=False)
    """For each card that has any, whose they are and how many."""
    discarded: tuple[int, ...] = ()
    """The cards that have left the game."""
    buried: tuple[Buried, ...] = ()
    """In the order in which they were put under their decks."""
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

    @property
    def decks(self) -> range:
        return range(1, len(self.market) + 1)

    def powers(self, seat: int) -> list[str]:
        """Lists the powers of a seat's trading posts."""
        posts = self.players[seat].posts
        return [components_by_id(self.variant, "posts")[post]["power"] for post in posts]

    def totals(self, seat: int) -> Totals:
        """Adds up a seat's cards, prizes, posts (T8) and starting points."""
        player = self.players[seat]
        won = totals_of(self.variant, player.cards, player.prizes)
        more = self.variant.rule("starting_points")[seat]
        more += len(player.posts) * ("point_per_post" in self.powers(seat))
        return won._replace(points=won.points + more)

    def unseen(self, deck: int) -> list[int]:
        """Lists the cards of a deck that are shuffled in it, or face down and not known."""
        seen = {*self.market[deck - 1], *self.discarded, *(each.card for each in self.buried)}
        for player in self.players:
            seen.update(owned.card for owned in player.cards)
            seen.update(reserved.card for reserved in player.reserved)
        return [card for card in whole_deck(self.variant, deck) if card not in seen]

    def deck_size(self, deck: int) -> int:
        """Counts the cards in a deck, with any that are buried under it."""
        reserved = (each for player in self.players for each in player.reserved)
        in_hands = sum(each.card is None and each.deck == deck for each in reserved)
        under = sum(each.card is not None and each.deck == deck for each in self.buried)
        return len(self.unseen(deck)) - in_hands + under

    def as_seen_by(self, viewer: int) -> "Position":
        """Hides the cards that others hold blind or have buried, but for their decks (S22, D27)."""
        players = tuple(
            player if seat == viewer else replace(player, reserved=_face_down(player, viewer))
            for seat, player in enumerate(self.players)
        )
        buried = (each if each.seat == viewer else each._replace(card=None) for each in self.buried)
        return replace(self, players=players, buried=tuple(buried))

    def as_mover_sees_it(self) -> "Position":
        return self.as_seen_by(self.seat)

    def determinised(self, seed: int) -> "Position":
        """Draws an unseen card at random for each reserved or buried one that is not known."""
        chance, unseen = random.Random(seed), cache(self.unseen)

        def named(held: _FaceDown) -> _FaceDown:
            if held.card is not None:
                return held
            cards = unseen(held.deck)
            return held._replace(card=cards.pop(chance.randrange(len(cards))))

        players = (replace(p, reserved=tuple(map(named, p.reserved))) for p in self.players)
        return replace(self, players=tuple(players), buried=tuple(map(named, self.buried)))


class Fault(NamedTuple):
    """Why a position cannot arise, and the key of a position file that is to blame."""

    keys: Keys
    reason: str


def tidy_name(name: str) -> str:
    """Makes a player's name one line of printable text."""
    return " ".join(printable(name).split())


def _face_down(player: Holding, viewer: int) -> tuple[Reserved, ...]:
    return tuple(
        each._replace(card=None) if each.hidden and each.known_by != viewer else each
        for each in player.reserved
    )


def deck_at(level: int, orient: bool) -> int:
    return level + len(LEVELS) * orient


def level_and_orient(deck: int) -> tuple[int, bool]:
    return LEVELS[(deck - 1) % len(LEVELS)], deck not in LEVELS


def from_the_top(variant: Variant) -> list[int]:
    """Lists the decks as their rows are shown: from level 3 down, and then Orient's likewise."""
    return sorted(range(1, len(variant.market) + 1), key=lambda deck: (deck not in LEVELS, -deck))


def deck_number(card: Row) -> int:
    """Gives the deck of a card, counted from 1."""
    return deck_of(card) + 1


@lru_cache(maxsize=64)
def whole_deck(variant: Variant, deck: int) -> tuple[int, ...]:
    """Lists the ids of all the cards that belong to a deck."""
    return tuple(card["id"] for card in variant.components("cards") if deck_number(card) == deck)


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
    printed, counts, gold_cards = cards_by_id(variant), dict.fromkeys(COLOURS, 0), 0
    for card, colour, double in cards:
        row = printed[card]
        points += row["points"]
        crowns += row.get("crowns", 0)
        if colour in COLOURS:
            bonuses[colour] += row.get("bonus_count", 1) + double
            counts[colour] += 1
            colour_points[colour] += row["points"]
        else:
            gold_cards += is_gold_card(row)
    return Totals(points, crowns, bonuses, colour_points, counts, gold_cards)
