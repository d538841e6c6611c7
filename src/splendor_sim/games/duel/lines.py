"""Kernels for the features of lines and cells."""

from splendor_sim.games.duel.board import CELLS, FIRST_TRIPLE, LINE_COUNT
from splendor_sim.games.duel.state import LONGEST_LINE, PEARL, PLAIN, Table, Worths
from splendor_sim.games.duel.tokens import holds_plain, mover
from splendor_sim.games.rules import lack
from splendor_sim.lanes.kernels import kernel, routine
from splendor_sim.lanes.layout import Array
from splendor_sim.lanes.values import Lanes, small, where


@kernel
def allow_full_lines(table: Table) -> None:
    allowed = table.machine.allowed
    for cell in range(CELLS):
        allowed[cell] = holds_plain(table, cell)
    for number in range(CELLS, LINE_COUNT):
        line = table.house.lines[number]
        allowed[number] = allowed[line.shorter] & allowed[line.cells[line.size - 1]]


@routine
def _sum_lines(table: Table, by_kind: Array[Worths], sums: Array[Lanes]) -> None:
    board, by_cell = table.board, table.features.cell_worths
    for cell in range(CELLS):
        first = second = third = small(0)
        for kind in range(PLAIN):
            here, worths = board[cell] == kind + 1, by_kind[kind].nth
            first |= where(here, worths[0], 0)
            second |= where(here, worths[1], 0)
            third |= where(here, worths[2], 0)
        sums[cell], by_cell[cell].nth[1], by_cell[cell].nth[2] = first, second, third
    for number in range(CELLS, FIRST_TRIPLE):
        start, end = table.house.lines[number].cells[0], table.house.lines[number].cells[1]
        sums[number] = sums[start] + where(
            board[start] == board[end], by_cell[end].nth[1], sums[end]
        )
    for number in range(FIRST_TRIPLE, LINE_COUNT):
        line = table.house.lines[number]
        end = line.cells[2]
        as_start, as_middle = board[line.cells[0]] == board[end], board[line.cells[1]] == board[end]
        repeated = where(as_start & as_middle, by_cell[end].nth[2], by_cell[end].nth[1])
        sums[number] = sums[line.shorter] + where(as_start | as_middle, repeated, sums[end])


@kernel
def worths(table: Table) -> None:
    _sum_lines(table, table.features.token_worths, table.features.worth)


@kernel
def usefulness(table: Table) -> None:
    counts = table.features.token_counts
    for kind in range(PLAIN):
        for nth in range(LONGEST_LINE):
            counts[kind].nth[nth] = lack(table.plan.target, mover(table), kind) > nth
    _sum_lines(table, counts, table.features.useful)


@kernel
def gifts(table: Table) -> None:
    """D12."""
    board, pearls, gives = table.board, table.features.pearls, table.features.gives_privilege
    for cell in range(CELLS):
        pearls[cell], gives[cell] = board[cell] == PEARL + 1, 0
    for number in range(CELLS, FIRST_TRIPLE):
        cells = table.house.lines[number].cells
        count = pearls[cells[0]] + pearls[cells[1]]
        pearls[number], gives[number] = count, count == 2
    for number in range(FIRST_TRIPLE, LINE_COUNT):
        line = table.house.lines[number]
        middle, count = board[line.cells[1]], pearls[line.shorter] + pearls[line.cells[2]]
        alike = (board[line.cells[0]] == middle) & (board[line.cells[2]] == middle)
        pearls[number], gives[number] = count, alike | (count == 2)


@kernel
def neighbourhoods(table: Table) -> None:
    plain, alike = table.features.neighbours, table.features.same_neighbours
    for cell in range(CELLS):
        plain[cell] = alike[cell] = 0
    for number in range(CELLS, FIRST_TRIPLE):
        start, end = table.house.lines[number].cells[0], table.house.lines[number].cells[1]
        same = table.board[start] == table.board[end]
        plain[start] += holds_plain(table, end)
        plain[end] += holds_plain(table, start)
        alike[start] += same
        alike[end] += same
