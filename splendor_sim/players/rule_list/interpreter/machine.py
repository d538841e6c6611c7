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
from splendor_sim.simd.layout import Element, at, call
from splendor_sim.simd.values import Lanes, Reals, Wide, each, like, maximum, minimum, where

Rows = tuple[int, int]


@hook
def compute_features(group: int, block: Host) -> None:
    """Runs the feature kernel with this number."""


@kernel
def rows_of(block: Host, operand: Operand) -> Rows:
    return operand.offset + operand.seat_step * block.seat, operand.step


@kernel
def read(block: Host, rows: Rows, row: int, element: Element) -> Lanes:
    value: Lanes = at(block, rows[0] + row * rows[1], element)[0]
    return value


@routine
def evaluate(block: Host, formula: Formula) -> None:
    """Computes a formula's features and then its value, which stays in the block."""
    if formula.kernels:
        run_features(block, formula.kernels)
    if formula.native:
        call(formula.native, block, formula)
    elif formula.length:
        _run(block, formula)


@routine
def _run(block: Host, formula: Formula) -> None:
    for number in range(formula.length):
        instruction = formula.instructions[number]
        if instruction.kind == code.SMALL:
            _execute(block, instruction, Lanes, instruction.whole)
        elif instruction.operation == code.FROM_SMALL and instruction.kind == code.WIDE:
            _widen(block, instruction, Lanes, Wide)
        elif instruction.kind == code.WIDE:
            _execute(block, instruction, Wide, instruction.whole)
        elif instruction.operation == code.FROM_SMALL:
            _widen(block, instruction, Lanes, Reals)
        elif instruction.operation == code.FROM_WIDE:
            _widen(block, instruction, Wide, Reals)
        elif instruction.operation == code.MULTIPLY:
            _combine(block, instruction, _product, Reals, Reals)
        elif instruction.operation == code.DIVIDE:
            _combine(block, instruction, _quotient, Reals, Reals)
        else:
            _execute(block, instruction, Reals, instruction.real)


@kernel
def run_features(block: Host, kernels: int) -> None:
    for number in each(kernels):
        _run_feature_kernel(block, number)


@routine
def _run_feature_kernel(block: Host, number: int) -> None:
    compute_features(number, block)


@kernel
def _execute(block: Host, instruction: Instruction, element: Element, number: float) -> None:
    operation = instruction.operation
    if operation == code.ADD_MULTIPLE:
        _add_multiple(block, instruction, element, number)
    elif operation == code.CONSTANT:
        at(block, instruction.target, element)[0] = number
    elif operation == code.ADD:
        _combine(block, instruction, operator.add, element, element)
    elif operation == code.SUBTRACT:
        _combine(block, instruction, operator.sub, element, element)
    elif operation == code.MULTIPLY:
        _combine(block, instruction, operator.mul, element, element)
    elif operation == code.MINIMUM:
        _combine(block, instruction, minimum, element, element)
    elif operation == code.MAXIMUM:
        _combine(block, instruction, maximum, element, element)
    elif operation == code.LESS:
        _combine(block, instruction, operator.lt, element, Lanes)
    elif operation == code.AT_MOST:
        _combine(block, instruction, operator.le, element, Lanes)
    elif operation == code.EQUAL:
        _combine(block, instruction, operator.eq, element, Lanes)
    elif operation == code.UNEQUAL:
        _combine(block, instruction, operator.ne, element, Lanes)
    else:
        _select(block, instruction, element)


@kernel
def _product(first: Reals, second: Reals) -> Reals:
    return maximum(minimum(first * second, code.LARGEST), -code.LARGEST)


@kernel
def _quotient(first: Reals, second: Reals) -> Reals:
    return where(second == 0, 0, maximum(minimum(first / second, code.LARGEST), -code.LARGEST))


@kernel
def _combine(
    block: Host,
    instruction: Instruction,
    function: Callable[[Any, Any], Any],
    element: Element,
    result: Element,
) -> None:
    first, second = rows_of(block, instruction.first), rows_of(block, instruction.second)
    target = at(block, instruction.target, result)
    for row in range(block.constants.scope_sizes[instruction.scope]):
        target[row] = function(read(block, first, row, element), read(block, second, row, element))


@kernel
def _add_multiple(block: Host, instruction: Instruction, element: Element, weight: float) -> None:
    """Adds one term of a weighted sum, read straight from its 8-bit rows."""
    total, term = rows_of(block, instruction.first), rows_of(block, instruction.second)
    target = at(block, instruction.target, element)
    for row in range(block.constants.scope_sizes[instruction.scope]):
        before = read(block, total, row, element)
        target[row] = before + like(before, read(block, term, row, Lanes)) * weight


@kernel
def _widen(block: Host, instruction: Instruction, element: Element, result: Element) -> None:
    source, target = rows_of(block, instruction.first), at(block, instruction.target, result)
    for row in range(block.constants.scope_sizes[instruction.scope]):
        target[row] = read(block, source, row, element)


@kernel
def _select(block: Host, instruction: Instruction, element: Element) -> None:
    condition = rows_of(block, instruction.first)
    chosen, otherwise = rows_of(block, instruction.second), rows_of(block, instruction.third)
    target = at(block, instruction.target, element)
    for row in range(block.constants.scope_sizes[instruction.scope]):
        target[row] = where(
            read(block, condition, row, Lanes) != 0,
            read(block, chosen, row, element),
            read(block, otherwise, row, element),
        )
