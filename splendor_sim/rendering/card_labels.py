"""A card's name, made short enough to stand beside a chart."""

import re

from splendor_sim.notation.wording import LETTERS

COST_KEY = "In charts, costs are W white, B blue, G green, R red, K black and P pearl."
_COST = re.compile(rf"(\d+) ({'|'.join(LETTERS)}),?")


def card_label(name: str) -> str:
    """`red 1: 2 white, 3 black` becomes `red 1: 2W 3K`, with no line break inside the cost."""
    short = _COST.sub(lambda cost: cost[1] + LETTERS[cost[2]], name)
    return re.sub(r"(?<=\d[A-Z]) ", "\N{NO-BREAK SPACE}", short)
