"""The moves of a position, best first."""

from dataclasses import asdict

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.notation.wording import counted
from splendor_sim.rendering.document import INTERVAL, Document, Grid, GridColumn, Section
from splendor_sim.rendering.numbers import with_interval
from splendor_sim.studies.advise.study import Advice

_COLUMNS = (
    GridColumn("rank", "Rank", "count"),
    GridColumn("text", "Move"),
    GridColumn("rate", "Win rate", "percent", interval=INTERVAL),
    GridColumn("playouts", "Playouts", "count"),
)


def document(advice: Advice, top: int) -> Document:
    position, moves = advice.position, [asdict(move) for move in advice.moves]
    rows = [
        {"rank": rank, **{key: value for key, value in move.items() if key != "move"}}
        for rank, move in enumerate(moves, 1)
    ]
    notes = [
        f"After the move, {advice.assumed} is assumed to play on in every seat, and what you "
        "cannot see is dealt at random. The 95% intervals cover that luck, and not how others "
        "would play.",
        *position.notes,
    ]
    if len(rows) > top:
        notes.insert(0, f"These are the best {top} of {counted(len(rows), 'move')}.")
    section = Section(
        "moves", "Moves", _answer(advice), [Grid(_COLUMNS, rows[:top])], notes=notes, rows=rows
    )
    data = {
        "game": position.variant.game,
        "seat": position.seat,
        "assumed": advice.assumed,
        "notes": notes[len(rows) > top :],
        "moves": moves,
    }
    return Document(f"Advice for {position.players[position.seat].name}", (), [section], data)


def _answer(advice: Advice) -> str:
    best = advice.moves[0]
    rate = with_interval(Estimate(best.rate, best.low, best.high), noun="of the playouts")
    if advice.lead is None:
        return f"{best.text}. It is the only move, and wins {rate}."
    if advice.lead.low <= 0:
        return f"{best.text}. It wins {rate}; between it and the next, it is too close to call."
    lead = with_interval(advice.lead, "points", "percentage points")
    return f"{best.text}. It wins {rate}; its lead over the next is {lead}."
