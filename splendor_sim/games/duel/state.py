"""A block of 64 games of Splendor Duel."""

from splendor_sim.games import state as shared
from splendor_sim.games.duel.board import CELLS, LINE_COUNT
from splendor_sim.games.state import COLOUR_COUNT, MOST_RESERVED, SLOTS
from splendor_sim.simd.layout import Array, Byte, Layout, array
from splendor_sim.simd.values import Lanes, Mask, Wide, Words
from splendor_sim.variants.duel import catalogue

TOKEN_NAMES = tuple(catalogue.STOCK)
TOKEN_COUNTS = tuple(catalogue.STOCK.values())
MOST_OF_A_KIND = max(TOKEN_COUNTS)
TOKENS = len(TOKEN_NAMES)
PEARL, GOLD = COLOUR_COUNT, COLOUR_COUNT + 1
PLAIN = GOLD
"""How many kinds of plain token there are."""
WORDS = (*TOKEN_NAMES, "joker", "none", "extra_turn", "take_token", "steal_token", "privilege")
"""A card's colour and its ability are each an index into these."""
JOKER, NONE, EXTRA_TURN, TAKE_TOKEN, STEAL_TOKEN, PRIVILEGE = range(TOKENS, len(WORDS))
EMPTY = 0
"""A cell holds 1 + the kind of its token, or this."""
SEATS = 2
PRIVILEGES = 3
LONGEST_LINE = 3
MOST_ROYALS = catalogue.MAX_ROYALS
ROYAL_CROWNS = (3, 6)
ROYALS_EACH = len(ROYAL_CROWNS)
MOST_STEALS = 1 + ROYALS_EACH
VICTORIES = ("points", "crowns", "colour")
ENDINGS = (*VICTORIES, "unfinished")
BY_POINTS, BY_CROWNS, BY_COLOUR, UNFINISHED = range(1, 5)
PRIVILEGE_STEP, REPLENISH_STEP, ACTION_STEP, STEAL_STEP = 1, 2, 3, 9


class Card(shared.Card):
    cost: Array[Lanes] = array(PLAIN)
    bonus_count: Lanes
    crowns: Lanes
    ability: Lanes


class Player(shared.Player):
    tokens: Array[Lanes] = array(TOKENS)
    bonus: Array[Lanes] = array(PLAIN)
    reserve: Array[Card] = array(MOST_RESERVED, used="reserve_slots")
    prize_ids: Array[Wide] = array(ROYALS_EACH)
    prize_turns: Array[Wide] = array(ROYALS_EACH)
    prize_moves: Array[Wide] = array(ROYALS_EACH)
    crowns: Lanes
    privileges: Lanes
    colour_points: Array[Lanes] = array(COLOUR_COUNT)
    won_by: Array[Lanes] = array(len(VICTORIES))


class Turn(shared.Turn):
    """Cells, tokens, colours and royals are stored plus 1, so that 0 is none."""

    paid: Array[Lanes] = array(TOKENS)
    returned: Array[Lanes] = array(TOKENS)
    privileges_spent: Lanes
    privilege_cells: Array[Lanes] = array(PRIVILEGES)
    tokens_drawn: Lanes
    cells: Array[Lanes] = array(LONGEST_LINE)
    gives_privilege: Mask
    colour: Lanes
    """Of the card bought, as it is stored on cards; a joker's changes once it is given one."""
    points: Lanes
    ability: Lanes
    joker: Lanes
    ability_cell: Lanes
    may_steal: Mask
    steals: Lanes
    stolen: Array[Lanes] = array(MOST_STEALS)
    royals_owed: Lanes
    royals_taken: Lanes
    royals: Array[Lanes] = array(ROYALS_EACH)
    plays_again: Mask


class Line(Layout):
    size: Byte
    cells: Array[Byte] = array(LONGEST_LINE)
    """A shorter line repeats its last cell."""
    shorter: Byte
    """The line that is this one without its last cell."""
    longer: Byte
    """For a line of two, the line that goes one cell further, or 0."""


class House(shared.House):
    target_crowns: int
    target_colour_points: int
    royals: int
    spiral: Array[Byte] = array(CELLS)
    lines: Array[Line] = array(LINE_COUNT)
    royal_points: Array[Lanes] = array(MOST_ROYALS)
    royal_abilities: Array[Lanes] = array(MOST_ROYALS)


class State(shared.State):
    supply: Array[Lanes] = array(TOKENS)
    turn: Turn
    cards: Array[Card] = array(SLOTS, used="market")
    players: Array[Player] = array(SEATS)
    board: Array[Lanes] = array(CELLS)
    bag: Array[Lanes] = array(TOKENS)
    spare_privileges: Lanes
    royal_waiting: Array[Mask] = array(MOST_ROYALS, used="royals")
    drawn: Array[Lanes] = array(CELLS)
    """The kinds of token of the last replenish, in order."""


class Outlook(Layout):
    """What `rewards.reward` needs to know about one seat."""

    crowns_to_royal: Lanes
    royal_points: Lanes
    top_colour_points: Lanes


class Scratch(shared.Scratch):
    bought: Card
    outlooks: Array[Outlook] = array(SEATS)
    line_tokens: Array[Lanes] = array(LONGEST_LINE)
    bag_list: Array[Byte] = array(CELLS + MOST_OF_A_KIND)
    bag_picks: Array[Byte] = array(CELLS)
    empty_steps: Words


class Block(State, shared.Block):
    scratch: Scratch
    house: House
