"""The instructions that expressions are compiled to, and the memory that they run in."""

from typing import Any

from splendor_sim.games.state import MOST_OPTIONS
from splendor_sim.simd.layout import Address, Array, Index, Layout, Pointer, array
from splendor_sim.simd.values import WIDTH, Lanes, Mask

SMALL, WIDE, REAL = range(3)
"""Number types. An expression means its float32 value; a narrower type serves where it is exact."""
BYTES = (1, 2, 4)

(
    FEATURE,
    CONSTANT,
    FROM_SMALL,
    FROM_WIDE,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    ADD_MULTIPLE,
    MINIMUM,
    MAXIMUM,
    LESS,
    AT_MOST,
    EQUAL,
    UNEQUAL,
    SELECT,
) = range(16)

LARGEST = 1e30
"""Products and quotients stop here, so that no expression reaches infinity, or NaN through it."""
SCRATCH_BYTES = 512 * 1024


class Operand(Layout):
    """Rows of a block: one for each card, token and so on, or with no step, one for all."""

    offset: Index
    step: Index
    seat_step: Index


class Instruction(Layout):
    operation: Index
    kind: Index
    scope: Index
    target: Index
    first: Operand
    second: Operand
    third: Operand
    whole: Index
    real: float


class Formula(Layout):
    """The instructions of one expression, and where they leave its value."""

    kernels: int
    """Bit n is set if feature kernel n must run first."""
    instructions: Pointer[Instruction]
    native: Address
    """An entry that does the work of the instructions, or 0."""
    length: Index
    kind: Index
    scope: Index
    value: Operand
    reads_prices: Index
    """For a choice, whether it names a feature that may need the cards to have been priced."""
    is_usual: Index
    weights: Array[Index] = array(2)
    """With `is_usual`, the numbers in the formula: see `Choice.usual`."""


class Machine(Layout):
    ranks: Array[Lanes] = array(8)
    wholes: Array[Lanes] = array(8)
    allowed: Array[Mask] = array(MOST_OPTIONS)
    scratch: Array[Lanes] = array(SCRATCH_BYTES // WIDTH)


Host = Any
"""A game's block: a layout with a `machine`, from whose start all offsets are counted."""
