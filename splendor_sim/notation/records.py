"""Writes game records from the engine's logs. docs/records.md describes the format."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count, islice
from typing import Any

import numpy as np

from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.recording import TurnLog
from splendor_sim.games.columns import Column, of_seat
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.notation import notation_of
from splendor_sim.notation.lanes import with_blind_cards
from splendor_sim.notation.position import Position
from splendor_sim.notation.position_files import position_text
from splendor_sim.notation.turns import Json, Turn
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import COLOURS, LEVELS
from splendor_sim.variants.variant import Variant

Record = Mapping[str, Any]
RECORD_FORMAT = 1
RESIGNED = "resigned"
"""An ending that only a game between people can have."""


def new_record(
    variant: Variant, number: int, names: Sequence[str], setup: Json, turns: Iterable[Turn]
) -> Json:
    """Puts a record together, all but its `result`. `names` has one for each seat."""
    return {
        "format": RECORD_FORMAT,
        "game": variant.game,
        "number": number,
        "strategies": list(names),
        "rules": variant.house_rules,
        **({"components": variant.custom} if variant.changed_components else {}),
        "setup": setup,
        "turns": [turn.to_json() for turn in turns],
    }


def market_keys(rows: list[list[int]]) -> Json:
    """Gives the keys of a record's `setup` for the face-up cards of each deck."""
    market, orient = rows[: len(LEVELS)], rows[len(LEVELS) :]
    return {"market": market, "orient": orient} if orient else {"market": market}


def logged_setup(variant: Variant, row: Mapping[str, int]) -> Json:
    """Decodes a row of the set-up log as the `setup` of a record."""
    notation, cards = notation_of(variant), (row[f"market_{slot}"] for slot in count())
    market = [[card for card in islice(cards, n) if card >= 0] for n in variant.market]
    setup = {**market_keys(market), notation.heading: notation.logged_setup(row, variant)}
    if any(variant.rule("starting_gems")):
        setup["gems"] = [
            {colour: held for colour in COLOURS if (held := row[f"gems_{seat}_{colour}"])}
            for seat in range(variant.players)
        ]
    return setup


def record_of(
    variant: Variant,
    labels: Sequence[str],
    reasons: Sequence[Mapping[int, str]],
    log: TurnLog,
    nth: int,
    position: Position | None = None,
) -> Json:
    """Writes the record of the nth game of a match's log, which may have begun from a position.

    `labels` and `reasons` have an entry for each strategy of the match.
    """
    outcomes = log.outcomes
    place = divmod(nth, len(outcomes.seatings))
    members, rows = outcomes.seatings[place[1]], slice(*log.starts[nth : nth + 2].tolist())
    dealt = {name: values.item(nth) for name, values in log.setups.items()}
    if position:
        setup = {"position": position_text(with_blind_cards(position, dealt), stored=True)}
    else:
        setup = logged_setup(variant, dealt)
    turns = notation_of(variant).logged_turns(
        {name: values[rows] for name, values in log.turns.items()}, [reasons[n] for n in members]
    )
    result = {
        "ending": ruleset_of(variant).endings[outcomes.ending[place][0]],
        "points": outcomes.columns["points"][place].tolist(),
        "winners": outcomes.twelfths[place].nonzero()[0].tolist(),
    }
    number, names = int(log.numbers[place]), [labels[member] for member in members]
    return new_record(variant, number, names, setup, turns) | {"result": result}


def read_columns(
    batch: Batch, columns: Iterable[Column], lanes: Numbers, mover: int = 0
) -> dict[str, Numbers]:
    """Gives the values that some columns would have, if these lanes were logged now."""
    log = {}
    for column in columns:
        raw = [batch.read(of_seat(path, mover), lanes).astype(np.int16) for path in column.fields]
        log[column.name] = column.decode(*raw) if column.decode else raw[0]
    return log


def current_turns(batch: Batch, decision: Decision) -> list[Turn]:
    """Reads the turn that a seat is playing, or has just played, in each lane of a decision."""
    ruleset, lanes = batch.engine.ruleset, decision.lanes
    log = read_columns(batch, ruleset.turn_log(batch.engine.variant), lanes, decision.seat)
    log["seat"] = np.full(len(lanes), decision.seat)
    turns = notation_of(batch.engine.variant).turns_under_way(log, batch, lanes)
    steps = batch.read("progress.step", lanes)
    return [
        turn._replace(action=None) if 0 < step <= ruleset.step("action") else turn
        for turn, step in zip(turns, steps, strict=True)
    ]


def planned_turns(batch: Batch, decision: Decision) -> list[Turn]:
    """Reads turns that were tried out in copies of a game, less the cards and tokens they drew.

    That is all of them that their player could know in advance.
    """
    planned = []
    for turn in current_turns(batch, decision):
        if turn.blind and turn.card is not None:
            turn = turn.with_card_hidden(turn.deck(batch.engine.variant))
        if turn.action is None:
            turn = turn._replace(replenished=())
        planned.append(turn.with_nothing_revealed())
    return planned
