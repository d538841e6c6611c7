"""A block of 64 games of Splendor."""

from splendor_sim.games import state as shared
from splendor_sim.games.state import COLOUR_COUNT, MOST_RESERVED, MOST_SEATS, SLOTS
from splendor_sim.simd.layout import Array, Byte, Layout, array
from splendor_sim.simd.values import Lanes, Mask, Wide
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.splendor import catalogue

TOKEN_NAMES = (*COLOURS, "gold")
TOKENS = len(TOKEN_NAMES)
GOLD = COLOUR_COUNT
NO_COLOUR = TOKENS + 1
MOST_NOBLES = catalogue.MAX_NOBLES_DEALT
NOBLES_IN_A_SET = catalogue.MAX_NOBLES
ENDINGS = ("points", "stalemate", "unfinished")
BY_POINTS, BY_STALEMATE, UNFINISHED = range(1, 4)
EXPANSION_RULES = {30: "E", 50: "C", 60: "T", 70: "O", 80: "H"}
"""Faults number the rules of the expansions from these on: 76 is O6."""
SHORT_TAKES = ("most", "when_short", "free")
MOST, WHEN_SHORT, FREE = range(3)


class Card(shared.Card):
    cost: Array[Lanes] = array(COLOUR_COUNT)


class Noble(Layout):
    number: Lanes
    points: Lanes
    waiting: Mask
    needs: Array[Lanes] = array(COLOUR_COUNT)


class Player(shared.Player):
    tokens: Array[Lanes] = array(TOKENS)
    bonus: Array[Lanes] = array(COLOUR_COUNT)
    reserve: Array[Card] = array(MOST_RESERVED, used="reserve_slots")
    prize_ids: Array[Wide] = array(MOST_NOBLES, used="noble_columns")
    prize_turns: Array[Wide] = array(MOST_NOBLES, used="noble_columns")


class Turn(shared.Turn):
    paid: Array[Lanes] = array(TOKENS)
    returned: Array[Lanes] = array(TOKENS)
    taken: Array[Lanes] = array(COLOUR_COUNT)
    noble: Lanes


class House(shared.House):
    nobles: int
    nobles_in_set: int
    short_take: int
    stalemate_is_draw: int
    printed_nobles: Array[shared.PrintedCard] = array(NOBLES_IN_A_SET)
    noble_order: Array[Byte] = array(NOBLES_IN_A_SET + 1)


class State(shared.State):
    supply: Array[Lanes] = array(TOKENS)
    turn: Turn
    cards: Array[Card] = array(SLOTS, used="market")
    players: Array[Player] = array(MOST_SEATS, used="players")
    nobles: Array[Noble] = array(MOST_NOBLES, used="nobles")
    passes: Lanes
    """Forced passes in a row in which no noble moved."""
    last_round: Mask


class Visits(Layout):
    """The best noble that could come to one seat: 1 + its points, or 0 if none could."""

    anyhow: Lanes
    by_colour: Array[Lanes] = array(COLOUR_COUNT)
    """With one more card of each colour."""


class Scratch(shared.Scratch):
    bought: Card
    visits: Array[Visits] = array(MOST_SEATS)
    shuffled_nobles: Array[Byte] = array(NOBLES_IN_A_SET + 1)


class Block(State, shared.Block):
    scratch: Scratch
    house: House
