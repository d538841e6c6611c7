"""How a rule list makes Splendor's choices."""

from splendor_sim.games.rules import set_choice
from splendor_sim.games.splendor.rules import GEMS_TAKEN, PAIR_NEEDS, qualifies
from splendor_sim.games.splendor.state import TOKENS
from splendor_sim.games.splendor.turn import STEPS
from splendor_sim.games.state import COLOUR_COUNT, PAIR, TAKE
from splendor_sim.players.rule_list.interpreter.machine import evaluate
from splendor_sim.players.rule_list.interpreter.picking import NOTHING, best_allowed, holds, rank
from splendor_sim.players.rule_list.memory import COLLECT, Program, Rule
from splendor_sim.players.rule_list.planning import (
    RETURN_CHOICE,
    SHARED_CHOOSERS,
    SHARED_RULES,
    follow_rules,
    leave_open,
)
from splendor_sim.players.rule_list.splendor.features import Block
from splendor_sim.simd.kernels import kernel, switch
from splendor_sim.simd.values import Lanes, Mask, flags, masked, small, some, where

TAKE_CHOICE, PAIR_CHOICE, NOBLE_CHOICE = range(RETURN_CHOICE + 1, RETURN_CHOICE + 4)


@kernel
def _best_three(block: Block) -> Lanes:
    """The three highest-ranked colours that the bank has, as bits."""
    ranks, colours = block.machine.ranks, small(0)
    for colour in range(COLOUR_COUNT):
        ranks[colour] = where(block.supply[colour] > 0, ranks[colour], NOTHING)
    for colour in range(COLOUR_COUNT):
        above = small(0)
        for other in range(COLOUR_COUNT):
            above += ranks[other] > ranks[colour]
        colours |= masked((above < GEMS_TAKEN) & (ranks[colour] != NOTHING), small(1 << colour))
    return colours


@kernel
def best_take(block: Block, rule: Rule) -> Lanes:
    """Picks three colours. Those that fail the rule's `when` fill up what the others leave."""
    rank(block, rule.best, block.plan.ties)
    matched = flags(False)
    for colour in range(COLOUR_COUNT):
        passes = holds(block, rule.when, colour)
        block.machine.ranks[colour] += where(passes, TOKENS, 0)
        matched |= passes & (block.supply[colour] > 0)
    return where(matched, _best_three(block), NOTHING)


@kernel
def make_plan(block: Block, program: Program, games: Mask) -> None:
    follow_rules(block, program, games)
    collecting = games & (block.plan.kind == COLLECT)
    if some(collecting):
        _plan_tokens(block, program, collecting)


@kernel
def _plan_tokens(block: Block, program: Program, games: Mask) -> None:
    """Turns a plan to collect into three colours or a pair, by the `take` and `pair` choices."""
    plan, preference, pairs = block.plan, program.choices[TAKE_CHOICE], program.choices[PAIR_CHOICE]
    evaluate(block, preference)
    rank(block, preference, plan.ties)
    three = _best_three(block)
    evaluate(block, pairs)
    pair = highest = small(NOTHING)
    for colour in range(COLOUR_COUNT):
        better = holds(block, pairs, colour) & (block.supply[colour] >= PAIR_NEEDS)
        better &= block.machine.ranks[colour] > highest
        highest = where(better, block.machine.ranks[colour], highest)
        pair = where(better, colour, pair)
    plan.kind = where(games, where(pair == NOTHING, TAKE, PAIR), plan.kind)
    plan.index = where(games, where(pair == NOTHING, three, pair), plan.index)


@kernel
def choose_action(block: Block, program: Program, games: Mask) -> None:
    set_choice(block, games, block.plan.kind, block.plan.index)


@kernel
def choose_noble(block: Block, program: Program, games: Mask) -> None:
    only = count = small(0)
    for slot in range(block.house.nobles):
        earned = qualifies(block.players[block.seat], block.nobles[slot])
        block.machine.allowed[slot] = earned
        only, count = where(earned, slot, only), count + earned
    if some(games & (count > 1)):
        evaluate(block, program.choices[NOBLE_CHOICE])
        only = best_allowed(block, program.choices[NOBLE_CHOICE])
    set_choice(block, games, TAKE, only)


CHOOSERS = {**SHARED_CHOOSERS, "action": choose_action, "noble": choose_noble}
KNOWN_RULES = SHARED_RULES | {
    *("face_up", "gems", "gold", "nobles", "short_take", "stalemate", "starting_gold"),
    *("modules", "extra_nobles", "copy_of_double"),
}
choose_option = switch(CHOOSERS.get(step.name, leave_open) for step in STEPS)
