"""Positions: read from a file, taken from a recorded game, and set up in the engine."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from splendor_sim.engine.kit import kit_for
from splendor_sim.engine.session import Session, Sitter
from splendor_sim.files.toml import read_toml
from splendor_sim.files.values import whole_number
from splendor_sim.games.positions.blocks import read_block, write_block
from splendor_sim.games.positions.model import Owned, Position, cards_by_id
from splendor_sim.games.positions.reading import position_in
from splendor_sim.games.positions.writing import position_text

Record = Mapping[str, Any]


def read_position(path: str | PathLike[str]) -> Position:
    """The table that a position file describes, as the player to move sees it."""
    return position_in(read_toml(path), Path(path).parent)


def positions_of(record: Record) -> Iterator[Position]:
    """The table after the set-up and after each turn, with every reserved card known."""
    from splendor_sim.play.checking import follow_record

    labels = record["strategies"]
    names = [" ".join(str(label).split()) or f"Player {n}" for n, label in enumerate(labels, 1)]
    owned: list[list[Owned]] = [[] for _ in names]
    for moves, session in enumerate(follow_record(record)):
        variant = session.kit.variant
        if moves and (turn := record["turns"][moves - 1])["action"] == "buy":
            colour = turn.get("joker") or cards_by_id(variant)[turn["card"]]["bonus"]
            owned[turn["seat"]].append(Owned(turn["card"], colour))
        yield read_block(session.tables, variant, names, owned)


def position_at(record: Record, move: int) -> Position:
    """The table just before a move, counted from 1, as the player to move sees it."""
    move = whole_number(move, 1, len(record["turns"]), "the move number in this game")
    return next(islice(positions_of(record), move - 1, None)).as_mover_sees_it()


def position_file(record: Record, move: int) -> str:
    """The text of a position file for the table just before a move, counted from 1."""
    return position_text(position_at(record, move))


def session_at(position: Position, sitters: Sequence[Sitter]) -> Session:
    """One block whose first lane is about to play the position, and whose others are idle.

    What the mover can't see is left undrawn, so `play_out` deals it afresh for each playout.
    """
    session = Session(kit_for(position.variant))
    session.tables[:] = session.kit.template
    session.seat(sitters)
    write_block(session.tables, position.as_mover_sees_it())
    return session
