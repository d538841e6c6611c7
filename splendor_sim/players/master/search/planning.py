"""Runs a search for a real game, and hands its choices to the engine one at a time.

The engine asks at each step of a turn, but one search may settle several. They wait in a `Plan`.
"""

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
from splendor_sim.simd.layout import one
from splendor_sim.simd.values import Mask, each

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
def drop_plans(block: Block, search: SearchState) -> None:
    """Forgets the plans of the games that are being asked about."""
    for lane in each(block.deciding):
        search.plans[lane].length = 0


@routine
def without_plans(block: Block, search: SearchState) -> Mask:
    """The games being asked about whose plan has no legal choice for this very decision.

    A lane may hold another game by now, or Python may have overruled the last choice.
    """
    search.unplanned, knows_faults = block.deciding, False
    for lane in each(block.deciding):
        game, plan = one(block, lane), search.plans[lane]
        if plan.played >= plan.length or plan.steps[plan.played] != block.step:
            continue
        was_followed = plan.kind == game.progress.kind and plan.index == game.progress.index & 0xFF
        is_due = plan.moves == game.progress.moves and plan.choices == game.turn.choices
        if was_followed and is_due and plan.key == block.secrets[lane].key:
            if not knows_faults:
                find_faults(block, block.step)
            one(search, lane).unplanned = game.faults[plan.options[plan.played]] != 0
            knows_faults = True
    return search.unplanned


@routine
def play_planned(block: Block, search: SearchState) -> None:
    """Gives the engine the next choice of each plan that it asks about."""
    for lane in each(block.deciding):
        game, plan = one(block, lane), search.plans[lane]
        option = block.house.option_lists[block.step].options[plan.options[plan.played]]
        game.progress.kind = plan.kind = option.kind
        game.progress.index = plan.index = option.index
        plan.played += 1
        plan.key, plan.moves = block.secrets[lane].key, game.progress.moves
        plan.choices = game.turn.choices + 1
