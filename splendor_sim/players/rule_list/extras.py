"""The extra library: forbidding options, remembering aims, and the rarer features.

Only some strategies need it, so it is compiled apart, on first use.
"""

from splendor_sim.games.rules import find_faults, mover, set_choice
from splendor_sim.games.state import COLOUR_COUNT, PASS, TAKE
from splendor_sim.players.rule_list import hooks
from splendor_sim.players.rule_list.extra_features import forget_aims, remember_aims
from splendor_sim.players.rule_list.interpreter.picking import holds
from splendor_sim.players.rule_list.memory import Block, ExtraCall, Extras
from splendor_sim.players.rule_list.planning import price_cards
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import call
from splendor_sim.simd.values import Mask, flags, some, where

FIRST_CHOICE = 1
"""The step after the one that starts a turn."""
FORBIDDEN = 127
"""The fault of a forbidden option. No rule of a game has this number."""


@routine
def choose(block: Block, extras: Extras) -> None:
    """Makes a rule list's choice, then applies its forbids and remembers its aims."""
    block.extra_call.entry = extras.features
    call(extras.choose, block, extras.program)
    # The rules obey the forbids as they plan, which is enough if no choice comes before the action.
    if extras.action_step > FIRST_CHOICE and extras.forbidden_steps >> block.step & 1:
        _obey_forbids(block, extras)
    if extras.remembers_aims and block.step == 0:
        forget_aims(block, block.deciding & (mover(block).turns == 0))
    elif extras.remembers_aims and block.step == extras.action_step:
        remember_aims(block, block.deciding)


@routine
def features(block: Block, request: ExtraCall) -> None:
    hooks.compute_extra_features(request.kernel, block)


@routine
def restrict(block: Block, extras: Extras) -> None:
    """Adds the forbidden options to `block.faults`, for a player that has no rules."""
    if extras.forbidden_steps >> block.step & 1:
        block.extra_call.entry, ties = extras.features, block.plan.ties
        for colour in range(COLOUR_COUNT):
            ties[colour] = where(block.deciding, -colour, ties[colour])
        _permit_step(block, extras)
        bound = block.deciding & _has_a_way_out(block)
        for number in range(block.house.option_lists[block.step].count):
            forbidden = bound & ~block.machine.allowed[number] & (block.faults[number] == 0)
            block.faults[number] = where(forbidden, FORBIDDEN, block.faults[number])


@routine
def _permit_step(block: Block, extras: Extras) -> None:
    """As `permit_options`, with declining forbidden where it would force a forbidden action."""
    cornered = hooks.declining_corners(block, extras)
    permit_options(block, extras, block.step)
    # A step that can be declined has that as its last option.
    block.machine.allowed[block.house.option_lists[block.step].count - 1] &= ~cornered


@routine
def _has_a_way_out(block: Block) -> Mask:
    """Where some option is both permitted and legal."""
    found = flags(False)
    for number in range(block.house.option_lists[block.step].count):
        found |= block.machine.allowed[number] & (block.faults[number] == 0)
    return found


@kernel
def _obey_forbids(block: Block, extras: Extras) -> None:
    """Replaces a forbidden choice. A step before the action can change what is forbidden.

    Those steps can only be taken or declined, so a forbidden choice there becomes the other.
    """
    _permit_step(block, extras)
    overruled = block.deciding & _chose_forbidden(block)
    if not some(overruled):
        return
    find_faults(block, block.step)
    overruled &= _has_a_way_out(block)
    block.plan.stale |= overruled
    if block.step != extras.action_step:
        set_choice(block, overruled, where(block.progress.kind == PASS, TAKE, PASS), 0)
    elif some(overruled):
        call(extras.choose, block, extras.program)


@kernel
def _chose_forbidden(block: Block) -> Mask:
    listed, progress, found = block.house.option_lists[block.step], block.progress, flags(False)
    for number in range(listed.count):
        forbidden = ~block.machine.allowed[number]
        if some(forbidden):
            option = listed.options[number]
            found |= forbidden & (progress.kind == option.kind) & (progress.index == option.index)
    return found


ENTRIES = (choose, features, restrict)


@routine
def permit_options(block: Block, extras: Extras, step: int) -> None:
    """Marks in `machine.allowed` the options of a step that are not forbidden, legal or not."""
    listed, permitted = block.house.option_lists[step], block.machine.allowed
    for number in range(listed.count):
        permitted[number] = True
    priced = False
    for nth in range(extras.forbid_count):
        forbid = extras.forbids[nth]
        if forbid.step != step:
            continue
        if not priced:
            price_cards(block)
            priced = True
        call(extras.judge, block, forbid.when)
        for number in range(listed.count):
            option = listed.options[number]
            if option.kind == forbid.kind:
                permitted[number] = ~holds(block, forbid.when[0], option.index)
