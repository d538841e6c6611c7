"""Which options a strategy's forbids permit."""

from splendor_sim.players.rule_list.extras.memory import Extras
from splendor_sim.players.rule_list.interpreter.picking import holds
from splendor_sim.players.rule_list.memory import Block
from splendor_sim.players.rule_list.planning import price_cards
from splendor_sim.simd.kernels import routine
from splendor_sim.simd.layout import call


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
