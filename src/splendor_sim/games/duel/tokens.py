"""Duel's rules for the board, the bag and privileges. The numbers are those of docs/rules.md."""

from splendor_sim.games import rules
from splendor_sim.games.duel.board import CELLS
from splendor_sim.games.duel.state import (
    EMPTY,
    GOLD,
    MOST_OF_A_KIND,
    PEARL,
    PLAIN,
    TOKENS,
    Player,
    Table,
)
from splendor_sim.games.rules import broken, total
from splendor_sim.games.state import BLIND, PASS, RESERVE, TAKE
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Key, one
from splendor_sim.simd.streams import below
from splendor_sim.simd.values import Lanes, Mask, each, flags, masked, small


@kernel
def mover(table: Table) -> Player:
    return table.players[table.machine.seat]


@kernel
def rival(table: Table) -> Player:
    return table.players[1 - table.machine.seat]


@kernel
def spent_tokens(table: Table) -> Array[Lanes]:
    return table.bag


@kernel
def plain_count(tokens: Array[Lanes]) -> Lanes:
    count = small(0)
    for kind in range(PLAIN):
        count += tokens[kind]
    return count


@kernel
def holds_plain(table: Table, cell: int) -> Mask:
    return (table.board[cell] != EMPTY) & (table.board[cell] != GOLD + 1)


@kernel
def gain_privilege(table: Table, gainer: Player, other: Player, games: Mask) -> None:
    """D6."""
    from_supply = games & (table.spare_privileges > 0)
    from_other = games & ~from_supply & (other.privileges > 0)
    table.spare_privileges -= from_supply
    other.privileges -= from_other
    gainer.privileges += from_supply | from_other


@kernel
def take_cell(table: Table, lane: int, cell: int) -> int:
    """Gives the mover the token in a cell, and returns its kind."""
    game = one(table, lane)
    kind: int = game.board[cell] - 1
    game.board[cell] = EMPTY
    game.supply[kind] -= 1
    one(mover(table), lane).tokens[kind] += 1
    return kind


@routine
def _lay_out_bag(table: Table, lane: int) -> int:
    """D9: along the spiral, a random token for each empty cell. Returns how many there were."""
    game, cells = one(table, lane), table.empty_cells
    count = 0
    for kind in range(TOKENS):
        count += game.bag[kind]
    if not table.house.stacked:
        _shuffle_bag(table, lane, count)
    empty = 0
    for step in range(CELLS):
        cells[empty] = table.house.spiral[step]
        empty += game.board[table.house.spiral[step]] == EMPTY
    for drawn in range(count):
        game.board[cells[drawn]] = game.drawn[drawn] + 1
    return count


@kernel
def _shuffle_bag(table: Table, lane: int, count: int) -> None:
    """Fisher and Yates, with the picks made first so that the processor can overlap them."""
    game, bag, picks = one(table, lane), table.bag_list, table.bag_picks
    listed = 0
    for kind in range(TOKENS):
        for copy in range(MOST_OF_A_KIND):
            bag[listed + copy] = kind
        listed += game.bag[kind]
    key, first = table.secrets[lane].bag_key, game.progress.moves * CELLS
    for drawn in range(count):
        picks[drawn] = drawn + below(key, first + drawn, count - drawn)
    for drawn in range(count):
        game.drawn[drawn] = bag[picks[drawn]]
        bag[picks[drawn]] = bag[drawn]


@kernel
def set_up(table: Table, lane: int, key: Key) -> None:
    """D5."""
    game = one(table, lane)
    _lay_out_bag(table, lane)
    for kind in range(TOKENS):
        game.supply[kind], game.bag[kind] = game.bag[kind], 0


@kernel
def could_spend_privilege(table: Table) -> Mask:
    return (mover(table).privileges > 0) & (plain_count(table.supply) > 0)


@kernel
def privilege_fault(table: Table, kind: int, index: int) -> Lanes:
    return broken(8, holds_plain(table, index) | (kind == PASS))


@kernel
def spend_privilege(table: Table, games: Mask) -> None:
    """D8."""
    spending = games & (table.progress.kind == TAKE)
    for lane in each(spending):
        turn, cell = one(table.turn, lane), one(table.progress, lane).index
        take_cell(table, lane, cell)
        turn.privilege_cells[turn.privileges_spent] = cell + 1
    table.turn.privileges_spent += spending
    mover(table).privileges -= spending
    table.spare_privileges += spending
    rules.repeat_step(table, spending)


@kernel
def could_replenish(table: Table) -> Mask:
    return total(table.bag) > 0


@kernel
def replenish(table: Table, games: Mask) -> None:
    """D9."""
    replenishing = games & (table.progress.kind == TAKE)
    for lane in each(replenishing):
        one(table.turn, lane).tokens_drawn = _lay_out_bag(table, lane)
    for kind in range(TOKENS):
        drawn = masked(replenishing, table.bag[kind])
        table.supply[kind] += drawn
        table.bag[kind] -= drawn
    gain_privilege(table, rival(table), mover(table), replenishing)


@kernel
def line_is_full(table: Table, number: int) -> Mask:
    """D11."""
    line, full = table.house.lines[number], flags(True)
    for place in range(line.size):
        full &= holds_plain(table, line.cells[place])
    return full


@kernel
def take_line(table: Table, games: Mask) -> None:
    """D11, D12."""
    for lane in each(games):
        turn = one(table.turn, lane)
        line = table.house.lines[turn.slot & 0xFF]
        first = one(table, lane).board[line.cells[0]] - 1
        alike = pearls = 0
        for place in range(line.size):
            kind = take_cell(table, lane, line.cells[place])
            turn.cells[place] = line.cells[place] + 1
            alike += kind == first
            pearls += kind == PEARL
        turn.gives_privilege = (alike == 3) | (pearls == 2)
    gain_privilege(table, rival(table), mover(table), games & table.turn.gives_privilege)


@kernel
def owes_gold(table: Table) -> Mask:
    due: Mask = (table.turn.action == RESERVE) | (table.turn.action == BLIND)
    return due


@kernel
def gold_fault(table: Table, kind: int, index: int) -> Lanes:
    return broken(13, table.board[index] == GOLD + 1)


@kernel
def take_gold(table: Table, games: Mask) -> None:
    """D13."""
    for lane in each(games):
        cell = one(table.progress, lane).index
        take_cell(table, lane, cell)
        one(table.turn, lane).cells[0] = cell + 1
