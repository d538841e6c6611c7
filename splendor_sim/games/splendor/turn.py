"""A turn of Splendor as a list of steps (S6), and the game's kernel for each hook."""
# ruff: noqa: F401

from splendor_sim.games import rules as shared
from splendor_sim.games import steps
from splendor_sim.games.splendor import rules
from splendor_sim.games.splendor.rules import end_turn, may_reserve, set_up, spent_tokens
from splendor_sim.games.splendor.state import TOKENS, Block
from splendor_sim.games.state import COLOUR_COUNT, PAIR, TAKE
from splendor_sim.games.steps import Option, Step
from splendor_sim.simd.kernels import switch
from splendor_sim.variants.variant import Variant


def _actions(variant: Variant) -> list[Option]:
    colour_sets = [
        bits for bits in range(1, 1 << COLOUR_COUNT) if bits.bit_count() <= rules.GEMS_TAKEN
    ]
    return [
        *steps.card_options(variant),
        *(Option(TAKE, bits, 3) for bits in colour_sets),
        *(Option(PAIR, colour, 3) for colour in range(COLOUR_COUNT)),
        steps.DECLINE,
    ]


STEPS = (
    steps.START,
    Step("action", shared.always, rules.act, rules.action_fault, _actions),
    steps.keep_step(rules.payment_fault, COLOUR_COUNT),
    steps.MOVE_CARDS,
    steps.return_step(rules.return_fault, TOKENS),
    Step(
        "noble",
        rules.noble_is_due,
        rules.receive_noble,
        rules.noble_fault,
        lambda variant: steps.one_of(variant.rule("nobles"))(variant),
    ),
)

is_due = switch(step.is_due for step in STEPS)
fault = switch(step.fault for step in STEPS)
apply = switch(step.apply for step in STEPS)
