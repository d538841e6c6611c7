"""Turns the value of a formula into a choice."""

from splendor_sim.players.rule_list.interpreter import instructions as code
from splendor_sim.players.rule_list.interpreter.instructions import Formula, Host
from splendor_sim.players.rule_list.interpreter.machine import Element, Rows, read, rows_of
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, at
from splendor_sim.simd.values import (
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
    return read(table, rows_of(table, condition.value), row, Lanes) > 0


@kernel
def best_allowed(table: Host, formula: Formula) -> Lanes:
    """The first of the highest-scoring rows that `machine.allowed` marks, or NOTHING."""
    always = table.machine.row_of_ones, 0
    return best_of(table, formula, table.machine.allowed, always, table.machine.rows[formula.scope])


@kernel
def best_of(table: Host, formula: Formula, legal: Array[Mask], when: Rows, count: int) -> Lanes:
    """The same among the first `count` rows that are legal and meet a condition."""
    return _best_of(table, formula, at(legal, 0, Mask), when, count)


@routine
def _best_of(table: Host, formula: Formula, legal: Array[Mask], when: Rows, count: int) -> Lanes:
    if formula.kind == code.SMALL:
        return _highest(table, formula, legal, when, count, Lanes)
    if formula.kind == code.WIDE:
        return _highest(table, formula, legal, when, count, Wide)
    return _highest(table, formula, legal, when, count, Reals)


@kernel
def _highest(
    table: Host, formula: Formula, legal: Array[Mask], when: Rows, count: int, element: Element
) -> Lanes:
    scores = rows_of(table, formula.value)
    # No score is ever the lowest number of its type.
    lowest = highest = lowest_like(read(table, scores, 0, element))
    best, number = small(NOTHING), small(0)
    for row in range(count):
        candidate = legal[row] & (read(table, when, row, Lanes) > 0)
        score = where(candidate, read(table, scores, row, element), lowest)
        best = where(score > highest, number, best)
        highest = maximum(highest, score)
        number += 1
    return best


@routine
def rank(table: Host, formula: Formula, ties: Array[Lanes]) -> None:
    """Sets `machine.ranks` to how many rows each one beats. The higher of `ties` wins a tie."""
    if formula.kind == code.SMALL:
        _rank(table, formula, ties, Lanes, True)
    elif formula.kind == code.WIDE:
        _rank(table, formula, ties, Wide, True)
    else:
        _rank(table, formula, ties, Reals, False)


@kernel
def _rank(table: Host, formula: Formula, ties: Array[Lanes], element: Element, whole: bool) -> None:
    scores, ranks = rows_of(table, formula.value), table.machine.ranks
    for row in range(len(ties)):
        score, tie, beaten = read(table, scores, row, element), ties[row], small(0)
        for other in range(row):
            rival = read(table, scores, other, element)
            wins_tie = tie > ties[other]
            wins = (
                score > rival - wins_tie
                if whole
                else where(wins_tie, score >= rival, score > rival)
            )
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
