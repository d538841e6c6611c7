"""Duel's rules for the board, the bag and privileges. The numbers are those of docs/rules.md."""

from splendor_sim.games import rules
from splendor_sim.games.decks import BAG_STREAM
from splendor_sim.games.duel.board import CELLS, SIDE
from splendor_sim.games.duel.state import (
    EMPTY,
    GOLD,
    LONGEST_LINE,
    MOST_OF_A_KIND,
    PEARL,
    PLAIN,
    TOKENS,
    Block,
    Player,
)
from splendor_sim.games.rules import broken, total
from splendor_sim.games.state import BLIND, PASS, RESERVE, TAKE
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Key, one
from splendor_sim.simd.streams import below, branch
from splendor_sim.simd.values import Lanes, Mask, each, flags, masked, small, words


@kernel
def mover(block: Block) -> Player:
    return block.players[block.seat]


@kernel
def rival(block: Block) -> Player:
    return block.players[1 - block.seat]


@kernel
def spent_tokens(block: Block) -> Array[Lanes]:
    return block.bag


@kernel
def plain_count(tokens: Array[Lanes]) -> Lanes:
    """How many of these tokens are gems or pearls."""
    count = small(0)
    for kind in range(PLAIN):
        count += tokens[kind]
    return count


@kernel
def holds_plain(block: Block, cell: int) -> Mask:
    """Where the cell holds a gem or a pearl."""
    return (block.board[cell] != EMPTY) & (block.board[cell] != GOLD + 1)


@kernel
def gain_privilege(block: Block, gainer: Player, other: Player, games: Mask) -> None:
    """D6: a player gains a privilege from the supply or, if that is empty, from the other."""
    from_supply = games & (block.spare_privileges > 0)
    from_other = games & ~from_supply & (other.privileges > 0)
    block.spare_privileges -= from_supply
    other.privileges -= from_other
    gainer.privileges += from_supply | from_other


@kernel
def take_cell(block: Block, lane: int, cell: int) -> int:
    """Gives the mover the token in a cell, and returns its kind."""
    game = one(block, lane)
    kind: int = game.board[cell] - 1
    game.board[cell] = EMPTY
    game.supply[kind] -= 1
    one(mover(block), lane).tokens[kind] += 1
    return kind


@routine
def _lay_out_bag(block: Block, lane: int, empty_steps: int) -> int:
    """D9: along the spiral, a random token for each empty cell. Returns how many there were.

    Bit n of `empty_steps` is set if the spiral's nth cell is empty.
    """
    game, bag, picks = one(block, lane), block.scratch.bag_list, block.scratch.bag_picks
    count = _list_bag(block, lane)
    # Fisher and Yates's shuffle. The picks are made first, so that the processor can overlap them.
    key, first = branch(block.secrets[lane].key, BAG_STREAM), game.progress.moves * CELLS
    for drawn in range(count):
        picks[drawn] = drawn + below(key, first + drawn, count - drawn)
    drawn, is_stacked = 0, block.house.stacked
    for step in each(empty_steps):
        if drawn == count:
            break
        pick = picks[drawn]
        kind = game.drawn[drawn] if is_stacked else bag[pick]
        bag[pick], game.drawn[drawn] = bag[drawn], kind
        game.board[block.house.spiral[step]] = kind + 1
        drawn += 1  # noqa: SIM113 (kernels have no `enumerate`)
    return count


@kernel
def _list_bag(block: Block, lane: int) -> int:
    """Writes the kind of each token in one game's bag into `bag_list`. Returns their number."""
    listed = 0
    for kind in range(TOKENS):
        for copy in range(MOST_OF_A_KIND):
            block.scratch.bag_list[listed + copy] = kind
        listed += one(block, lane).bag[kind]
    return listed


@kernel
def _find_empty_steps(block: Block) -> None:
    """Marks in `scratch.empty_steps` which of the spiral's cells are empty."""
    found = words(0)
    for first in range(0, CELLS, SIDE):
        bits = small(0)
        for step in range(SIDE):
            is_empty = block.board[block.house.spiral[first + step]] == EMPTY
            bits |= masked(is_empty, small(1 << step))
        found |= words(bits) * (1 << first)
    block.scratch.empty_steps = found


@kernel
def set_up(block: Block, lane: int, key: Key) -> None:
    """D5: fills the board from the bag."""
    game = one(block, lane)
    _lay_out_bag(block, lane, (1 << CELLS) - 1)
    for kind in range(TOKENS):
        game.supply[kind], game.bag[kind] = game.bag[kind], 0


@kernel
def could_spend_privilege(block: Block) -> Mask:
    return (mover(block).privileges > 0) & (plain_count(block.supply) > 0)


@kernel
def privilege_fault(block: Block, kind: int, index: int) -> Lanes:
    return broken(8, holds_plain(block, index) | (kind == PASS))


@kernel
def spend_privilege(block: Block, games: Mask) -> None:
    """D8: the mover gives up a privilege for the token in the chosen cell."""
    spending = games & (block.progress.kind == TAKE)
    for lane in each(spending):
        turn, cell = one(block.turn, lane), one(block.progress, lane).index
        take_cell(block, lane, cell)
        turn.privilege_cells[turn.privileges_spent] = cell + 1
    block.turn.privileges_spent += spending
    mover(block).privileges -= spending
    block.spare_privileges += spending
    rules.repeat_step(block, spending)


@kernel
def could_replenish(block: Block) -> Mask:
    return total(block.bag) > 0


@kernel
def replenish(block: Block, games: Mask) -> None:
    """D9: empties the bag onto the board, which gives the opponent a privilege."""
    replenishing = games & (block.progress.kind == TAKE)
    _find_empty_steps(block)
    for lane in each(replenishing):
        game = one(block, lane)
        game.turn.tokens_drawn = _lay_out_bag(block, lane, game.scratch.empty_steps)
    for kind in range(TOKENS):
        drawn = masked(replenishing, block.bag[kind])
        block.supply[kind] += drawn
        block.bag[kind] -= drawn
    gain_privilege(block, rival(block), mover(block), replenishing)


@kernel
def line_is_full(block: Block, number: int) -> Mask:
    """D11: where every cell of the line holds a gem or a pearl."""
    line, full = block.house.lines[number], flags(True)
    for place in range(line.size):
        full &= holds_plain(block, line.cells[place])
    return full


@kernel
def take_line(block: Block, games: Mask) -> None:
    """D11, D12: the mover takes the chosen line, which may give the opponent a privilege."""
    taken = block.scratch.line_tokens
    for lane in each(games):
        game = one(block, lane)
        line = block.house.lines[game.turn.slot & 0xFF]
        # A short line repeats its last cell, which is empty by then. No branch is guessed wrong.
        for place in range(LONGEST_LINE):
            cell = line.cells[place]
            one(taken, lane)[place], game.board[cell] = game.board[cell], EMPTY
            game.turn.cells[place] = (cell + 1) * (place < line.size)
    gives_privilege = flags(False)
    for kind in range(PLAIN):
        count = small(0)
        for place in range(LONGEST_LINE):
            count += games & (taken[place] == kind + 1)
        block.supply[kind] -= count
        mover(block).tokens[kind] += count
        gives_privilege |= count >= fewest_for_privilege(kind)
    block.turn.gives_privilege |= gives_privilege
    gain_privilege(block, rival(block), mover(block), gives_privilege)


@kernel
def fewest_for_privilege(kind: int) -> int:
    """D12: taking so many of one kind gives the opponent a privilege."""
    return 2 if kind == PEARL else 3


@kernel
def owes_gold(block: Block) -> Mask:
    due: Mask = (block.turn.action == RESERVE) | (block.turn.action == BLIND)
    return due


@kernel
def gold_fault(block: Block, kind: int, index: int) -> Lanes:
    return broken(13, block.board[index] == GOLD + 1)


@kernel
def take_gold(block: Block, games: Mask) -> None:
    """D13: the mover takes the gold in the chosen cell."""
    for lane in each(games):
        cell = one(block.progress, lane).index
        take_cell(block, lane, cell)
        one(block.turn, lane).cells[0] = cell + 1
