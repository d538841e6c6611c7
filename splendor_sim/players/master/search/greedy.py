"""The search of `think=0`, which looks no further than the end of the mover's own turn.

It takes the afterstate that the net likes best. Where that leaves more to decide, such as tokens to
return, it rates those choices too, and may then prefer another move: a best-first search.
"""

from splendor_sim.players.master.search.state import NONE, ROOT, Edge, SearchState
from splendor_sim.players.master.search.tree import add_child, expand
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import copy
from splendor_sim.simd.streams import below

_FOLLOW_UPS = 6
"""The most nodes that it adds to the root and the prefix."""
_OPTIMISM = 0.01
"""An unfinished move is followed up if it looks no more than this below the best."""
_STEPS_OF_NOISE = 1024


@routine
def greedy_search(search: SearchState) -> None:
    """Leaves in each node's `best` the edge to play, and in its `values` the highest on offer."""
    number, limit = ROOT, _FOLLOW_UPS + search.prefix_length
    while True:
        expand(search, number)
        may_go_on = search.node_count <= limit
        _back_up(search, number, _OPTIMISM if may_go_on else 0.0)
        number = ROOT
        while search.edges[search.nodes[number].best].child != NONE:
            number = search.edges[search.nodes[number].best].child
        edge = search.nodes[number].best
        if not (may_go_on and _is_unfinished(search.edges[edge])):
            return
        number = add_child(search, number, edge, search.minor_steps)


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
        if number != ROOT:
            copy(search.edges[node.parent_edge].values, node.values)
        number = node.parent
