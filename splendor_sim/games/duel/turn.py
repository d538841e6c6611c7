"""A turn of Duel as a list of steps (D7), and the game's kernel for each hook."""
# ruff: noqa: F401

from splendor_sim.games import rules as shared
from splendor_sim.games import steps
from splendor_sim.games.duel import rules, tokens
from splendor_sim.games.duel.board import CELLS, LINE_COUNT
from splendor_sim.games.duel.rules import end_turn, may_reserve
from splendor_sim.games.duel.state import PLAIN, TOKENS, Block
from splendor_sim.games.duel.tokens import set_up, spent_tokens
from splendor_sim.games.state import COLOUR_COUNT, TAKE
from splendor_sim.games.steps import Option, Step
from splendor_sim.simd.kernels import switch
from splendor_sim.variants.variant import Variant


def _actions(variant: Variant) -> list[Option]:
    lines = (Option(TAKE, line, 3) for line in range(LINE_COUNT))
    return [*steps.card_options(variant), *lines, steps.DECLINE]


STEPS = (
    steps.START,
    Step(
        "privilege",
        tokens.could_spend_privilege,
        tokens.spend_privilege,
        tokens.privilege_fault,
        steps.one_of(CELLS, or_none=True),
    ),
    Step(
        "replenish",
        tokens.could_replenish,
        tokens.replenish,
        rules.replenish_fault,
        steps.one_of(1, or_none=True),
    ),
    Step("action", shared.always, rules.act, rules.action_fault, _actions),
    Step(
        "gold",
        tokens.owes_gold,
        tokens.take_gold,
        tokens.gold_fault,
        steps.one_of(CELLS),
    ),
    steps.keep_step(rules.payment_fault, PLAIN),
    steps.MOVE_CARDS,
    Step(
        "joker",
        rules.bought_joker,
        rules.colour_joker,
        rules.joker_fault,
        steps.one_of(COLOUR_COUNT),
    ),
    Step(
        "take_token",
        rules.could_take_token,
        rules.take_token,
        rules.take_token_fault,
        steps.one_of(CELLS),
    ),
    Step(
        "steal",
        rules.could_steal,
        rules.steal,
        rules.steal_fault,
        steps.one_of(TOKENS),
    ),
    Step(
        "royal",
        rules.royal_is_due,
        rules.take_royal,
        rules.royal_fault,
        lambda variant: steps.one_of(len(variant.components("royals")))(variant),
    ),
    steps.return_step(rules.return_fault, TOKENS),
)

is_due = switch(step.is_due for step in STEPS)
fault = switch(step.fault for step in STEPS)
apply = switch(step.apply for step in STEPS)
