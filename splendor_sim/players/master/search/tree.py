"""Grows the search tree: makes its root, adds nodes and edges, and has the net rate the edges."""

from splendor_sim.engine.forking import pack, pack_as_seen, unpack
from splendor_sim.games.decks import set_key
from splendor_sim.games.state import HIDDEN_ROW, MOST_SEATS, WHOLE_WIN, Block
from splendor_sim.players.master import hooks
from splendor_sim.players.master.net.features import FACE_DOWN
from splendor_sim.players.master.net.network import evaluate
from splendor_sim.players.master.search.simulator import (
    broadcast,
    first_lanes,
    list_options,
    play_on,
    seat_mover,
    shows_cards,
    snapshot_of,
    try_options,
    turn_up_cards,
)
from splendor_sim.players.master.search.state import NONE, ROOT, SearchState
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Byte, at, copy, distance, one, rows
from splendor_sim.simd.streams import branch
from splendor_sim.simd.values import WIDTH, flags, reals, small, some, where

DOUBT = 0.002
"""Keeps values away from 0 and 1, so that a game won ranks above a sure win, and that above any
estimate."""


@routine
def reset_tree(block: Block, lane: int, search: SearchState) -> None:
    """Starts a new tree, whose root is what the mover of a real game can see."""
    game, house, state = one(block, lane), search.simulator[0].house, snapshot_of(search, ROOT)
    pack_as_seen(block, lane, search.row_list[0], state)
    for seat in range(house.players):
        for slot in range(house.reserve_limit if seat != game.progress.seat else 0):
            card = game.players[seat].reserve[slot]
            if card.hidden:
                fields = at(state, distance(block, card) // WIDTH, Byte)
                for field in range(HIDDEN_ROW + 1, len(rows(card))):
                    fields[field] = house.printed[FACE_DOWN + card.level - 1].rows[field]
    if search.limited_seats >> game.progress.seat & search.masked_steps >> game.progress.step & 1:
        for place in range(search.row_list[0].size):
            state[place] &= search.observation_mask[place]
    copy(house.banned_card, block.house.banned_card)
    copy(house.void_prize, block.house.void_prize)
    root = search.nodes[ROOT]
    root.seat, root.step, root.depth, root.parent = game.progress.seat, game.progress.step, 0, NONE
    for word in range(len(root.drawn)):
        root.drawn[word] = 0
    search.node_count, search.edge_count = 1, 0


@routine
def play_edge(search: SearchState, parent: int, edge: int, by_default: int) -> None:
    """Puts an edge's afterstate in lane 0."""
    block = search.simulator[0]
    unpack(one(block, 0), search.row_list[0], snapshot_of(search, parent))
    seat_mover(block, search.nodes[parent].seat)
    set_key(block, 0, branch(search.key, search.node_count))
    try_options(search, search.nodes[parent], edge, 1, by_default)


@routine
def add_child(search: SearchState, parent: int, edge_number: int, by_default: int) -> int:
    """Adds a node for one more sample of what follows an edge, and returns its number."""
    block, number, edge = search.simulator[0], search.node_count, search.edges[edge_number]
    node, progress = search.nodes[number], one(block.progress, 0)
    play_edge(search, parent, edge_number, by_default)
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
    list_options(search, node)
    hooks.prune_options(search.simulator[0], search, node.step)
    add_edges(search, number)
    rate_edges(search, number)


@kernel
def add_edges(search: SearchState, number: int) -> None:
    """Gives a node an edge for each of `search.options`."""
    node = search.nodes[number]
    node.first_edge, node.edge_count, node.visits = search.edge_count, search.option_count, 1
    for nth in range(search.option_count):
        edge = search.edges[search.edge_count + nth]
        edge.option, edge.child, edge.child_count, edge.visits = search.options[nth], NONE, 0, 0
    search.edge_count += search.option_count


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
        encode_afterstates(search, first, count)
        # The first lane without an option still holds the node's own position.
        measures_luck = follows_chance and count < WIDTH
        evaluate(net, block.house.players, count + measures_luck)
        _apply_known_results(search, block)
        for seat in range(block.house.players if measures_luck else 0):
            expected = search.edges[node.parent_edge].net_values[seat]
            node.luck[seat] = one(net, count).values[seat] - expected
        search.is_chance = hooks.awaits_tokens(block)
        if search.think:
            search.is_chance |= shows_cards(block)
        for lane in range(count):
            edge, progress = search.edges[first + lane], one(block.progress, lane)
            here = one(search, lane)
            for seat in range(MOST_SEATS):
                edge.values[seat] = edge.net_values[seat] = here.net.values[seat]
            edge.next_step, edge.ends_game = progress.step, progress.ending != 0
            edge.is_chance, edge.is_exact = here.is_chance != 0, here.inexact == 0


@kernel
def encode_afterstates(search: SearchState, first_edge: int, count: int) -> None:
    """Turns the positions in the lanes, which these edges led to, into the net's inputs."""
    block = search.simulator[0]
    hooks.find_prospects(block, search)
    hooks.encode(block, search)
    search.net.decider = block.progress.seat
    search.first_encoded, search.encoded_count = first_edge, count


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
