"""A block of 64 games of Splendor Duel."""

from splendor_sim.games import state as layouts
from splendor_sim.games.duel.board import CELLS, LINE_COUNT
from splendor_sim.games.state import COLOUR_NAMES, COLOURS, MOST_RESERVED, SLOTS
from splendor_sim.simd.layout import Array, Byte, Layout, array
from splendor_sim.simd.values import Lanes, Mask, Wide
from splendor_sim.variants.duel import catalogue

TOKEN_NAMES = (*COLOUR_NAMES, "pearl", "gold")
TOKEN_COUNTS = (4, 4, 4, 4, 4, 2, 3)
MOST_OF_A_KIND = max(TOKEN_COUNTS)
TOKENS = len(TOKEN_NAMES)
PEARL, GOLD = COLOURS, COLOURS + 1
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
MARKET_SLOTS = (5, 4, 3)
VICTORIES = ("points", "crowns", "colour")
ENDINGS = (*VICTORIES, "unfinished")
BY_POINTS, BY_CROWNS, BY_COLOUR, UNFINISHED = range(1, 5)
PRIVILEGE_STEP, REPLENISH_STEP, STEAL_STEP = 1, 2, 9


class Card(layouts.Card):
    cost: Array[Lanes] = array(PLAIN)
    bonus_count: Lanes
    crowns: Lanes
    ability: Lanes


class Player(layouts.Player):
    tokens: Array[Lanes] = array(TOKENS)
    bonus: Array[Lanes] = array(PLAIN)
    reserve: Array[Card] = array(MOST_RESERVED, used="reserve_limit")
    prize_ids: Array[Wide] = array(ROYALS_EACH)
    prize_turns: Array[Wide] = array(ROYALS_EACH)
    prize_moves: Array[Wide] = array(ROYALS_EACH)
    crowns: Lanes
    privileges: Lanes
    colour_points: Array[Lanes] = array(COLOURS)
    won_by: Array[Lanes] = array(len(VICTORIES))


class Turn(layouts.Turn):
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


class Plan(layouts.Plan):
    ties: Array[Lanes] = array(TOKENS)
    target: Array[Lanes] = array(PLAIN)
    runner_up: Array[Lanes] = array(PLAIN)
    aim: Array[Lanes] = array(PLAIN)
    buying: Array[Lanes] = array(PLAIN)
    """The cost of the card to buy, which privileges may have to make up."""


class Worths(Layout):
    """What the first, second and third token of a kind in one line is worth."""

    nth: Array[Lanes] = array(LONGEST_LINE)


class Cell(Worths):
    """With the worths of its token."""

    is_plain: Mask
    is_pearl: Mask


class Features(layouts.Features):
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
    royal_gain: Array[Lanes] = array(SEATS)
    top_colour_points: Array[Lanes] = array(SEATS)
    neighbours: Array[Lanes] = array(CELLS)
    same_neighbours: Array[Lanes] = array(CELLS)
    token_worths: Array[Worths] = array(PLAIN)
    token_counts: Array[Worths] = array(PLAIN)
    cells: Array[Cell] = array(CELLS)
    worth: Array[Lanes] = array(LINE_COUNT)
    gives_privilege: Array[Lanes] = array(LINE_COUNT)
    useful: Array[Lanes] = array(LINE_COUNT)
    pearls: Array[Lanes] = array(LINE_COUNT)


class Line(Layout):
    size: Byte
    cells: Array[Byte] = array(LONGEST_LINE)
    shorter: Byte
    """The line that is this one without its last cell."""
    longer: Byte
    """For a line of two, the line that goes one cell further, or 0."""


class House(layouts.House):
    target_crowns: int
    target_colour_points: int
    royals: int
    spiral: Array[Byte] = array(CELLS)
    lines: Array[Line] = array(LINE_COUNT)
    royal_points: Array[Lanes] = array(MOST_ROYALS)
    royal_abilities: Array[Lanes] = array(MOST_ROYALS)
    is_pearl: Array[Lanes] = array(TOKENS)
    cell_rows: Array[Lanes] = array(CELLS)
    cell_columns: Array[Lanes] = array(CELLS)
    cell_steps: Array[Lanes] = array(CELLS)
    line_sizes: Array[Lanes] = array(LINE_COUNT)


class Table(layouts.Table):
    supply: Array[Lanes] = array(TOKENS)
    turn: Turn
    plan: Plan
    chosen: Card
    cards: Array[Card] = array(SLOTS, used="market")
    players: Array[Player] = array(SEATS)
    features: Features
    house: House
    board: Array[Lanes] = array(CELLS)
    bag: Array[Lanes] = array(TOKENS)
    spare_privileges: Lanes
    royal_waiting: Array[Mask] = array(MOST_ROYALS, used="royals")
    drawn: Array[Lanes] = array(CELLS)
    """The kinds of token of the last replenish, in order."""
    bag_list: Array[Byte] = array(CELLS + MOST_OF_A_KIND)
    bag_picks: Array[Byte] = array(CELLS)
    empty_cells: Array[Byte] = array(CELLS + 1)
