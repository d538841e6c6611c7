"""The settings that the extra kernels are called with."""

from splendor_sim.players.rule_list.interpreter.instructions import Formula
from splendor_sim.simd.layout import Address, Array, Index, Layout, Pointer, array

MOST_FORBIDS = 5
"""One for each kind of move that can be forbidden."""


class Forbid(Layout):
    """The options of one kind at one step are forbidden where their row of `when` is true."""

    step: Index
    kind: Index
    when: Pointer[Formula]


class Extras(Layout):
    choose: Address
    judge: Address
    """Two entries of the rule lists' own library."""
    features: Address
    """An entry of the extra library."""
    program: Address
    remembers_aims: int
    action_step: int
    forbidden_steps: int
    """Bit n is set if an option of step n can be forbidden."""
    forbid_count: int
    forbids: Array[Forbid] = array(MOST_FORBIDS)
