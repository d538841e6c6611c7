"""Turns that were tried out in a copy of a game, as their player could plan them."""

import numpy as np

from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.games.columns import of_seat
from splendor_sim.notation.positions.model import cards_by_id
from splendor_sim.notation.records.claims import Json
from splendor_sim.notation.records.writing import turn_of


def planned_turns(batch: Batch, decision: Decision) -> list[Json]:
    """The turns that these lanes have just played, without the cards that they drew.

    A turn that has stopped at its replenish has neither the tokens drawn nor an action.
    """
    game, cards = batch.engine.ruleset, cards_by_id(batch.engine.variant)
    turns = [turn_of(game, row, {}) for row in _logged(batch, decision)]
    for turn, step in zip(turns, batch.read("progress.step", decision.lanes), strict=True):
        turn.pop("revealed", None)
        if turn.get("blind"):
            turn["level"] = cards[turn.pop("card")]["level"]
        if step:
            turn["replenished"] = True
            del turn["action"]
    return turns


def _logged(batch: Batch, decision: Decision) -> list[dict[str, int]]:
    """The rows of the turn log for those turns."""
    columns = {}
    for column in batch.engine.ruleset.turn_log(batch.engine.variant):
        paths = (of_seat(field, decision.seat) for field in column.fields)
        raw = [batch.read(path, decision.lanes).astype(np.int16) for path in paths]
        columns[column.name] = (column.decode(*raw) if column.decode else raw[0]).tolist()
    rows = zip(*columns.values(), strict=True)
    return [dict(zip(columns, row, strict=True), seat=decision.seat) for row in rows]
