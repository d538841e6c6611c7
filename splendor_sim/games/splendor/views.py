"""Splendor's options, and what a seat sees."""

from splendor_sim.games.state import COLOUR_COUNT, PAIR
from splendor_sim.games.steps import Option
from splendor_sim.games.views import SHARED_SEEN, Meaning, Reader, SeatView
from splendor_sim.simd.layout import Numbers


def take_meaning(option: Option) -> Meaning:
    if option.kind == PAIR:
        return Meaning("take", tokens=(option.number,) * 2)
    colours = (colour for colour in range(COLOUR_COUNT) if option.number >> colour & 1)
    return Meaning("take", tokens=tuple(colours))


def _waiting_nobles(view: SeatView, field: str) -> Numbers:
    values = view.read(f"nobles.*.{field}").copy()
    values[view.read("nobles.*.waiting") == 0] = 0
    return values[:, : view.variant.rule("nobles")]


SEEN: dict[str, Reader] = {
    **SHARED_SEEN,
    "noble_ids": lambda view: view.ids("nobles", _waiting_nobles(view, "number")),
    "noble_costs": lambda view: _waiting_nobles(view, "needs"),
    "noble_points": lambda view: _waiting_nobles(view, "points"),
}
