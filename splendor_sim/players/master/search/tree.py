"""Grows the search tree: makes its root, adds nodes and edges, and has the net rate the edges."""

from splendor_sim.engine.forking import pack, unpack
from splendor_sim.games.decks import set_key
from splendor_sim.games.state import MOST_SEATS, WHOLE_WIN, Block
from splendor_sim.players.master import hooks
from splendor_sim.players.master.net.network import evaluate
from splendor_sim.players.master.search.shortlist import shortlist
from splendor_sim.players.master.search.simulator import (
    broadcast,
    copy_views,
    first_lanes,
    offer_options,
    play_on,
    seat_mover,
    shows_cards,
    snapshot_of,
    try_options,
    turn_up_cards,
)
from splendor_sim.players.master.search.state import NONE, ROOT, SearchState
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import copy, one
from splendor_sim.simd.streams import branch
from splendor_sim.simd.values import WIDTH, Mask, flags, reals, small, some, where

DOUBT = 0.002
"""Keeps values away from 0 and 1, so that a game won ranks above a sure win, and that above any
estimate."""


@routine
def reset_tree(block: Block, lane: int, search: SearchState) -> None:
    """Starts a new tree, whose root is what the mover of a real game can see."""
    game, search.sources = one(block, lane), small(lane)
    copy_views(block, search, game.progress.seat, game.progress.step)
    pack(search.simulator[0], 0, search.row_list[0], snapshot_of(search, ROOT))
    root = search.nodes[ROOT]
    root.seat, root.step, root.depth, root.parent = game.progress.seat, game.progress.step, 0, NONE
    for word in range(len(root.drawn)):
        root.drawn[word] = 0
    search.node_count, search.edge_count = 1, 0


@routine
def add_child(search: SearchState, parent: int, edge_number: int, by_default: int) -> int:
    """Adds a node for one more sample of what follows an edge, and returns its number."""
    block, number, edge = search.simulator[0], search.node_count, search.edges[edge_number]
    node, progress = search.nodes[number], one(block.progress, 0)
    unpack(one(block, 0), search.row_list[0], snapshot_of(search, parent))
    seat_mover(block, search.nodes[parent].seat)
    set_key(block, 0, branch(search.key, number))
    try_options(search, search.nodes[parent], edge_number, 1, by_default)
    copy(node.drawn, search.nodes[parent].drawn)
    node.parent, node.parent_edge, node.sibling = parent, edge_number, edge.child
    if progress.step == 0:
        turn_up_cards(search, node, edge.child_count)
        seat_mover(block, progress.seat)
        play_on(search, first_lanes(search, 1), 0)
    node.seat, node.step, node.depth = progress.seat, progress.step, search.nodes[parent].depth + 1
    pack(block, 0, search.row_list[0], snapshot_of(search, number))
    edge.child, edge.child_count, search.node_count = number, edge.child_count + 1, number + 1
    return number


@routine
def expand(search: SearchState, number: int) -> None:
    """Gives a node an edge for each option that is worth trying, rated by the net."""
    node = search.nodes[number]
    broadcast(search, number)
    offer_promising_options(search, node.step, node.depth, first_lanes(search, 1))
    add_edges(search, number, 0)
    rate_edges(search, number)


@kernel
def offer_promising_options(search: SearchState, step: int, depth: int, games: Mask) -> None:
    """As `offer_options`, without those that the game prunes or the policy rules out."""
    offer_options(search, step, depth, games)
    hooks.prune_options(search.simulator[0], search, step)
    shortlist(search.simulator[0], search, step, games)


@routine
def add_edges(search: SearchState, number: int, lane: int) -> None:
    """Gives a node an edge for each option that `search.offered` has in one lane."""
    node, offered, count = search.nodes[number], one(search, lane).offered, search.edge_count
    for option in range(search.simulator[0].house.option_lists[node.step].count):
        search.edges[count].option = option
        count += offered[option] != 0
    node.first_edge, node.edge_count, node.visits = search.edge_count, count - search.edge_count, 1
    for each_edge in range(search.edge_count, count):
        edge = search.edges[each_edge]
        edge.node, edge.child, edge.child_count, edge.visits = number, NONE, 0, 0
    search.edge_count = count


@kernel
def try_next_edges(search: SearchState, number: int, done: int, by_default: int) -> tuple[int, int]:
    """Fills the lanes with afterstates, skipping `done` edges. Returns the first, and how many."""
    node = search.nodes[number]
    first, count = node.first_edge + done, min(node.edge_count - done, WIDTH)
    if done:  # The edges before these have used up the position that was broadcast.
        broadcast(search, number)
    try_options(search, node, first, count, by_default)
    return first, count


@routine
def rate_edges(search: SearchState, number: int) -> None:
    """Sets each edge's values from the net. The node's position must have been broadcast."""
    block, node, net = search.simulator[0], search.nodes[number], search.net
    follows_chance = number != ROOT and search.edges[node.parent_edge].is_chance != 0
    for seat in range(MOST_SEATS):
        node.luck[seat] = 0.0
    for done in range(0, node.edge_count, WIDTH):
        first, count = try_next_edges(search, number, done, search.minor_steps)
        # The first lane without an option still holds the node's own position.
        measures_luck = follows_chance and count < WIDTH
        rate_afterstates(search, first, count, count + measures_luck)
        for seat in range(block.house.players if measures_luck else 0):
            expected = search.edges[node.parent_edge].net_values[seat]
            node.luck[seat] = one(net, count).values[seat] - expected


@routine
def rate_afterstates(search: SearchState, first_edge: int, count: int, lanes: int) -> None:
    """Has the net rate the first lanes, and gives so many edges the values of their afterstates."""
    block = search.simulator[0]
    encode_positions(search)
    evaluate(search.net, block.house.players, lanes)
    _apply_known_results(search, block)
    search.is_chance = hooks.awaits_tokens(block)
    if search.think:
        search.is_chance |= shows_cards(block)
    for lane in range(count):
        edge, progress = search.edges[first_edge + lane], one(block.progress, lane)
        here = one(search, lane)
        for seat in range(MOST_SEATS):
            edge.values[seat] = edge.net_values[seat] = here.net.values[seat]
        edge.next_step, edge.ends_game = progress.step, progress.ending != 0
        edge.is_chance, edge.is_exact = here.is_chance != 0, here.inexact == 0


@kernel
def encode_positions(search: SearchState) -> None:
    """Turns the positions in the simulator's lanes into the net's inputs."""
    block = search.simulator[0]
    hooks.find_prospects(block, search)
    hooks.encode(block, search)
    search.net.decider = block.progress.seat


@kernel
def _apply_known_results(search: SearchState, block: Block) -> None:
    """Replaces the net's values where a game is over, or where the decider can win at once."""
    progress, seats, values = block.progress, block.house.players, search.net.values
    over, decided, is_free = progress.ending != 0, flags(False), flags(False)
    for seat in range(seats):
        decided |= block.players[seat].twelfths > 0
        is_free |= (progress.seat == seat) & (search.limited_seats >> seat & 1 == 0)
    certain = hooks.decider_wins(block, search) & is_free
    for seat in range(seats):
        value = DOUBT + values[seat] * (1 - DOUBT * seats)
        if some(over | certain):
            won = reals(small(progress.seat == seat)) * (1 - DOUBT) + values[seat] * DOUBT
            result = where(decided, reals(block.players[seat].twelfths) / WHOLE_WIN, 1 / seats)
            value = where(over, result, where(certain, won, value))
        values[seat] = value
