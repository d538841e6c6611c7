"""What the lines on the board offer each seat, and which are not worth trying."""

from splendor_sim.games.duel.board import CELLS, FIRST_TRIPLE, LINE_COUNT
from splendor_sim.games.duel.state import ACTION_STEP, PEARL, PLAIN, SEATS, Block
from splendor_sim.games.duel.tokens import fewest_for_privilege
from splendor_sim.games.state import MARKET, TAKE
from splendor_sim.players.master.duel.memory import Mind, Prospect
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import one
from splendor_sim.simd.values import Lanes, Mask, masked, maximum, minimum, small, where

MOST_WANT = 3


@kernel
def awaits_tokens(block: Block) -> Mask:
    return (block.turn.tokens_drawn > 0) & (block.progress.step == ACTION_STEP)


@kernel
def want(wanted: Lanes) -> Lanes:
    """From 0 to MOST_WANT."""
    return small(wanted > 0) + (wanted > 4) + (wanted > 10)


@routine
def survey_lines(block: Block, mind: Mind) -> None:
    """A board that the mover has not seen counts as having every pair that its tokens allow."""
    _survey_cells(block, mind)
    _survey_pairs_and_triples(block, mind)
    unknown = awaits_tokens(block)
    for kind in range(PLAIN):
        partners = small(0)
        for cell in range(CELLS):
            partners |= masked(mind.cell_bits[cell] == 1 << kind, mind.in_line_with[cell])
        mind.partners[kind] = where(unknown, -1, partners)
    for seat in range(SEATS):
        prospects = mind.prospects[seat]
        for slot in range(MARKET + block.house.reserve_limit):
            prospect = prospects.cards[slot]
            prospect.in_one_line = in_one_line = _in_one_line(mind, prospect)
            reach = minimum(in_one_line + block.players[seat].privileges, prospect.on_board)
            prospect.soon = prospect.for_sale & (prospect.missing <= reach)


@kernel
def _survey_cells(block: Block, mind: Mind) -> None:
    first, second = mind.prospects[0], mind.prospects[1]
    for kind in range(PLAIN):
        first.kind_worths[kind] = want(first.wanted[kind]) + 1
        second.kind_worths[kind] = want(second.wanted[kind]) + 1
    for cell in range(CELLS):
        bit = to_first = to_second = small(0)
        for kind in range(PLAIN):
            here = block.board[cell] == kind + 1
            bit = where(here, 1 << kind, bit)
            to_first = where(here, first.kind_worths[kind], to_first)
            to_second = where(here, second.kind_worths[kind], to_second)
        mind.cell_bits[cell], mind.in_line_with[cell] = bit, 0
        first.cell_worths[cell], second.cell_worths[cell] = to_first, to_second


@kernel
def _survey_pairs_and_triples(block: Block, mind: Mind) -> None:
    first, second, bits = mind.prospects[0], mind.prospects[1], mind.cell_bits
    best_first = best_second = triples = small(0)
    for cell in range(CELLS):
        best_first = maximum(best_first, first.cell_worths[cell])
        best_second = maximum(best_second, second.cell_worths[cell])
    for number in range(CELLS, LINE_COUNT):
        line = block.house.lines[number]
        start, middle, end = line.cells[0], line.cells[1], line.cells[line.size - 1]
        full = minimum(minimum(bits[start], bits[middle]), bits[end]) > 0
        to_first = first.cell_worths[start] + first.cell_worths[end]
        to_second = second.cell_worths[start] + second.cell_worths[end]
        if number >= FIRST_TRIPLE:
            to_first += first.cell_worths[middle]
            to_second += second.cell_worths[middle]
            triples += full
        best_first = maximum(best_first, masked(full, to_first))
        best_second = maximum(best_second, masked(full, to_second))
        # Each pair is noted at one end only: whoever asks looks at both kinds.
        mind.in_line_with[start] |= masked(full, bits[end])
    first.best_line, second.best_line, mind.triples = best_first, best_second, triples


@kernel
def _in_one_line(mind: Mind, prospect: Prospect) -> Lanes:
    pairs = small(0)
    for kind in range(PLAIN):
        others = (prospect.lacking & ~(1 << kind)) | (prospect.lacking_two & (1 << kind))
        pairs |= masked((prospect.lacking & (1 << kind)) != 0, mind.partners[kind] & others)
    return minimum(prospect.on_board, where(pairs != 0, 2, 1))


@kernel
def drop_needless_options(block: Block, mind: Mind, step: int) -> None:
    """A line is needless if a longer one has its tokens, fits the hand and gives no privilege."""
    if step != ACTION_STEP:
        return
    game, listed = one(block, 0), block.house.option_lists[step]
    room = block.house.token_limit
    for kind in range(len(game.supply)):
        room -= game.players[block.seat].tokens[kind]
    for number in range(LINE_COUNT):
        mind.is_covered[number] = 0
    for nth in range(mind.option_count):
        option = listed.options[mind.options[nth]]
        if option.kind == TAKE and 1 < block.house.lines[option.index].size <= room:
            covers = not _gives_privilege(block, option.index)
            mind.is_covered[block.house.lines[option.index].shorter] |= covers
            mind.is_covered[mind.tails[option.index]] |= covers
    kept = 0
    for nth in range(mind.option_count):
        option = listed.options[mind.options[nth]]
        mind.options[kept] = mind.options[nth]
        kept += not (option.kind == TAKE and mind.is_covered[option.index])
    mind.option_count = kept


@kernel
def _gives_privilege(block: Block, number: int) -> bool:
    board, line = one(block.board, 0), block.house.lines[number]
    first, alike, pearls = board[line.cells[0]] - 1, 0, 0
    for place in range(line.size):
        alike += board[line.cells[place]] == first + 1
        pearls += board[line.cells[place]] == PEARL + 1
    return alike >= fewest_for_privilege(first) or pearls >= fewest_for_privilege(PEARL)
