"""Shorthand for writing game records by hand.

Tokens are written "red red gold", and cells "00 12" (row, then column).
"""

from collections import Counter
from typing import NamedTuple

from tests.reference.components import COLOURS, LEVELS
from tests.reference.records import GAMES

# A level without cards is given one that nobody can afford: 91, 92 or 93.
FILLER_IDS = {level: 90 + level for level in LEVELS}
FILLER_COST = "white " * 20


class Scenario(NamedTuple):
    """An illegal one breaks `rule` in `turns[turn]`, or in its result if `turn` is None."""

    name: str
    record: dict
    turn: int | None = None
    rule: str | None = None


def amounts(text, kinds=COLOURS):
    return {kind: text.split().count(kind) for kind in kinds}


def cells(text):
    return [[int(row), int(col)] for row, col in text.split()]


def counts(text):
    return dict(Counter(text.split()))


SHORTHAND = {
    "tokens": counts,
    "paid": counts,
    "returned": counts,
    "cells": cells,
    "privileges": cells,
    "ability_cell": lambda text: cells(text)[0],
    "replenished": str.split,
}


def written(**keys):
    return keys | {key: SHORTHAND[key](keys[key]) for key in keys if key in SHORTHAND}


def turn(seat, action, **keys):
    return written(seat=seat, action=action, **keys)


def buy(seat, card, **keys):
    return turn(seat, "buy", card=card, **keys)


def reserve(seat, card, **keys):
    return turn(seat, "reserve", card=card, **keys)


def skip(seat, **keys):
    return turn(seat, "pass", **keys)


def numbered(rows):
    return [{"id": number, **row} for number, row in enumerate(rows)]


def start(game, players, cards, make_card, setup, prizes, rules):
    """A record without turns. Cards are numbered from 0, and the first of each level are dealt."""
    rows, market = numbered(cards), []
    face_up = rules.get("face_up", GAMES[game].SLOTS.values())
    for level, slots in zip(LEVELS, face_up, strict=True):
        if all(row["level"] != level for row in rows):
            rows.append({"id": FILLER_IDS[level], **make_card(cost=FILLER_COST, level=level)})
        market.append([row["id"] for row in rows if row["level"] == level][:slots])
    custom = {kind: numbered(listed) for kind, listed in prizes.items() if listed}
    return {
        "format": 1,
        "game": game,
        "number": 0,
        "strategies": ["by hand"] * players,
        "rules": rules,
        "components": {"cards": rows, **custom},
        "setup": {"market": market, **setup},
    }


def finish(table, turns, points, ending, winners):
    """Unless the table sets `max_turns`, an unfinished game stops with its last turn."""
    max_turns = len(turns) if ending == "unfinished" else 100
    return {
        **table,
        "rules": {"max_turns": max_turns, **table["rules"]},
        "turns": turns,
        "result": {"ending": ending, "points": list(points), "winners": list(winners)},
    }


def legal(name, table, turns, points=(0, 0), ending="unfinished", winners=()):
    return Scenario(f"{table['game']}: {name}", finish(table, turns, points, ending, winners))


def illegal(rule, name, table, turns):
    """A game whose last turn breaks the rule."""
    scenario = legal(name, table, turns, points=[0] * len(table["strategies"]))
    return scenario._replace(turn=len(turns) - 1, rule=rule)


def wrong_result(rule, name, table, turns, points, ending, winners=()):
    return legal(name, table, turns, points, ending, winners)._replace(rule=rule)
