"""Tokens, cards and moves in words. Cards are named by what is printed on them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from splendor_sim.notation.positions.model import Board, Position, cards_by_id
from splendor_sim.variants.catalogue import COLOURS, Row
from splendor_sim.variants.variant import Variant

Turn = Mapping[str, Any]
"""A turn of a game record."""
Cell = tuple[int, int]

LETTERS = {**dict(zip(COLOURS, "WBGRK", strict=True)), "pearl": "P", "gold": "$"}
"""Every kind of token in any game, in the order in which they are listed."""
EMPTY_CELL = "."
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def ordinal(number: int) -> str:
    return ORDINALS[number - 1] if number <= len(ORDINALS) else f"number {number}"


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def counts_in(counts: Mapping[str, Any]) -> list[str]:
    """Such as `2 red`, for each kind of token in a count or a card's cost."""
    return [f"{counts[kind]} {kind}" for kind in LETTERS if counts.get(kind)]


def tokens_text(counts: Mapping[str, Any] | None) -> str:
    return listed(counts_in(counts)) if counts else ""


def cell_name(cell: Sequence[int]) -> str:
    """Columns are lettered from the left, and rows numbered from the top."""
    return f"{chr(ord('a') + cell[1])}{cell[0] + 1}"


def marks_on(row: Row) -> list[str]:
    """What a card or prize shows beside its colour, points and cost."""
    marks = ["double"] * (row.get("bonus_count", 1) > 1)
    if row.get("crowns"):
        marks.append(counted(row["crowns"], "crown"))
    if row.get("ability", "none") != "none":
        marks.append(row["ability"].replace("_", " "))
    return marks


def printed_name(row: Row) -> str:
    """A card or prize as a position file names it, such as `red 2: 5 black`."""
    cost = ", ".join(counts_in(row))
    if "bonus" not in row:
        return cost or ", ".join([counted(row["points"], "point"), *marks_on(row)])
    head = f"{row['bonus']} {row['points']}" if row["points"] else row["bonus"]
    return f"{', '.join([head, *marks_on(row)])}: {cost or 'free'}"


def shown_name(row: Row) -> str:
    """A card or prize as lists show it: `printed_name`, after any name that the user gave it."""
    return f"{row['name']} ({printed_name(row)})" if row.get("name") else printed_name(row)


def _with_name(row: Row, text: str) -> str:
    return f"{row['name']}, {text}" if row.get("name") else text


def card_text(card: Row) -> str:
    kinds = {"joker": "joker", "none": "colourless card"}
    kind = kinds.get(card["bonus"], f"{card['bonus']} card")
    shows = [counted(card["points"], "point")] * bool(card["points"]) + marks_on(card)
    cost = ", ".join(counts_in(card)) or "nothing"
    details = "; ".join(filter(None, [", ".join(shows), f"costs {cost}"]))
    return _with_name(card, f"the level {card['level']} {kind} ({details})")


@lru_cache(maxsize=32)
def card_texts(variant: Variant) -> Mapping[int, str]:
    return {card["id"]: card_text(card) for card in variant.components("cards")}


def prize_text(prize: Row, noun: str) -> str:
    return _with_name(prize, f"the {noun} ({printed_name(prize)})")


class Wording(ABC):
    def move_text(self, turn: Turn, position: Position) -> str:
        """A turn from this position as an instruction. It may stop short of its action.

        A blind reserve gives its `card`, or else the `level` of the deck.
        """
        clauses = list(self.clauses(turn, position))
        if returned := tokens_text(turn.get("returned")):
            clauses.append(f"put back {returned}")
        text = "; ".join(clauses)
        return text[:1].upper() + text[1:]

    @abstractmethod
    def clauses(self, turn: Turn, position: Position) -> Iterator[str]:
        """All that the player does, in order, but for returning tokens."""

    def board_for_action(self, turn: Turn, position: Position) -> Board:
        """The board from which the turn's main action takes its tokens."""
        return position.board

    def cells_taken(self, turn: Turn) -> list[Cell]:
        return []

    @abstractmethod
    def ending_text(self, ending: str, position: Position) -> str:
        """How a game that ended by the rules in this position did so, such as `on points`."""


def card_clause(turn: Turn, position: Position) -> str:
    """A purchase or a reserve."""
    named = card_texts(position.variant).get(turn.get("card", -1))
    if turn.get("blind"):
        level = cards_by_id(position.variant)[turn["card"]]["level"] if named else turn["level"]
        return f"reserve the top card of deck {level}{f', which is {named}' if named else ''}"
    if turn["action"] == "reserve":
        return f"reserve {named}"
    reserved = turn["card"] in [each.card for each in position.players[position.seat].reserved]
    paid = tokens_text(turn.get("paid"))
    price = f"paying {paid}" if paid else "for free"
    return f"buy {named}{' from the reserve' * reserved}, {price}"
