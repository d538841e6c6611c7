"""Duel's part of the short notation: the board, its cells, and what follows a purchase."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from types import MappingProxyType
from typing import Any

from splendor_sim.errors import InputError
from splendor_sim.files.values import shown
from splendor_sim.games.duel.board import CELLS, LINES, SIDE, SPIRAL
from splendor_sim.games.duel.state import PRIVILEGES, TOKEN_NAMES
from splendor_sim.notation.duel.wording import each_of
from splendor_sim.notation.positions.boards import board_rows, read_board, read_cells
from splendor_sim.notation.records.claims import Foul, Json, require
from splendor_sim.notation.records.referee import Referee
from splendor_sim.notation.typed.clauses import Clause, counts_of
from splendor_sim.notation.typed.contract import Shorthand
from splendor_sim.notation.typed.names import items_in, names_of
from splendor_sim.notation.wording import LETTERS, Turn, cell_name, tokens_text
from splendor_sim.variants.variant import Variant

Cells = list[str | None]
"""The token in each cell of the board, row by row."""
_CELL = re.compile(r"(?<![^\W\d])([a-e])([1-5])(?!\d)", re.IGNORECASE)
_RANGE = re.compile(
    rf"{_CELL.pattern}\s*(?:[-\N{{EN DASH}}\N{{EM DASH}}]|to)\s*{_CELL.pattern}", re.I
)


class DuelShorthand(Shorthand):
    heading = "board"
    keywords = ("privilege", "replenish", "take", "gold", "as", "ability", "steal", "royal")
    examples = MappingProxyType(
        {
            "privilege c3": "Spends a privilege on the token in column c, row 3",
            "replenish": "Refills the board, before your action",
            "take a1 b2 c3": "Up to three in a line, or its ends: take a1-c3",
        }
    )

    def read_setup(self, text: str, variant: Variant) -> list[Cells]:
        cells = _read_board(text, self.heading)
        return [cells[start : start + SIDE] for start in range(0, CELLS, SIDE)]

    def write_setup(self, setup: Mapping[str, Any], variant: Variant) -> str:
        return " / ".join(row.replace(" ", "") for row in board_rows(setup["board"]))

    def read_clause(self, clause: Clause, turn: Json, game: Referee, is_live: bool) -> None:
        board, keyword = _board_after(turn, game), clause.keyword
        if keyword == "privilege":
            turn["privileges"] = turn.get("privileges", []) + _cells(clause, board, 8)
        elif keyword == "replenish":
            require("replenished" not in turn, "the board is replenished once in a turn", 9)
            turn["replenished"] = _drawn(clause, board, game.get("bag"), is_live)
        elif keyword == "take":
            turn["cells"] = _cells(clause, board, 11)
        elif not clause.text.strip("."):
            return
        elif keyword == "gold":
            turn["cells"] = _cells(clause, board, 13)
        elif keyword == "ability":
            cell, *others = _cells(clause, board, 20)
            require(not others and "ability_cell" not in turn, "a card takes only one gem", 20)
            turn["ability_cell"] = cell
        elif keyword == "as":
            turn["joker"] = _one_token(clause)
        elif keyword == "steal":
            turn.setdefault("stolen", []).append(_one_token(clause))
        else:
            royals = zip(game.ids["royals"][1:], game.get("royal_waiting"), strict=False)
            waiting = [royal for royal, waits in royals if waits]
            name = re.sub(r"^(\d)$", r"\1 points", clause.text)
            royal = names_of(game.variant, "royals").read(name, "royal", waiting)
            turn.setdefault("royal", []).append(royal["id"])

    def write_clauses(self, turn: Turn, variant: Variant) -> Iterator[Clause]:
        named = {
            "privilege": turn.get("privileges"),
            "take" if turn.get("action") == "take" else "gold": turn.get("cells"),
            "ability": turn.get("ability_cell") and [turn["ability_cell"]],
        }
        for keyword, cells in named.items():
            if cells:
                yield Clause(keyword, " ".join(map(cell_name, cells)))
        if drawn := turn.get("replenished"):
            yield Clause("replenish", "" if drawn is True else "".join(LETTERS[t] for t in drawn))
        if turn.get("joker"):
            yield Clause("as", turn["joker"])
        for royal in each_of(turn.get("royal")):
            yield Clause("royal", names_of(variant, "royals").written(royal))
        yield from (Clause("steal", token) for token in each_of(turn.get("stolen")))


def _read_board(text: str, place: str) -> Cells:
    rows = items_in(text.replace("-", ".").replace("*", "$"))
    if len(rows) == 1 and len(cells := read_cells(rows[0], TOKEN_NAMES, f"{place}:")) == CELLS:
        return cells
    return [cell for row in read_board(rows, SIDE, TOKEN_NAMES, place) for cell in row]


def _board_after(turn: Json, game: Referee) -> Cells:
    """The board once the turn's privileges and replenishing, as far as they are read, are done."""
    board = [(None, *TOKEN_NAMES)[code] for code in game.get("board")]
    for row, column in turn.get("privileges", ()):
        board[row * SIDE + column] = None
    for cell, token in zip(_empty(board), turn.get("replenished", ()), strict=False):
        board[cell] = token
    return board


def _empty(board: Cells) -> list[int]:
    return [cell for cell in SPIRAL if board[cell] is None]


def _drawn(clause: Clause, board: Cells, bag: Sequence[int], is_live: bool) -> Cells:
    """From the tokens in the order of the spiral, or from the whole board as it then stands."""
    require(any(bag), "replenishes from an empty bag", 9)
    if is_live:
        require(not clause.text.strip("."), "the tokens are drawn for you; type only `replenish`")
        return [token for token, count in zip(TOKEN_NAMES, bag, strict=True) for _ in range(count)]
    if not clause.text.strip("."):
        raise Foul("say which tokens were drawn, along the spiral, or give the whole board", 9)
    if len(items_in(clause.text)) != SIDE:
        cells = read_cells(" ".join(items_in(clause.text)), TOKEN_NAMES, "replenish:")
        if len(cells) != CELLS or sum(bag) == CELLS:
            return [token for token in cells if token]
    after, filled = _read_board(clause.text, "replenish"), _empty(board)[: sum(bag)]
    for cell, (old, new) in enumerate(zip(board, after, strict=True)):
        if new is None if cell in filled else new != old:
            due = "a token from the bag" if cell in filled else old or "nothing"
            raise Foul(f"{_name(cell)} must hold {due}, but has {new or 'nothing'}", 9)
    return [after[cell] for cell in filled]


def _cells(clause: Clause, board: Cells, rule: int) -> list[list[int]]:
    """By name, by the two ends of a line, or by their tokens if no other cells have those."""
    text = _RANGE.sub(_with_the_middle, clause.text)
    cells = [_number(*each) for each in _CELL.findall(text)]
    rest = Clause(clause.keyword, re.sub(r"[()-]|\b(?:at|on|from)\b", " ", _CELL.sub(" ", text)))
    tokens = Counter(counts_of(rest, TOKEN_NAMES))
    require(cells or tokens, "say which cells, as in `c3`: columns are a to e, rows 1 to 5", rule)
    if cells:
        there = Counter(board[cell] for cell in cells)
        if tokens and tokens != there:
            held = ", ".join(f"{board[cell] or 'nothing'} at {_name(cell)}" for cell in cells)
            raise Foul(f"the board has {held}, not {tokens_text(tokens)}", rule)
    else:
        cells = _only_cells_with(tokens, board, clause.keyword == "take", rule)
    return [list(divmod(cell, SIDE)) for cell in cells]


def _only_cells_with(tokens: Counter[str], board: Cells, in_line: bool, rule: int) -> list[int]:
    candidates = [cell for cell in range(CELLS) if board[cell] in tokens]
    groups = LINES if in_line else combinations(candidates, min(tokens.total(), PRIVILEGES))
    found = [cells for cells in groups if Counter(board[cell] for cell in cells) == tokens]
    require(found, f"no {'line' if in_line else 'choice of cells'} has {tokens_text(tokens)}", rule)
    if found[1:]:
        ways = " or ".join(" ".join(map(_name, cells)) for cells in found[:4])
        raise Foul(f"{tokens_text(tokens)} may be {ways}{' or more' * (len(found) > 4)}; say which")
    return list(found[0])


def _with_the_middle(ends: re.Match[str]) -> str:
    first, last = sorted([_number(ends[1], ends[2]), _number(ends[3], ends[4])])
    line = next((each for each in LINES if (each[0], each[-1]) == (first, last)), (first, last))
    return " ".join(map(_name, line))


def _number(column: str, row: str) -> int:
    return (int(row) - 1) * SIDE + ord(column.lower()) - ord("a")


def _name(cell: int) -> str:
    return cell_name(divmod(cell, SIDE))


def _one_token(clause: Clause) -> str:
    counts = counts_of(clause, TOKEN_NAMES)
    if sum(counts.values()) != 1:
        raise InputError(f"`{clause.keyword}` takes one colour, not {shown(clause.text)}")
    return next(iter(counts))
