"""Splendor's kernel for each of `extras.hooks`."""

from splendor_sim.players.rule_list.extras.memory import Extras
from splendor_sim.players.rule_list.splendor.memory import Block
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.values import Mask, flags


@kernel
def declining_corners(block: Block, extras: Extras) -> Mask:
    """No choice comes before the action."""
    return flags(False)
