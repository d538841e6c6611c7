"""Duel's kernel for each of `extras.hooks`."""

from splendor_sim.games.duel.rules import action_fault
from splendor_sim.games.duel.state import GOLD, REPLENISH_STEP
from splendor_sim.games.duel.tokens import plain_count
from splendor_sim.games.rules import has_room_to_reserve, on_offer
from splendor_sim.games.state import BLIND, BUY, RESERVE
from splendor_sim.players.rule_list.duel.memory import Block
from splendor_sim.players.rule_list.extras.memory import Extras
from splendor_sim.players.rule_list.extras.permitting import permit_options
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.values import Mask, flags, some


@kernel
def declining_corners(block: Block, extras: Extras) -> Mask:
    """Taking a line is never forbidden, so only a board with no line can corner a player."""
    bare = block.deciding & (plain_count(block.supply) == 0)
    if block.step != REPLENISH_STEP or not some(bare):
        return flags(False)
    permit_options(block, extras, extras.action_step)
    actions = block.house.option_lists[extras.action_step]
    can_act = would_reserve = flags(False)
    for number in range(actions.count):
        option, permitted = actions.options[number], block.machine.allowed[number]
        if option.kind == RESERVE:
            would_reserve |= permitted & on_offer(block, option.index)
        elif option.kind == BLIND:
            would_reserve |= permitted & (block.deck_sizes[option.index] > 0)
        elif option.kind != BUY:
            continue
        can_act |= permitted & (action_fault(block, option.kind, option.index) == 0)
    gold_helps = (block.bag[GOLD] > 0) & would_reserve & has_room_to_reserve(block)
    return bare & ~can_act & ((plain_count(block.bag) > 0) | gold_helps)
