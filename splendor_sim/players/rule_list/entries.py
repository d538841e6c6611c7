"""The rule list's functions that the loop and Python call."""

from splendor_sim.engine.forking import nth_block
from splendor_sim.games.rules import take_seat
from splendor_sim.games.state import PLAYING
from splendor_sim.players.rule_list import hooks
from splendor_sim.players.rule_list.interpreter.instructions import Formula
from splendor_sim.players.rule_list.interpreter.machine import evaluate, run_features
from splendor_sim.players.rule_list.memory import CARD_SCOPE, Block, Program
from splendor_sim.players.rule_list.planning import price_cards
from splendor_sim.simd.kernels import routine
from splendor_sim.simd.layout import Layout
from splendor_sim.simd.values import some


class FeatureRequest(Layout):
    blocks: int
    seat: int
    kernels: int
    """Bit n is set if feature kernel n is to run."""


@routine
def choose(block: Block, program: Program) -> None:
    """Makes a rule list's choice for `block.step`, planning its turn first if need be."""
    progress, plan = block.progress, block.plan
    block.constants.scope_sizes[CARD_SCOPE] = block.slots
    # Planning costs the same for one lane as for all, so lanes at later steps are planned now too.
    in_turn = (progress.seat == block.seat) & (progress.status == PLAYING) & (progress.step > 0)
    stale = plan.stale & in_turn
    if block.step > 0 and some(stale):
        hooks.make_plan(block, program, stale)
        plan.stale &= ~stale
    hooks.choose_option(block.step, block, program, block.deciding)


@routine
def features(blocks: Block, request: FeatureRequest) -> None:
    """Computes a seat's prices and some other features, for all its slots."""
    for number in range(request.blocks):
        block = nth_block(blocks, number)
        take_seat(block, request.seat)
        block.slots = block.house.slots
        price_cards(block)
        run_features(block, request.kernels)


@routine
def judge(block: Block, formula: Formula) -> None:
    """Evaluates a formula for the extra library. The cards must have been priced."""
    block.constants.scope_sizes[CARD_SCOPE] = block.slots
    evaluate(block, formula)


ENTRIES = (choose, features, judge)
