"""The search of `think=N`: Monte Carlo tree search with the PUCT rule, as in AlphaZero.

Each of N simulations walks down the tree, adds one node, has the net rate all its edges, and backs
the values up. The policy shortlists the edges, and priors are a softmax of the ratings. Refills,
blind cards and Duel's bag are sampled, and an edge gets more samples as its visits grow
(progressive widening). The net's view of each sample's luck is taken out of its value (a control
variate), so a few samples go far.
"""

import math

from splendor_sim.games.state import MOST_SEATS
from splendor_sim.players.master import hooks
from splendor_sim.players.master.net.network import exp
from splendor_sim.players.master.search.simulator import broadcast
from splendor_sim.players.master.search.solver import keep_soundest_options
from splendor_sim.players.master.search.state import NONE, OPEN, ROOT, Edge, Node, SearchState
from splendor_sim.players.master.search.tree import DOUBT, add_child, add_edges, expand, rate_edges
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import copy

EDGES_KEPT, EDGES_KEPT_AT_ROOT = 10, 20
_EXPLORATION, _EXPLORATION_AT_ROOT = 0.18, 0.45
"""PUCT's constant c."""
_PRIOR_TEMPERATURE = 0.04
_LEAST_PRIOR = 0.03
_MOST_CHILDREN = 16
_WEIGHT_OF_BEST = 0.6
"""A node is worth this much of its best edge, and for the rest the mean of its visits."""
_WEIGHT_OF_NET = 0.55
"""The net's value of an afterstate counts as this much of one child."""
_WEIGHT_OF_LUCK = 0.8
"""So much of a child's luck is taken out of its value."""
_SHARED_ERROR = 0.7
"""So much of the net's error at a node's visited edges is taken to hold for the others."""
_CAUTION = 0.05
"""The edge to play has the best value less this over the square root of its visits."""
_DISCOUNT = 0.999
"""Makes a win worth more the sooner it comes."""


@routine
def puct_search(search: SearchState, simulations: int) -> int:
    """Leaves in each node's `best` the edge to play. Returns the solver's verdict on the root."""
    verdict = keep_soundest_options(search)
    broadcast(search, ROOT)
    if verdict == OPEN:
        hooks.prune_options(search.simulator[0], search, search.nodes[ROOT].step)
    add_edges(search, ROOT, 0)
    rate_edges(search, ROOT)
    _keep_best_edges(search, search.nodes[ROOT], EDGES_KEPT_AT_ROOT)
    for _ in range(simulations):
        _simulate(search)
    return verdict


@routine
def _keep_best_edges(search: SearchState, node: Node, most: int) -> None:
    """Sorts the newest node's best edges to the front, drops the rest, and sets the priors."""
    edges, first, seat, total = search.edges, node.first_edge, node.seat, 0.0
    end, kept = first + node.edge_count, min(node.edge_count, most)
    for place in range(first, first + kept):
        best = place
        for other in range(place + 1, end):
            best = other if edges[other].values[seat] > edges[best].values[seat] else best
        copy(edges[end], edges[best])
        copy(edges[best], edges[place])
        copy(edges[place], edges[end])
        behind = edges[place].values[seat] - edges[first].values[seat]
        edges[place].prior = exp(behind / _PRIOR_TEMPERATURE) + _LEAST_PRIOR
        total += edges[place].prior
    for place in range(first, first + kept):
        edges[place].prior /= total
    node.edge_count, node.best, search.edge_count = kept, first, first + kept
    copy(node.values, edges[first].values)


@kernel
def _simulate(search: SearchState) -> None:
    """Walks down to a position that is new, expands it, and updates the values on the way back."""
    number = ROOT
    while True:
        chosen = _select_edge(search, search.nodes[number])
        edge = search.edges[chosen]
        search.nodes[number].visits += 1
        edge.visits += 1
        if edge.ends_game:
            break
        if _needs_child(edge):
            child = add_child(search, number, chosen, search.minor_steps)
            expand(search, child)
            _keep_best_edges(search, search.nodes[child], EDGES_KEPT)
            break
        number = _least_visited_child(search, edge)
    while number != NONE:
        node = search.nodes[number]
        _update_edge(search, search.edges[chosen])
        _update_unvisited_edges(search, node)
        _update_node(search, node)
        chosen, number = node.parent_edge, node.parent


@kernel
def _select_edge(search: SearchState, node: Node) -> int:
    """PUCT: the edge with the highest value + c * prior * sqrt(node's visits) / (1 + visits)."""
    constant = _EXPLORATION if node.depth else _EXPLORATION_AT_ROOT
    exploration, most, chosen = constant * math.sqrt(node.visits), -1.0, node.first_edge
    for number in range(node.first_edge, node.first_edge + node.edge_count):
        edge = search.edges[number]
        urgency = edge.values[node.seat] + exploration * edge.prior / (1 + edge.visits)
        if urgency > most:
            most, chosen = urgency, number
    return chosen


@kernel
def _needs_child(edge: Edge) -> bool:
    """Whether to add a child. A chance edge has as many as the square root of its visits."""
    count = edge.child_count
    may_widen = edge.is_chance != 0 and count < _MOST_CHILDREN
    return count == 0 or (may_widen and count * count < edge.visits)


@kernel
def _least_visited_child(search: SearchState, edge: Edge) -> int:
    chosen = other = edge.child
    while other != NONE:
        chosen = other if search.nodes[other].visits < search.nodes[chosen].visits else chosen
        other = search.nodes[other].sibling
    return chosen


@kernel
def _update_edge(search: SearchState, edge: Edge) -> None:
    """Sets an edge's values to a weighted mean of its children's and the net's.

    The net's weight fades with the visits, except at a chance edge, where only the net allows for
    all that might be drawn.
    """
    if edge.ends_game:
        return
    seats = search.simulator[0].house.players
    weight = _WEIGHT_OF_NET if edge.is_chance else _WEIGHT_OF_NET / (1 + edge.visits)
    discount = _DISCOUNT if edge.next_step == 0 else 1.0
    for seat in range(seats):
        total, number = weight * edge.net_values[seat], edge.child
        while number != NONE:
            child = search.nodes[number]
            value = child.values[seat] - _WEIGHT_OF_LUCK * child.luck[seat]
            total += (1 - discount) / seats + discount * value
            number = child.sibling
        edge.values[seat] = _clamped(total / (weight + edge.child_count))


@kernel
def _update_unvisited_edges(search: SearchState, node: Node) -> None:
    """Shifts the values of unvisited edges by the net's mean error at the visited ones.

    Otherwise they would all look best where the net was too hopeful, and worst where it was not.
    """
    first, end = node.first_edge, node.first_edge + node.edge_count
    for seat in range(search.simulator[0].house.players):
        error = 0.0
        for number in range(first, end):
            edge = search.edges[number]
            error += edge.visits * (edge.values[seat] - edge.net_values[seat])
        error *= _SHARED_ERROR / (node.visits - 1)
        for number in range(first, end):
            edge = search.edges[number]
            if not edge.visits and not edge.ends_game:
                edge.values[seat] = _clamped(edge.net_values[seat] + error)


@kernel
def _clamped(value: float) -> float:
    """Keeps an estimate away from 0 and 1, which only a finished game is worth."""
    return min(max(value, DOUBT / 2), 1 - DOUBT / 2)


@kernel
def _update_node(search: SearchState, node: Node) -> None:
    """Sets a node's values from those of its edges, and picks the edge to play."""
    top, surest = node.first_edge, -1.0
    for seat in range(MOST_SEATS):
        node.values[seat] = 0.0
    for number in range(node.first_edge, node.first_edge + node.edge_count):
        edge = search.edges[number]
        top = number if edge.values[node.seat] > search.edges[top].values[node.seat] else top
        if edge.visits:
            weight = (1 - _WEIGHT_OF_BEST) * edge.visits / (node.visits - 1)
            for seat in range(MOST_SEATS):
                node.values[seat] += weight * edge.values[seat]
            assured = edge.values[node.seat] - _CAUTION / math.sqrt(edge.visits)
            if assured > surest:
                surest, node.best = assured, number
    for seat in range(MOST_SEATS):
        node.values[seat] += _WEIGHT_OF_BEST * search.edges[top].values[seat]
