"""Positions: read from a file, taken from a recorded game, and set up in the engine."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.errors import InputError
from splendor_sim.files.toml import read_toml
from splendor_sim.files.values import whole_number
from splendor_sim.notation.positions.blocks import batch_holding
from splendor_sim.notation.positions.keeping import PositionKeeper
from splendor_sim.notation.positions.model import Position
from splendor_sim.notation.positions.reading import position_in
from splendor_sim.notation.positions.writing import position_text
from splendor_sim.notation.records.following import follow_legal
from splendor_sim.notation.records.writing import Record


def read_position(path: str | PathLike[str]) -> Position:
    """The table that a position file describes, as the player to move sees it."""
    return position_in(read_toml(path), Path(path).parent)


def positions_of(record: Record) -> list[Position]:
    return next(follow_legal([record], PositionKeeper)).positions


def position_at(record: Record, move: int | None) -> Position:
    """The table just before a move, counted from 1, as the player to move sees it.

    A game that has not ended by the rules also has the move to come, which None stands for.
    """
    (kept,) = follow_legal([record], PositionKeeper)
    before_moves = kept.positions[:-1] if kept.game.ending else kept.positions
    if move is None and kept.game.ending:
        raise InputError("the game is over, so say which move of it, such as --move 12")
    move = len(before_moves) if move is None else move
    move = whole_number(move, 1, len(before_moves), "the move number in this game")
    position = before_moves[move - 1]
    mover = position.players[position.seat]
    if any(reserved.card is None for reserved in mover.reserved):
        raise InputError(
            f"move {move} is {mover.name}'s, who knows a blind reserve that the record gives "
            "only by its level; name that card in the record, or choose another move with --move"
        )
    return position.as_mover_sees_it()


def position_file(record: Record, move: int | None) -> str:
    """The text of a position file for the table just before a move, counted from 1."""
    return position_text(position_at(record, move))


def batch_at(position: Position, seat_configs: Sequence[SeatConfig]) -> Batch:
    """What the mover can't see is left undrawn, so `fork` deals it afresh for each playout."""
    return batch_holding(position.as_mover_sees_it(), seat_configs)
