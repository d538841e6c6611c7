"""Machine code for formulas, which takes the place of their instructions in a long run.

Instructions pass through memory at every operation. This code keeps a row's values in registers,
and stores only those that are read later. It stores them where the instructions would, so it can
take over at any moment, even in games that another thread is playing.
"""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from splendor_sim.language.vocabulary import TABLE
from splendor_sim.players.rule_list.interpreter import instructions as code
from splendor_sim.players.rule_list.interpreter.assembly import Listing
from splendor_sim.players.rule_list.interpreter.graph import Node
from splendor_sim.simd.library import Library
from splendor_sim.simd.row_functions import (
    REAL,
    SMALL,
    WIDE,
    RowFunction,
    Step,
    Term,
    Value,
    compile_functions,
)

GAMES_THAT_REPAY_COMPILING = 400_000
"""Counted once for each seat. Both the wait and the saving grow with the size of a rule list."""
_ELEMENTS = {code.SMALL: SMALL, code.WIDE: WIDE, code.REAL: REAL}
_ARITHMETIC = {code.ADD: "+", code.SUBTRACT: "-", code.MULTIPLY: "*"}
_COMPARISONS = {code.LESS: "<", code.AT_MOST: "<=", code.EQUAL: "==", code.UNEQUAL: "!="}
_SUMS = (code.ADD, code.SUBTRACT, code.ADD_MULTIPLE, code.FROM_SMALL)


class Assembled(NamedTuple):
    formula: Any
    """A live view of its `Formula`."""
    listing: Listing
    rows_at: int
    """The offset of the `Index` that says how many rows its scope has."""


class NativeCode:
    """Counts the games that some formulas are to play, and compiles them once that pays."""

    def __init__(self, formulas: Sequence[Assembled], seat_at: int) -> None:
        self._formulas = [each for each in formulas if each.listing.computed]
        self._seat_at, self._games, self._claim = seat_at, 0, threading.Lock()
        self._library: Library | None = None

    def expect(self, games: int) -> None:
        self._games += games
        # Only the first thread to come here compiles. The others play on meanwhile.
        if self._games >= GAMES_THAT_REPAY_COMPILING and self._claim.acquire(blocking=False):
            self._compile()

    def _compile(self) -> None:
        functions = [RowFunction(f"formula_{nth}") for nth in range(len(self._formulas))]
        for function, each in zip(functions, self._formulas, strict=True):
            _Translator(function, each.listing).translate(self._seat_at, each.rows_at)
        self._library = compile_functions(functions)
        for function, each in zip(functions, self._formulas, strict=True):
            each.formula["native"] = self._library.address(function.name)


class _Sum(NamedTuple):
    """A WIDE value whose 8-bit terms are not yet added, since many at once cost less."""

    total: Value
    terms: tuple[Term, ...] = ()


class _Translator:
    def __init__(self, function: RowFunction, listing: Listing) -> None:
        self._function, self._listing = function, listing
        self._values: dict[Node, Value | _Sum] = {}
        self._seat = self._row = "0"

    def translate(self, seat_at: int, rows_at: int) -> None:
        function, computed = self._function, self._listing.computed
        self._seat, rows = function.count_at(seat_at), function.count_at(rows_at)
        with function.each_piece():
            self._compute([node for node in computed if node.scope == TABLE])
            for node in (*self._listing.given, *computed):
                if node.scope == TABLE:
                    self._value(node)
            if by_row := [node for node in computed if node.scope != TABLE]:
                with function.repeat(rows) as self._row:
                    self._compute(by_row)

    def _compute(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            is_sum = node.kind == code.WIDE and node.operation in _SUMS
            self._values[node] = self._sum(node) if is_sum else self._operation(node)
            if node in self._listing.kept:
                offset, steps = self._address(*self._listing.kept[node])
                self._function.store(self._value(node), offset, *steps)

    def _address(self, offset: int, step: int, seat_step: int) -> tuple[int, tuple[Step, ...]]:
        return offset, ((self._seat, seat_step), (self._row, step))

    def _value(self, node: Node) -> Value:
        function, element = self._function, _ELEMENTS[node.kind]
        if node.constant:
            return function.constant(element, node.number)
        value = self._values.get(node)
        if value is None:
            offset, steps = self._address(*self._listing.given[node])
            value = function.load(element, offset, *steps)
        elif isinstance(value, _Sum):
            value = function.weighted_sum(*value)
        self._values[node] = value
        return value

    def _sum(self, node: Node) -> _Sum:
        if node.operation == code.FROM_SMALL:
            return _Sum(self._function.constant(WIDE, 0), (self._term(1, node.operands[0]),))
        first = self._as_sum(node.operands[0], node)
        if node.operation == code.ADD_MULTIPLE:
            return _Sum(first.total, (*first.terms, self._term(node.number, node.operands[1])))
        second, sign = self._as_sum(node.operands[1], node), 1 if node.operation == code.ADD else -1
        total = self._function.arithmetic(_ARITHMETIC[node.operation], first.total, second.total)
        signed = (each._replace(weight=sign * each.weight) for each in second.terms)
        return _Sum(total, (*first.terms, *signed))

    def _term(self, weight: float, node: Node) -> Term:
        return Term(int(weight), self._value(node), node.low < 0)

    def _as_sum(self, node: Node, reader: Node) -> _Sum:
        """A sum with one reader hands on its terms. Any other is added up once, for all of them."""
        value = self._values.get(node)
        is_private = node.scope == reader.scope and self._listing.readers[node] == 1
        return value if isinstance(value, _Sum) and is_private else _Sum(self._value(node))

    def _operation(self, node: Node) -> Value:
        function, operation, element = self._function, node.operation, _ELEMENTS[node.kind]
        if node.constant:
            return self._value(node)
        first, *others = map(self._value, node.operands)
        if operation in (code.FROM_SMALL, code.FROM_WIDE):
            return function.widened(first, element)
        second, zero = others[0], function.constant(element, 0)
        if operation == code.SELECT:
            holds = function.comparison("!=", first, function.constant(SMALL, 0))
            return function.where(holds, *others)
        if operation in _COMPARISONS:
            holds = function.comparison(_COMPARISONS[operation], first, second)
            return function.where(holds, function.constant(SMALL, 1), zero)
        if operation == code.MINIMUM:
            return self._minimum(first, second)
        if operation == code.MAXIMUM:
            return self._maximum(first, second)
        if operation == code.ADD_MULTIPLE:
            return function.arithmetic("+", first, self._multiple(node, second))
        if operation == code.DIVIDE and self._cannot_overflow(*node.operands):
            return function.arithmetic("/", first, second)
        if operation == code.DIVIDE:
            quotient = self._limited(function.arithmetic("/", first, second))
            return function.where(function.comparison("==", second, zero), zero, quotient)
        result = function.arithmetic(_ARITHMETIC[operation], first, second)
        return self._limited(result) if (operation, element) == (code.MULTIPLY, REAL) else result

    @staticmethod
    def _cannot_overflow(dividend: Node, divisor: Node) -> bool:
        is_whole = dividend.operation in (code.FROM_SMALL, code.FROM_WIDE)
        return is_whole and divisor.constant and abs(divisor.number) >= 1

    def _multiple(self, node: Node, term: Value) -> Value:
        function, element = self._function, _ELEMENTS[node.kind]
        weight, zero = function.constant(element, node.number), function.constant(element, 0)
        # x86 cannot multiply bytes, and widens them slowly. A term that is 0 or 1 need only choose.
        if (node.operands[1].low, node.operands[1].high) == (0, 1):
            holds = function.comparison("!=", term, function.constant(SMALL, 0))
            return function.where(holds, weight, zero)
        return function.arithmetic("*", function.widened(term, element), weight)

    def _minimum(self, first: Value, second: Value) -> Value:
        return self._function.where(self._function.comparison("<", first, second), first, second)

    def _maximum(self, first: Value, second: Value) -> Value:
        return self._function.where(self._function.comparison("<", second, first), first, second)

    def _limited(self, value: Value) -> Value:
        highest, lowest = (self._function.constant(REAL, sign * code.LARGEST) for sign in (1, -1))
        return self._maximum(self._minimum(value, highest), lowest)
