"""What playouts need to know about Duel. `splendor.py` says what each name is for."""

import numpy as np

from splendor_sim.games.columns import Column
from splendor_sim.games.state import COLOUR_COUNT
from splendor_sim.variants.variant import Variant

ROLLOUTS = 1000


def closeness(variant: Variant) -> Column:
    targets = {
        "mover.points": variant.rule("target_points"),
        "mover.crowns": variant.rule("target_crowns"),
    }
    for colour in range(COLOUR_COUNT):
        targets[f"mover.colour_points.{colour}"] = variant.rule("target_colour_points")
    goals = np.array(list(targets.values()))[:, None]
    return Column("closeness", tuple(targets), lambda *counts: (counts / goals).max(axis=0))
