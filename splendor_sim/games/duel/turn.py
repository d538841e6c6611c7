"""A turn of Duel as a list of steps (D7), and the game's kernel for each hook."""
# ruff: noqa: F401

from typing import TYPE_CHECKING

from splendor_sim.games import steps
from splendor_sim.games.duel import rules, tokens
from splendor_sim.games.duel.board import CELLS, LINE_COUNT
from splendor_sim.games.duel.rewards import reward, weigh_rewards
from splendor_sim.games.duel.rules import end_turn, may_own, may_reserve
from splendor_sim.games.duel.state import (
    LONGEST_LINE,
    MOST_STEALS,
    PLAIN,
    PRIVILEGES,
    ROYALS_EACH,
    TOKENS,
    Block,
)
from splendor_sim.games.duel.tokens import set_up, spent_tokens
from splendor_sim.games.state import COLOUR_COUNT, TAKE
from splendor_sim.games.steps import Option, RecordKey, Step, Words
from splendor_sim.simd.kernels import switch

if TYPE_CHECKING:
    from splendor_sim.variants.variant import Variant


def _actions(variant: "Variant") -> list[Option]:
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
        default=steps.DECLINE,
        picks="cell",
        key=RecordKey(
            "privileges", 8, "turn.privilege_cells", PRIVILEGES, "privilege_cell", "list"
        ),
        words=Words(
            option="spend a privilege on {}",
            typed="privilege c3",
            spellings=r"(?:(?:spends?|spent|uses?)\s+(?:(?:an?|\d)\s+)?)?"
            r"(?:privileges?|priv|scrolls?)(?:\s+(?:on|for))?",
            declined="spend no more privileges",
            in_move="spend {count} privilege{s} on {}",
            refusal="spends a privilege on {}, which has no plain token",
        ),
    ),
    Step(
        "replenish",
        tokens.could_replenish,
        tokens.replenish,
        rules.replenish_fault,
        steps.one_of(1, or_none=True),
        default=steps.DECLINE,
        key=RecordKey("replenished", 9),
        words=Words(
            option="replenish the board",
            typed="replenish",
            spellings=r"(?:replenish(?:es|ed)?|refill(?:s|ed)?)(?:\s+the\s+board)?",
            declined="do not replenish the board",
        ),
    ),
    steps.action_step(rules.act, rules.action_fault, _actions, rule=7),
    Step(
        "gold",
        tokens.owes_gold,
        tokens.take_gold,
        tokens.gold_fault,
        steps.one_of(CELLS),
        picks="cell",
        # A turn that takes a line keeps its cells in the same place.
        key=RecordKey("cells", 13, "turn.cells", LONGEST_LINE, "cell", "list"),
        words=Words(
            option="take {} with the reserved card",
            typed="gold c3",
            prompt="Which gold (such as c3)",
            in_move=", with {}",
            due="a reserve takes one gold",
            refusal="there is no gold at {}",
        ),
    ),
    steps.keep_step(rules.payment_fault, PLAIN, rule=17),
    steps.MOVE_CARDS,
    Step(
        "joker",
        rules.bought_joker,
        rules.colour_joker,
        rules.joker_fault,
        steps.one_of(COLOUR_COUNT),
        picks="colour",
        key=RecordKey("joker", 19, "turn.joker"),
        words=Words(
            option="give the joker a bonus of 1 {}",
            typed="as red",
            prompt="The joker's colour",
            in_move="make it {}",
            due="a joker must be given a colour",
            refusal="the joker is made {}, in which the player has no bonus",
        ),
    ),
    Step(
        "take_token",
        rules.could_take_token,
        rules.take_token,
        rules.take_token_fault,
        steps.one_of(CELLS),
        picks="cell",
        key=RecordKey("ability_cell", 20, "turn.ability_cell"),
        words=Words(
            option="take {} by the card's ability",
            typed="take c3",
            prompt="Which gem the card takes (such as c3)",
            in_move="take {}",
            due="the card takes a gem from the board",
            refusal="there is no gem of the card's colour at {}",
            ability="take_token",
        ),
    ),
    Step(
        "steal",
        rules.could_steal,
        rules.steal,
        rules.steal_fault,
        steps.one_of(TOKENS),
        picks="token",
        key=RecordKey("stolen", 20, "turn.stolen", MOST_STEALS),
        words=Words(
            option="steal {}",
            typed="steal red",
            spellings="steals?|stole",
            prompt="The colour to steal",
            due="a token must be stolen",
            refusal="steals {}, which is not a plain token that the opponent holds",
            ability="steal_token",
        ),
    ),
    Step(
        "royal",
        rules.royal_is_due,
        rules.take_royal,
        rules.royal_fault,
        lambda variant: steps.one_of(len(variant.components("royals")))(variant),
        picks="royal",
        key=RecordKey("royal", 21, "turn.royals", ROYALS_EACH),
        words=Words(
            option="choose {}",
            typed="royal 3 points",
            spellings="royals?",
            prompt="Which royal (such as 3 points)",
            due="a royal card has been earned",
            refusal="{} has already been taken",
        ),
    ),
    steps.return_step(rules.return_fault, TOKENS, rule=23),
)

is_due = switch(step.is_due for step in STEPS)
fault = switch(step.fault for step in STEPS)
apply = switch(step.apply for step in STEPS)
