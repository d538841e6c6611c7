"""Runs instructions over a block of games, each instruction on all the rows of its scope."""
# mypy: disable-error-code="empty-body"

import operator
from collections.abc import Callable
from typing import Any

from splendor_sim.players.rule_list.interpreter import instructions as code
from splendor_sim.players.rule_list.interpreter.instructions import (
    Formula,
    Host,
    Instruction,
    Operand,
)
from splendor_sim.simd.kernels import hook, kernel, routine
from splendor_sim.simd.layout import at
from splendor_sim.simd.values import Lanes, Reals, Wide, like, maximum, minimum, where

Rows = tuple[int, int]
Element = Any
"""`Lanes`, `Wide` or `Reals`."""


@hook
def compute_features(group: int, table: Host) -> None: ...


@kernel
def rows_of(table: Host, operand: Operand) -> Rows:
    return operand.offset + operand.seat_step * table.machine.seat, operand.step


@kernel
def read(table: Host, rows: Rows, row: int, element: Element) -> Lanes:
    value: Lanes = at(table, rows[0] + row * rows[1], element)[0]
    return value


@kernel
def evaluate(table: Host, formula: Formula) -> None:
    if formula.length:
        _run(table, formula)


@routine
def _run(table: Host, formula: Formula) -> None:
    for number in range(formula.length):
        instruction = formula.instructions[number]
        if instruction.operation == code.FEATURES:
            _features(table, instruction.whole)
        elif instruction.kind == code.SMALL:
            _execute(table, instruction, Lanes, instruction.whole)
        elif instruction.operation == code.FROM_SMALL and instruction.kind == code.WIDE:
            _widen(table, instruction, Lanes, Wide)
        elif instruction.kind == code.WIDE:
            _execute(table, instruction, Wide, instruction.whole)
        elif instruction.operation == code.FROM_SMALL:
            _widen(table, instruction, Lanes, Reals)
        elif instruction.operation == code.FROM_WIDE:
            _widen(table, instruction, Wide, Reals)
        elif instruction.operation == code.MULTIPLY:
            _combine(table, instruction, _product, Reals, Reals)
        elif instruction.operation == code.DIVIDE:
            _combine(table, instruction, _quotient, Reals, Reals)
        else:
            _execute(table, instruction, Reals, instruction.real)


@routine
def _features(table: Host, group: int) -> None:
    compute_features(group, table)


@kernel
def _execute(table: Host, instruction: Instruction, element: Element, number: float) -> None:
    operation = instruction.operation
    if operation == code.ADD_MULTIPLE:
        _add_multiple(table, instruction, element, number)
    elif operation == code.CONSTANT:
        at(table, instruction.target, element)[0] = number
    elif operation == code.ADD:
        _combine(table, instruction, operator.add, element, element)
    elif operation == code.SUBTRACT:
        _combine(table, instruction, operator.sub, element, element)
    elif operation == code.MULTIPLY:
        _combine(table, instruction, operator.mul, element, element)
    elif operation == code.MINIMUM:
        _combine(table, instruction, minimum, element, element)
    elif operation == code.MAXIMUM:
        _combine(table, instruction, maximum, element, element)
    elif operation == code.LESS:
        _combine(table, instruction, operator.lt, element, Lanes)
    elif operation == code.AT_MOST:
        _combine(table, instruction, operator.le, element, Lanes)
    elif operation == code.EQUAL:
        _combine(table, instruction, operator.eq, element, Lanes)
    elif operation == code.UNEQUAL:
        _combine(table, instruction, operator.ne, element, Lanes)
    else:
        _select(table, instruction, element)


@kernel
def _product(first: Reals, second: Reals) -> Reals:
    return maximum(minimum(first * second, code.LARGEST), -code.LARGEST)


@kernel
def _quotient(first: Reals, second: Reals) -> Reals:
    return where(second == 0, 0, maximum(minimum(first / second, code.LARGEST), -code.LARGEST))


@kernel
def _combine(
    table: Host,
    instruction: Instruction,
    function: Callable[[Any, Any], Any],
    element: Element,
    result: Element,
) -> None:
    first, second = rows_of(table, instruction.first), rows_of(table, instruction.second)
    target = at(table, instruction.target, result)
    for row in range(table.machine.rows[instruction.scope]):
        target[row] = function(read(table, first, row, element), read(table, second, row, element))


@kernel
def _add_multiple(table: Host, instruction: Instruction, element: Element, weight: float) -> None:
    """One term of a weighted sum, read straight from its 8-bit rows."""
    total, term = rows_of(table, instruction.first), rows_of(table, instruction.second)
    target = at(table, instruction.target, element)
    for row in range(table.machine.rows[instruction.scope]):
        before = read(table, total, row, element)
        target[row] = before + like(before, read(table, term, row, Lanes)) * weight


@kernel
def _widen(table: Host, instruction: Instruction, element: Element, result: Element) -> None:
    source, target = rows_of(table, instruction.first), at(table, instruction.target, result)
    for row in range(table.machine.rows[instruction.scope]):
        target[row] = read(table, source, row, element)


@kernel
def _select(table: Host, instruction: Instruction, element: Element) -> None:
    condition = rows_of(table, instruction.first)
    chosen, otherwise = rows_of(table, instruction.second), rows_of(table, instruction.third)
    target = at(table, instruction.target, element)
    for row in range(table.machine.rows[instruction.scope]):
        target[row] = where(
            read(table, condition, row, Lanes) != 0,
            read(table, chosen, row, element),
            read(table, otherwise, row, element),
        )
