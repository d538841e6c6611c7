"""A turn of Duel in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from splendor_sim.games.duel.board import SIDE, SPIRAL
from splendor_sim.notation.positions.model import Board, Position, cards_by_id, prizes_by_id
from splendor_sim.notation.wording import (
    Cell,
    Turn,
    Wording,
    card_clause,
    cell_name,
    counted,
    listed,
    prize_text,
)

_VICTORIES = {"points": "on points", "crowns": "on crowns", "colour": "on points in one colour"}


class DuelWording(Wording):
    def clauses(self, turn: Turn, position: Position) -> Iterator[str]:
        if spent := turn.get("privileges"):
            yield f"spend {counted(len(spent), 'privilege')} on {_tokens(spent, position.board)}"
        if turn.get("replenished") or not turn.get("action"):
            yield "replenish the board"
        board = self.board_for_action(turn, position)
        if turn.get("action") == "take":
            yield f"take {_tokens(turn['cells'], board)}{_gift(turn['cells'], board)}"
        elif turn.get("action") == "reserve":
            gold = f", with {_tokens(turn['cells'], board)}" if turn.get("cells") else ""
            yield card_clause(turn, position) + gold
        elif turn.get("action") == "buy":
            yield card_clause(turn, position)
            yield from _after_purchase(turn, position, board)
        elif turn.get("action") == "pass":
            yield "pass, with no legal move"

    def board_for_action(self, turn: Turn, position: Position) -> Board:
        """D8, D9."""
        if not (turn.get("privileges") or turn.get("replenished")):
            return position.board
        cells = [list(row) for row in position.board]
        for row, column in turn.get("privileges") or ():
            cells[row][column] = None
        spiral = (divmod(cell, SIDE) for cell in SPIRAL)
        empty = [(row, column) for row, column in spiral if cells[row][column] is None]
        if isinstance(drawn := turn.get("replenished"), list):
            for (row, column), token in zip(empty, drawn, strict=False):
                cells[row][column] = token
        return tuple(map(tuple, cells))

    def cells_taken(self, turn: Turn) -> list[Cell]:
        by_ability = [turn["ability_cell"]] if turn.get("ability_cell") else []
        cells = [*(turn.get("privileges") or ()), *(turn.get("cells") or ()), *by_ability]
        return [(row, column) for row, column in cells]

    def ending_text(self, ending: str, position: Position) -> str:
        return _VICTORIES[ending]


def _tokens(cells: Sequence[Sequence[int]], board: Board) -> str:
    return listed([f"{board[cell[0]][cell[1]]} ({cell_name(cell)})" for cell in cells])


def _gift(cells: Sequence[Sequence[int]], board: Board) -> str:
    """D12."""
    tokens = [board[row][column] for row, column in cells]
    gives = tokens.count(tokens[0]) == 3 or tokens.count("pearl") == 2
    return ", which earns the opponent a privilege" * gives


def _after_purchase(turn: Turn, position: Position, board: Board) -> Iterator[str]:
    royals = [prizes_by_id(position.variant)[royal] for royal in each_of(turn.get("royal"))]
    if turn.get("joker"):
        yield f"make it {turn['joker']}"
    if turn.get("ability_cell"):
        yield f"take {_tokens([turn['ability_cell']], board)}"
    stolen = [f"steal 1 {token}" for token in each_of(turn.get("stolen"))]
    if stolen and cards_by_id(position.variant)[turn["card"]]["ability"] == "steal_token":
        yield stolen.pop(0)
    yield from (f"choose {prize_text(royal, 'royal')}" for royal in royals)
    yield from stolen


def each_of(value: Any) -> list[Any]:
    """A key that may be absent, one value or a list."""
    return value if isinstance(value, list) else [] if value is None else [value]
