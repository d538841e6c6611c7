"""Splendor's kernel for each of `rule_list.hooks`."""
# ruff: noqa: F401

from splendor_sim.games.splendor.turn import STEPS
from splendor_sim.players.rule_list import planning
from splendor_sim.players.rule_list.features import compute_features
from splendor_sim.players.rule_list.splendor import choosing
from splendor_sim.players.rule_list.splendor.choosing import (
    best_take,
    make_plan,
    obtainable,
    within_reach,
)
from splendor_sim.players.rule_list.splendor.features import (
    KERNELS,
    opponent_lacks,
    reward,
    weigh_prizes,
)
from splendor_sim.players.rule_list.splendor.memory import Block
from splendor_sim.simd.kernels import switch

_CHOICES = {
    "keep": planning.choose_keep,
    "return": planning.choose_return,
    "action": choosing.choose_action,
    "noble": choosing.choose_noble,
}

choose_option = switch(_CHOICES.get(step.name, planning.forget_plan) for step in STEPS)
compute_common_features = switch(KERNELS)
