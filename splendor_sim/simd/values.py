"""The values that kernels compute with: one number for each of 64 games.

These are declarations. Kernels never run as Python; `backend` gives each name its machine code.
"""
# mypy: disable-error-code="empty-body, override"

from collections.abc import Iterator
from typing import Annotated, TypeAlias

WIDTH = 64


class Lanes:
    """A signed 8-bit number in each lane. Mixed arithmetic takes the wider type."""

    def __add__(self, other: "Operand") -> "Lanes": ...
    def __radd__(self, other: float) -> "Lanes": ...
    def __sub__(self, other: "Operand") -> "Lanes": ...
    def __rsub__(self, other: float) -> "Lanes": ...
    def __mul__(self, other: "Operand") -> "Lanes": ...
    def __rmul__(self, other: float) -> "Lanes": ...
    def __truediv__(self, other: "Operand") -> "Lanes": ...
    def __floordiv__(self, other: int) -> "Lanes":
        """For lanes that are not negative."""

    def __rshift__(self, other: int) -> "Lanes":
        """For lanes that are not negative."""

    def __and__(self, other: "Operand") -> "Lanes": ...
    def __or__(self, other: "Operand") -> "Lanes": ...
    def __xor__(self, other: "Operand") -> "Lanes": ...
    def __invert__(self) -> "Lanes": ...
    def __lt__(self, other: "Operand") -> "Mask": ...
    def __le__(self, other: "Operand") -> "Mask": ...
    def __gt__(self, other: "Operand") -> "Mask": ...
    def __ge__(self, other: "Operand") -> "Mask": ...
    def __eq__(self, other: "Operand") -> "Mask": ...
    def __ne__(self, other: "Operand") -> "Mask": ...


Mask: TypeAlias = Annotated[Lanes, "mask"]
"""True or false in each lane; 1 or 0 in arithmetic."""
Wide: TypeAlias = Annotated[Lanes, "int16"]
Words: TypeAlias = Annotated[Lanes, "uint32"]
Reals: TypeAlias = Annotated[Lanes, "float32"]
Half: TypeAlias = Annotated[Lanes, "half"]
"""32 floats, for a narrow layer of a net. It mixes only with itself and with plain numbers."""
Operand: TypeAlias = Lanes | float


def flags(value: bool) -> Mask: ...
def small(value: Operand) -> Lanes: ...
def wide(value: Operand) -> Wide: ...
def words(value: Operand) -> Words: ...
def reals(value: Operand) -> Reals: ...
def where(mask: Mask, chosen: Operand, otherwise: Operand) -> Lanes: ...
def masked(mask: Mask, value: Lanes) -> Lanes:
    """As `where(mask, value, 0)` for 8-bit lanes, in one instruction."""


def excess(first: Operand, second: Operand) -> Lanes:
    """`maximum(first - second, 0)` in one instruction. It reads its operands as unsigned."""


def capped_sum(first: Operand, second: Operand) -> Lanes:
    """`first + second`, stopping at the ends of a whole type where a plain sum would wrap."""


def maximum(first: Operand, second: Operand) -> Lanes: ...
def minimum(first: Operand, second: Operand) -> Lanes: ...


def like(model: Lanes, value: Operand) -> Lanes:
    """The value, in the type of the model."""


def lowest_like(value: Lanes) -> Lanes:
    """The lowest number of this type."""


def some(mask: Mask) -> bool:
    """Whether the mask holds in any lane."""


def each(mask: Mask | int) -> Iterator[int]:
    """The lanes in which the mask holds, or the bits that are set in a number."""


def previous(value: Lanes) -> Lanes:
    """Each lane gets the value of the lane before it. Lane 0 keeps its own."""


def permuted(value: Lanes, sources: Lanes) -> Lanes:
    """Each lane gets the 8-bit value of the lane that `sources` names, from 0 to 63."""


def summed(value: Half) -> float:
    """The sum of the 32 floats, added in the same order on every processor."""
