"""Grows the search tree: makes its root, adds nodes and edges, and has the net rate the edges.

The rules cost as much for one lane as for all 64, so new nodes with the same mover form a group,
which shares the simulator.
"""

from splendor_sim.engine.forking import pack, unpack
from splendor_sim.games.decks import set_key
from splendor_sim.games.state import MOST_SEATS, WHOLE_WIN, Block
from splendor_sim.players.master import hooks
from splendor_sim.players.master.net.network import evaluate
from splendor_sim.players.master.search.shortlist import shortlist
from splendor_sim.players.master.search.simulator import (
    choose_edge,
    copy_lanes,
    copy_views,
    first_lanes,
    load_group,
    make_choices,
    offer_options,
    play_on,
    seat_mover,
    shows_cards,
    snapshot_of,
    try_edges,
    turn_up_cards,
)
from splendor_sim.players.master.search.state import NONE, ROOT, Node, SearchState
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import copy, one
from splendor_sim.simd.streams import branch
from splendor_sim.simd.values import WIDTH, Mask, each, flags, reals, small, some, where

DOUBT = 0.002
"""Keeps values away from 0 and 1, so that a game won ranks above a sure win, and that above any
estimate."""


@routine
def reset_tree(block: Block, lane: int, search: SearchState) -> None:
    """Starts a new tree, whose root is what the mover of a real game can see."""
    game, search.source_blocks, search.sources = one(block, lane), small(0), small(lane)
    copy_views(block, search, game.progress.seat, game.progress.step)
    pack(search.simulator[0], 0, search.row_list[0], snapshot_of(search, ROOT))
    root = search.nodes[ROOT]
    root.seat, root.step, root.depth = game.progress.seat, game.progress.step, 0
    root.parent = root.parent_edge = NONE
    for word in range(len(root.drawn)):
        root.drawn[word] = 0
    search.node_count, search.edge_count = 1, 0


@kernel
def add_child(search: SearchState, edge_number: int) -> int:
    """Adds a node for one more sample of what follows an edge. It has no position or edges yet."""
    number, edge = search.node_count, search.edges[edge_number]
    node, parent = search.nodes[number], search.nodes[edge.node]
    copy(node.drawn, parent.drawn)
    node.parent, node.parent_edge, node.sibling = edge.node, edge_number, edge.child
    node.depth, node.sample, node.edge_count = parent.depth + 1, edge.child_count, 0
    edge.child, edge.child_count, search.node_count = number, edge.child_count + 1, number + 1
    return number


@routine
def find_positions(search: SearchState, first: int, by_default: int) -> None:
    """Gives the nodes from this one on their positions, by playing the edges that lead to them."""
    for seat in range(search.simulator[0].house.players):
        search.group_size = 0
        for number in range(first, search.node_count):
            if search.nodes[search.nodes[number].parent].seat == seat:
                _join_group(search, number)
        if search.group_size:
            _play_edges(search, seat, by_default)


@kernel
def _join_group(search: SearchState, number: int) -> None:
    search.nodes[number].lane, search.group[search.group_size] = search.group_size, number
    search.group_size += 1


@kernel
def _play_edges(search: SearchState, mover: int, by_default: int) -> None:
    """Plays the edge that leads to each node of the group, and draws what follows it."""
    block, listed = search.simulator[0], search.row_list[0]
    games, progress = first_lanes(search, search.group_size), block.progress
    for lane in each(games):
        node = search.nodes[search.group[lane]]
        unpack(one(block, lane), listed, snapshot_of(search, node.parent))
        set_key(block, lane, branch(search.key, search.group[lane]))
        choose_edge(search, lane, node.parent_edge)
    seat_mover(block, mover)
    make_choices(search, games, search.nodes[search.group[0]].depth - 1, by_default)
    begins_turn = games & (progress.step == 0)
    for lane in each(begins_turn):
        turn_up_cards(search, lane, search.nodes[search.group[lane]])
    for seat in range(block.house.players):
        if some(begins_turn & (progress.seat == seat)):
            seat_mover(block, seat)
            play_on(search, begins_turn & (progress.seat == seat), 0)
    for lane in each(games):
        node = search.nodes[search.group[lane]]
        node.seat, node.step = one(progress, lane).seat, one(progress, lane).step
        pack(block, lane, listed, snapshot_of(search, search.group[lane]))


@routine
def expand(search: SearchState, first: int) -> None:
    """Gives the nodes from this one on an edge for each option worth trying, rated by the net."""
    block = search.simulator[0]
    for seat in range(block.house.players):
        first_edge, search.group_size = search.edge_count, 0
        for number in range(first, search.node_count):
            if search.nodes[number].seat == seat:
                _join_group(search, number)
        if search.group_size == 0:
            continue
        load_group(search)
        for step in range(block.house.steps):
            games = first_lanes(search, search.group_size) & (block.progress.step == step)
            if some(games):
                offer_promising_options(search, step, search.nodes[first].depth, games)
                for lane in each(games):
                    add_edges(search, search.group[lane], lane)
        _rate_edges(search, first_edge)


@kernel
def expand_root(search: SearchState) -> None:
    """Gives the root an edge for each option in `search.offered`. It must have been broadcast."""
    search.group_size = 0
    _join_group(search, ROOT)
    add_edges(search, ROOT, 0)
    _rate_edges(search, 0)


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
        edge.node, edge.child = number, NONE
        edge.child_count = edge.visits = edge.pending = 0
    search.edge_count = count


@routine
def _rate_edges(search: SearchState, first_edge: int) -> None:
    """Sets the values of the group's edges from the net, and each node's luck.

    The group must have been loaded. The nodes' own positions take the lanes after the last edge.
    """
    block, edges = search.simulator[0], search.edge_count - first_edge
    depth, total = search.nodes[search.group[0]].depth, edges + search.group_size
    for done in range(0, total, WIDTH):
        count, lanes = min(max(edges - done, 0), WIDTH), min(total - done, WIDTH)
        if done:  # The edges before these have used the positions up.
            load_group(search)
        if search.group_size > 1:
            search.sources = small(0)
            for lane in range(count):
                edge = search.edges[first_edge + done + lane]
                one(search, lane).sources = search.nodes[edge.node].lane
            for lane in range(count, lanes):
                one(search, lane).sources = done + lane - edges
            copy_lanes(block, search, flags(True))
            seat_mover(block, block.seat)
        try_edges(search, first_edge + done, count, depth, search.minor_steps)
        rate_afterstates(search, first_edge + done, count, lanes)
        for lane in range(count, lanes):
            _note_luck(search, search.nodes[search.group[done + lane - edges]], lane)


@kernel
def _note_luck(search: SearchState, node: Node, lane: int) -> None:
    """Compares the values of a node's own position, in this lane, with those before the draw."""
    follows_chance = node.parent != NONE and search.edges[node.parent_edge].is_chance != 0
    # Stored games of format 1 rely on there being no luck where the edges fill every lane.
    is_measured = follows_chance and node.edge_count % WIDTH != 0
    for seat in range(MOST_SEATS):
        node.luck[seat] = 0.0
    for seat in range(search.simulator[0].house.players if is_measured else 0):
        expected = search.edges[node.parent_edge].net_values[seat]
        node.luck[seat] = one(search.net, lane).values[seat] - expected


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
