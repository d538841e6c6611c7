"""Finds, without the net, which options win in this turn and which lose in the next."""

from splendor_sim.games.state import WHOLE_WIN, Block
from splendor_sim.players.master import hooks
from splendor_sim.players.master.memory import (
    AT_RISK,
    LOSING,
    LOST,
    MOST_CHOICES,
    OPEN,
    ROOT,
    UNSETTLED,
    WINNING,
    WON,
    Mind,
)
from splendor_sim.players.master.tree import add_child, add_edges, try_next_edges
from splendor_sim.players.master.trial import broadcast, list_options
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import one
from splendor_sim.simd.values import WIDTH, Lanes, flags, where


@routine
def keep_soundest_options(mind: Mind) -> int:
    """Leaves in `mind.options` those of the root with the best verdict, and returns that."""
    root, best = mind.nodes[ROOT], LOST
    _judge_edges(mind, ROOT)
    for number in range(root.edge_count):
        if mind.edges[number].verdict == UNSETTLED:
            mind.edges[number].verdict = _best_way_on(mind, number)
        best = max(best, mind.edges[number].verdict)
    kept = 0
    for number in range(root.edge_count):
        mind.options[kept] = mind.edges[number].option
        kept += mind.edges[number].verdict == best
    mind.option_count, mind.edge_count = kept, 0
    return best


@kernel
def _best_way_on(mind: Mind, root_edge: int) -> int:
    """The best verdict of all the ways to finish the turn after this edge, depth first."""
    # A win before the action would have been seen already, so being safe is then enough.
    enough = OPEN if mind.edges[root_edge].next_step <= mind.action_step else WON
    best, number = LOST, add_child(mind, ROOT, root_edge, mind.harmless_steps)
    _judge_edges(mind, number)
    while number != ROOT:
        node = mind.nodes[number]
        if best >= enough or node.visits > node.edge_count:
            mind.node_count, mind.edge_count, number = number, node.first_edge, node.parent
            continue
        edge = node.first_edge + node.visits - 1
        node.visits += 1
        if mind.edges[edge].verdict != UNSETTLED:
            best = max(best, mind.edges[edge].verdict)
        elif node.depth >= MOST_CHOICES - 1:
            best = max(best, OPEN)
        elif not _is_reordering(mind, number, edge):
            number = add_child(mind, number, edge, mind.harmless_steps)
            _judge_edges(mind, number)
    return best


@kernel
def _is_reordering(mind: Mind, number: int, edge: int) -> bool:
    """Duel's privileges give the same in any order, so below the root only one order is tried."""
    node = mind.nodes[number]
    repeats = node.step < mind.action_step and node.step == mind.nodes[node.parent].step
    is_earlier = mind.edges[edge].option < mind.edges[node.parent_edge].option
    return repeats and is_earlier and node.parent != ROOT and node.depth >= mind.script_length


@routine
def _judge_edges(mind: Mind, number: int) -> None:
    block, node = mind.trial[0], mind.nodes[number]
    broadcast(mind, number)
    list_options(mind, node)
    add_edges(mind, number)
    for done in range(0, node.edge_count, WIDTH):
        first, count = try_next_edges(mind, number, done, mind.harmless_steps)
        mind.verdicts = _verdicts(block, mind, node.depth + 1 < mind.script_length)
        for lane in range(count):
            edge = mind.edges[first + lane]
            edge.verdict, edge.next_step = one(mind, lane).verdicts, one(block, lane).progress.step


@kernel
def _verdicts(block: Block, mind: Mind, script_goes_on: bool) -> Lanes:
    progress, mover = block.progress, block.seat
    hooks.appraise(block, mind)
    passes_on, gambles = progress.seat != mover, hooks.awaits_tokens(block)
    threatened = somebody_won = flags(False)
    for seat in range(block.house.players):
        somebody_won |= block.players[seat].twelfths > 0
        if seat != mover:
            is_next = (progress.seat == seat) | gambles
            threatened |= is_next & hooks.is_winning(block, mind, seat)
    verdict = where(threatened, LOSING, where(hooks.is_winning(block, mind, mover), WINNING, OPEN))
    verdict = where(progress.step > 0, UNSETTLED, verdict)
    verdict = where(gambles, where(threatened, AT_RISK, OPEN), verdict)
    certain = hooks.decider_wins(block, mind) & (passes_on | (not script_goes_on))
    verdict = where(certain, where(passes_on, LOST, WON), verdict)
    mine = block.players[mover].twelfths
    result = where(mine == WHOLE_WIN, WON, where(somebody_won & (mine == 0), LOST, OPEN))
    return where(progress.ending != 0, result, verdict)
