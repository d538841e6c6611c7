"""From a graph to instructions, with scratch memory reused as soon as a value is spent."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from splendor_sim.language.vocabulary import TABLE
from splendor_sim.players.rule_list.interpreter import instructions as code
from splendor_sim.players.rule_list.interpreter.graph import Node
from splendor_sim.simd.values import WIDTH

Operand = tuple[int, int, int]
_UNUSED: Operand = (0, 0, 0)
_COMPARISONS = (code.LESS, code.AT_MOST, code.EQUAL, code.UNEQUAL)


class OutOfScratchError(Exception):
    """Too many values are needed at once."""


class Assembler:
    """Assembles values that are always computed in the order given, so they can share work."""

    def __init__(
        self,
        values: Iterable[Node],
        scopes: Mapping[str, int],
        scratch: int,
        constants: Sequence[int],
    ) -> None:
        """`constants` has the offsets of rows that already hold 0, 1, 2 and so on."""
        self._scopes, self._scratch, self._constants = scopes, scratch, constants
        self._readers: Counter[Node] = Counter()
        self._placed: dict[Node, Operand] = {}
        self._taken: dict[int, int] = {}
        self._groups: set[tuple[int, int]] = set()
        for node in values:
            self._count(node)

    def _count(self, node: Node) -> None:
        self._readers[node] += 1
        if self._readers[node] == 1:
            for operand in node.operands:
                self._count(operand)

    def assemble(self, node: Node, instructions: list[tuple[Any, ...]]) -> Operand:
        """Appends what computes this value. It stays in place until it is released."""
        if self._is_stocked(node):
            return self._constants[int(node.number)], 0, 0
        if node not in self._placed:
            emit = self._feature if node.source else self._operation
            self._placed[node] = emit(node, instructions)
        return self._placed[node]

    def release(self, node: Node) -> None:
        self._readers[node] -= 1
        if not self._readers[node] and not node.source and not self._is_stocked(node):
            del self._taken[self._placed[node][0]]

    def _is_stocked(self, node: Node) -> bool:
        return node.constant and node.kind == code.SMALL and 0 <= node.number < len(self._constants)

    def _feature(self, node: Node, instructions: list[tuple[Any, ...]]) -> Operand:
        source = node.source
        assert source is not None
        if source.group is not None and (source.group, source.version) not in self._groups:
            self._groups.add((source.group, source.version))
            instructions.append((code.FEATURES, 0, 0, 0, *[_UNUSED] * 3, source.group, 0))
        return source.offset, source.step, source.seat_step

    def _operation(self, node: Node, instructions: list[tuple[Any, ...]]) -> Operand:
        operands = [self.assemble(each, instructions) for each in node.operands]
        # A spent operand of the same shape can be overwritten row by row; any other cannot.
        alike = [
            each for each in node.operands if (each.kind, each.scope) == (node.kind, node.scope)
        ]
        self._release_all(alike)
        step = code.BYTES[node.kind] * WIDTH
        target = self._allocate(step * self._scopes[node.scope])
        self._release_all([each for each in node.operands if each not in alike])
        kind = node.operands[0].kind if node.operation in _COMPARISONS else node.kind
        whole = int(node.number) if kind != code.REAL else 0
        scope = list(self._scopes).index(node.scope)
        operands += [_UNUSED] * (3 - len(operands))
        instructions.append((node.operation, kind, scope, target, *operands, whole, node.number))
        return target, 0 if node.scope == TABLE else step, 0

    def _release_all(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            self.release(node)

    def _allocate(self, size: int) -> int:
        """The first gap that fits. It never starts after, yet overlaps, an operand just freed."""
        start = self._scratch
        for taken, length in sorted(self._taken.items()):
            if taken - start >= size:
                break
            start = taken + length
        if start + size > self._scratch + code.SCRATCH_BYTES:
            raise OutOfScratchError
        self._taken[start] = size
        return start
