"""From a graph to instructions, with scratch memory reused as soon as a value is spent."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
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


@dataclass
class Listing:
    """How one value is computed."""

    readers: Counter[Node]
    """How many operations and formulas read each node, in this listing or in others."""
    value: Operand = _UNUSED
    kernels: int = 0
    """Bit n is set if feature kernel n must run first."""
    computed: dict[Node, tuple[Any, ...]] = field(default_factory=dict)
    """The instructions in order, each by the node that it computes."""
    given: dict[Node, Operand] = field(default_factory=dict)
    """What they read but do not compute: features, and the values of earlier listings."""
    kept: dict[Node, Operand] = field(default_factory=dict)
    """What they compute that is read afterwards."""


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
        self._all_readers = self._readers.copy()

    def _count(self, node: Node) -> None:
        self._readers[node] += 1
        if self._readers[node] == 1:
            for operand in node.operands:
                self._count(operand)

    def assemble(self, node: Node) -> Listing:
        """Lists the instructions for a value, which then stays in place until it is released."""
        listing = Listing(self._all_readers)
        listing.value = self._place(node, listing)
        listing.kept = {
            each: self._placed[each] for each in listing.computed if self._readers[each]
        }
        # Not before now, since machine code stores a row's result before it reads the next row.
        for each in listing.given:
            self._free_if_spent(each)
        return listing

    def release(self, node: Node) -> None:
        self._readers[node] -= 1
        self._free_if_spent(node)

    def _free_if_spent(self, node: Node) -> None:
        if not self._readers[node] and not node.source and not self._is_stocked(node):
            del self._taken[self._placed[node][0]]

    def _is_stocked(self, node: Node) -> bool:
        return node.constant and node.kind == code.SMALL and 0 <= node.number < len(self._constants)

    def _place(self, node: Node, listing: Listing) -> Operand:
        if self._is_stocked(node):
            return self._constants[int(node.number)], 0, 0
        if node not in self._placed:
            emit = self._feature if node.source else self._operation
            self._placed[node] = emit(node, listing)
        if node not in listing.computed:
            listing.given[node] = self._placed[node]
        return self._placed[node]

    def _feature(self, node: Node, listing: Listing) -> Operand:
        source = node.source
        assert source is not None
        if source.group is not None and (source.group, source.version) not in self._groups:
            self._groups.add((source.group, source.version))
            listing.kernels |= 1 << source.group
        return source.offset, source.step, source.seat_step

    def _operation(self, node: Node, listing: Listing) -> Operand:
        operands = [self._place(each, listing) for each in node.operands]
        # A spent operand of the same shape can be overwritten row by row; any other cannot.
        alike = [
            each for each in node.operands if (each.kind, each.scope) == (node.kind, node.scope)
        ]
        self._read(alike, listing)
        step = code.BYTES[node.kind] * WIDTH
        target = self._allocate(step * self._scopes[node.scope])
        self._read([each for each in node.operands if each not in alike], listing)
        kind = node.operands[0].kind if node.operation in _COMPARISONS else node.kind
        whole = int(node.number) if kind != code.REAL else 0
        scope = list(self._scopes).index(node.scope)
        operands += [_UNUSED] * (3 - len(operands))
        instruction = node.operation, kind, scope, target, *operands, whole, node.number
        listing.computed[node] = instruction
        return target, 0 if node.scope == TABLE else step, 0

    def _read(self, nodes: Sequence[Node], listing: Listing) -> None:
        for node in nodes:
            self._readers[node] -= 1
            if node not in listing.given:
                self._free_if_spent(node)

    def _allocate(self, size: int) -> int:
        """Takes the first gap in scratch memory that fits.

        It never starts after, yet overlaps, an operand just freed.
        """
        start = self._scratch
        for taken, length in sorted(self._taken.items()):
            if taken - start >= size:
                break
            start = taken + length
        if start + size > self._scratch + code.SCRATCH_BYTES:
            raise OutOfScratchError
        self._taken[start] = size
        return start
