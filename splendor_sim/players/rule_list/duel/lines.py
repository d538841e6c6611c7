"""Kernels for the features of lines and cells."""

from splendor_sim.games.duel.board import CELLS, FIRST_TRIPLE, LINE_COUNT, SIDE
from splendor_sim.games.duel.state import LONGEST_LINE, PEARL, PLAIN, Line
from splendor_sim.games.duel.tokens import holds_plain, mover
from splendor_sim.games.rules import lack, total
from splendor_sim.language.words.duel import TOKEN_WORTH_LIMIT
from splendor_sim.players.rule_list.duel.memory import Block, Worths
from splendor_sim.players.rule_list.interpreter.picking import NOTHING
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    Wide,
    capped_sum,
    flags,
    maximum,
    small,
    where,
    wide,
)

Ranked = tuple[Lanes, Lanes]
"""The best line so far, and its score."""
_UNTAKEABLE = -128
_TOO_LOW = -TOKEN_WORTH_LIMIT - 1
"""Any one token scores more, so the best line does."""
LOWEST_GIFT_WEIGHT = -127
HIGHEST_GIFT_WEIGHT = _TOO_LOW - _UNTAKEABLE - 2 * TOKEN_WORTH_LIMIT
"""Up to this, a line through an untakeable cell scores too low, and no score wraps."""


@kernel
def allow_full_lines(block: Block) -> None:
    allowed = block.machine.allowed
    for cell in range(CELLS):
        allowed[cell] = holds_plain(block, cell)
    for number in range(CELLS, LINE_COUNT):
        line = block.house.lines[number]
        allowed[number] = allowed[line.shorter] & allowed[line.cells[line.size - 1]]


@routine
def _weigh_cells(block: Block, by_kind: Array[Worths], otherwise: int) -> None:
    """Gives each cell the worths of its token, or `otherwise` if that is no gem or pearl."""
    for number in range(CELLS):
        token, cell = block.board[number], block.features.cells[number]
        first = second = third = small(otherwise)
        for kind in range(PLAIN):
            here, worths = token == kind + 1, by_kind[kind].nth
            first = where(here, worths[0], first)
            second = where(here, worths[1], second)
            third = where(here, worths[2], third)
        cell.nth[0], cell.nth[1], cell.nth[2] = first, second, third


@kernel
def _pair(block: Block, line: Line) -> tuple[Lanes, Mask]:
    """The worth of a line of two, and whether it gives the opponent a privilege (D12)."""
    start, end = block.features.cells[line.cells[0]], block.features.cells[line.cells[1]]
    alike = block.board[line.cells[0]] == block.board[line.cells[1]]
    worth = capped_sum(start.nth[0], where(alike, end.nth[1], end.nth[0]))
    return worth, alike & (block.board[line.cells[1]] == PEARL + 1)


@kernel
def _third(block: Block, line: Line) -> tuple[Lanes, Mask]:
    """What the last cell of a line of three adds to its worth, and whether it gives a privilege."""
    token, end = block.board[line.cells[2]], block.features.cells[line.cells[2]]
    as_start, as_middle = block.board[line.cells[0]] == token, block.board[line.cells[1]] == token
    twice, thrice = as_start | as_middle, as_start & as_middle
    worth = where(twice, where(thrice, end.nth[2], end.nth[1]), end.nth[0])
    return worth, thrice | (twice & (token == PEARL + 1))


@routine
def _sum_lines(block: Block, by_kind: Array[Worths], sums: Array[Lanes]) -> None:
    """Adds up the worths of each line's tokens, and marks the lines that give a privilege."""
    gives = block.features.gives_privilege
    _weigh_cells(block, by_kind, 0)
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
def _better(best: Ranked, score: Lanes, number: int) -> Ranked:
    return where(score > best[1], number, best[0]), maximum(best[1], score)


@routine
def worthiest_line(block: Block, gift_weight: int, overflow_weight: int) -> Lanes:
    """The best line by the usual expression, without storing all the scores.

    That is `worth + gift_weight * gives_privilege + overflow_weight * max(size - token_room, 0)`.
    """
    cells, lines, by_kind = block.features.cells, block.house.lines, block.features.token_worths
    # D12: the token that gives the privilege is a second pearl, or a third gem of one colour.
    for kind in range(PLAIN):
        worths, nth = by_kind[kind].nth, 1 if kind == PEARL else 2
        worths[nth] = capped_sum(worths[nth], gift_weight)
    _weigh_cells(block, by_kind, _UNTAKEABLE)
    one = two = three = small(NOTHING), small(_TOO_LOW)
    for cell in range(CELLS):
        one = _better(one, cells[cell].nth[0], cell)
    for number in range(CELLS, FIRST_TRIPLE):
        line = lines[number]
        worth = _pair(block, line)[0]
        two = _better(two, worth, number)
        if line.longer:
            more = _third(block, lines[line.longer])[0]
            three = _better(three, capped_sum(worth, more), line.longer)
    room = block.house.token_limit - total(mover(block).tokens)
    for_one = _with_overflow(one, 1 - room, overflow_weight)
    for_two = _with_overflow(two, 2 - room, overflow_weight)
    for_three = _with_overflow(three, 3 - room, overflow_weight)
    best = where(for_two > for_one, two[0], one[0])
    return where(for_three > maximum(for_one, for_two), three[0], best)


@kernel
def _with_overflow(line: Ranked, overflow: Lanes, weight: int) -> Wide:
    return wide(maximum(overflow, 0)) * weight + line[1]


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
def neighbours(block: Block) -> None:
    across = block.features.plain_across
    for first in range(0, CELLS, SIDE):
        for column in range(SIDE):
            cell = first + column
            left = holds_plain(block, cell - 1) if column > 0 else flags(False)
            right = holds_plain(block, cell + 1) if column < SIDE - 1 else flags(False)
            across[cell] = small(holds_plain(block, cell)) + left + right
    for cell in range(CELLS):
        above = across[cell - SIDE] if cell >= SIDE else small(0)
        below = across[cell + SIDE] if cell < CELLS - SIDE else small(0)
        block.features.neighbours[cell] = above + across[cell] + below - holds_plain(block, cell)


@kernel
def like_neighbours(block: Block) -> None:
    alike = block.features.same_neighbours
    for cell in range(CELLS):
        alike[cell] = 0
    for number in range(CELLS, FIRST_TRIPLE):
        start, end = block.house.lines[number].cells[0], block.house.lines[number].cells[1]
        same = block.board[start] == block.board[end]
        alike[start] += same
        alike[end] += same
