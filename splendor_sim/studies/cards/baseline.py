"""The games of a card study in which nothing is forbidden: who got what, and when."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from splendor_sim.engine.turn_log import TurnLog
from splendor_sim.games.columns import ACTION_NAMES
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.field import SUBJECT, Field, count_unfinished, subject_turns, total
from splendor_sim.variants.catalogue import Row


class Baseline(NamedTuple):
    """The unrestricted games. The matrices have a row for each component, cards first."""

    scores: Numbers
    face_up: Numbers
    taken: Numbers
    turns: Numbers
    unfinished: Numbers


def components_of(field: Field) -> tuple[tuple[Row, ...], tuple[Row, ...]]:
    variant = field.variant
    prizes = ruleset_of(variant.game).prizes
    return variant.components("cards"), variant.components(prizes)


def baseline_of(field: Field, logs: Sequence[TurnLog]) -> Baseline:
    cards, prizes = components_of(field)
    prize, deals = ruleset_of(field.variant.game).prize, len(logs[0].numbers)
    face_up = np.zeros((len(cards) + len(prizes), deals), bool)
    taken, turns = np.zeros(face_up.shape, np.int64), np.zeros(len(face_up), np.int64)

    def card_rows(ids: Numbers) -> Numbers:
        return np.searchsorted([card["id"] for card in cards], ids)

    def prize_rows(ids: Numbers) -> Numbers:
        return len(cards) + np.searchsorted([each["id"] for each in prizes], ids)

    def count(rows: Numbers, places: Numbers, when: Numbers) -> None:
        np.add.at(taken, (rows, places), 1)
        np.add.at(turns, rows, when)

    # A deal has one set-up, whoever sits where.
    for name, values in logs[0].setups.items():
        ids = values.reshape(deals, -1)[:, 0]
        if rows_of := {"market": card_rows, prize: prize_rows}.get(name.rpartition("_")[0]):
            face_up[rows_of(ids[ids >= 0]), ids >= 0] = True
    for log in logs:
        places, actions, ids, when = subject_turns(log, "action", "card", "turn")
        bought = actions == ACTION_NAMES.index("buy")
        count(card_rows(ids[bought]), places[bought], when[bought])
        columns = log.outcomes.columns
        for name in filter(re.compile(rf"{prize}_\d+").fullmatch, columns):
            ids, when = (log.outcomes.of(SUBJECT, columns[key]) for key in (name, f"{name}_turn"))
            count(prize_rows(ids[ids >= 0]), np.nonzero(ids >= 0)[0], when[ids >= 0])
    played = [log.outcomes for log in logs]
    unfinished = np.array(count_unfinished(played, field.variant))
    return Baseline(total(played), face_up, taken, turns, unfinished)
