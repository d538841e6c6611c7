"""Looks past its own turn with a tree search (PUCT), in which chance is sampled."""

import math

from splendor_sim.games.state import MOST_SEATS
from splendor_sim.players.master import hooks
from splendor_sim.players.master.deepening import expand
from splendor_sim.players.master.memory import NONE, OPEN, ROOT, Edge, Mind, Node
from splendor_sim.players.master.net import exp
from splendor_sim.players.master.solver import keep_soundest_options
from splendor_sim.players.master.tree import DOUBT, add_child, add_edges, rate_edges
from splendor_sim.players.master.trial import broadcast
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import copy

EDGES_KEPT, EDGES_KEPT_AT_ROOT = 10, 20
_EXPLORATION, _EXPLORATION_AT_ROOT = 0.18, 0.45
_TEMPERATURE = 0.04
_LEAST_PRIOR = 0.03
_MOST_OUTCOMES = 16
_TRUST_IN_BEST = 0.6
"""A node is worth this much of its best edge, and for the rest the mean of its visits."""
_TRUST_IN_NET = 0.55
"""The net's value of an afterstate counts as this much of one outcome."""
_TRUST_IN_LUCK = 0.8
"""So much of an outcome's luck is taken out of it, and a few outcomes then stand for them all."""
_SHARED_SURPRISE = 0.7
"""The net's error at a node's visited edges is taken to hold this much for the others."""
_CAUTION = 0.05
_DISCOUNT = 0.999
"""Makes a win worth more the sooner it comes."""


@routine
def search(mind: Mind, expansions: int) -> int:
    """Leaves in each node's `best` the edge to play. Returns the solver's verdict on the root."""
    verdict = keep_soundest_options(mind)
    broadcast(mind, ROOT)
    if verdict == OPEN:
        hooks.drop_needless_options(mind.trial[0], mind, mind.nodes[ROOT].step)
    add_edges(mind, ROOT)
    rate_edges(mind, ROOT)
    _keep_best_edges(mind, mind.nodes[ROOT], EDGES_KEPT_AT_ROOT)
    for _ in range(expansions):
        _visit(mind)
    return verdict


@routine
def _keep_best_edges(mind: Mind, node: Node, most: int) -> None:
    """Sorts them to the front, and gives them their priors."""
    edges, first, seat, total = mind.edges, node.first_edge, node.seat, 0.0
    end, kept = first + node.edge_count, min(node.edge_count, most)
    for place in range(first, first + kept):
        best = place
        for other in range(place + 1, end):
            best = other if edges[other].shares[seat] > edges[best].shares[seat] else best
        copy(edges[end], edges[best])
        copy(edges[best], edges[place])
        copy(edges[place], edges[end])
        behind = edges[place].shares[seat] - edges[first].shares[seat]
        edges[place].prior = exp(behind / _TEMPERATURE) + _LEAST_PRIOR
        total += edges[place].prior
    for place in range(first, first + kept):
        edges[place].prior /= total
    node.edge_count, node.best, mind.edge_count = kept, first, first + kept
    copy(node.shares, edges[first].shares)


@kernel
def _visit(mind: Mind) -> None:
    """Walks down to a position that is new, expands it, and updates the way back."""
    number = ROOT
    while True:
        chosen = _most_urgent(mind, mind.nodes[number])
        edge = mind.edges[chosen]
        mind.nodes[number].visits += 1
        edge.visits += 1
        if edge.ends_game:
            break
        if _needs_outcome(edge):
            child = add_child(mind, number, chosen, mind.minor_steps)
            expand(mind, child)
            _keep_best_edges(mind, mind.nodes[child], EDGES_KEPT)
            break
        number = _least_visited_outcome(mind, edge)
    while number != NONE:
        node = mind.nodes[number]
        _update_edge(mind, mind.edges[chosen])
        _update_unvisited_edges(mind, node)
        _update_node(mind, node)
        chosen, number = node.parent_edge, node.parent


@kernel
def _most_urgent(mind: Mind, node: Node) -> int:
    exploration = _EXPLORATION if node.depth else _EXPLORATION_AT_ROOT
    curiosity, most, chosen = exploration * math.sqrt(node.visits), -1.0, node.first_edge
    for number in range(node.first_edge, node.first_edge + node.edge_count):
        edge = mind.edges[number]
        urgency = edge.shares[node.seat] + curiosity * edge.prior / (1 + edge.visits)
        if urgency > most:
            most, chosen = urgency, number
    return chosen


@kernel
def _needs_outcome(edge: Edge) -> bool:
    """A gamble gets more outcomes as its visits grow."""
    may_widen = edge.is_gamble != 0 and edge.outcomes < _MOST_OUTCOMES
    return edge.outcomes == 0 or (may_widen and edge.outcomes * edge.outcomes < edge.visits)


@kernel
def _least_visited_outcome(mind: Mind, edge: Edge) -> int:
    chosen = other = edge.child
    while other != NONE:
        chosen = other if mind.nodes[other].visits < mind.nodes[chosen].visits else chosen
        other = mind.nodes[other].sibling
    return chosen


@kernel
def _update_edge(mind: Mind, edge: Edge) -> None:
    """The net's value of a gamble covers all its outcomes, so it keeps its weight."""
    if edge.ends_game:
        return
    seats = mind.trial[0].house.players
    weight = _TRUST_IN_NET if edge.is_gamble else _TRUST_IN_NET / (1 + edge.visits)
    discount = _DISCOUNT if edge.next_step == 0 else 1.0
    for seat in range(seats):
        total, child = weight * edge.first_shares[seat], edge.child
        while child != NONE:
            outcome = mind.nodes[child]
            share = outcome.shares[seat] - _TRUST_IN_LUCK * outcome.luck[seat]
            total += (1 - discount) / seats + discount * share
            child = outcome.sibling
        edge.shares[seat] = _as_guess(total / (weight + edge.outcomes))


@kernel
def _update_unvisited_edges(mind: Mind, node: Node) -> None:
    """Otherwise they would all look best where the net was too hopeful, and worst where not."""
    first, end = node.first_edge, node.first_edge + node.edge_count
    for seat in range(mind.trial[0].house.players):
        surprise = 0.0
        for number in range(first, end):
            edge = mind.edges[number]
            surprise += edge.visits * (edge.shares[seat] - edge.first_shares[seat])
        surprise *= _SHARED_SURPRISE / (node.visits - 1)
        for number in range(first, end):
            edge = mind.edges[number]
            if not edge.visits and not edge.ends_game:
                edge.shares[seat] = _as_guess(edge.first_shares[seat] + surprise)


@kernel
def _as_guess(share: float) -> float:
    """Only a game that is over is worth 0 or 1."""
    return min(max(share, DOUBT / 2), 1 - DOUBT / 2)


@kernel
def _update_node(mind: Mind, node: Node) -> None:
    top, surest = node.first_edge, -1.0
    for seat in range(MOST_SEATS):
        node.shares[seat] = 0.0
    for number in range(node.first_edge, node.first_edge + node.edge_count):
        edge = mind.edges[number]
        top = number if edge.shares[node.seat] > mind.edges[top].shares[node.seat] else top
        if edge.visits:
            weight = (1 - _TRUST_IN_BEST) * edge.visits / (node.visits - 1)
            for seat in range(MOST_SEATS):
                node.shares[seat] += weight * edge.shares[seat]
            assured = edge.shares[node.seat] - _CAUTION / math.sqrt(edge.visits)
            if assured > surest:
                surest, node.best = assured, number
    for seat in range(MOST_SEATS):
        node.shares[seat] += _TRUST_IN_BEST * mind.edges[top].shares[seat]
