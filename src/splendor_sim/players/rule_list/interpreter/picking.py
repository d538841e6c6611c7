"""Turns the value of a formula into a choice."""

from splendor_sim.players.rule_list.interpreter import instructions as code
from splendor_sim.players.rule_list.interpreter.instructions import Formula, Host
from splendor_sim.players.rule_list.interpreter.machine import Rows, read, rows_of
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Element, at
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
def holds(block: Host, condition: Formula, row: int) -> Mask:
    """The compiler leaves every condition as 0 or 1."""
    return read(block, rows_of(block, condition.value), row, Lanes) > 0


@kernel
def best_allowed(block: Host, formula: Formula) -> Lanes:
    """The first of the highest-scoring rows that `machine.allowed` marks, or NOTHING."""
    always = block.constants.row_of_ones, 0
    return best_of(
        block, formula, block.machine.allowed, always, block.constants.scope_sizes[formula.scope]
    )


@kernel
def best_of(block: Host, formula: Formula, legal: Array[Mask], when: Rows, count: int) -> Lanes:
    """The same among the first `count` rows that are legal and meet a condition."""
    return _best_of(block, formula, at(legal, 0, Mask), when, count)


@routine
def _best_of(block: Host, formula: Formula, legal: Array[Mask], when: Rows, count: int) -> Lanes:
    if formula.kind == code.SMALL:
        return _highest(block, formula, legal, when, count, Lanes)
    if formula.kind == code.WIDE:
        return _highest(block, formula, legal, when, count, Wide)
    return _highest(block, formula, legal, when, count, Reals)


@kernel
def _highest(
    block: Host, formula: Formula, legal: Array[Mask], when: Rows, count: int, element: Element
) -> Lanes:
    scores = rows_of(block, formula.value)
    # No score is ever the lowest number of its type.
    lowest = highest = lowest_like(read(block, scores, 0, element))
    best, number = small(NOTHING), small(0)
    for row in range(count):
        candidate = legal[row] & (read(block, when, row, Lanes) > 0)
        score = where(candidate, read(block, scores, row, element), lowest)
        best = where(score > highest, number, best)
        highest = maximum(highest, score)
        number += 1
    return best


@routine
def rank(block: Host, formula: Formula, ties: Array[Lanes]) -> None:
    """Sets `machine.ranks` to how many rows each one beats. The higher of `ties` wins a tie."""
    if formula.kind == code.SMALL:
        _rank(block, formula, ties, Lanes, True)
    elif formula.kind == code.WIDE:
        _rank(block, formula, ties, Wide, True)
    else:
        _rank(block, formula, ties, Reals, False)


@kernel
def _rank(block: Host, formula: Formula, ties: Array[Lanes], element: Element, whole: bool) -> None:
    scores, ranks = rows_of(block, formula.value), block.machine.ranks
    for row in range(len(ties)):
        score, tie, beaten = read(block, scores, row, element), ties[row], small(0)
        for other in range(row):
            rival = read(block, scores, other, element)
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
def whole_value(block: Host, formula: Formula, row: int, limit: int) -> Lanes:
    """A row of the formula, kept within ±limit and rounded towards 0."""
    values = rows_of(block, formula.value)
    if formula.kind == code.SMALL:
        return _clamped(read(block, values, row, Lanes), limit)
    if formula.kind == code.WIDE:
        return _clamped(read(block, values, row, Wide), limit)
    return _clamped(read(block, values, row, Reals), limit)


@kernel
def _clamped(value: Lanes, limit: int) -> Lanes:
    return small(maximum(minimum(value, limit), -limit))
