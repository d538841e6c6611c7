"""Runs a search for a real game, and hands its choices to the engine one at a time.

The engine asks at each step of a turn, but one search may settle several. They wait in a `Plan`.
"""

from splendor_sim.engine.forking import nth_block
from splendor_sim.games.rules import find_faults
from splendor_sim.games.state import Block
from splendor_sim.players.master.search.puct import puct_search
from splendor_sim.players.master.search.simulator import shuffle_unseen
from splendor_sim.players.master.search.state import (
    MOST_CHOICES,
    NONE,
    Plan,
    SearchState,
)
from splendor_sim.players.master.search.tree import reset_tree
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import copy, one
from splendor_sim.simd.values import WIDTH, each

_LATER_CHOICE_SHARE = 8
"""A choice after the main action gets `think` divided by this."""


@routine
def think_about(block: Block, lane: int, search: SearchState) -> int:
    """Grows the tree of `think=N` for one game. Returns the solver's verdict."""
    reset_tree(block, lane, search)
    shuffle_unseen(block, lane, search)
    is_later = one(block.progress, lane).step > search.action_step and not search.prefix_length
    return puct_search(search, search.think // _LATER_CHOICE_SHARE if is_later else search.think)


@kernel
def write_plan(search: SearchState, root: int, plan: Plan, most: int) -> int:
    """Copies a tree's best choices to a plan, as far as nothing unforeseen can come between them.

    Returns the edge of the last one.
    """
    number, plan.played, plan.length = root, 0, 0
    copy(plan.values, search.nodes[root].values)
    while True:
        best: int = search.nodes[number].best
        edge = search.edges[best]
        plan.steps[plan.length], plan.options[plan.length] = search.nodes[number].step, edge.option
        plan.length += 1
        goes_on = edge.next_step > 0 and edge.is_exact != 0 and edge.child != NONE
        if not goes_on or plan.length == min(most, MOST_CHOICES):
            return best
        number = edge.child


@kernel
def drop_plans(blocks: Block, search: SearchState) -> None:
    """Forgets the plans of the games that are being asked about."""
    for number in range(blocks.asked_blocks):
        for lane in each(nth_block(blocks, number).deciding):
            search.plans[number * WIDTH + lane].length = 0


@routine
def find_unplanned(blocks: Block, search: SearchState) -> None:
    """Lists in `search.games` those being asked about whose plan has no legal choice for now."""
    search.root_count = 0
    for number in range(blocks.asked_blocks):
        block, knows_faults = nth_block(blocks, number), False
        for lane in each(block.deciding):
            plan = search.plans[number * WIDTH + lane]
            is_due = _is_due(plan, block, lane)
            if is_due and not knows_faults:
                find_faults(block, block.step)
                knows_faults = True
            if not is_due or one(block, lane).faults[plan.options[plan.played]] != 0:
                search.games[search.root_count] = number * WIDTH + lane
                search.root_count += 1


@kernel
def _is_due(plan: Plan, block: Block, lane: int) -> bool:
    """Whether a plan's next choice is for this very decision.

    The lane may hold another game by now, or Python may have overruled the last choice.
    """
    game = one(block, lane)
    if plan.played >= plan.length or plan.steps[plan.played] != block.step:
        return False
    was_followed = plan.kind == game.progress.kind and plan.index == game.progress.index & 0xFF
    is_now = plan.moves == game.progress.moves and plan.choices == game.turn.choices
    is_same_game: bool = plan.key == block.secrets[lane].key
    return was_followed and is_now and is_same_game


@routine
def play_planned(blocks: Block, search: SearchState) -> None:
    """Gives the engine the next choice of each plan that it asks about."""
    for number in range(blocks.asked_blocks):
        block = nth_block(blocks, number)
        for lane in each(block.deciding):
            game, plan = one(block, lane), search.plans[number * WIDTH + lane]
            option = block.house.option_lists[block.step].options[plan.options[plan.played]]
            game.progress.kind = plan.kind = option.kind
            game.progress.index = plan.index = option.index
            plan.played += 1
            plan.key, plan.moves = block.secrets[lane].key, game.progress.moves
            plan.choices = game.turn.choices + 1
