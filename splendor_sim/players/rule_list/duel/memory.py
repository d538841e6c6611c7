"""What a rule list adds to a block of Duel."""

from splendor_sim.games.duel import state
from splendor_sim.games.duel.board import CELLS, LINE_COUNT
from splendor_sim.games.duel.state import LONGEST_LINE, MOST_ROYALS, PLAIN, TOKENS
from splendor_sim.games.state import SLOTS
from splendor_sim.players.rule_list import memory
from splendor_sim.simd.layout import Array, Layout, array
from splendor_sim.simd.values import Lanes


class Plan(memory.Plan):
    ties: Array[Lanes] = array(TOKENS)
    target: Array[Lanes] = array(PLAIN)
    runner_up: Array[Lanes] = array(PLAIN)
    aim: Array[Lanes] = array(PLAIN)
    second_aim: Array[Lanes] = array(PLAIN)
    buying: Array[Lanes] = array(PLAIN)
    """The cost of the card to buy, which privileges may have to make up."""


class Worths(Layout):
    """What the first, second and third token of a kind in one line is worth."""

    nth: Array[Lanes] = array(LONGEST_LINE)


class Features(memory.Features):
    colour_points: Array[Lanes] = array(SLOTS)
    off_board: Array[Lanes] = array(SLOTS)
    token_colour_points: Array[Lanes] = array(TOKENS)
    my_colour_points: Lanes
    best_colour: Lanes
    crowns_needed: Lanes
    colour_needed: Lanes
    next_royal: Lanes
    royals_left: Lanes
    board_tokens: Lanes
    bag_tokens: Lanes
    opponent_crowns: Lanes
    opponent_privileges: Lanes
    opponent_tokens: Lanes
    opponent_colour_points: Lanes
    opponent_points_needed: Lanes
    opponent_crowns_needed: Lanes
    opponent_colour_needed: Lanes
    board_wanted: Lanes
    bag_wanted: Lanes
    collecting: Lanes
    royal_wins: Array[Lanes] = array(MOST_ROYALS)
    neighbours: Array[Lanes] = array(CELLS)
    plain_across: Array[Lanes] = array(CELLS)
    """The gems and pearls in each cell and in those to its left and right."""
    same_neighbours: Array[Lanes] = array(CELLS)
    token_worths: Array[Worths] = array(PLAIN)
    token_counts: Array[Worths] = array(PLAIN)
    cells: Array[Worths] = array(CELLS)
    worth: Array[Lanes] = array(LINE_COUNT)
    gives_privilege: Array[Lanes] = array(LINE_COUNT)
    useful: Array[Lanes] = array(LINE_COUNT)
    pearls: Array[Lanes] = array(LINE_COUNT)
    colour_points_with: Array[Lanes] = array(SLOTS)
    """A seat's points in each card's colour, once it had bought that card."""
    most_crowns: Lanes
    most_in_a_colour: Lanes
    """The most crowns on a card on offer to that seat, and the most points on one with a bonus."""
    bonus_demand: Array[Lanes] = array(TOKENS)
    token_point_demand: Array[Lanes] = array(TOKENS)
    joker_demand: Lanes
    joker_point_demand: Lanes
    joker_helps_aim: Lanes


class Constants(memory.Constants):
    is_pearl: Array[Lanes] = array(TOKENS)
    cell_rows: Array[Lanes] = array(CELLS)
    cell_columns: Array[Lanes] = array(CELLS)
    cell_steps: Array[Lanes] = array(CELLS)
    line_sizes: Array[Lanes] = array(LINE_COUNT)


class Block(state.Block, memory.Block):
    plan: Plan
    features: Features
    constants: Constants
