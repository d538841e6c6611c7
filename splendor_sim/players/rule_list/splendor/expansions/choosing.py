"""How a rule list makes the choices that Splendor's modules and card powers bring."""

from splendor_sim.games.rules import find_faults, set_choice
from splendor_sim.games.splendor.expansions.gaining import may_copy
from splendor_sim.games.splendor.expansions.paying import is_paid_for
from splendor_sim.games.splendor.expansions.strongholds import is_besieged
from splendor_sim.games.splendor.expansions.turn import STEPS
from splendor_sim.games.state import COLOUR_COUNT, PAIR, PASS, TAKE
from splendor_sim.players.rule_list.interpreter.instructions import Formula
from splendor_sim.players.rule_list.interpreter.machine import evaluate
from splendor_sim.players.rule_list.interpreter.picking import NOTHING, best_allowed, holds
from splendor_sim.players.rule_list.memory import Program
from splendor_sim.players.rule_list.planning import (
    best_token,
    choose_or_decline,
    leave_open,
    price_cards,
)
from splendor_sim.players.rule_list.splendor import choosing as base
from splendor_sim.players.rule_list.splendor.expansions.features import Block
from splendor_sim.simd.kernels import kernel, routine, switch
from splendor_sim.simd.values import Lanes, Mask, flags, some, where

BURY, DISCARD, COPY, FREE, GEM, REMOVE, LIFT, PLACE, CONQUEST, POST = range(
    base.NOBLE_CHOICE + 1, base.NOBLE_CHOICE + 11
)


@routine
def _weigh_options(block: Block, formula: Formula) -> None:
    """Evaluates a formula, and marks in `machine.allowed` the rows that have a legal option."""
    price_cards(block)
    evaluate(block, formula)
    find_faults(block, block.step)
    listed, allowed = block.house.option_lists[block.step], block.machine.allowed
    for row in range(block.constants.scope_sizes[formula.scope]):
        allowed[row] = False
    for number in range(listed.count):
        if listed.options[number].kind != PASS:
            allowed[listed.options[number].index] |= block.faults[number] == 0


@routine
def _best_row(block: Block, formula: Formula) -> Lanes:
    _weigh_options(block, formula)
    return best_allowed(block, formula)


@routine
def _best_colour(block: Block, formula: Formula) -> Lanes:
    _weigh_options(block, formula)
    return best_token(block, formula)


@kernel
def choose_buried(block: Block, program: Program, games: Mask) -> None:
    set_choice(block, games, TAKE, _best_row(block, program.choices[BURY]))


@kernel
def choose_discard(block: Block, program: Program, games: Mask) -> None:
    """Gives up no card that it need not."""
    set_choice(block, games, PASS, 0)
    owing = games & ~is_paid_for(block)
    if some(owing):
        set_choice(block, owing, TAKE, _best_row(block, program.choices[DISCARD]))


@kernel
def choose_copy(block: Block, program: Program, games: Mask) -> None:
    best, is_double = _best_colour(block, program.choices[COPY]), flags(False)
    for colour in range(COLOUR_COUNT):
        is_double |= (best == colour) & may_copy(block, colour, True)
    set_choice(block, games, where(is_double, PAIR, TAKE), best)


@kernel
def choose_free_card(block: Block, program: Program, games: Mask) -> None:
    set_choice(block, games, TAKE, _best_row(block, program.choices[FREE]))


@kernel
def choose_gem(block: Block, program: Program, games: Mask) -> None:
    set_choice(block, games, TAKE, _best_colour(block, program.choices[GEM]))


@kernel
def choose_lift(block: Block, program: Program, games: Mask) -> None:
    """Removes a rival's stronghold where `remove` holds, and otherwise prefers the supply."""
    _weigh_options(block, program.choices[REMOVE])
    may_decline, removing = block.faults[block.house.market] == 0, flags(False)
    for slot in range(block.house.market):
        is_rivals = block.machine.allowed[slot] & (block.holders[slot] != block.seat)
        block.marked[slot] = is_rivals & holds(block, program.choices[REMOVE], slot)
        removing |= block.marked[slot]
    for slot in range(block.house.market):
        block.machine.allowed[slot] &= block.marked[slot] | ~removing
    evaluate(block, program.choices[LIFT])
    best = best_allowed(block, program.choices[LIFT])
    choose_or_decline(block, games, where(may_decline & ~removing, NOTHING, best))


@kernel
def choose_place(block: Block, program: Program, games: Mask) -> None:
    set_choice(block, games, TAKE, _best_row(block, program.choices[PLACE]))


@kernel
def choose_conquest(block: Block, program: Program, games: Mask) -> None:
    price_cards(block)
    evaluate(block, program.choices[CONQUEST])
    conquering = flags(False)
    for slot in range(block.house.market):
        conquering |= is_besieged(block, slot) & holds(block, program.choices[CONQUEST], slot)
    set_choice(block, games, where(conquering, TAKE, PASS), 0)


@kernel
def choose_post(block: Block, program: Program, games: Mask) -> None:
    set_choice(block, games, TAKE, _best_row(block, program.choices[POST]))


CHOOSERS = {
    **base.CHOOSERS,
    "bury": choose_buried,
    "discard": choose_discard,
    "copy": choose_copy,
    "free": choose_free_card,
    "gem": choose_gem,
    "lift": choose_lift,
    "place": choose_place,
    "conquest": choose_conquest,
    "post": choose_post,
}
KNOWN_RULES = base.KNOWN_RULES
choose_option = switch(CHOOSERS.get(step.name, leave_open) for step in STEPS)
