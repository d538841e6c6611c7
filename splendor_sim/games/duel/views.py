"""Duel's options, and what a seat sees."""

import numpy as np

from splendor_sim.games.columns import ids_of
from splendor_sim.games.duel.board import LINES
from splendor_sim.games.steps import Option
from splendor_sim.games.views import SHARED_SEEN, Meaning, Reader, SeatView
from splendor_sim.simd.layout import Numbers


def take_meaning(option: Option) -> Meaning:
    return Meaning("take", "line", option.number, cells=LINES[option.number])


def _royal_ids(view: SeatView) -> Numbers:
    ids = ids_of(view.variant, "royals")[1:]
    return np.where(view.read("royal_waiting")[:, : len(ids)], ids, -1)


SEEN: dict[str, Reader] = {
    **SHARED_SEEN,
    "board": lambda view: view.read("board") - 1,
    "bag": lambda view: view.read("bag"),
    "crowns": lambda view: view.of_players("crowns"),
    "privileges": lambda view: view.of_players("privileges"),
    "colour_points": lambda view: view.of_players("colour_points"),
    "royal_ids": _royal_ids,
    "card_crowns": lambda view: view.on_offer("crowns"),
    "card_abilities": lambda view: view.on_offer("ability"),
    "card_bonus_counts": lambda view: view.on_offer("bonus_count"),
    "plays_again": lambda view: view.read("turn.plays_again") != 0,
}
