"""A turn of Splendor as a list of steps (S6), and the game's kernel for each hook."""
# ruff: noqa: F401

from typing import TYPE_CHECKING

from splendor_sim.games import steps
from splendor_sim.games.splendor import rules
from splendor_sim.games.splendor.rewards import reward, weigh_rewards
from splendor_sim.games.splendor.rules import end_turn, may_reserve, set_up, spent_tokens
from splendor_sim.games.splendor.state import TOKENS, Block
from splendor_sim.games.state import COLOUR_COUNT, PAIR, TAKE
from splendor_sim.games.steps import Option, RecordKey, Step, Words
from splendor_sim.simd.kernels import switch

if TYPE_CHECKING:
    from splendor_sim.variants.variant import Variant


def actions(variant: "Variant") -> list[Option]:
    colour_sets = [
        bits for bits in range(1, 1 << COLOUR_COUNT) if bits.bit_count() <= rules.GEMS_TAKEN
    ]
    return [
        *steps.card_options(variant),
        *(Option(TAKE, bits, 3) for bits in colour_sets),
        *(Option(PAIR, colour, 3) for colour in range(COLOUR_COUNT)),
        steps.DECLINE,
    ]


NOBLE = Step(
    "noble",
    rules.noble_is_due,
    rules.receive_noble,
    rules.noble_fault,
    lambda variant: steps.one_of(variant.rule("nobles"))(variant),
    picks="noble",
    slots="nobles.number",
    key=RecordKey("noble", 16, "turn.noble"),
    words=Words(
        option="receive {}",
        typed="noble 4 white, 4 blue",
        spellings=r"(?:(?:receives?|gets?)\s+(?:the\s+|a\s+)?)?nobles?",
        prompt="Which noble (such as 4 white, 4 blue)",
        due="a noble has been earned",
        refusal="{} has gone, or has not been earned",
    ),
)
STEPS = (
    steps.START,
    steps.action_step(rules.act, rules.action_fault, actions, rule=6),
    steps.keep_step(rules.payment_fault, COLOUR_COUNT, rule=13),
    steps.MOVE_CARDS,
    steps.return_step(rules.return_fault, TOKENS, rule=15),
    NOBLE,
)

is_due = switch(step.is_due for step in STEPS)
fault = switch(step.fault for step in STEPS)
apply = switch(step.apply for step in STEPS)
