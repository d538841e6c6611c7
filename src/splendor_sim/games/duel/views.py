"""Duel's options and state, for the players that live in Python."""

import numpy as np

from splendor_sim.games.duel.board import LINES
from splendor_sim.games.mechanics import Column, Numbers, Option, ids_of
from splendor_sim.games.state import COLOURS, TAKE
from splendor_sim.games.views import SHARED_STATE, Eyes, Meaning, Views, shared_meaning
from splendor_sim.variants.variant import Variant


def _meaning(step: str, option: Option) -> Meaning:
    match step if option.kind == TAKE else None:
        case "action":
            return Meaning("take", "line", option.number, cells=LINES[option.number])
        case "privilege" | "gold" | "take_token":
            return Meaning(step, "cell", option.number, cells=(option.number,))
        case "royal":
            return Meaning(step, "royal", option.number)
        case "replenish":
            return Meaning(step)
    return shared_meaning(step, option)


def _board(eyes: Eyes) -> Numbers:
    return eyes.read("board") - 1


def _royal_ids(eyes: Eyes) -> Numbers:
    ids = ids_of(eyes.variant, "royals")[1:]
    return np.where(eyes.read("royal_waiting")[:, : len(ids)], ids, -1)


def _closeness(variant: Variant) -> Column:
    targets = {
        "mover.points": variant.rule("target_points"),
        "mover.crowns": variant.rule("target_crowns"),
    }
    for colour in range(COLOURS):
        targets[f"mover.colour_points.{colour}"] = variant.rule("target_colour_points")
    goals = np.array(list(targets.values()))[:, None]
    return Column("closeness", tuple(targets), lambda *counts: (counts / goals).max(axis=0))


VIEWS = Views(
    meaning=_meaning,
    state={
        **SHARED_STATE,
        "board": _board,
        "bag": lambda eyes: eyes.read("bag"),
        "crowns": lambda eyes: eyes.of_players("crowns"),
        "privileges": lambda eyes: eyes.of_players("privileges"),
        "colour_points": lambda eyes: eyes.of_players("colour_points"),
        "royal_ids": _royal_ids,
    },
    closeness=_closeness,
    rollouts=1000,
    board=_board,
    gambles=frozenset({"replenish"}),
    rules_only=frozenset({("line", "worth")}),
)
