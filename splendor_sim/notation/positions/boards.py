"""A board as rows of letters."""

import re
from collections.abc import Sequence

from splendor_sim.errors import InputError
from splendor_sim.files.values import shown
from splendor_sim.notation.positions.model import Board
from splendor_sim.notation.positions.names import words_in
from splendor_sim.notation.wording import EMPTY_CELL, LETTERS

TOKEN_OF_LETTER: dict[str, str | None] = {letter: token for token, letter in LETTERS.items()}
TOKEN_OF_LETTER |= {"U": "blue", "Y": "gold", "*": "gold", EMPTY_CELL: None, "-": None, "_": None}


def board_rows(board: Board) -> list[str]:
    return [" ".join(LETTERS[cell] if cell else EMPTY_CELL for cell in row) for row in board]


def legend(tokens: Sequence[str]) -> str:
    return ", ".join([*(f"{LETTERS[token]} {token}" for token in tokens), f"{EMPTY_CELL} empty"])


def read_board(value: object, side: int, tokens: Sequence[str], place: str) -> Board:
    """A list of rows, or one text with a row on each line."""
    key = legend(tokens)
    rows = [row for row in value.splitlines() if row.strip()] if isinstance(value, str) else value
    if not isinstance(rows, list) or len(rows) != side:
        raise InputError(f"{place}: `board` must be {side} rows of {side} letters ({key})")
    board = []
    for number, row in enumerate(rows, 1):
        text = " ".join(map(str, row)) if isinstance(row, list) else str(row)
        at = f"{place}: row {number} of the board, {shown(text)},"
        cells = read_cells(text, tokens, at)
        if len(cells) != side:
            raise InputError(f"{at} has {len(cells)} cells, not {side}; use {key}")
        board.append(tuple(cells))
    return tuple(board)


def read_cells(text: str, tokens: Sequence[str], place: str) -> list[str | None]:
    """Tokens by letter or by name, with None for an empty cell."""
    cells: list[str | None] = []
    for word in re.findall(r"[^\s,|]+", text):
        meant = words_in(word, place)
        if len(meant) == 1 and meant[0] in tokens:
            cells += meant
        elif set(word.upper()) <= TOKEN_OF_LETTER.keys():
            cells += (TOKEN_OF_LETTER[letter] for letter in word.upper())
        else:
            raise InputError(f"{place} has {shown(word)}; use {legend(tokens)}")
    return cells
