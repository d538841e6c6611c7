"""The tree of decisions that a search grows: its root, its children and their edges."""

from splendor_sim.engine.forking import pack, pack_as_seen, unpack
from splendor_sim.games.decks import set_key
from splendor_sim.games.state import HIDDEN_ROW, MOST_SEATS, WHOLE_WIN, Block
from splendor_sim.players.master import hooks
from splendor_sim.players.master.chance import shows_cards, turn_up_cards
from splendor_sim.players.master.memory import FACE_DOWN, NONE, ROOT, Mind
from splendor_sim.players.master.net import evaluate
from splendor_sim.players.master.trial import (
    broadcast,
    first_lanes,
    play_on,
    seat_mover,
    snapshot_of,
    try_options,
)
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Byte, at, copy, distance, one, rows
from splendor_sim.simd.streams import branch
from splendor_sim.simd.values import WIDTH, flags, reals, small, some, where

DOUBT = 0.002
"""A win that is certain counts for a little less than one in hand, and a guess for less again."""


@routine
def plant(block: Block, lane: int, mind: Mind) -> None:
    """Makes the root from what the mover of a real game can see."""
    game, house, state = one(block, lane), mind.trial[0].house, snapshot_of(mind, ROOT)
    pack_as_seen(block, lane, mind.row_list[0], state)
    for seat in range(house.players):
        for slot in range(house.reserve_limit if seat != game.progress.seat else 0):
            card = game.players[seat].reserve[slot]
            if card.hidden:
                fields = at(state, distance(block, card) // WIDTH, Byte)
                for field in range(HIDDEN_ROW + 1, len(rows(card))):
                    fields[field] = house.printed[FACE_DOWN + card.level - 1].rows[field]
    if mind.bound >> game.progress.seat & mind.blinkered_steps >> game.progress.step & 1:
        for place in range(mind.row_list[0].size):
            state[place] &= mind.blinkers[place]
    copy(house.banned_card, block.house.banned_card)
    copy(house.void_prize, block.house.void_prize)
    root = mind.nodes[ROOT]
    root.seat, root.step, root.depth, root.parent = game.progress.seat, game.progress.step, 0, NONE
    for word in range(len(root.drawn)):
        root.drawn[word] = 0
    mind.node_count, mind.edge_count = 1, 0


@routine
def follow(mind: Mind, parent: int, edge: int, by_default: int) -> None:
    """Puts an edge's afterstate in lane 0."""
    block = mind.trial[0]
    unpack(one(block, 0), mind.row_list[0], snapshot_of(mind, parent))
    seat_mover(block, mind.nodes[parent].seat)
    set_key(block, 0, branch(mind.key, mind.node_count))
    try_options(mind, mind.nodes[parent], edge, 1, by_default)


@routine
def add_child(mind: Mind, parent: int, edge_number: int, by_default: int) -> int:
    """A new node for one more outcome of an edge."""
    block, number, edge = mind.trial[0], mind.node_count, mind.edges[edge_number]
    node, progress = mind.nodes[number], one(block.progress, 0)
    follow(mind, parent, edge_number, by_default)
    copy(node.drawn, mind.nodes[parent].drawn)
    node.parent, node.parent_edge, node.sibling = parent, edge_number, edge.child
    if progress.step == 0:
        turn_up_cards(mind, node, edge.outcomes)
        seat_mover(block, progress.seat)
        play_on(mind, first_lanes(mind, 1), 0)
    node.seat, node.step, node.depth = progress.seat, progress.step, mind.nodes[parent].depth + 1
    pack(block, 0, mind.row_list[0], snapshot_of(mind, number))
    edge.child, edge.outcomes, mind.node_count = number, edge.outcomes + 1, number + 1
    return number


@kernel
def add_edges(mind: Mind, number: int) -> None:
    """One for each of `mind.options`."""
    node = mind.nodes[number]
    node.first_edge, node.edge_count, node.visits = mind.edge_count, mind.option_count, 1
    for nth in range(mind.option_count):
        edge = mind.edges[mind.edge_count + nth]
        edge.option, edge.child, edge.outcomes, edge.visits = mind.options[nth], NONE, 0, 0
    mind.edge_count += mind.option_count


@kernel
def try_next_edges(mind: Mind, number: int, done: int, by_default: int) -> tuple[int, int]:
    """Fills the lanes with afterstates, skipping `done` edges. Returns the first, and how many."""
    node = mind.nodes[number]
    first, count = node.first_edge + done, min(node.edge_count - done, WIDTH)
    if done:  # The edges before these have used up the position that was broadcast.
        broadcast(mind, number)
    try_options(mind, node, first, count, by_default)
    return first, count


@routine
def rate_edges(mind: Mind, number: int) -> None:
    """Asks the net about each afterstate. The node's position must have been broadcast."""
    block, node, net = mind.trial[0], mind.nodes[number], mind.net
    follows_gamble = number != ROOT and mind.edges[node.parent_edge].is_gamble != 0
    for seat in range(MOST_SEATS):
        node.luck[seat] = 0.0
    for done in range(0, node.edge_count, WIDTH):
        first, count = try_next_edges(mind, number, done, mind.minor_steps)
        describe_afterstates(mind, first, count)
        # The first lane without an option still holds the node's own position.
        measures_luck = follows_gamble and count < WIDTH
        evaluate(net, block.house.players, count + measures_luck)
        _prefer_facts(mind, block)
        for seat in range(block.house.players if measures_luck else 0):
            expected = mind.edges[node.parent_edge].first_shares[seat]
            node.luck[seat] = one(net, count).shares[seat] - expected
        mind.is_gamble = hooks.awaits_tokens(block)
        if mind.think:
            mind.is_gamble |= shows_cards(block)
        for lane in range(count):
            edge, progress, here = (
                mind.edges[first + lane],
                one(block.progress, lane),
                one(mind, lane),
            )
            for seat in range(MOST_SEATS):
                edge.shares[seat] = edge.first_shares[seat] = here.net.shares[seat]
            edge.next_step, edge.ends_game = progress.step, progress.ending != 0
            edge.is_gamble, edge.is_exact = here.is_gamble != 0, here.inexact == 0


@kernel
def describe_afterstates(mind: Mind, first_edge: int, count: int) -> None:
    block = mind.trial[0]
    hooks.appraise(block, mind)
    hooks.describe(block, mind)
    mind.net.decider = block.progress.seat
    mind.described, mind.described_count = first_edge, count


@kernel
def _prefer_facts(mind: Mind, block: Block) -> None:
    """Where a game is over, or the decider can win at once, the net's guess gives way."""
    progress, seats, shares = block.progress, block.house.players, mind.net.shares
    over, decided, is_free = progress.ending != 0, flags(False), flags(False)
    for seat in range(seats):
        decided |= block.players[seat].twelfths > 0
        is_free |= (progress.seat == seat) & (mind.bound >> seat & 1 == 0)
    certain = hooks.decider_wins(block, mind) & is_free
    for seat in range(seats):
        guess = DOUBT + shares[seat] * (1 - DOUBT * seats)
        if some(over | certain):
            won = reals(small(progress.seat == seat)) * (1 - DOUBT) + shares[seat] * DOUBT
            result = where(decided, reals(block.players[seat].twelfths) / WHOLE_WIN, 1 / seats)
            guess = where(over, result, where(certain, won, guess))
        shares[seat] = guess
