"""Duel's kernel for each of `rule_list.hooks`."""
# ruff: noqa: F401

from splendor_sim.games.duel.turn import STEPS
from splendor_sim.players.rule_list import planning
from splendor_sim.players.rule_list.duel import choosing
from splendor_sim.players.rule_list.duel.choosing import (
    best_take,
    make_plan,
    obtainable,
    within_reach,
)
from splendor_sim.players.rule_list.duel.features import (
    KERNELS,
    opponent_lacks,
    reward,
    weigh_prizes,
)
from splendor_sim.players.rule_list.duel.memory import Block
from splendor_sim.players.rule_list.features import compute_features
from splendor_sim.simd.kernels import switch

_CHOICES = {
    "keep": planning.choose_keep,
    "return": planning.choose_return,
    "privilege": choosing.choose_privilege,
    "replenish": choosing.choose_replenish,
    "action": choosing.choose_action,
    "gold": choosing.choose_gold,
    "joker": choosing.choose_joker,
    "take_token": choosing.choose_token_cell,
    "steal": choosing.choose_steal,
    "royal": choosing.choose_royal,
}

choose_option = switch(_CHOICES.get(step.name, planning.forget_plan) for step in STEPS)
compute_common_features = switch(KERNELS)
