"""What the learned player may not do or see, for measuring what a habit is worth."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from splendor_sim.engine.seats import CompiledPlayer
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.simd import layout
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant

SIGHTS = ("see_nobles", "see_rivals")
"""Parameters that hide something when they are 0."""
RIVALS_HOLDINGS = ("rival.tokens", "rival.bonus", "rival.reserve", "rival.reserved")


@dataclass(frozen=True)
class Limits:
    restriction: CompiledPlayer | None = None
    """From `[[forbid]]`; see `rule_list.forbidding`."""
    ignored: tuple[str, ...] = ()
    """Some of SIGHTS."""


NO_LIMITS = Limits()


def blinkers(variant: Variant, fields: Iterable[str]) -> Numbers:
    """For each seat, a mask for the bytes of a snapshot that is 0 at these fields of the state."""
    state, seats = layout.single_dtype(ruleset_of(variant.game).state), range(variant.players)
    masks = np.full((len(seats), state.itemsize), 0xFF, np.uint8)
    for field in fields:
        for seat, rival in ((seat, rival) for seat in seats for rival in seats if rival != seat):
            layout.view(masks[seat].view(state), field.replace("rival", f"players.{rival}"))[:] = 0
    return masks
