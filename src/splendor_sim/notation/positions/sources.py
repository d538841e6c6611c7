"""Positions: read from a file, taken from a recorded game, and set up in the engine."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.files.toml import read_toml
from splendor_sim.files.values import whole_number
from splendor_sim.notation.positions.blocks import batch_holding, read_block
from splendor_sim.notation.positions.model import Owned, Position, cards_by_id, tidy_name
from splendor_sim.notation.positions.reading import position_in
from splendor_sim.notation.positions.writing import position_text
from splendor_sim.notation.records.checking import follow_record, start_of, variant_of
from splendor_sim.notation.records.writing import Record


def read_position(path: str | PathLike[str]) -> Position:
    """The table that a position file describes, as the player to move sees it."""
    return position_in(read_toml(path), Path(path).parent)


def positions_of(record: Record) -> Iterator[Position]:
    """The table after the set-up and after each turn, with every reserved card known."""
    variant, names = variant_of(record), _names(record["strategies"])
    start = start_of(record)
    owned = [list(start.players[seat].cards) if start else [] for seat in range(len(names))]
    for moves, batch in enumerate(follow_record(record)):
        if moves and (turn := record["turns"][moves - 1])["action"] == "buy":
            colour = turn.get("joker") or cards_by_id(variant)[turn["card"]]["bonus"]
            owned[turn["seat"]].append(Owned(turn["card"], colour))
        yield read_block(batch.blocks, variant, names, owned)


def _names(labels: Sequence[str]) -> list[str]:
    tidy = list(map(tidy_name, labels))
    return [
        name if name and tidy.count(name) == 1 else f"{name} (seat {seat})".lstrip()
        for seat, name in enumerate(tidy)
    ]


def position_at(record: Record, move: int) -> Position:
    """The table just before a move, counted from 1, as the player to move sees it."""
    *before_moves, _ = positions_of(record)
    move = whole_number(move, 1, len(before_moves), "the move number in this game")
    return before_moves[move - 1].as_mover_sees_it()


def position_file(record: Record, move: int) -> str:
    """The text of a position file for the table just before a move, counted from 1."""
    return position_text(position_at(record, move))


def batch_at(position: Position, seat_configs: Sequence[SeatConfig]) -> Batch:
    """What the mover can't see is left undrawn, so `fork` deals it afresh for each playout."""
    return batch_holding(position.as_mover_sees_it(), seat_configs)
