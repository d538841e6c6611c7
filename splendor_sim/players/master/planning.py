"""Turns a search into the choices of a real game."""

from splendor_sim.games.rules import find_faults
from splendor_sim.games.state import Block
from splendor_sim.players.master.chance import shuffle_unseen
from splendor_sim.players.master.deepening import deepen
from splendor_sim.players.master.memory import MOST_CHOICES, NONE, OPEN, ROOT, Mind, Plan
from splendor_sim.players.master.search import search
from splendor_sim.players.master.tree import plant
from splendor_sim.players.master.trial import is_limited
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import one

_LATER_CHOICE_SHARE = 8
"""A choice after the action gets the expansions divided by this."""


@routine
def think_about(block: Block, lane: int, mind: Mind) -> int:
    """Grows the tree for one game. Returns the solver's verdict, or OPEN without a search."""
    progress = one(block.progress, lane)
    mind.bound = 1 << progress.seat if is_limited(mind) else 0
    plant(block, lane, mind)
    if not mind.think:
        deepen(mind)
        return OPEN
    shuffle_unseen(block, lane, mind)
    is_later = progress.step > mind.action_step and not mind.script_length
    return search(mind, mind.think // _LATER_CHOICE_SHARE if is_later else mind.think)


@kernel
def write_plan(mind: Mind, plan: Plan, most: int) -> tuple[int, int]:
    """The best choices, up to the first that leaves anything open. Returns that node and edge."""
    number, plan.played, plan.length = ROOT, 0, 0
    while True:
        best = mind.nodes[number].best
        edge = mind.edges[best]
        plan.steps[plan.length], plan.options[plan.length] = mind.nodes[number].step, edge.option
        plan.length += 1
        goes_on = edge.next_step > 0 and edge.is_exact != 0 and edge.child != NONE
        if not goes_on or plan.length == min(most, MOST_CHOICES):
            return number, best
        number = edge.child


@kernel
def has_plan(block: Block, lane: int, mind: Mind) -> bool:
    """A lane may hold another game by now, or Python may have chosen otherwise."""
    game, plan = one(block, lane), mind.plans[lane]
    if plan.played >= plan.length or plan.steps[plan.played] != block.step:
        return False
    was_followed = plan.kind == game.progress.kind and plan.index == game.progress.index & 0xFF
    is_due = plan.moves == game.progress.moves and plan.choices == game.turn.choices
    if not (was_followed and is_due and plan.key == block.secrets[lane].key):
        return False
    find_faults(block, block.step)
    return bool(game.faults[plan.options[plan.played]] == 0)


@kernel
def play_planned(block: Block, lane: int, mind: Mind) -> None:
    game, plan = one(block, lane), mind.plans[lane]
    option = block.house.option_lists[block.step].options[plan.options[plan.played]]
    game.progress.kind = plan.kind = option.kind
    game.progress.index = plan.index = option.index
    plan.played += 1
    plan.key, plan.moves = block.secrets[lane].key, game.progress.moves
    plan.choices = game.turn.choices + 1
