"""The search of `think=N`: Monte Carlo tree search with the PUCT rule, as in AlphaZero.

Each of N simulations walks down the tree, adds one node, has the net rate all its edges, and backs
the values up. The policy shortlists the edges, and priors are a softmax of the ratings. Refills,
blind cards and Duel's bag are sampled, and an edge gets more samples as its visits grow
(progressive widening). The net's view of each sample's luck is taken out of its value (a control
variate), so a few samples go far.

Simulations run in waves, whose new nodes share the simulator's lanes. Until its wave is over, a
visit counts as a small loss (virtual loss), so that the others go elsewhere.
"""

import math

from splendor_sim.games.state import MOST_SEATS
from splendor_sim.players.master import hooks
from splendor_sim.players.master.net.network import exp
from splendor_sim.players.master.search.simulator import broadcast
from splendor_sim.players.master.search.solver import keep_soundest_options
from splendor_sim.players.master.search.state import (
    MOST_IN_A_WAVE,
    NONE,
    OPEN,
    ROOT,
    Edge,
    Node,
    SearchState,
)
from splendor_sim.players.master.search.tree import (
    DOUBT,
    add_child,
    expand,
    expand_root,
    find_positions,
)
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import copy

EDGES_KEPT, EDGES_KEPT_AT_ROOT = 10, 20
_EXPLORATION, _EXPLORATION_AT_ROOT = 0.18, 0.45
"""PUCT's constant c."""
_PRIOR_TEMPERATURE = 0.04
_LEAST_PRIOR = 0.03
_MOST_CHILDREN = 16
_VIRTUAL_LOSS = 0.1
_GROWTH_OF_WAVES = 4
"""A wave has one more simulation for so many that are done."""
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
    expand_root(search)
    _keep_best_edges(search, 0, EDGES_KEPT_AT_ROOT)
    done, largest = 0, MOST_IN_A_WAVE if search.net.format > 1 else 1
    while done < simulations:
        size = min(1 + done // _GROWTH_OF_WAVES, largest, simulations - done)
        done += max(_run_wave(search, size), 1)  # An empty wave counts too, or this might not end.
    return verdict


@routine
def _keep_best_edges(search: SearchState, first: int, most: int) -> None:
    """Keeps only each node's best edges, of those from `first` on, and closes the gaps."""
    end, search.edge_count = search.edge_count, first
    while first < end:
        node = search.nodes[search.edges[first].node]
        first += node.edge_count
        _sort_edges(search, node, most, end)
        for nth in range(node.edge_count if node.first_edge > search.edge_count else 0):
            copy(search.edges[search.edge_count + nth], search.edges[node.first_edge + nth])
        node.first_edge = node.best = search.edge_count
        search.edge_count += node.edge_count
        copy(node.values, search.edges[node.best].values)


@kernel
def _sort_edges(search: SearchState, node: Node, most: int, spare: int) -> None:
    """Sorts a node's best edges to the front, drops the rest, and sets the priors."""
    edges, first, seat, total = search.edges, node.first_edge, node.seat, 0.0
    end, kept = first + node.edge_count, min(node.edge_count, most)
    for place in range(first, first + kept):
        best = place
        for other in range(place + 1, end):
            best = other if edges[other].values[seat] > edges[best].values[seat] else best
        copy(edges[spare], edges[best])
        copy(edges[best], edges[place])
        copy(edges[place], edges[spare])
        behind = edges[place].values[seat] - edges[first].values[seat]
        edges[place].prior = exp(behind / _PRIOR_TEMPERATURE) + _LEAST_PRIOR
        total += edges[place].prior
    for place in range(first, first + kept):
        edges[place].prior /= total
    node.edge_count = kept


@kernel
def _run_wave(search: SearchState, most: int) -> int:
    """Runs up to so many simulations, and returns their number."""
    first_node, first_edge, count = search.node_count, search.edge_count, 0
    while count < most:
        leaf = _select_leaf(search)
        if leaf == NONE:
            break
        # Each depth within the prefix has its own forced action, so such a node goes alone.
        is_forced = search.nodes[search.edges[leaf].node].depth + 1 < search.prefix_length
        if is_forced and count > 0:
            break
        search.wave[count] = leaf
        count += 1
        _count_visit(search, leaf)
        if not search.edges[leaf].ends_game:
            add_child(search, leaf)
        if is_forced:
            break
    find_positions(search, first_node, search.minor_steps)
    expand(search, first_node)
    _keep_best_edges(search, first_edge, EDGES_KEPT)
    for nth in range(count):
        _back_up(search, search.wave[nth])
    return count


@kernel
def _select_leaf(search: SearchState) -> int:
    """Walks down to an edge that ends the game or needs a child. NONE if the way is taken."""
    chosen = _select_edge(search, search.nodes[ROOT])
    while chosen != NONE:
        edge = search.edges[chosen]
        if edge.ends_game or _needs_child(edge):
            break
        chosen = _select_edge(search, search.nodes[_least_visited_child(search, edge)])
    return chosen


@kernel
def _count_visit(search: SearchState, number: int) -> None:
    """Counts a visit to this edge, and to all the nodes and edges above it."""
    while number != NONE:
        edge = search.edges[number]
        edge.visits += 1
        edge.pending += 1
        search.nodes[edge.node].visits += 1
        number = search.nodes[edge.node].parent_edge


@kernel
def _back_up(search: SearchState, number: int) -> None:
    """Updates the values of this edge, and of all the nodes and edges above it."""
    while number != NONE:
        edge = search.edges[number]
        node = search.nodes[edge.node]
        edge.pending -= 1
        if edge.pending == 0:  # Otherwise another simulation of the wave comes this way.
            _update_edge(search, edge)
            _update_unvisited_edges(search, node)
            _update_node(search, node)
        number = node.parent_edge


@kernel
def _select_edge(search: SearchState, node: Node) -> int:
    """PUCT: the edge with the highest value + c * prior * sqrt(node's visits) / (1 + visits).

    It passes over an edge that would lead to a node of the present wave, and may find NONE.
    """
    constant = _EXPLORATION if node.depth else _EXPLORATION_AT_ROOT
    exploration, most, chosen = constant * math.sqrt(node.visits), -1.0, NONE
    for number in range(node.first_edge, node.first_edge + node.edge_count):
        edge = search.edges[number]
        bonus = exploration * edge.prior - _VIRTUAL_LOSS * edge.pending
        urgency = edge.values[node.seat] + bonus / (1 + edge.visits)
        if urgency > most and not _is_waiting(search, edge):
            most, chosen = urgency, number
    return chosen


@kernel
def _is_waiting(search: SearchState, edge: Edge) -> bool:
    """Whether an edge's newest child has yet to be expanded, and it needs no other."""
    if edge.pending == 0 or edge.ends_game or _needs_child(edge):
        return False
    return search.nodes[edge.child].edge_count == 0


@kernel
def _needs_child(edge: Edge) -> bool:
    """Whether a visit adds a child. A chance edge has as many as the square root of its visits."""
    count = edge.child_count
    may_widen = edge.is_chance != 0 and count < _MOST_CHILDREN
    return count == 0 or (may_widen and count * count <= edge.visits)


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
