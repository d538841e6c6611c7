"""Turns the value of a formula into a choice."""

from splendor_sim.players.rule_list.interpreter import instructions as code
from splendor_sim.players.rule_list.interpreter.instructions import Formula, Host
from splendor_sim.players.rule_list.interpreter.machine import read, rows_of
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
    """Where a condition is true in one row. The compiler leaves every condition as 0 or 1."""
    return read(block, rows_of(block, condition.value), row, Lanes) > 0


@kernel
def best_allowed(block: Host, formula: Formula) -> Lanes:
    """The first of the highest-scoring rows that `machine.allowed` marks, or NOTHING."""
    count = block.constants.scope_sizes[formula.scope]
    return best_of(block, formula, block.machine.allowed, count)


@kernel
def best_of(block: Host, formula: Formula, legal: Array[Mask], count: int) -> Lanes:
    """The first of the highest-scoring legal rows among the first `count`, or NOTHING."""
    if formula.kind == code.SMALL:
        return _highest(block, formula, at(legal, 0, Mask), count, Lanes)
    if formula.kind == code.WIDE:
        return _highest(block, formula, at(legal, 0, Mask), count, Wide)
    return _highest(block, formula, at(legal, 0, Mask), count, Reals)


@routine
def _highest(
    block: Host, formula: Formula, legal: Array[Mask], count: int, element: Element
) -> Lanes:
    scores = rows_of(block, formula.value)
    # No score is ever the lowest number of its type.
    lowest = highest = lowest_like(read(block, scores, 0, element))
    best, number = small(NOTHING), small(0)
    for row in range(count):
        score = where(legal[row], read(block, scores, row, element), lowest)
        best = where(score > highest, number, best)
        highest = maximum(highest, score)
        number += 1
    return best


@kernel
def _beats(score: Lanes, rival: Lanes, wins_tie: Mask, whole: bool) -> Mask:
    return score > rival - wins_tie if whole else where(wins_tie, score >= rival, score > rival)


@routine
def best_with_ties(block: Host, formula: Formula, ties: Array[Lanes]) -> Lanes:
    """As `best_allowed` for up to eight rows, but the higher of `ties` wins a tie."""
    if formula.kind == code.SMALL:
        return _best_with_ties(block, formula, ties, Lanes)
    if formula.kind == code.WIDE:
        return _best_with_ties(block, formula, ties, Wide)
    return _best_with_ties(block, formula, ties, Reals)


@kernel
def _best_with_ties(block: Host, formula: Formula, ties: Array[Lanes], element: Element) -> Lanes:
    """Finds the highest score first and its row second, so that no row waits for the one before."""
    scores, allowed = rows_of(block, formula.value), block.machine.allowed
    lowest = highest = lowest_like(read(block, scores, 0, element))
    for row in range(len(ties)):
        highest = maximum(highest, where(allowed[row], read(block, scores, row, element), lowest))
    best = none = lowest_like(small(0))
    for row in range(len(ties)):
        is_highest = allowed[row] & (read(block, scores, row, element) == highest)
        best = maximum(best, where(is_highest, ties[row] * 8 + row, none))
    return where(best == none, NOTHING, best & 7)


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
            wins = _beats(score, read(block, scores, other, element), tie > ties[other], whole)
            beaten += wins
            ranks[other] += ~wins
        ranks[row] = beaten


@routine
def whole_values(block: Host, formula: Formula, count: int, limit: int) -> Array[Lanes]:
    """The first rows of the formula, kept within ±limit and rounded towards 0."""
    values = rows_of(block, formula.value)
    wholes: Array[Lanes] = block.machine.wholes
    for row in range(count):
        if formula.kind == code.SMALL:
            wholes[row] = _clamped(read(block, values, row, Lanes), limit)
        elif formula.kind == code.WIDE:
            wholes[row] = _clamped(read(block, values, row, Wide), limit)
        else:
            wholes[row] = _clamped(read(block, values, row, Reals), limit)
    return wholes


@kernel
def _clamped(value: Lanes, limit: int) -> Lanes:
    return small(maximum(minimum(value, limit), -limit))
