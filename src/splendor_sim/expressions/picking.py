"""Turns the value of a formula into a choice."""

from splendor_sim.expressions import instructions as code
from splendor_sim.expressions.instructions import Formula, Host
from splendor_sim.expressions.machine import Element, read, rows_of
from splendor_sim.lanes.kernels import kernel, routine
from splendor_sim.lanes.layout import Array
from splendor_sim.lanes.values import (
    Lanes,
    Mask,
    Reals,
    Wide,
    lowest_like,
    maximum,
    minimum,
    small,
    where,
)

NOTHING = -1


@kernel
def holds(table: Host, condition: Formula, row: int) -> Mask:
    """The compiler leaves every condition as 0 or 1."""
    return read(table, rows_of(table, condition.value), row, Lanes) != 0


@routine
def best_allowed(table: Host, formula: Formula) -> Lanes:
    """The first of the highest-scoring rows that `machine.allowed` marks, or NOTHING."""
    if formula.kind == code.SMALL:
        return _best_allowed(table, formula, Lanes)
    if formula.kind == code.WIDE:
        return _best_allowed(table, formula, Wide)
    return _best_allowed(table, formula, Reals)


@kernel
def _best_allowed(table: Host, formula: Formula, element: Element) -> Lanes:
    scores = rows_of(table, formula.value)
    # No score is ever the lowest number of its type.
    highest = lowest_like(read(table, scores, 0, element))
    best = small(NOTHING)
    for row in range(table.machine.rows[formula.scope]):
        score = read(table, scores, row, element)
        better = table.machine.allowed[row] & (score > highest)
        highest = where(better, score, highest)
        best = where(better, row, best)
    return best


@routine
def rank(table: Host, formula: Formula, ties: Array[Lanes]) -> None:
    """Sets `machine.ranks` to how many rows each one beats. The higher of `ties` wins a tie."""
    if formula.kind == code.SMALL:
        _rank(table, formula, ties, Lanes)
    elif formula.kind == code.WIDE:
        _rank(table, formula, ties, Wide)
    else:
        _rank(table, formula, ties, Reals)


@kernel
def _rank(table: Host, formula: Formula, ties: Array[Lanes], element: Element) -> None:
    scores, ranks = rows_of(table, formula.value), table.machine.ranks
    for row in range(len(ties)):
        score, tie, beaten = read(table, scores, row, element), ties[row], small(0)
        for other in range(row):
            rival = read(table, scores, other, element)
            wins = (score > rival) | ((score == rival) & (tie > ties[other]))
            beaten += wins
            ranks[other] += ~wins
        ranks[row] = beaten


@routine
def whole_value(table: Host, formula: Formula, row: int, limit: int) -> Lanes:
    """A row of the formula, kept within ±limit and rounded towards 0."""
    values = rows_of(table, formula.value)
    if formula.kind == code.SMALL:
        return _clamped(read(table, values, row, Lanes), limit)
    if formula.kind == code.WIDE:
        return _clamped(read(table, values, row, Wide), limit)
    return _clamped(read(table, values, row, Reals), limit)


@kernel
def _clamped(value: Lanes, limit: int) -> Lanes:
    return small(maximum(minimum(value, limit), -limit))
