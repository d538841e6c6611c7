"""A turn of Splendor as a list of steps (S6), and the game's kernel for each hook."""
# ruff: noqa: F401

from splendor_sim.games import common
from splendor_sim.games import rules as shared
from splendor_sim.games.mechanics import Option, Step
from splendor_sim.games.splendor import rules
from splendor_sim.games.splendor.rules import end_turn, may_reserve, set_up, spent_tokens
from splendor_sim.games.splendor.state import TOKENS, Table
from splendor_sim.games.state import COLOURS, PAIR, TAKE
from splendor_sim.players.rule_list.splendor import choosing as policy
from splendor_sim.players.rule_list.splendor import features
from splendor_sim.players.rule_list.splendor.choosing import (
    best_take,
    make_plan,
    obtainable,
    within_reach,
)
from splendor_sim.players.rule_list.splendor.features import opponent_lacks, reward, weigh_prizes
from splendor_sim.simd.kernels import switch
from splendor_sim.variants.variant import Variant


def _actions(variant: Variant) -> list[Option]:
    colour_sets = [bits for bits in range(1, 1 << COLOURS) if bits.bit_count() <= rules.GEMS_TAKEN]
    return [
        *common.card_options(variant),
        *(Option(TAKE, bits, 3) for bits in colour_sets),
        *(Option(PAIR, colour, 3) for colour in range(COLOURS)),
        common.DECLINE,
    ]


STEPS = (
    common.START,
    Step("action", shared.always, rules.act, rules.action_fault, policy.choose_action, _actions),
    common.keep_step(rules.payment_fault, COLOURS),
    common.MOVE_CARDS,
    common.return_step(rules.return_fault, TOKENS),
    Step(
        "noble",
        rules.noble_is_due,
        rules.receive_noble,
        rules.noble_fault,
        policy.choose_noble,
        lambda variant: common.one_of(variant.rule("nobles"))(variant),
    ),
)

is_due = switch(step.is_due for step in STEPS)
fault = switch(step.fault for step in STEPS)
apply = switch(step.apply for step in STEPS)
choose = switch(step.choose for step in STEPS)
compute_features = switch(features.KERNELS)
