"""What a rule list adds to a block of Splendor."""

from splendor_sim.games.splendor import state
from splendor_sim.games.splendor.state import MOST_NOBLES, TOKENS
from splendor_sim.games.state import COLOUR_COUNT, MOST_SEATS, SLOTS
from splendor_sim.players.rule_list import memory
from splendor_sim.simd.layout import Array, Numbers, array
from splendor_sim.simd.values import Lanes


class Plan(memory.Plan):
    ties: Array[Lanes] = array(TOKENS)
    target: Array[Lanes] = array(COLOUR_COUNT)
    runner_up: Array[Lanes] = array(COLOUR_COUNT)
    aim: Array[Lanes] = array(COLOUR_COUNT)
    second_aim: Array[Lanes] = array(COLOUR_COUNT)


class Features(memory.Features):
    noble_want: Array[Lanes] = array(SLOTS)
    noble_distance: Array[Lanes] = array(SLOTS)
    noble_pull: Array[Lanes] = array(SLOTS)
    colour_want: Array[Lanes] = array(TOKENS)
    colour_distance: Array[Lanes] = array(TOKENS)
    colour_pull: Array[Lanes] = array(TOKENS)
    opponent_distance: Array[Lanes] = array(MOST_NOBLES)
    nearest_noble: Lanes
    nobles_left: Lanes
    last_round: Lanes
    visits: Array[Lanes] = array(MOST_SEATS * COLOUR_COUNT)
    """For each seat and colour, 1 + the points of a noble that such a card would bring, or 0."""
    opponent_noble_distance: Array[Lanes] = array(SLOTS)
    opponent_nearest_noble: Lanes


class Block(state.Block, memory.Block):
    plan: Plan
    features: Features


def fill_constants(constants: Numbers) -> None:
    """Splendor has only those that the games share."""
