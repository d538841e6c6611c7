"""From trees to a graph of typed operations, in which equal parts are one node.

Each node knows the range of its values. Whole numbers that stay within 8 or 16 bits are computed
in that width, which is up to four times as fast as float32 and gives the very same values.
"""

import functools
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor_sim.language.expressions import Call, Name, Number, Tree
from splendor_sim.language.vocabulary import TABLE
from splendor_sim.players.rule_list.interpreter import instructions as code


@dataclass(frozen=True)
class Source:
    """Where the machine finds a feature."""

    offset: int
    step: int
    seat_step: int
    kind: int
    scope: str
    group: int | None
    low: int
    high: int
    version: int = 0
    """Tells apart the values that a feature takes as one plan is made."""


@dataclass(frozen=True, eq=False)
class Node:
    operation: int
    kind: int
    scope: str
    low: float
    high: float
    operands: tuple["Node", ...] = ()
    number: float = 0
    source: Source | None = None

    @property
    def constant(self) -> bool:
        return self.operation == code.CONSTANT


def _saturated(value: Any) -> Any:
    return np.clip(value, np.float32(-code.LARGEST), np.float32(code.LARGEST))


_ARITHMETIC: dict[str, tuple[int, Callable[[Any, Any], Any]]] = {
    "+": (code.ADD, operator.add),
    "-": (code.SUBTRACT, operator.sub),
    "*": (code.MULTIPLY, lambda first, second: _saturated(first * second)),
    "/": (code.DIVIDE, lambda first, second: _saturated(first / second) if second else 0),
    "min": (code.MINIMUM, min),
    "max": (code.MAXIMUM, max),
}
_COMPARISONS: dict[str, tuple[int, Callable[[Any, Any], Any]]] = {
    "<": (code.LESS, operator.lt),
    "<=": (code.AT_MOST, operator.le),
    "==": (code.EQUAL, operator.eq),
    "!=": (code.UNEQUAL, operator.ne),
}
_MIRRORED = {">": "<", ">=": "<="}


@functools.lru_cache(maxsize=4096)
def _fold(function: Callable[[Any, Any], Any], first: float, second: float) -> float:
    with np.errstate(all="ignore"):
        return float(function(np.float32(first), np.float32(second)))


def _kind_for(low: float, high: float) -> int:
    size = max(-low, high)
    return code.SMALL if size <= 127 else code.WIDE if size <= 32767 else code.REAL


class Graph:
    def __init__(self) -> None:
        self._nodes: dict[tuple[Any, ...], Node] = {}
        self._multiples: dict[Node, tuple[float, Node]] = {}

    def value(self, tree: Tree, sources: Mapping[str, Source]) -> Node:
        match tree:
            case Number(number):
                return self._constant(number)
            case Name(name):
                at = sources[name]
                if at.low == at.high:
                    return self._constant(at.low)
                return self._node(code.FEATURE, at.kind, at.scope, at.low, at.high, (), 0, at)
            case Call(name, operands):
                return self._call(name, [self.value(each, sources) for each in operands])

    def condition(self, tree: Tree, sources: Mapping[str, Source]) -> Node:
        return self._truth(self.value(tree, sources))

    def _node(self, *parts: Any) -> Node:
        return self._nodes.setdefault(parts, Node(*parts))

    def _derived(
        self, operation: int, kind: int, low: float, high: float, *operands: Node, number: float = 0
    ) -> Node:
        scope = next((each.scope for each in operands if each.scope != TABLE), TABLE)
        return self._node(operation, kind, scope, low, high, operands, number)

    def _constant(self, number: float, least: int = code.SMALL) -> Node:
        number = float(np.float32(number))
        kind = max(least, _kind_for(number, number) if number.is_integer() else code.REAL)
        return self._node(code.CONSTANT, kind, TABLE, number, number, (), number)

    def _as(self, kind: int, node: Node) -> Node:
        if node.kind == kind:
            return node
        if node.constant:
            return self._constant(node.number, kind)
        operation = code.FROM_SMALL if node.kind == code.SMALL else code.FROM_WIDE
        return self._derived(operation, kind, node.low, node.high, node)

    def _truth(self, node: Node) -> Node:
        if node.kind == code.SMALL and node.low >= 0 and node.high <= 1:
            return node
        return self._compare("!=", node, self._constant(0))

    def _call(self, name: str, operands: list[Node]) -> Node:
        zero = self._constant(0)
        if name in _MIRRORED:
            return self._compare(_MIRRORED[name], *reversed(operands))
        if name in _COMPARISONS:
            return self._compare(name, *operands)
        if name in ("and", "or"):
            return self._arithmetic("min" if name == "and" else "max", *map(self._truth, operands))
        if name == "not":
            return self._compare("==", operands[0], zero)
        if name == "neg":
            return self._arithmetic("-", zero, operands[0])
        if name == "abs":
            return self._arithmetic("max", operands[0], self._call("neg", operands))
        if name == "if":
            return self._select(self._truth(operands[0]), *operands[1:])
        return self._arithmetic(name, *operands)

    def _compare(self, name: str, first: Node, second: Node) -> Node:
        operation, function = _COMPARISONS[name]
        if first.constant and second.constant:
            return self._constant(_fold(function, first.number, second.number))
        kind = max(first.kind, second.kind)
        return self._derived(
            operation, code.SMALL, 0, 1, self._as(kind, first), self._as(kind, second)
        )

    def _select(self, condition: Node, chosen: Node, otherwise: Node) -> Node:
        if condition.constant:
            return chosen if condition.number else otherwise
        kind = max(chosen.kind, otherwise.kind)
        low, high = min(chosen.low, otherwise.low), max(chosen.high, otherwise.high)
        branches = self._as(kind, chosen), self._as(kind, otherwise)
        return self._derived(code.SELECT, kind, low, high, condition, *branches)

    def _arithmetic(self, name: str, first: Node, second: Node) -> Node:
        operation, function = _ARITHMETIC[name]
        if first.constant and second.constant:
            return self._constant(_fold(function, first.number, second.number))
        if name == "*" and second.constant:
            first, second = second, first
        if name == "*" and first.constant and first.number in (0, 1):
            return second if first.number else self._constant(0)
        if name == "/" and second.constant and abs(second.number) >= 1 and first.kind != code.REAL:
            weight, term = self._multiples.get(first, (1, first))
            if weight % second.number == 0:
                return self._arithmetic("*", self._constant(weight / second.number), term)
        if name in "+-" and second.constant and second.number == 0:
            return first
        corners = [
            _fold(function, one, other)
            for one in (first.low, first.high)
            for other in (second.low, second.high)
        ]
        low, high = min(corners), max(corners)
        kind = code.REAL if name == "/" else max(first.kind, second.kind, _kind_for(low, high))
        if name == "*" and first.constant and second.kind == code.SMALL:
            product = self._add_multiple(kind, low, high, self._constant(0), first.number, second)
            self._multiples[product] = first.number, second
            return product
        weight, term = self._multiples.get(second, (1, second))
        if name in "+-" and term.kind == code.SMALL and (weight != 1 or kind != code.SMALL):
            return self._add_multiple(kind, low, high, first, weight * (1, -1)[name == "-"], term)
        return self._derived(
            operation, kind, low, high, self._as(kind, first), self._as(kind, second)
        )

    def _add_multiple(
        self, kind: int, low: float, high: float, total: Node, weight: float, term: Node
    ) -> Node:
        operands = self._as(kind, total), term
        return self._derived(code.ADD_MULTIPLE, kind, low, high, *operands, number=weight)
