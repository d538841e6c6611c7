"""Kernels for the features of lines and cells."""

from splendor_sim.games.duel.board import CELLS, FIRST_TRIPLE, LINE_COUNT
from splendor_sim.games.duel.state import LONGEST_LINE, PEARL, PLAIN, Line
from splendor_sim.games.duel.tokens import holds_plain, mover
from splendor_sim.games.rules import lack
from splendor_sim.players.rule_list.duel.memory import Block, Worths
from splendor_sim.players.rule_list.interpreter.picking import NOTHING
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array
from splendor_sim.simd.values import Lanes, Mask, lowest_like, masked, maximum, small, where

Ranked = tuple[Lanes, Lanes]
"""The best line so far, and its score."""


@kernel
def allow_full_lines(block: Block) -> None:
    allowed = block.machine.allowed
    for cell in range(CELLS):
        allowed[cell] = holds_plain(block, cell)
    for number in range(CELLS, LINE_COUNT):
        line = block.house.lines[number]
        allowed[number] = allowed[line.shorter] & allowed[line.cells[line.size - 1]]


@routine
def _weigh_cells(block: Block, by_kind: Array[Worths]) -> None:
    for number in range(CELLS):
        token, cell = block.board[number], block.features.cells[number]
        first = second = third = small(0)
        for kind in range(PLAIN):
            here, worths = token == kind + 1, by_kind[kind].nth
            first |= masked(here, worths[0])
            second |= masked(here, worths[1])
            third |= masked(here, worths[2])
        cell.nth[0], cell.nth[1], cell.nth[2] = first, second, third
        cell.is_plain, cell.is_pearl = holds_plain(block, number), token == PEARL + 1


@kernel
def _pair(block: Block, line: Line) -> tuple[Lanes, Mask]:
    """The worth of a line of two, and whether it gives the opponent a privilege (D12)."""
    start, end = block.features.cells[line.cells[0]], block.features.cells[line.cells[1]]
    alike = block.board[line.cells[0]] == block.board[line.cells[1]]
    return start.nth[0] + where(alike, end.nth[1], end.nth[0]), alike & end.is_pearl


@kernel
def _third(block: Block, line: Line) -> tuple[Lanes, Mask]:
    """What the last cell of a line of three adds to each of those."""
    token, end = block.board[line.cells[2]], block.features.cells[line.cells[2]]
    as_start, as_middle = block.board[line.cells[0]] == token, block.board[line.cells[1]] == token
    twice, thrice = as_start | as_middle, as_start & as_middle
    worth = where(twice, where(thrice, end.nth[2], end.nth[1]), end.nth[0])
    return worth, thrice | (twice & end.is_pearl)


@routine
def _sum_lines(block: Block, by_kind: Array[Worths], sums: Array[Lanes]) -> None:
    """It finds the lines that give a privilege on the way."""
    gives = block.features.gives_privilege
    _weigh_cells(block, by_kind)
    for cell in range(CELLS):
        sums[cell] = block.features.cells[cell].nth[0]
    for number in range(CELLS, FIRST_TRIPLE):
        line = block.house.lines[number]
        worth, gift = _pair(block, line)
        sums[number], gives[number] = worth, gift
        if line.longer:
            more, later_gift = _third(block, block.house.lines[line.longer])
            sums[line.longer], gives[line.longer] = worth + more, gift | later_gift


@kernel
def _better(best: Ranked, full: Mask, score: Lanes, number: int) -> Ranked:
    score = where(full, score, lowest_like(score))
    return where(score > best[1], number, best[0]), maximum(best[1], score)


@routine
def worthiest_line(block: Block, gift_weight: int) -> Lanes:
    """The best line by `worth + gift_weight * gives_privilege`, without storing all the scores."""
    cells, lines, weight = block.features.cells, block.house.lines, small(gift_weight)
    _weigh_cells(block, block.features.token_worths)
    one = two = three = small(NOTHING), lowest_like(weight)
    for cell in range(CELLS):
        one = _better(one, cells[cell].is_plain, cells[cell].nth[0], cell)
    for number in range(CELLS, FIRST_TRIPLE):
        line = lines[number]
        full = cells[line.cells[0]].is_plain & cells[line.cells[1]].is_plain
        worth, gift = _pair(block, line)
        two = _better(two, full, worth + masked(gift, weight), number)
        if line.longer:
            more, later_gift = _third(block, lines[line.longer])
            full &= cells[lines[line.longer].cells[2]].is_plain
            three = _better(
                three, full, worth + more + masked(gift | later_gift, weight), line.longer
            )
    best = where(two[1] > one[1], two[0], one[0])
    return where(three[1] > maximum(one[1], two[1]), three[0], best)


@kernel
def worths(block: Block) -> None:
    _sum_lines(block, block.features.token_worths, block.features.worth)


@kernel
def usefulness(block: Block) -> None:
    counts = block.features.token_counts
    for kind in range(PLAIN):
        for nth in range(LONGEST_LINE):
            counts[kind].nth[nth] = lack(block.plan.target, mover(block), kind) > nth
    _sum_lines(block, counts, block.features.useful)


@kernel
def pearl_counts(block: Block) -> None:
    pearls = block.features.pearls
    for cell in range(CELLS):
        pearls[cell] = block.board[cell] == PEARL + 1
    for number in range(CELLS, LINE_COUNT):
        line = block.house.lines[number]
        pearls[number] = pearls[line.shorter] + pearls[line.cells[line.size - 1]]


@kernel
def neighbourhoods(block: Block) -> None:
    plain, alike = block.features.neighbours, block.features.same_neighbours
    for cell in range(CELLS):
        plain[cell] = alike[cell] = 0
    for number in range(CELLS, FIRST_TRIPLE):
        start, end = block.house.lines[number].cells[0], block.house.lines[number].cells[1]
        same = block.board[start] == block.board[end]
        plain[start] += holds_plain(block, end)
        plain[end] += holds_plain(block, start)
        alike[start] += same
        alike[end] += same
