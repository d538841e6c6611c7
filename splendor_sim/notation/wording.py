"""Numbers, lists, tokens, cards and boards in words. A card is named by what is printed on it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from splendor_sim.games.columns import DECK_NAMES
from splendor_sim.variants.catalogue import COLOURS, LEVELS, Row
from splendor_sim.variants.variant import Variant

Board = tuple[tuple[str | None, ...], ...]
"""Rows of token names, with None for an empty cell. A game without a board has no rows."""
Cell = Sequence[int]
"""A row and a column of the board, from 0."""

LETTERS = {**dict(zip(COLOURS, "WBGRK", strict=True)), "pearl": "P", "gold": "$"}
"""The letter for each kind of token in any game, in the order in which tokens are listed."""
EMPTY_CELL = "."
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


def counted(count: int, noun: str) -> str:
    """Gives `1 card` or `2,000 cards`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def ordinal(number: int) -> str:
    return ORDINALS[number - 1] if number <= len(ORDINALS) else f"number {number}"


def listed(words: Sequence[str]) -> str:
    """Joins words as in `a, b and c`."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def _each_count(counts: Mapping[str, Any]) -> list[str]:
    return [f"{counts[kind]} {kind}" for kind in LETTERS if counts.get(kind)]


def counts_text(counts: Mapping[str, Any]) -> str:
    """Writes some tokens, or the cost of a card, as a file has them: `2 red, 1 gold`."""
    return ", ".join(_each_count(counts))


def tokens_text(counts: Mapping[str, Any] | None) -> str:
    """Writes some tokens for a sentence: `2 red and 1 gold`."""
    return listed(_each_count(counts)) if counts else ""


def deck_name(deck: int) -> str:
    """Names a deck and its row as files do: `level 2`, or for the fifth deck `orient 2`."""
    return DECK_NAMES[deck - 1].replace("_", " ")


def deck_text(deck: int) -> str:
    """Names a deck for a sentence: `deck 2`, or for the fifth `Orient deck 2`."""
    return f"deck {deck}" if deck in LEVELS else f"Orient deck {deck - len(LEVELS)}"


def cell_name(cell: Cell) -> str:
    """Names a cell as in `c3`. Columns are lettered from the left, and rows count from the top."""
    return f"{chr(ord('a') + cell[1])}{cell[0] + 1}"


def board_rows(board: Board) -> list[str]:
    """Writes each row of a board as letters."""
    return [" ".join(LETTERS[cell] if cell else EMPTY_CELL for cell in row) for row in board]


def legend(tokens: Sequence[str]) -> str:
    """Says what the letters on a board stand for."""
    return ", ".join([*(f"{LETTERS[token]} {token}" for token in tokens), f"{EMPTY_CELL} empty"])


def _marks_on(row: Row) -> list[str]:
    """Lists what a card or tile shows besides its colour, points and cost."""
    marks = ["double"] * (row.get("bonus_count", 1) > 1)
    if row.get("crowns"):
        marks.append(counted(row["crowns"], "crown"))
    if row.get("ability", "none") not in ("none", "two_gold"):
        marks.append(row["ability"].replace("_", " "))
    return marks


def is_gold_card(card: Row) -> bool:
    return bool(card.get("ability") == "two_gold")


def power_text(card: Row) -> str:
    """Names what a card does beyond one bonus of a colour, as in `copy, free level 1`."""
    ability = "gold" if is_gold_card(card) else card.get("ability", "none").replace("_", " ")
    powers = {
        card["bonus"]: card["bonus"] in ("copy", "joker"),
        "double": card.get("bonus_count", 1) > 1,
        ability: ability != "none",
        "discard": card.get("discard_two", "none") != "none",
    }
    return ", ".join(name for name, has_it in powers.items() if has_it) or "plain"


def _colour(card: Row) -> str:
    return "gold" if is_gold_card(card) else str(card["bonus"])


def cost_text(row: Row) -> str:
    """Writes what a card costs, or what a tile requires. It is empty if that is nothing."""
    if row.get("discard_two", "none") != "none":
        return f"2 {row['discard_two']} cards"
    other = f"{row['other']} other" if row.get("other") else ""
    return ", ".join(filter(None, [counts_text(row), other]))


def printed_name(row: Row) -> str:
    """Names a card or tile as a position file does, such as `red 2: 5 black`."""
    cost = cost_text(row)
    if "power" in row or "tile" in row:  # A trading post, or a city.
        head = row["power"].replace("_", " ") if "power" in row else counted(row["points"], "point")
        return f"{head}: {cost}" if cost else head
    if "bonus" not in row:
        return cost or ", ".join([counted(row["points"], "point"), *_marks_on(row)])
    head = f"{_colour(row)} {row['points']}" if row["points"] else _colour(row)
    return f"{', '.join([head, *_marks_on(row)])}: {cost or 'free'}"


def shown_name(row: Row) -> str:
    """Names a card or tile for a list: its `printed_name`, after any name that the user gave it."""
    return f"{row['name']} ({printed_name(row)})" if row.get("name") else printed_name(row)


def _with_name(row: Row, text: str) -> str:
    return f"{row['name']}, {text}" if row.get("name") else text


def card_text(card: Row) -> str:
    """Describes a card for a sentence: `the level 2 red card (2 points; costs 5 black)`."""
    kinds = {"joker": "joker", "none": "colourless card"}
    kind = "Orient " * card.get("orient", False) + kinds.get(_colour(card), f"{_colour(card)} card")
    shows = [counted(card["points"], "point")] * bool(card["points"]) + _marks_on(card)
    details = "; ".join(filter(None, [", ".join(shows), f"costs {cost_text(card) or 'nothing'}"]))
    return _with_name(card, f"the level {card['level']} {kind} ({details})")


@lru_cache(maxsize=32)
def card_texts(variant: Variant) -> Mapping[int, str]:
    """Gives the `card_text` of every card, by id."""
    return {card["id"]: card_text(card) for card in variant.components("cards")}


def prize_text(prize: Row, noun: str) -> str:
    """Describes a noble or other tile for a sentence: `the noble (4 white, 4 blue)`."""
    return _with_name(prize, f"the {noun} ({printed_name(prize)})")
