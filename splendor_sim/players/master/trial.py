"""Tries options out in the mind's own block, by the game's real rules.

Its decks hold only face-down stand-ins, so nothing that is tried can show a hidden card.
"""

from splendor_sim.engine.forking import unpack
from splendor_sim.engine.loop import apply_step, due_at
from splendor_sim.games import hooks as rules
from splendor_sim.games.rules import find_faults, set_choice, take_seat
from splendor_sim.games.state import Block
from splendor_sim.players.master import hooks
from splendor_sim.players.master.memory import Mind, Node
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Byte, at, call, one
from splendor_sim.simd.values import Mask, some, where


@kernel
def snapshot_of(mind: Mind, node: int) -> Array[Byte]:
    return at(mind.states, node * mind.row_list[0].size, Byte)


@kernel
def is_limited(mind: Mind) -> bool:
    return mind.restrict != 0 or mind.blinkered_steps != 0


@kernel
def first_lanes(mind: Mind, count: int) -> Mask:
    return mind.lane_numbers < count


@routine
def broadcast(mind: Mind, node: int) -> None:
    """Puts a node's position in every lane."""
    unpack(mind.trial[0], mind.row_list[0], snapshot_of(mind, node))
    seat_mover(mind.trial[0], mind.nodes[node].seat)


@routine
def seat_mover(block: Block, seat: int) -> None:
    """A routine, so that the rules' kernel is compiled once and not at each call."""
    take_seat(block, seat)


@routine
def list_options(mind: Mind, node: Node) -> None:
    """Fills `mind.options` for the position that has been broadcast."""
    block = mind.trial[0]
    listed, faults = block.house.option_lists[node.step], one(block.faults, 0)
    find_faults(block, node.step)
    if node.depth < mind.script_length:
        scripted = mind.script[node.depth] - listed.first_action
        if 0 <= scripted < listed.count and faults[scripted] == 0:
            mind.options[0], mind.option_count = scripted, 1
            return
    if mind.restrict and mind.bound >> node.seat & 1:
        block.step, block.deciding = node.step, first_lanes(mind, 1)
        call(mind.restrict, block, mind.restriction)
    count = 0
    for option in range(listed.count):
        mind.options[count] = option
        count += faults[option] == 0
    mind.option_count = count


@kernel
def steps_by_default(mind: Mind, node: Node, steps: int) -> int:
    """These steps, unless a script has more choices to come."""
    return 0 if node.depth + 1 < mind.script_length else steps


@routine
def try_options(mind: Mind, node: Node, first_edge: int, count: int, by_default: int) -> None:
    """Takes an edge's option in each of the first lanes, and plays on to the next decision."""
    block = mind.trial[0]
    listed, games = block.house.option_lists[node.step], first_lanes(mind, count)
    for lane in range(count):
        progress = one(block.progress, lane)
        option = listed.options[mind.edges[first_edge + lane].option]
        progress.kind, progress.index = option.kind, option.index
    _apply(block, node.step, games)
    mind.inexact = hooks.awaits_tokens(block)
    play_on(mind, games, steps_by_default(mind, node, by_default))


@routine
def _apply(block: Block, step: int, games: Mask) -> None:
    """Likewise compiled once: it holds every step of the turn."""
    apply_step(block, step, games)


@routine
def play_on(mind: Mind, games: Mask, by_default: int) -> None:
    """Until each game is at a decision that is not taken by default, or its turn has ended."""
    block = mind.trial[0]
    progress, steps = block.progress, block.house.steps
    while some(games & (progress.step < steps)):
        for step in range(steps):
            due = due_at(block, step, games)
            if not some(due):
                continue
            if block.house.option_lists[step].count > 0:
                if not by_default >> step & 1:
                    games &= ~due
                    continue
                _choose_last_option(block, step, due)
            mind.inexact |= due
            _apply(block, step, due)
    if some(games):
        rules.end_turn(block, games)
        progress.step = where(games, 0, progress.step)


@kernel
def _choose_last_option(block: Block, step: int, games: Mask) -> None:
    """Where a step can be declined, that is its last option."""
    listed = block.house.option_lists[step]
    find_faults(block, step)
    for number in range(listed.count):
        option = listed.options[number]
        set_choice(block, games & (block.faults[number] == 0), option.kind, option.index)
