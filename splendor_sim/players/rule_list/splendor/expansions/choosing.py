"""How a rule list makes the choices that Splendor's modules and card powers bring."""

from collections.abc import Callable

from splendor_sim.games.rules import set_choice
from splendor_sim.games.splendor.expansions import drawing, gaining, paying, posts, strongholds
from splendor_sim.games.splendor.expansions.state import COPY as COPY_COLOUR
from splendor_sim.games.splendor.expansions.turn import STEPS
from splendor_sim.games.splendor.state import GOLD, TOKENS
from splendor_sim.games.state import COLOUR_COUNT, PAIR, PASS, POINTS_ROW, TAKE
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
from splendor_sim.players.rule_list.splendor.expansions.features import CARDS_IN_A_SET, Block
from splendor_sim.simd.kernels import kernel, routine, switch
from splendor_sim.simd.layout import one
from splendor_sim.simd.values import Lanes, Mask, each, flags, small, some, where

BURY, DISCARD, COPY, FREE, GEM, REMOVE, LIFT, PLACE, CONQUEST, POST = range(
    base.NOBLE_CHOICE + 1, base.NOBLE_CHOICE + 11
)


Fault = Callable[[Block, int, int], Lanes]


@routine
def _rate_cards(block: Block, formula: Formula) -> None:
    """Evaluates a formula over the cards on offer, at their prices of this moment."""
    if formula.reads_prices:
        price_cards(block)
    evaluate(block, formula)


@kernel
def _allow(block: Block, fault: Fault, options: int, rows: int) -> None:
    """Marks in `machine.allowed` which of so many options are legal, and no further row."""
    for row in range(options):
        block.machine.allowed[row] = fault(block, TAKE, row) == 0
    for row in range(options, rows):
        block.machine.allowed[row] = False


@kernel
def _choose_card(block: Block, formula: Formula, games: Mask, fault: Fault, slots: int) -> None:
    _rate_cards(block, formula)
    _allow(block, fault, slots, block.slots)
    set_choice(block, games, TAKE, best_allowed(block, formula))


@kernel
def choose_buried(block: Block, program: Program, games: Mask) -> None:
    _choose_card(block, program.choices[BURY], games, drawing.bury_fault, block.slots)


@kernel
def choose_discard(block: Block, program: Program, games: Mask) -> None:
    """Gives up no card that it need not."""
    set_choice(block, games, PASS, 0)
    owing, formula = games & ~paying.is_paid_for(block), program.choices[DISCARD]
    if some(owing):
        block.constants.scope_sizes[formula.scope] = count = _list_candidates(block, owing)
        for row in range(count):
            block.machine.allowed[row] = block.features.candidate_count > row
        evaluate(block, formula)
        best = best_allowed(block, formula)
        for row in range(count):
            set_choice(block, owing & (best == row), TAKE, block.features.candidates[row].place)


@routine
def _list_candidates(block: Block, games: Mask) -> int:
    """Lists for each game the cards that could be given up. Returns the longest list's length."""
    copies_first, colours, longest = paying.copies_go_first(block), 0, 0
    block.features.candidate_count = small(0)
    for lane in each(games):
        colour = one(block.turn, lane).discarding
        colours |= 1 << colour | int(colour != GOLD) << COPY_COLOUR
    for nth in range(len(block.constants.card_sets)):
        places = 0
        for colour in each(colours):
            places |= block.constants.card_sets[nth].by_colour[colour]
        for bit in each(places):
            place = nth * CARDS_IN_A_SET + bit
            for lane in each(games & paying.may_discard(block, place, copies_first)):
                features = one(block.features, lane)
                card = features.candidates[features.candidate_count]
                card.place, card.bonuses = place, one(block.owned[place], lane).bonuses
                card.points = block.house.printed[place + 1].rows[POINTS_ROW]
                features.candidate_count += 1
                longest = max(longest, features.candidate_count)
    return longest


@kernel
def choose_copy(block: Block, program: Program, games: Mask) -> None:
    """Copies two bonuses where it can."""
    evaluate(block, program.choices[COPY])
    for kind in range(TOKENS):
        block.machine.allowed[kind] = False
    for colour in range(COLOUR_COUNT):
        block.machine.allowed[colour] = block.players[block.seat].counts[colour] > 0
    best, is_double = best_token(block, program.choices[COPY]), flags(False)
    for colour in range(COLOUR_COUNT):
        is_double |= (best == colour) & gaining.may_copy(block, colour, True)
    set_choice(block, games, where(is_double, PAIR, TAKE), best)


@kernel
def choose_free_card(block: Block, program: Program, games: Mask) -> None:
    _choose_card(block, program.choices[FREE], games, gaining.free_card_fault, block.house.market)


@kernel
def choose_gem(block: Block, program: Program, games: Mask) -> None:
    evaluate(block, program.choices[GEM])
    _allow(block, posts.gem_fault, COLOUR_COUNT, TOKENS)
    set_choice(block, games, TAKE, best_token(block, program.choices[GEM]))


@kernel
def choose_lift(block: Block, program: Program, games: Mask) -> None:
    """Removes a rival's stronghold where `remove` holds, and otherwise prefers the supply."""
    _rate_cards(block, program.choices[REMOVE])
    allowed, sites, removing = block.machine.allowed, strongholds.sites_left(block), flags(False)
    for slot in range(block.slots):
        allowed[slot] = strongholds.may_lift(block, slot, sites)
        is_rivals = allowed[slot] & (block.holders[slot] != block.seat)
        block.marked[slot] = is_rivals & holds(block, program.choices[REMOVE], slot)
        removing |= block.marked[slot]
    for slot in range(block.slots):
        allowed[slot] &= block.marked[slot] | ~removing
    _rate_cards(block, program.choices[LIFT])
    declining = ~removing & (strongholds.lift_fault(block, PASS, 0) == 0)
    best = best_allowed(block, program.choices[LIFT])
    choose_or_decline(block, games, where(declining, NOTHING, best))


@kernel
def choose_place(block: Block, program: Program, games: Mask) -> None:
    _choose_card(block, program.choices[PLACE], games, strongholds.place_fault, block.house.market)


@kernel
def choose_conquest(block: Block, program: Program, games: Mask) -> None:
    _rate_cards(block, program.choices[CONQUEST])
    conquering = flags(False)
    for slot in range(block.house.market):
        conquering |= strongholds.is_besieged(block, slot) & holds(
            block, program.choices[CONQUEST], slot
        )
    set_choice(block, games, where(conquering, TAKE, PASS), 0)


@kernel
def choose_post(block: Block, program: Program, games: Mask) -> None:
    evaluate(block, program.choices[POST])
    _allow(block, posts.post_fault, block.house.posts, 0)
    set_choice(block, games, TAKE, best_allowed(block, program.choices[POST]))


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
