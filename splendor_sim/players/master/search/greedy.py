"""The search of `think=0`, which looks no further than the end of the mover's own turn.

It takes the afterstate that the net likes best. Where that leaves more to decide, such as tokens to
return, it rates those choices too, and may then prefer another move: a best-first search.

Hundreds of games are searched together, each with a small tree of its own. The trees grow in waves
of one node each, and the afterstates of all their edges share the simulator's lanes. No position is
kept: each is reached again from the real game, by the choices on the path to it.
"""

from splendor_sim.engine.forking import nth_block
from splendor_sim.games.rules import set_choice
from splendor_sim.games.state import Block
from splendor_sim.players.master.search.simulator import (
    copy_views,
    first_lanes,
    make_choices,
    option_of,
)
from splendor_sim.players.master.search.state import NONE, ROOT, Edge, SearchState
from splendor_sim.players.master.search.tree import (
    add_edges,
    offer_promising_options,
    rate_afterstates,
)
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import copy, one
from splendor_sim.simd.streams import below
from splendor_sim.simd.values import WIDTH, each, some, where

MOST_FOLLOW_UPS = 6
_OPTIMISM = 0.01
"""An unfinished move is followed up if it looks no more than this below the best."""
_STEPS_OF_NOISE = 1024


@routine
def greedy_search(real: Block, search: SearchState) -> None:
    """Searches `search.games`, which have the same mover and step. Their roots are the first nodes.

    Leaves in each node's `best` the edge to play, and in its `values` the highest on offer.
    """
    plant_roots(real, search)
    while search.expanded < search.node_count:
        first, end = search.expanded, search.node_count
        expand_nodes(real, search, end)
        follow_up(search, first, end)


@routine
def plant_roots(real: Block, search: SearchState) -> None:
    for number in range(search.root_count):
        root, lane = search.nodes[number], search.games[number]
        progress = one(nth_block(real, lane // WIDTH).progress, lane % WIDTH)
        root.seat, root.step, root.depth, root.size = progress.seat, progress.step, 0, 1
        root.root, root.parent, root.parent_edge = number, NONE, NONE
    search.node_count, search.expanded, search.edge_count = search.root_count, 0, 0


@routine
def expand_nodes(real: Block, search: SearchState, end: int) -> None:
    """Gives each new node before `end` an edge for each option worth trying, rated by the net."""
    first_edge = search.edge_count
    for start in range(search.expanded, end, WIDTH):
        _add_promising_edges(real, search, start, min(end - start, WIDTH))
    for start in range(first_edge, search.edge_count, WIDTH):
        count = min(search.edge_count - start, WIDTH)
        for lane in range(count):
            set_path(search, lane, search.nodes[search.edges[start + lane].node].root, start + lane)
        play_paths(real, search, count)
        rate_afterstates(search, start, count, count)
    search.expanded = end


@kernel
def _add_promising_edges(real: Block, search: SearchState, first: int, count: int) -> None:
    block = search.simulator[0]
    for lane in range(count):
        node = search.nodes[first + lane]
        set_path(search, lane, node.root, node.parent_edge)
    play_paths(real, search, count)
    for step in range(block.house.steps):
        games = first_lanes(search, count) & (block.progress.step == step)
        if some(games):
            # The depth matters only under a prefix, which comes with a single game.
            offer_promising_options(search, step, search.nodes[first].depth, games)
            for lane in each(games):
                add_edges(search, first + lane, lane)


@kernel
def set_path(search: SearchState, lane: int, root: int, edge: int) -> None:
    """Notes the choices by which a lane gets from a root to the end of an edge, or NONE."""
    here = one(search, lane)
    here.source_blocks, here.sources = search.games[root] // WIDTH, search.games[root] % WIDTH
    here.depths = 0 if edge == NONE else search.nodes[search.edges[edge].node].depth + 1
    while edge != NONE:
        node, option = search.nodes[search.edges[edge].node], option_of(search, edge)
        here.paths[node.depth].kind, here.paths[node.depth].index = option.kind, option.index
        edge = node.parent_edge


@routine
def play_paths(real: Block, search: SearchState, count: int) -> None:
    """Plays the paths of the first lanes, in the simulator."""
    games, depth, root = first_lanes(search, count), 0, search.nodes[ROOT]
    # Lanes that are all alike let the rules skip more work.
    search.source_blocks = where(games, search.source_blocks, one(search, 0).source_blocks)
    search.sources = where(games, search.sources, one(search, 0).sources)
    copy_views(real, search, root.seat, root.step)
    while some(games & (search.depths > depth)):
        games &= search.depths > depth
        set_choice(search.simulator[0], games, search.paths[depth].kind, search.paths[depth].index)
        make_choices(search, games, depth, search.minor_steps)
        depth += 1


@routine
def follow_up(search: SearchState, first: int, end: int) -> None:
    """Takes in these newly rated nodes. Adds a node to each tree whose best line is unfinished."""
    count = 0
    for newest in range(first, end):
        root = search.nodes[search.nodes[newest].root]
        may_go_on = root.size <= search.follow_ups[root.step] + search.prefix_length
        _back_up(search, newest, _OPTIMISM if may_go_on else 0.0)
        last = root.best
        while search.edges[last].child != NONE:
            last = search.nodes[search.edges[last].child].best
        search.unfinished[count] = last
        count += may_go_on and _is_unfinished(search.edges[last])
    # Nodes at the same step share their work, so they are put side by side.
    for step in range(search.simulator[0].house.steps):
        for nth in range(count):
            if search.edges[search.unfinished[nth]].next_step == step:
                _add_node(search, search.unfinished[nth])


@kernel
def _add_node(search: SearchState, edge_number: int) -> None:
    node, edge = search.nodes[search.node_count], search.edges[edge_number]
    parent = search.nodes[edge.node]
    node.seat, node.step, node.depth = parent.seat, edge.next_step, parent.depth + 1
    node.root, node.parent, node.parent_edge = parent.root, edge.node, edge_number
    search.nodes[node.root].size += 1
    edge.child = search.node_count
    search.node_count += 1


@kernel
def _is_unfinished(edge: Edge) -> bool:
    """Whether the turn has another choice after this one, which has not been looked into."""
    return edge.next_step > 0 and not edge.is_chance and edge.child == NONE


@kernel
def _noise(search: SearchState, edge: int) -> float:
    """A small random bonus for an edge, so that self-play tries moves of nearly equal value."""
    steps = below(search.key, edge, _STEPS_OF_NOISE) if search.noise else 0
    return steps * (search.noise / _STEPS_OF_NOISE)


@kernel
def _back_up(search: SearchState, number: int, optimism: float) -> None:
    """Picks the best edge at this node and each above it, and passes the highest values up."""
    while number != NONE:
        node, most, top = search.nodes[number], -1.0, -1.0
        node.best = top_edge = node.first_edge
        for each_edge in range(node.first_edge, node.first_edge + node.edge_count):
            edge = search.edges[each_edge]
            value = edge.values[node.seat]
            appeal = value + _noise(search, each_edge) + (optimism if _is_unfinished(edge) else 0.0)
            if appeal > most:
                most, node.best = appeal, each_edge
            if value > top:
                top, top_edge = value, each_edge
        copy(node.values, search.edges[top_edge].values)
        if node.parent != NONE:
            copy(search.edges[node.parent_edge].values, node.values)
        number = node.parent
