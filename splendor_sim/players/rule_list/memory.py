"""What a rule list adds to a block: its plans, its features and its interpreter's memory."""

from splendor_sim.games import state
from splendor_sim.games.state import MOST_DECKS, MOST_SEATS, PAIR, SLOTS, Memory, Settings
from splendor_sim.players.rule_list.interpreter.instructions import Formula, Machine
from splendor_sim.simd.layout import Address, Array, Index, Layout, Pointer, array
from splendor_sim.simd.values import Lanes, Mask, Wide

COLLECT, AIM, SECOND_AIM = range(PAIR + 1, PAIR + 4)
"""Kinds of rule, beside the kinds of option, that are only ever planned."""
NO_RULE = -1
MOST_RULES = 72
"""A file's own, the fallback, and the last resorts of its forbids."""
CARD_SCOPE = 1
FIRST_EXTRA_KERNEL = 40
"""Feature kernels from this number on are in the extra library."""


class PastAims(Layout):
    """The numbers of the cards that one seat last aimed at, or 0."""

    aim: Lanes
    second_aim: Lanes


class Plan(Memory):
    """What a rule list means to do in this turn."""

    stale: Mask
    """The turn has just begun, or someone else has chosen for the rule list."""
    kind: Lanes
    index: Lanes
    rule: Lanes
    aim_rule: Lanes
    aim_slot: Lanes
    ties: Array[Lanes]
    target: Array[Lanes]
    runner_up: Array[Lanes]
    aim: Array[Lanes]
    second_aim: Array[Lanes]
    """The costs of four cards."""
    second_aim_rule: Lanes
    second_aim_slot: Lanes
    remembered: Array[PastAims] = array(MOST_SEATS)
    """All that outlasts a turn."""


class Prospect(Layout):
    """What one card is to the seat whose turns to a win are being counted."""

    is_open: Mask
    wins: Mask
    prize_points: Lanes
    wins_in: Lanes


class Features(Layout):
    """Where each computed feature is kept. `language.words` says what they mean."""

    price: Array[Lanes] = array(SLOTS)
    missing: Array[Lanes] = array(SLOTS)
    owned: Array[Lanes] = array(SLOTS)
    cost: Array[Lanes] = array(SLOTS)
    largest_price: Array[Lanes] = array(SLOTS)
    gold_spent: Array[Lanes] = array(SLOTS)
    largest_missing: Array[Lanes] = array(SLOTS)
    turns_away: Array[Lanes] = array(SLOTS)
    unavailable: Array[Lanes] = array(SLOTS)
    demand: Array[Lanes] = array(SLOTS)
    point_demand: Array[Lanes] = array(SLOTS)
    reserved_demand: Array[Lanes] = array(SLOTS)
    gain: Array[Lanes] = array(SLOTS)
    brings_prize: Array[Lanes] = array(SLOTS)
    wins: Array[Lanes] = array(SLOTS)
    opponent_missing: Array[Lanes] = array(SLOTS)
    opponent_can_buy: Array[Lanes] = array(SLOTS)
    opponent_gain: Array[Lanes] = array(SLOTS)
    opponent_prize: Array[Lanes] = array(SLOTS)
    opponent_wins: Array[Lanes] = array(SLOTS)
    is_aim: Array[Lanes] = array(SLOTS)
    helps_aim: Array[Lanes] = array(SLOTS)
    spends_aim: Array[Lanes] = array(SLOTS)
    chance: Array[Lanes] = array(SLOTS)
    by_colour: Array[Lanes] = array(8)
    held: Array[Lanes] = array(8)
    bonus: Array[Lanes] = array(8)
    wanted: Array[Lanes] = array(8)
    wanted_next: Array[Lanes] = array(8)
    aim_wanted: Array[Lanes] = array(8)
    token_demand: Array[Lanes] = array(8)
    near_demand: Array[Lanes] = array(8)
    opponent_wanted: Array[Lanes] = array(8)
    opponent_held: Array[Lanes] = array(8)
    kinds_wanted: Lanes
    target_missing: Lanes
    aim_missing: Lanes
    my_tokens: Lanes
    token_room: Lanes
    points_needed: Lanes
    kinds_available: Lanes
    main_colour: Lanes
    opponent_points: Lanes
    opponent_cards: Wide
    opponent_can_win: Lanes
    seat: Lanes
    taken_already: int
    """Token features are for one more token, after this many of its kind."""

    # Those of the extra library.
    is_second_aim: Array[Lanes] = array(SLOTS)
    helps_second_aim: Array[Lanes] = array(SLOTS)
    spends_second_aim: Array[Lanes] = array(SLOTS)
    was_aim: Array[Lanes] = array(SLOTS)
    was_second_aim: Array[Lanes] = array(SLOTS)
    cost_colour: Array[Lanes] = array(SLOTS)
    partner_points: Array[Lanes] = array(SLOTS)
    wins_in: Array[Lanes] = array(SLOTS)
    opponent_wins_in: Array[Lanes] = array(SLOTS)
    wins_for_opponent: Array[Lanes] = array(SLOTS)
    next_points: Array[Lanes] = array(SLOTS)
    opponent_price: Array[Lanes] = array(SLOTS)
    opponent_turns_away: Array[Lanes] = array(SLOTS)
    opponent_reserved_demand: Array[Lanes] = array(SLOTS)
    second_aim_wanted: Array[Lanes] = array(8)
    opponent_hand: Array[Lanes] = array(8)
    opponent_bonus: Array[Lanes] = array(8)
    opponent_reserve_wanted: Array[Lanes] = array(8)
    second_aim_missing: Lanes
    aim_colour: Lanes
    second_aim_colour: Lanes
    turns_to_win: Lanes
    opponent_turns_to_win: Lanes
    opponent_next_points: Lanes
    opponent_main_colour: Lanes
    opponent_reserved: Lanes
    opponent_reserve_points: Lanes
    opponent_reserve_missing: Lanes
    prospects: Array[Prospect] = array(SLOTS)
    open_points: Array[Lanes] = array(SLOTS)
    """The points of each card for which the mover lacks at most tokens."""


class ExtraCall(Layout):
    """How the interpreter has the extra library compute a feature."""

    entry: Address
    kernel: int


class Constants(Settings):
    """Features that never change, and the sizes of the scopes."""

    levels: Array[Lanes] = array(MOST_DECKS)
    in_reserve: Array[Lanes] = array(SLOTS)
    is_gold: Array[Lanes] = array(8)
    seats: Lanes
    has_privileges: int
    scope_sizes: Array[Index] = array(8)


class Rule(Layout):
    kind: Index
    when: Formula
    best: Formula


class Program(Layout):
    """A rule list, compiled."""

    rule_count: int
    uses_runner_up: int
    rules: Array[Rule] = array(MOST_RULES)
    choices: Array[Formula] = array(16)


class Block(state.Block):
    plan: Plan
    features: Features
    marked: Array[Mask] = array(SLOTS)
    offered: Array[Mask] = array(SLOTS)
    affordable: Array[Mask] = array(SLOTS)
    unaffordable: Array[Mask] = array(SLOTS)
    extra_call: ExtraCall
    constants: Constants
    machine: Machine


MOST_FORBIDS = 5
"""One for each kind of move that can be forbidden."""


class Forbid(Layout):
    """The options of one kind at one step are forbidden where their row of `when` is true."""

    step: Index
    kind: Index
    when: Pointer[Formula]


class Extras(Layout):
    """The settings that the extra library is called with, for one strategy."""

    choose: Address
    judge: Address
    """Two entries of the rule lists' own library."""
    features: Address
    """An entry of the extra library."""
    program: Address
    remembers_aims: int
    action_step: int
    forbidden_steps: int
    """Bit n is set if an option of step n can be forbidden."""
    forbid_count: int
    forbids: Array[Forbid] = array(MOST_FORBIDS)
