"""Plays without looking past its own turn: follows the best-looking choices to the turn's end."""

from splendor_sim.players.master import hooks
from splendor_sim.players.master.memory import NONE, ROOT, Edge, Mind, Node
from splendor_sim.players.master.tree import add_child, add_edges, rate_edges
from splendor_sim.players.master.trial import broadcast, list_options
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import copy
from splendor_sim.simd.streams import below

_OPTIMISM = 0.01
"""An unfinished move is followed up if it looks no more than this below the best."""
_STEPS_OF_NOISE = 1024


@routine
def expand(mind: Mind, number: int) -> None:
    """Gives a node its edges, with the net's opinion of each."""
    node = mind.nodes[number]
    broadcast(mind, number)
    list_options(mind, node)
    hooks.drop_needless_options(mind.trial[0], mind, node.step)
    add_edges(mind, number)
    rate_edges(mind, number)


@routine
def deepen(mind: Mind) -> None:
    """Leaves in each node's `best` the edge to play, and in its `shares` the best value."""
    number, limit = ROOT, mind.deepenings + mind.script_length
    while True:
        expand(mind, number)
        _add_noise(mind, mind.nodes[number])
        may_go_on = mind.node_count <= limit
        _back_up(mind, number, _OPTIMISM if may_go_on else 0.0)
        number = ROOT
        while mind.edges[mind.nodes[number].best].child != NONE:
            number = mind.edges[mind.nodes[number].best].child
        edge = mind.nodes[number].best
        if not (may_go_on and _is_unfinished(mind.edges[edge])):
            return
        number = add_child(mind, number, edge, mind.minor_steps)


@kernel
def _is_unfinished(edge: Edge) -> bool:
    return edge.next_step > 0 and not edge.is_gamble and edge.child == NONE


@kernel
def _add_noise(mind: Mind, node: Node) -> None:
    """In self-play, so that moves of nearly equal worth all get played."""
    for number in range(node.first_edge, node.first_edge + node.edge_count):
        noise = below(mind.key, number, _STEPS_OF_NOISE) if mind.noise else 0
        mind.edges[number].prior = noise * (mind.noise / _STEPS_OF_NOISE)


@kernel
def _back_up(mind: Mind, number: int, optimism: float) -> None:
    while number != NONE:
        node, most, top = mind.nodes[number], -1.0, -1.0
        node.best = top_edge = node.first_edge
        for each_edge in range(node.first_edge, node.first_edge + node.edge_count):
            edge = mind.edges[each_edge]
            share = edge.shares[node.seat]
            appeal = share + edge.prior + (optimism if _is_unfinished(edge) else 0.0)
            if appeal > most:
                most, node.best = appeal, each_edge
            if share > top:
                top, top_edge = share, each_edge
        copy(node.shares, mind.edges[top_edge].shares)
        if number != ROOT:
            copy(mind.edges[node.parent_edge].shares, node.shares)
        number = node.parent
