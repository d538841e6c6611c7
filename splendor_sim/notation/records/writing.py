"""Game records, written from a turn log. docs/records.md describes the format."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from splendor_sim.engine.recording import TurnLog
from splendor_sim.games.columns import ACTION_NAMES
from splendor_sim.games.ruleset import Ruleset, ruleset_of
from splendor_sim.notation import notation_of
from splendor_sim.notation.positions.blocks import with_blind_cards
from splendor_sim.notation.positions.model import Position
from splendor_sim.notation.positions.writing import position_text
from splendor_sim.notation.records.claims import TURN_KEYS, Json
from splendor_sim.notation.records.contract import Logged, token_counts
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.variant import Variant

Record = Mapping[str, Any]
RECORD_FORMAT = 1
RESIGNED = "resigned"
"""An ending that only a record of a real game can have."""
_KEY_ORDER = (*TURN_KEYS, "rule")


def record_of(
    variant: Variant,
    labels: Sequence[str],
    reasons: Sequence[Mapping[int, str]],
    log: TurnLog,
    nth: int,
    position: Position | None = None,
) -> Json:
    """One game of a log. `labels` and `reasons` have an entry for each strategy of its match."""
    outcomes = log.outcomes
    place = divmod(nth, len(outcomes.seatings))
    members = outcomes.seatings[place[1]]
    (setup,) = rows_of(log.setups, nth, nth + 1)
    turns = rows_of(log.turns, log.starts[nth], log.starts[nth + 1])
    number, names = int(log.numbers[place]), [labels[member] for member in members]
    record = record_so_far(variant, number, names, setup, turns, [reasons[n] for n in members])
    if position:
        record["setup"] = {
            "position": position_text(with_blind_cards(position, setup), stored=True)
        }
    return {
        **record,
        "result": result_of(
            variant,
            outcomes.ending[place][0],
            outcomes.columns["points"][place],
            outcomes.twelfths[place],
        ),
    }


def record_so_far(
    variant: Variant,
    number: int,
    names: Sequence[str],
    setup: Logged,
    turns: Sequence[Logged],
    reasons: Sequence[Mapping[int, str]],
) -> Json:
    """A record without its `result`. `names` and `reasons` have an entry for each seat."""
    game = ruleset_of(variant)
    own_setup = notation_of(variant.game).records.write_setup(setup, variant)
    if any(variant.rule("starting_gems")):
        own_setup["gems"] = [token_counts(setup, f"gems_{n}", COLOURS) for n in range(len(names))]
    return {
        "format": RECORD_FORMAT,
        "game": variant.game,
        "number": number,
        "strategies": list(names),
        "rules": variant.house_rules,
        **({"components": variant.custom} if variant.changed_components else {}),
        "setup": {"market": _market(variant, setup), **own_setup},
        "turns": [turn_of(game, row, reasons[row["seat"]]) for row in turns],
    }


def result_of(variant: Variant, ending: int, points: Numbers, twelfths: Numbers) -> Json:
    return {
        "ending": ruleset_of(variant).endings[ending],
        "points": points.tolist(),
        "winners": twelfths.nonzero()[0].tolist(),
    }


def rows_of(columns: Mapping[str, Numbers], start: int, stop: int) -> list[Logged]:
    rows = zip(*(values[start:stop].tolist() for values in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _market(variant: Variant, setup: Logged) -> list[list[int]]:
    cards = (setup[f"market_{slot}"] for slot in itertools.count())
    return [
        [card for card in itertools.islice(cards, slots) if card >= 0] for slots in variant.market
    ]


def turn_of(game: Ruleset, row: Logged, reasons: Mapping[int, str]) -> Json:
    keys = {
        "seat": row["seat"],
        "action": ACTION_NAMES[row["action"]],
        "blind": row["blind"] or None,
        "rule": reasons[row["rule"]] if reasons else None,
        "card": row["card"] if row["card"] >= 0 else None,
        "revealed": row["revealed"] if row["revealed"] >= 0 else None,
        "paid": token_counts(row, "paid", game.tokens),
        "returned": token_counts(row, "returned", game.tokens),
        **notation_of(game.name).records.write_turn(row),
    }
    return {key: value for key in _KEY_ORDER if (value := keys.get(key)) or value == 0}
