"""How large an expression may be, checked as it is built."""

from dataclasses import dataclass

from splendor_sim.errors import InputError, typography_hint
from splendor_sim.files.values import MaybeThousands, shown
from splendor_sim.language.expressions.tree import Call, Tree

MAX_LENGTH = 10_000
MAX_NODES = 2000
MAX_DEPTH = 100
MAX_NUMBER = 1e9


@dataclass(frozen=True)
class SizedTree:
    """A tree that carries its size, since walking one with shared parts can take for ever."""

    tree: Tree
    nodes: int = 1
    depth: int = 1


def measured_call(operator: str, operands: list[SizedTree], place: str) -> SizedTree:
    nodes = 1 + sum(operand.nodes for operand in operands)
    depth = 1 + max(operand.depth for operand in operands)
    check_depth(depth, place)
    if nodes > MAX_NODES:
        raise InputError(
            f"{place}: the expression has more than {MAX_NODES} parts, which is the limit"
        )
    return SizedTree(Call(operator, tuple(operand.tree for operand in operands)), nodes, depth)


def check_depth(depth: int, place: str) -> None:
    if depth > MAX_DEPTH:
        raise too_deep(place)


def too_deep(place: str) -> InputError:
    return InputError(
        f"{place}: the expression is more than {MAX_DEPTH} operations deep, which is the limit"
    )


def checked_number(value: object, subject: str) -> float:
    """`subject` opens the message if the value is not a number that strategies may use."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError(f"{subject} must be a number, not {shown(value)}{typography_hint(value)}")
    if not abs(value) <= MAX_NUMBER:
        raise InputError(f"{subject} must lie within {MAX_NUMBER:,.0f} of 0, not {shown(value)}")
    return value if isinstance(value, MaybeThousands) else float(value)
