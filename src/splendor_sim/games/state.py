"""What every game keeps for a block of 64 games. Each game extends these layouts."""

from typing import Any

from splendor_sim.players.rule_list.interpreter.instructions import MOST_OPTIONS, Formula, Machine
from splendor_sim.simd.layout import Array, Byte, Index, Key, Layout, Short, WholeRows, array
from splendor_sim.simd.values import WIDTH, Lanes, Mask, Wide, Words
from splendor_sim.variants import catalogue
from splendor_sim.variants import limits as common_catalogue

COLOUR_NAMES = catalogue.COLOURS
COLOURS = len(COLOUR_NAMES)
LEVELS = len(catalogue.LEVELS)
MARKET = 12
MOST_RESERVED = common_catalogue.MAX_RESERVED
SLOTS = MARKET + MOST_RESERVED
"""The cards on offer to a player: the market, then their own reserve."""
COST_ROW = 5
"""Where its cost starts among the rows of a card."""
MOST_CARDS = common_catalogue.MAX_CARDS
NO_PLACE = MOST_CARDS
"""What an empty deck draws from: a place in `Secrets.cards` that always holds 0."""
MOST_SEATS = 4
MOST_STEPS = 16
MOST_RULES = 72
WHOLE_WIN = 12
"""Win shares are counted in twelfths, so that sums of them are exact."""

IDLE, PLAYING, WAITING, DECIDED = range(4)
"""A lane is WAITING while Python is asked for a choice, and DECIDED once it has one."""
PASS, BUY, RESERVE, BLIND, TAKE, PAIR, COLLECT, AIM = range(8)
"""The kinds of choice. COLLECT and AIM are only ever planned."""
NO_RULE = -1
CARD_SCOPE = 1


class Card(Layout):
    """All zeros is an empty slot."""

    hidden: Mask
    number: Lanes
    """From 1, in the order of the cards' ids; unsigned."""
    level: Lanes
    points: Lanes
    colour: Lanes
    cost: Array[Lanes]


class Player(Layout):
    tokens: Array[Lanes]
    """One more than a cost has: gold comes last."""
    bonus: Array[Lanes]
    points: Lanes
    reserved: Lanes
    prizes: Lanes
    twelfths: Lanes
    by_level: Array[Lanes] = array(LEVELS)
    cards: Wide
    turns: Wide
    reserves: Wide
    reserve: Array[Any]
    prize_ids: Array[Wide]
    prize_turns: Array[Wide]


class Progress(Layout):
    status: Lanes
    seat: Lanes
    step: Lanes
    ending: Lanes
    """From 1, in the order of the game's endings; 0 while it goes on."""
    moves: Wide
    kind: Lanes
    index: Lanes
    """With `kind`, the choice about to be applied."""
    replan: Mask


class Turn(Layout):
    """What has happened so far in this turn."""

    action: Lanes
    slot: Lanes
    card: Lanes
    revealed: Lanes
    choices: Lanes
    paid: Array[Lanes]
    returned: Array[Lanes]


class Plan(Layout):
    """What a rule list means to do in this turn."""

    kind: Lanes
    index: Lanes
    rule: Lanes
    aim_rule: Lanes
    aim_slot: Lanes
    ties: Array[Lanes]
    target: Array[Lanes]
    runner_up: Array[Lanes]
    aim: Array[Lanes]
    """The costs of three cards."""


class Features(Layout):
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


class Secrets(WholeRows):
    """What no player knows about one game."""

    bag_key: Key
    ticket: int
    """Which of the job's games this is."""
    sizes: Array[Byte] = array(LEVELS)
    cards: Array[Byte] = array(MOST_CARDS + 1)
    """The undrawn cards of each level, from `house.deck_starts` on, in no order."""


class Pick(Layout):
    """The card about to be drawn. Places are in `Secrets.cards`, and unsigned."""

    level: Lanes
    left: Lanes
    place: Lanes
    top: Lanes


class PrintedCard(Layout):
    rows: Array[Byte] = array(16)


class Option(Layout):
    kind: Byte
    index: Byte
    group: Byte


class Menu(Layout):
    count: Index
    options: Array[Option] = array(MOST_OPTIONS)


class House(Layout):
    """What is the same in all the games of a block, and never changes."""

    printed: Array[PrintedCard] = array(MOST_CARDS + 1)
    players: int
    max_turns: int
    target_points: int
    token_limit: int
    reserve_limit: int
    has_privileges: int
    steps: int
    secret_rows: int
    """How much of `Secrets` these decks fill."""
    stacked: int
    """If set, nothing is shuffled: Python puts each card or token where it will be drawn."""
    banned_card: Array[Index] = array(MOST_SEATS)
    void_prize: Array[Index] = array(MOST_SEATS)
    """Each seat's handicap, by number; 0 for none."""
    deck_starts: Array[Index] = array(LEVELS)
    level_starts: Array[Byte] = array(LEVELS)
    sizes_when_dealt: Array[Byte] = array(MARKET)
    tops_when_dealt: Array[Byte] = array(MARKET)
    sizes_after_deal: Array[Byte] = array(LEVELS)
    prize_ids: Array[Short] = array(64)
    menus: Array[Menu] = array(MOST_STEPS)
    counting: Array[Lanes] = array(SLOTS)
    """Row n holds n."""
    levels: Array[Lanes] = array(LEVELS)
    in_reserve: Array[Lanes] = array(SLOTS)
    is_gold: Array[Lanes] = array(8)
    seats: Lanes


class Rule(Layout):
    kind: Index
    when: Formula
    best: Formula


class Program(Layout):
    """A rule list, compiled."""

    rule_count: int
    """0 for the player that chooses at random."""
    uses_runner_up: int
    rules: Array[Rule] = array(MOST_RULES)
    choices: Array[Formula] = array(16)


class Table(Layout):
    progress: Progress
    supply: Array[Lanes]
    """The tokens that can be taken: in the bank, or on the board."""
    deck_sizes: Array[Lanes] = array(LEVELS)
    turn: Turn
    plan: Plan
    chosen: Card
    """The card being bought."""
    cards: Array[Any]
    players: Array[Any]
    features: Features
    key: Array[Words] = array(2)
    """The two halves of the game's key, for the random numbers that are drawn in all lanes."""
    picks: Array[Byte] = array(MARKET)
    pick: Pick
    marked: Array[Mask] = array(SLOTS)
    offered: Array[Mask] = array(SLOTS)
    affordable: Array[Mask] = array(SLOTS)
    unaffordable: Array[Mask] = array(SLOTS)
    secrets: Array[Secrets] = array(WIDTH)
    house: House
    faults: Array[Lanes] = array(MOST_OPTIONS)
    machine: Machine
