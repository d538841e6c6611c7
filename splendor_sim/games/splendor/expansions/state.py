"""What Splendor's modules and card powers add to a block of 64 games."""
# mypy: disable-error-code="assignment"

from splendor_sim.games import state as shared
from splendor_sim.games.splendor import state as base
from splendor_sim.games.splendor.state import NO_COLOUR, NOBLES_IN_A_SET, TOKENS
from splendor_sim.games.state import (
    COLOUR_COUNT,
    LEVEL_COUNT,
    MOST_CARDS,
    MOST_DECKS,
    MOST_RESERVED,
    MOST_SEATS,
    SLOTS,
)
from splendor_sim.simd.layout import Array, Byte, Index, Layout, array
from splendor_sim.simd.values import Lanes, Mask, Wide
from splendor_sim.variants import limits

E, C, T, O, H = base.EXPANSION_RULES  # noqa: E741
"""The series of rules: the fault `O + 6` stands for O6."""
COPY = TOKENS
"""The colour of a copy card until it is given one. That of a gold card is GOLD."""
POWERS = 5
GEM_AFTER_PURCHASE, THIRD_GEM, DOUBLE_GOLD, DRAW_TWO, POINT_PER_POST = range(POWERS)
STRONGHOLDS = 3
CITIES = limits.CITIES_DEALT
MOST_GAINED = 1 + 2 * (limits.MAX_FACE_UP + 2)
"""A card, and as free cards the whole market of levels 1 and 2."""
DISCARDED = MOST_SEATS + 1
DECK_ROW = 10
KEEP_STEP, COPY_STEP = 4, 8
"""The steps to which a conquest and a free copy card send the turn back."""


class Card(base.Card):
    deck: Lanes
    bonuses: Lanes
    free_level: Lanes
    """O8: the level of the free card that it grants, or 0."""
    discards: Lanes
    """O9: 1 + the colour of the two cards that pay for it, or 0."""


class Owned(Layout):
    """Who owns one card of the set, and what it counts as."""

    owner: Lanes
    """1 + the seat; 0 if nobody has gained it yet; or DISCARDED."""
    colour: Lanes
    bonuses: Lanes


class City(Layout):
    number: Lanes
    points: Lanes
    other: Lanes
    needs: Array[Lanes] = array(COLOUR_COUNT)


class Post(Layout):
    power: Index
    needs: Array[Lanes] = array(COLOUR_COUNT)


class Awards(Layout):
    """The posts or cities that a player has reached, in order, each with their turn."""

    count: Lanes
    numbers: Array[Lanes] = array(POWERS)
    turns: Array[Wide] = array(POWERS)


class Player(base.Player):
    reserve: Array[Card] = array(MOST_RESERVED + 1, used="reserve_slots")
    known_by: Array[Lanes] = array(MOST_RESERVED + 1)
    """T7: for a blind reserve, 1 + the seat that had buried it and so knows it, or 0."""
    counts: Array[Lanes] = array(COLOUR_COUNT)
    """E4: the cards of each colour."""
    copies: Array[Lanes] = array(COLOUR_COUNT)
    """Those of them that are copy cards."""
    gold_cards: Lanes
    powers: Array[Mask] = array(POWERS)
    strongholds: Lanes
    """Those in the player's supply."""
    conquests: Wide
    posts: Awards
    cities: Awards


class Gain(Layout):
    """A card that was bought or taken free."""

    card: Lanes
    slot: Lanes
    revealed: Lanes
    copy: Lanes
    """For a copy card, 1 + the colour that it was given."""
    copy_double: Mask


class Purchase(Layout):
    """What one purchase has led to (E6). Cards are given by number."""

    gains: Lanes
    losses: Lanes
    gem: Lanes
    """1 + the colour taken under T4, or under T5 in a turn that takes a pair."""
    lifted: Lanes
    """The card that a stronghold was taken from."""
    removed: Mask
    """That stronghold was a rival's."""
    placed: Lanes
    gained: Array[Gain] = array(MOST_GAINED, used="gained")
    given_up: Array[Lanes] = array(limits.MAX_GOLD_CARDS, used="given_up")


class Turn(base.Turn):
    gaining: Lanes
    """1 + the slot of the card that is being paid for."""
    covered: Array[Lanes] = array(COLOUR_COUNT)
    """The gems of its price that gold stands for."""
    gold_owed: Lanes
    """The gold that they require, less 2 for each gold card given up so far."""
    cards_owed: Lanes
    discarding: Lanes
    """The colour of the cards that can be given up for it. That is GOLD, but for O9."""
    copying: Mask
    free_level: Lanes
    """With `copying`, what the card just gained has still to do."""
    conquering: Mask
    conquest_paid: Array[Lanes] = array(TOKENS)
    first_drawn: Lanes
    """T7: the slot of one of the two cards drawn. The other is in the last slot."""
    buried: Lanes
    post: Lanes


class State(base.State):
    deck_sizes: Array[Lanes] = array(MOST_DECKS)
    turn: Turn
    cards: Array[Card] = array(SLOTS, used="market")
    players: Array[Player] = array(MOST_SEATS, used="players")
    under_deck: Array[Lanes] = array(MOST_DECKS)
    """T7: how many of each deck's cards were put under it."""
    strongholds: Array[Lanes] = array(SLOTS, used="market")
    holders: Array[Lanes] = array(SLOTS, used="market")
    """For each slot of the market, how many strongholds stand on it, and whose they are."""
    cities: Array[City] = array(CITIES, used="cities")
    purchase: Purchase
    conquest: Purchase
    """The action's purchase, and the conquest's. While `turn.conquering` they have changed
    places, as have `turn.paid` and `turn.conquest_paid`, so that the same steps serve both."""
    owned: Array[Owned] = array(MOST_CARDS + LEVEL_COUNT, used="cards")
    """Every card of the set, at its number less 1. The last are for a search's face-down cards,
    which it may take free."""


class Tile(Layout):
    """A city tile: the places of its two faces in `printed_cities`, which may be the same."""

    faces: Array[Byte] = array(2)


class House(base.House):
    cards: int
    cities: int
    tiles_in_set: int
    posts: int
    """How many there are of each. A module that is not in play has none."""
    purchase_rows: int
    most_given_up: int
    """How many rows of a `Purchase` can be in use before `given_up`, and how many in it."""
    has_strongholds: int
    copies_doubles: int
    banned_city: Array[Index] = array(MOST_SEATS)
    banned_post: Array[Index] = array(MOST_SEATS)
    tiles: Array[Tile] = array(NOBLES_IN_A_SET)
    printed_cities: Array[shared.PrintedCard] = array(NOBLES_IN_A_SET)
    printed_posts: Array[Post] = array(POWERS)


class Outlook(Layout):
    """What the end of a turn would bring a seat, with some change to its cards."""

    noble: Mask
    points: Lanes
    """Those of the best noble and the best post."""
    needed: Lanes
    """The points that must come from the cards themselves to end the game."""


class Outlooks(Layout):
    by_colour: Array[Outlook] = array(NO_COLOUR + 1)
    """With one more card of each colour, GOLD, COPY and NO_COLOUR included."""
    free_points: Array[Lanes] = array(3)
    """The most points that a free card of level 1 or 2 would bring."""
    near_posts: int
    near_cities: int
    """As bits, those that one more card could bring in some lane."""


class Scratch(base.Scratch):
    bought: Card
    burier: Lanes
    """1 + the seat that had buried the card just drawn, or 0."""
    counts: Array[Lanes] = array(COLOUR_COUNT)
    outlook: Outlook
    outlooks: Array[Outlooks] = array(MOST_SEATS)


class Block(State, base.Block):
    scratch: Scratch
    house: House
