"""The extra kernels that each game supplies, from its `extras` module."""
# mypy: disable-error-code="empty-body"

from splendor_sim.players.rule_list.extras.memory import Extras
from splendor_sim.players.rule_list.memory import Block
from splendor_sim.simd.kernels import hook
from splendor_sim.simd.values import Mask


@hook
def declining_corners(block: Block, extras: Extras) -> Mask:
    """Where declining this step would leave only forbidden actions, and taking it would not."""
