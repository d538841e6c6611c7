"""An exact solver, which finds the options that win in this turn and those that lose in the next.

It tries every way to finish the turn and does without the net, so even poor weights miss neither.
"""

from splendor_sim.games.state import WHOLE_WIN, Block
from splendor_sim.players.master import hooks
from splendor_sim.players.master.search.simulator import (
    broadcast,
    first_lanes,
    offer_options,
    try_edges,
)
from splendor_sim.players.master.search.state import (
    AT_RISK,
    LOSING,
    LOST,
    MOST_CHOICES,
    OPEN,
    ROOT,
    UNSETTLED,
    WINNING,
    WON,
    SearchState,
)
from splendor_sim.players.master.search.tree import add_child, add_edges, find_positions
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import one
from splendor_sim.simd.values import WIDTH, Lanes, flags, where


@routine
def keep_soundest_options(search: SearchState) -> int:
    """Leaves in `search.offered` the root's options with the best verdict, and returns that."""
    root, best = search.nodes[ROOT], LOST
    _judge_edges(search, ROOT)
    for number in range(root.edge_count):
        if search.edges[number].verdict == UNSETTLED:
            search.edges[number].verdict = _best_continuation(search, number)
        best = max(best, search.edges[number].verdict)
    for option in range(search.simulator[0].house.option_lists[root.step].count):
        search.offered[option] = flags(False)
    for number in range(root.edge_count):
        search.offered[search.edges[number].option] = flags(search.edges[number].verdict == best)
    search.edge_count = 0
    return best


@kernel
def _best_continuation(search: SearchState, root_edge: int) -> int:
    """The best verdict of all the ways to finish the turn after this edge, found depth first."""
    # A win before the action would have been seen already, so being safe is then enough.
    enough = OPEN if search.edges[root_edge].next_step <= search.action_step else WON
    best, number = LOST, _judged_child(search, root_edge)
    while number != ROOT:
        node = search.nodes[number]
        if best >= enough or node.visits > node.edge_count:
            search.node_count, search.edge_count, number = number, node.first_edge, node.parent
            continue
        edge = node.first_edge + node.visits - 1
        node.visits += 1
        if search.edges[edge].verdict != UNSETTLED:
            best = max(best, search.edges[edge].verdict)
        elif node.depth >= MOST_CHOICES - 1:
            best = max(best, OPEN)
        elif not _is_reordering(search, number, edge):
            number = _judged_child(search, edge)
    return best


@kernel
def _judged_child(search: SearchState, edge: int) -> int:
    number = add_child(search, edge)
    find_positions(search, number, search.harmless_steps)
    _judge_edges(search, number)
    return number


@kernel
def _is_reordering(search: SearchState, number: int, edge: int) -> bool:
    """Whether an edge only repeats choices in another order, as Duel's privileges can."""
    node = search.nodes[number]
    repeats = node.step < search.action_step and node.step == search.nodes[node.parent].step
    is_earlier = search.edges[edge].option < search.edges[node.parent_edge].option
    return repeats and is_earlier and node.parent != ROOT and node.depth >= search.prefix_length


@routine
def _judge_edges(search: SearchState, number: int) -> None:
    """Gives a node an edge for each of its options, with the verdict on its afterstate."""
    block, node = search.simulator[0], search.nodes[number]
    broadcast(search, number)
    offer_options(search, node.step, node.depth, first_lanes(search, 1))
    add_edges(search, number, 0)
    for done in range(0, node.edge_count, WIDTH):
        first, count = node.first_edge + done, min(node.edge_count - done, WIDTH)
        if done:  # The edges before these have used the position up.
            broadcast(search, number)
        try_edges(search, first, count, node.depth, search.harmless_steps)
        search.verdicts = _verdicts(block, search, node.depth + 1 < search.prefix_length)
        for lane in range(count):
            edge = search.edges[first + lane]
            edge.verdict = one(search, lane).verdicts
            edge.next_step = one(block, lane).progress.step


@kernel
def _verdicts(block: Block, search: SearchState, prefix_goes_on: bool) -> Lanes:
    """The verdict on the position in each lane. Each case overrides those before it."""
    progress, mover = block.progress, block.seat
    hooks.find_prospects(block, search)
    passes_on, draws_tokens = progress.seat != mover, hooks.awaits_tokens(block)
    threatened = somebody_won = flags(False)
    for seat in range(block.house.players):
        somebody_won |= block.players[seat].twelfths > 0
        if seat != mover:
            is_next = (progress.seat == seat) | draws_tokens
            threatened |= is_next & hooks.is_winning(block, search, seat)
    verdict = where(
        threatened, LOSING, where(hooks.is_winning(block, search, mover), WINNING, OPEN)
    )
    verdict = where(progress.step > 0, UNSETTLED, verdict)
    verdict = where(draws_tokens, where(threatened, AT_RISK, OPEN), verdict)
    certain = hooks.decider_wins(block, search) & (passes_on | (not prefix_goes_on))
    verdict = where(certain, where(passes_on, LOST, WON), verdict)
    mine = block.players[mover].twelfths
    result = where(mine == WHOLE_WIN, WON, where(somebody_won & (mine == 0), LOST, OPEN))
    return where(progress.ending != 0, result, verdict)
