"""What the learned player may not do or see, for measuring what a habit is worth."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from splendor_sim.engine.seats import CompiledPlayer
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.simd import layout
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant

SIGHTS = ("see_nobles",)
"""Parameters that hide something when they are 0. What is hidden reads as absent, so it must be
absent in some real games: shown rivals who own nothing, the net plays far below its ability."""


@dataclass(frozen=True)
class Limits:
    restriction: CompiledPlayer | None = None
    """From `[[forbid]]`; see `rule_list.forbidding`."""
    ignored: tuple[str, ...] = ()
    """Some of SIGHTS."""


NO_LIMITS = Limits()


def blinkers(variant: Variant, fields: Iterable[str]) -> Numbers:
    """A mask for the bytes of a snapshot that is 0 at these fields of the state."""
    state = layout.single_dtype(ruleset_of(variant.game).state)
    mask = np.full(state.itemsize, 0xFF, np.uint8)
    for field in fields:
        layout.view(mask.view(state), field)[:] = 0
    return mask
