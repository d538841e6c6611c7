"""Splendor's options and state, for the players that live in Python."""

from splendor_sim.games.mechanics import Column, Numbers, Option, column
from splendor_sim.games.state import COLOURS, PAIR, TAKE
from splendor_sim.games.views import SHARED_STATE, Eyes, Meaning, Views, shared_meaning
from splendor_sim.variants.variant import Variant


def _meaning(step: str, option: Option) -> Meaning:
    if step == "noble":
        return Meaning(step, "noble", option.number)
    if option.kind == PAIR:
        return Meaning("take", tokens=(option.number,) * 2)
    if step == "action" and option.kind == TAKE:
        colours = (colour for colour in range(COLOURS) if option.number >> colour & 1)
        return Meaning("take", tokens=tuple(colours))
    return shared_meaning(step, option)


def _waiting_nobles(eyes: Eyes, field: str) -> Numbers:
    values = eyes.read(f"nobles.*.{field}")
    values[eyes.read("nobles.*.waiting") == 0] = 0
    return values[:, : eyes.variant.rule("nobles")]


def _closeness(variant: Variant) -> Column:
    target = variant.rule("target_points")
    return column("closeness", "mover.points", decode=lambda points: points / target)


VIEWS = Views(
    meaning=_meaning,
    state={
        **SHARED_STATE,
        "noble_ids": lambda eyes: eyes.ids("nobles", _waiting_nobles(eyes, "number")),
        "noble_costs": lambda eyes: _waiting_nobles(eyes, "needs"),
    },
    closeness=_closeness,
    rollouts=2000,
)
