"""The memory of a block of 64 games, as far as both games share it. Each game extends it."""

from typing import Any

from splendor_sim.simd.layout import Array, Byte, Index, Key, Layout, Short, WholeRows, array
from splendor_sim.simd.values import WIDTH, Lanes, Mask, Wide, Words
from splendor_sim.variants import catalogue, limits

COLOUR_COUNT = len(catalogue.COLOURS)
LEVEL_COUNT = len(catalogue.LEVELS)
MOST_DECKS = 2 * LEVEL_COUNT
MOST_FACE_UP = 24
MOST_RESERVED = limits.MAX_RESERVED
SLOTS = MOST_FACE_UP + MOST_RESERVED + 1
"""Room for the cards on offer to a player: the market, then their own reserve. The number is odd,
so that arrays of this length do not compete for the same lines of the processor's cache."""
HIDDEN_ROW, NUMBER_ROW, LEVEL_ROW, POINTS_ROW, COLOUR_ROW, COST_ROW = range(6)
"""Where these fields are among the rows of a `Card`."""
MOST_CARDS = limits.MAX_CARDS
NO_PLACE = MOST_CARDS
"""What an empty deck draws from: a place in `Secrets.cards` that always holds 0."""
MOST_SEATS = 4
MOST_STEPS = 20
MOST_OPTIONS = 255
UNSEEN = 1
"""The mark of a card whose place a seat does not know. See `SeatView.marks`."""
WHOLE_WIN = 12
"""Win shares are counted in twelfths, so that sums of them are exact."""

IDLE, PLAYING, WAITING, DECIDED, OVER = range(5)
"""A lane is WAITING while Python is asked for a choice, and DECIDED once it has one. When its game
ends it is IDLE, and ready for the next, or OVER if finished games are kept."""
PASS, BUY, RESERVE, BLIND, TAKE, PAIR = range(6)
"""The kinds of option."""


class Settings(Layout):
    """A part of a block that is filled in once, and is the same for all its games."""


class Memory(Layout):
    """A part of a block in which a player remembers something. It goes with a game's forks."""


class Card(Layout):
    """A slot for a card, in the market or a reserve. All zeros is an empty slot."""

    hidden: Mask
    number: Lanes
    """Which card it is: its place, from 1, in the order of the cards' ids. Unsigned."""
    level: Lanes
    points: Lanes
    colour: Lanes
    cost: Array[Lanes]


class Player(Layout):
    """What one player has."""

    tokens: Array[Lanes]
    """How many of each kind. They are in the order of a cost, and then comes gold."""
    bonus: Array[Lanes]
    points: Lanes
    reserved: Lanes
    prizes: Lanes
    """How many nobles or royals the player has."""
    twelfths: Lanes
    """The player's share of the win, once the game is over."""
    by_level: Array[Lanes] = array(LEVEL_COUNT)
    cards: Wide
    turns: Wide
    reserves: Wide
    reserve: Array[Any]
    prize_ids: Array[Wide]
    prize_turns: Array[Wide]


class Progress(Layout):
    """Where a game stands: whose turn it is, at which step, and whether it is over."""

    status: Lanes
    seat: Lanes
    step: Lanes
    ending: Lanes
    """How the game ended: a place, from 1, in the ruleset's `endings`. 0 while it goes on."""
    moves: Wide
    kind: Lanes
    index: Lanes
    """With `kind`, the choice about to be applied."""


class Turn(Layout):
    """What has happened so far in this turn."""

    action: Lanes
    slot: Lanes
    card: Lanes
    revealed: Lanes
    choices: Lanes
    paid: Array[Lanes]
    returned: Array[Lanes]


class State(Layout):
    """All there is to a game, apart from its `Secrets`. Forks and views are derived from this."""

    progress: Progress
    supply: Array[Lanes]
    """The tokens that can be taken: in the bank, or on the board."""
    deck_sizes: Array[Lanes] = array(LEVEL_COUNT)
    turn: Turn
    cards: Array[Any]
    """The market. The slots after it are scratch: a copy of the mover's reserve."""
    players: Array[Any]


class Buried(Layout):
    """A card that a seat has put under a deck (T7)."""

    number: Byte
    deck: Byte
    seat: Byte


class Secrets(WholeRows):
    """What is face down in one game."""

    key: Key
    """The random key from which all of the game's luck follows."""
    sizes: Array[Byte] = array(MOST_DECKS)
    cards: Array[Byte] = array(MOST_CARDS + 1)
    """The shuffled cards of each deck, from `house.deck_starts` on, in no order."""
    burials: Byte
    buried: Array[Buried] = array(MOST_CARDS // 2)
    """The cards under those, in the order in which they were put there."""


class Pick(Layout):
    """The card about to be drawn. Places are in `Secrets.cards`, and unsigned."""

    deck: Lanes
    left: Lanes
    place: Lanes
    top: Lanes


class PrintedCard(Layout):
    """A card or tile as the bytes that are written into a slot, one for each row."""

    rows: Array[Byte] = array(16)


class ListedOption(Layout):
    """A `steps.Option`, for kernels."""

    kind: Byte
    index: Byte
    group: Byte


class OptionList(Layout):
    """The options of one step."""

    first_action: Index
    """Actions number the options of all the steps, one step after another."""
    count: Index
    default: Index
    """The place among them of the step's default, or of the first if it has none."""
    options: Array[ListedOption] = array(MOST_OPTIONS)


class House(Settings):
    """The house rules and components in force."""

    printed: Array[PrintedCard] = array(256)
    """Every card, by number. Those above MOST_CARDS are free for a player's own stand-ins."""
    block_bytes: int
    """The distance from one block to the next, with any fields that a player has added."""
    players: int
    max_turns: int
    target_points: int
    token_limit: int
    reserve_limit: int
    reserve_slots: int
    """Those, and any slot in which a drawn card waits to be kept or put back."""
    market: int
    """How many slots the market has."""
    slots: int
    """How many cards can be on offer to a player: those slots, then their reserve."""
    steps: int
    secret_rows: int
    """How many rows of `Secrets` these decks fill, and so must be copied."""
    stacked: int
    """If set, nothing is shuffled: Python puts each card or token where it will be drawn."""
    banned_card: Array[Index] = array(MOST_SEATS)
    void_prize: Array[Index] = array(MOST_SEATS)
    """Each seat's ban, by number; 0 for none."""
    starting_gems: Array[Byte] = array(MOST_SEATS)
    deck_starts: Array[Index] = array(MOST_DECKS)
    """Where each deck begins in `Secrets.cards`."""
    first_slots: Array[Byte] = array(MOST_DECKS)
    """Where each deck's slots begin in the market."""
    sizes_when_dealt: Array[Byte] = array(MOST_FACE_UP)
    tops_when_dealt: Array[Byte] = array(MOST_FACE_UP)
    sizes_after_deal: Array[Byte] = array(MOST_DECKS)
    prize_ids: Array[Short] = array(64)
    option_lists: Array[OptionList] = array(MOST_STEPS)
    counting: Array[Lanes] = array(SLOTS)
    """Constants to compare with: row n holds n in every lane."""


class Appraisal(Layout):
    """What buying one card would mean to a seat."""

    affordable: Mask
    gain: Lanes
    wins: Mask


class Scratch(Layout):
    """What the rules need only within one step."""

    bought: Card
    free_slot: Lanes
    """The first gap in the mover's reserve."""
    picks: Array[Byte] = array(MOST_FACE_UP)
    pick: Pick
    appraisal: Appraisal


class Block(State):
    """64 games, with their settings and the scratch memory that the rules work in."""

    seat: Index
    """Whose turn is being played. Lanes in which another seat is to move are left alone."""
    slots: int
    """How many of `cards` are in use in any lane."""
    in_turn: Mask
    due: Mask
    """The games that are being taken through this turn, and those through its present step."""
    step: int
    deciding: Mask
    """With `step`, the games for which a compiled player is being asked."""
    asked_blocks: int
    """How many blocks, from this one on, it is being asked about."""
    scratch: Scratch
    draw_key: Array[Words] = array(2)
    """Derived from `Secrets.key`, for the random numbers that are drawn in all lanes at once."""
    tickets: Array[int] = array(WIDTH)
    """Which of the job's games each lane holds."""
    secrets: Array[Secrets] = array(WIDTH)
    house: House
    faults: Array[Lanes] = array(MOST_OPTIONS)
    """For each option of one step, the number of the rule that it would break, or 0."""
