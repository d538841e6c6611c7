"""A block of 64 games of Splendor."""

from splendor_sim.games import state as layouts
from splendor_sim.games.state import COLOUR_NAMES, COLOURS, MOST_RESERVED, MOST_SEATS, SLOTS
from splendor_sim.simd.layout import Array, Byte, Layout, array
from splendor_sim.simd.values import Lanes, Mask, Wide
from splendor_sim.variants.splendor import catalogue

TOKEN_NAMES = (*COLOUR_NAMES, "gold")
TOKENS = len(TOKEN_NAMES)
GOLD = COLOURS
MOST_NOBLES = catalogue.MAX_NOBLES_DEALT
NOBLES_IN_A_SET = catalogue.MAX_NOBLES
MARKET_SLOTS = (4, 4, 4)
ENDINGS = ("points", "stalemate", "unfinished")
BY_POINTS, BY_STALEMATE, UNFINISHED = range(1, 4)
SHORT_TAKES = ("most", "when_short", "free")
MOST, WHEN_SHORT, FREE = range(3)


class Card(layouts.Card):
    cost: Array[Lanes] = array(COLOURS)


class Noble(Layout):
    number: Lanes
    points: Lanes
    waiting: Mask
    needs: Array[Lanes] = array(COLOURS)


class Player(layouts.Player):
    tokens: Array[Lanes] = array(TOKENS)
    bonus: Array[Lanes] = array(COLOURS)
    reserve: Array[Card] = array(MOST_RESERVED, used="reserve_limit")
    prize_ids: Array[Wide] = array(MOST_NOBLES, used="noble_columns")
    prize_turns: Array[Wide] = array(MOST_NOBLES, used="noble_columns")


class Turn(layouts.Turn):
    paid: Array[Lanes] = array(TOKENS)
    returned: Array[Lanes] = array(TOKENS)
    taken: Array[Lanes] = array(COLOURS)
    noble: Lanes


class Plan(layouts.Plan):
    ties: Array[Lanes] = array(TOKENS)
    target: Array[Lanes] = array(COLOURS)
    runner_up: Array[Lanes] = array(COLOURS)
    aim: Array[Lanes] = array(COLOURS)


class Features(layouts.Features):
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
    visits: Array[Lanes] = array(MOST_SEATS * COLOURS)
    """For each seat and colour, 1 + the points of a noble that such a card would bring, or 0."""


class House(layouts.House):
    nobles: int
    nobles_in_set: int
    short_take: int
    stalemate_is_draw: int
    printed_nobles: Array[layouts.PrintedCard] = array(NOBLES_IN_A_SET)
    noble_order: Array[Byte] = array(NOBLES_IN_A_SET + 1)


class Table(layouts.Table):
    supply: Array[Lanes] = array(TOKENS)
    turn: Turn
    plan: Plan
    chosen: Card
    cards: Array[Card] = array(SLOTS, used="market")
    players: Array[Player] = array(MOST_SEATS, used="players")
    features: Features
    house: House
    nobles: Array[Noble] = array(MOST_NOBLES, used="nobles")
    passes: Lanes
    """Forced passes in a row in which no noble moved."""
    last_round: Mask
    shuffled_nobles: Array[Byte] = array(NOBLES_IN_A_SET + 1)
