"""Replaces those of Splendor's hooks that modules and card powers change."""
# ruff: noqa: F401

from splendor_sim.games.splendor.expansions import cities
from splendor_sim.games.splendor.expansions.state import COPY, Block, Card
from splendor_sim.games.splendor.state import GOLD, NO_COLOUR
from splendor_sim.games.state import COLOUR_COUNT, LEVEL_COUNT, NO_PLACE
from splendor_sim.players.master.net.features import FACE_DOWN
from splendor_sim.players.master.splendor import prospects as base
from splendor_sim.players.master.splendor.prospects import FAR, HIDDEN_BY, Prospects
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.layout import Numbers, Pointer, copy, locate, one
from splendor_sim.simd.values import WIDTH, Lanes, Mask, masked, maximum, minimum, small, where

MINOR_STEPS = ("bury", "keep", "overpay", "discard", "noble", "post")
HARMLESS_STEPS = ("bury", "keep", "overpay", "gem", "lift", "place", "return")
SHORTLISTED_STEPS = ("action", "free", "lift", "place")
FOLLOW_UPS = {"action": 3, "lift": 1}
STEPS_WITH_FULL_VIEW = ("noble",)
_NO_CITY = 60


class SearchState(base.SearchState):
    simulator: Pointer[Block]  # type: ignore[assignment]


class Actor(base.Actor):
    search: Pointer[SearchState]  # type: ignore[assignment]


def initialise(search: Numbers, simulator: Numbers) -> None:
    """Gives the stand-ins a deck, and no colour, since a card power can take one free."""
    stand_ins = simulator["house"]["printed"]["rows"][0, FACE_DOWN : FACE_DOWN + LEVEL_COUNT]
    stand_ins[:, locate(Card, "deck").offset // WIDTH] = range(LEVEL_COUNT)
    stand_ins[:, locate(Card, "colour").offset // WIDTH] = NO_COLOUR


@kernel
def shuffled_cards(block: Block, deck: int) -> Lanes:
    """The simulator draws only stand-ins, so it need not know which cards are under a deck."""
    return block.deck_sizes[deck]


@kernel
def take_picked(block: Block, lane: int) -> int:
    scratch = one(block.scratch, lane)
    scratch.burier = 0
    return (
        0 if scratch.pick.place & 0xFF == NO_PLACE else FACE_DOWN + scratch.pick.deck % LEVEL_COUNT
    )


@kernel
def copy_other_bans(block: Block, real: Block) -> None:
    copy(block.house.banned_city, real.house.banned_city)
    copy(block.house.banned_post, real.house.banned_post)


@kernel
def points_needed(block: Block, seat: int, gain: Lanes) -> Lanes:
    """With Cities, it is the way to the nearest city, and a lacking card counts as a point."""
    player = block.players[seat]
    needed = (
        small(_NO_CITY) if block.house.cities else block.house.target_points - player.points - gain
    )
    for slot in range(block.house.cities):
        cards = cities.cards_short(block.cities[slot], player.counts)
        points = block.cities[slot].points - player.points - gain
        both = where(cards > 0, maximum(points, 0) + cards, points)
        needed = where(cities.is_open(block, seat, slot), minimum(needed, both), needed)
    return needed


@kernel
def assess_other_goals(block: Block, seat: int, prospects: Prospects) -> None:
    """Counts each city as a noble, for the colours of which one more card would bring it nearer."""
    counts, more = block.players[seat].counts, block.scratch.counts
    for slot in range(block.house.cities):
        city = block.cities[slot]
        distance = where(cities.is_open(block, seat, slot), cities.cards_short(city, counts), FAR)
        for colour in range(COLOUR_COUNT):
            copy(more, counts)
            more[colour] += 1
            needed = where(cities.cards_short(city, more) < distance, distance, FAR)
            prospects.nearest_noble[colour] = minimum(prospects.nearest_noble[colour], needed)


@kernel
def gain_without_buying(block: Block, seat: int) -> Lanes:
    return block.scratch.outlooks[seat].by_colour[NO_COLOUR].points


@kernel
def may_win(block: Block, ends_game: Mask) -> Mask:
    """C5: with Cities, only a seat that meets one can win."""
    return ends_game | (block.house.cities == 0)


@kernel
def most_cards_with(card: Card) -> Lanes:
    return 1 + card.free_level


@kernel
def bonuses_of(card: Card) -> Lanes:
    return card.bonuses


@kernel
def describe_pick(block: Block, slot: int) -> Lanes:
    """The card's strongholds, a rival's counting from 4, or failing those its power, from 8."""
    card, pieces = block.cards[slot], block.strongholds[slot]
    power = masked(card.colour == COPY, small(1)) + masked(card.free_level > 0, small(2))
    power = where(card.colour == GOLD, 4, where(card.bonuses > 1, 5, power))
    held = pieces + masked(block.holders[slot] != block.seat, small(4))
    return where(pieces > 0, held, masked(power > 0, power + 8))
