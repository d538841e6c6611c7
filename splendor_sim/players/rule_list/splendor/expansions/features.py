"""The features of Splendor's modules and card powers, and what they change about the others."""

from typing import TYPE_CHECKING

from splendor_sim.arithmetic import divide_up
from splendor_sim.games.rules import card_for, of_colour
from splendor_sim.games.splendor.expansions import cities, paying, posts, state
from splendor_sim.games.splendor.expansions.gaining import may_copy
from splendor_sim.games.splendor.expansions.rewards import free_points, weigh_rewards
from splendor_sim.games.splendor.expansions.state import COPY, POWERS, Card, Player
from splendor_sim.games.splendor.rules import cards_short
from splendor_sim.games.splendor.state import GOLD, TOKENS
from splendor_sim.games.state import COLOUR_COUNT, LEVEL_COUNT, MOST_CARDS, MOST_DECKS, SLOTS
from splendor_sim.language.words.shared import FAR
from splendor_sim.language.words.splendor import CARD_IN_TOKENS
from splendor_sim.players.rule_list import memory
from splendor_sim.players.rule_list.splendor import features as base
from splendor_sim.simd.kernels import kernel, routine, switch
from splendor_sim.simd.layout import Array, Layout, Numbers, array
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    excess,
    masked,
    maximum,
    minimum,
    small,
    where,
)
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.limits import MAX_BONUSES_OF_A_COLOUR
from splendor_sim.variants.splendor import expansions

if TYPE_CHECKING:
    from splendor_sim.variants.variant import Variant

CARDS_IN_A_SET = 63


class Candidate(Layout):
    """A card that could be given up."""

    place: Lanes
    points: Lanes
    bonuses: Lanes


class Features(base.Features):
    has_power: Array[Lanes] = array(POWERS)
    is_copy: Array[Lanes] = array(SLOTS)
    is_gold_card: Array[Lanes] = array(SLOTS)
    costs_cards: Array[Lanes] = array(SLOTS)
    city_need: Array[Lanes] = array(SLOTS)
    post_distance: Array[Lanes] = array(SLOTS)
    my_strongholds: Array[Lanes] = array(SLOTS)
    opponent_strongholds: Array[Lanes] = array(SLOTS)
    copy_bonuses: Array[Lanes] = array(TOKENS)
    copy_gain: Array[Lanes] = array(TOKENS)
    copy_wins: Array[Lanes] = array(TOKENS)
    colour_city_need: Array[Lanes] = array(TOKENS)
    post_gain: Array[Lanes] = array(POWERS)
    city_cards_needed: Lanes
    city_points_needed: Lanes
    candidate_count: Lanes
    candidates: Array[Candidate] = array(MAX_BONUSES_OF_A_COLOUR)


class PostConstants(Layout):
    has_power: Array[Lanes] = array(POWERS)


class CardSet(Layout):
    """Which of some cards in a row are printed with each colour: one bit for each card."""

    by_colour: Array[int] = array(COPY + 1)


class Constants(memory.Constants):
    card_sets: Array[CardSet] = array(divide_up(MOST_CARDS, CARDS_IN_A_SET))
    is_orient: Array[Lanes] = array(MOST_DECKS)
    posts: Array[PostConstants] = array(POWERS)


class Block(state.Block, base.Block):
    features: Features
    constants: Constants


def fill_constants(constants: Numbers, variant: "Variant") -> None:
    for place, card in enumerate(variant.components("cards")):
        nth, bit = divmod(place, CARDS_IN_A_SET)
        colour = (*COLOURS, "none", "copy").index(card["bonus"])
        constants["card_sets"]["by_colour"][0, nth, colour] |= 1 << bit
    constants["is_orient"][0, LEVEL_COUNT:] = 1
    for place, post in enumerate(variant.components("posts")):
        constants["posts"]["has_power"][0, place, expansions.POWERS.index(post["power"])] = 1


@kernel
def cards_as_tokens(player: Player, card: Card) -> tuple[Lanes, Lanes]:
    discarded = masked(card.discards > 0, small(paying.CARDS_DISCARDED * CARD_IN_TOKENS))
    return discarded, paying.cards_lacking(player, card) * CARD_IN_TOKENS


@kernel
def within_reach(block: Block, slot: int) -> Mask:
    """The cards that a card asks for are counted in what is missing."""
    return block.features.missing[slot] == 0


@kernel
def bonus_from(card: Card, kind: int) -> Lanes:
    return masked(card.colour == kind, card.bonuses)


@kernel
def might_win_with(block: Block, seat: int, gain: Lanes, slot: int) -> Mask:
    """No other card does more for a city than a copy card, which can have any colour."""
    colours = card_for(block, seat, slot).colour, small(COPY)
    return cities.reaches_target(block, seat, gain, colours)


@kernel
def goals(block: Block) -> int:
    """Cities take the nobles' place, on the table and in the words for nobles."""
    return block.house.nobles + block.house.cities


@kernel
def goal_distance(block: Block, seat: int, slot: int) -> tuple[Lanes, Mask]:
    player, noble = block.players[seat], block.nobles[slot]
    if block.house.cities == 0:
        return base.distance_to(player, noble), noble.waiting
    is_open = cities.is_open(block, seat, slot)
    short = cities.cards_short(block.cities[slot], player.counts)
    return where(is_open, minimum(short, FAR), FAR), is_open


@kernel
def goal_needs(block: Block, seat: int, slot: int, colour: int) -> Mask:
    if block.house.cities == 0:
        return block.nobles[slot].needs[colour] > block.players[seat].counts[colour]
    return _city_need(block, seat, slot, colour) > 0


@kernel
def _city_need(block: Block, seat: int, slot: int, colour: int) -> Lanes:
    """How many more cards of a colour a city needs. Its `other` asks for the seat's best colour."""
    city, counts, most = block.cities[slot], block.players[seat].counts, small(0)
    for other in range(COLOUR_COUNT):
        most = maximum(most, masked(city.needs[other] == 0, counts[other]))
    as_other = masked(counts[colour] == most, city.other)
    return excess(where(city.needs[colour] == 0, as_other, city.needs[colour]), counts[colour])


@routine
def _find_nearest_city(block: Block) -> None:
    player, features, least = block.players[block.seat], block.features, small(127)
    needs = features.colour_city_need
    features.city_cards_needed = features.city_points_needed = small(0)
    for colour in range(COLOUR_COUNT):
        needs[colour] = 0
    for slot in range(block.house.cities):
        cards, is_open = goal_distance(block, block.seat, slot)
        points = excess(block.cities[slot].points, player.points)
        effort = cards + cards + minimum(points, 2 * FAR)
        nearer = is_open & (effort < least)
        least = where(nearer, effort, least)
        features.city_cards_needed = where(nearer, cards, features.city_cards_needed)
        features.city_points_needed = where(nearer, points, features.city_points_needed)
        for colour in range(COLOUR_COUNT):
            need = _city_need(block, block.seat, slot, colour)
            needs[colour] = where(nearer, need, needs[colour])


@kernel
def points_needed(block: Block) -> Lanes:
    if block.house.cities == 0:
        return excess(block.house.target_points, block.players[block.seat].points)
    _find_nearest_city(block)
    return block.features.city_points_needed


@routine
def spread(block: Block, by_colour: Array[Lanes], by_card: Array[Lanes]) -> None:
    """A copy card gets the highest value among the colours that the mover could give it."""
    counts, highest = block.players[block.seat].counts, small(0)
    for colour in range(COLOUR_COUNT):
        highest = maximum(highest, masked(counts[colour] > 0, by_colour[colour]))
    for slot in range(block.slots):
        card = block.cards[slot]
        by_card[slot] = where(card.colour == COPY, highest, of_colour(by_colour, card.colour))


@routine
def spread_distances(block: Block, by_colour: Array[Lanes], by_card: Array[Lanes]) -> None:
    """A copy card gets the shortest such distance, and a card with no colour is FAR."""
    counts, nearest = block.players[block.seat].counts, small(FAR)
    for colour in range(COLOUR_COUNT):
        nearest = minimum(nearest, where(counts[colour] > 0, by_colour[colour], FAR))
    for slot in range(block.slots):
        card = block.cards[slot]
        uncoloured = where(card.colour == COPY, nearest, FAR)
        by_card[slot] = where(card.colour < GOLD, of_colour(by_colour, card.colour), uncoloured)


@kernel
def city_needs(block: Block) -> None:
    _find_nearest_city(block)
    spread(block, block.features.colour_city_need, block.features.city_need)


@kernel
def powers(block: Block) -> None:
    for power in range(POWERS):
        block.features.has_power[power] = block.players[block.seat].powers[power]


@kernel
def card_powers(block: Block) -> None:
    features = block.features
    for slot in range(block.slots):
        card = block.cards[slot]
        features.is_copy[slot] = card.colour == COPY
        features.is_gold_card[slot] = card.colour == GOLD
        features.costs_cards[slot] = card.discards > 0


@kernel
def post_distances(block: Block) -> None:
    player, features = block.players[block.seat], block.features
    for colour in range(COLOUR_COUNT):
        features.by_colour[colour] = FAR
    for post in range(block.house.posts):
        needs = block.house.printed_posts[post].needs
        away = where(posts.is_open(block, block.seat, post), cards_short(player, needs), FAR)
        for colour in range(COLOUR_COUNT):
            through = where(needs[colour] > player.counts[colour], away, FAR)
            features.by_colour[colour] = minimum(features.by_colour[colour], through)
    spread_distances(block, features.by_colour, features.post_distance)


@kernel
def post_gains(block: Block) -> None:
    for post in range(block.house.posts):
        power = block.house.printed_posts[post].power
        block.features.post_gain[post] = posts.points_for(block.players[block.seat], power)


@kernel
def strongholds_on(block: Block) -> None:
    for slot in range(block.slots):
        pieces = block.strongholds[slot]
        own = masked(block.holders[slot] == block.seat, pieces)
        block.features.my_strongholds[slot] = own
        block.features.opponent_strongholds[slot] = pieces - own


@kernel
def colour_rewards(block: Block) -> None:
    features, outlooks = block.features, block.scratch.outlooks[block.seat]
    weigh_rewards(block, block.seat)
    to_come = free_points(block, block.seat, block.turn.free_level)
    for colour in range(COLOUR_COUNT):
        outlook = outlooks.by_colour[colour]
        features.copy_gain[colour] = outlook.points
        features.copy_wins[colour] = to_come >= outlook.needed
        single = small(may_copy(block, colour, False))
        features.copy_bonuses[colour] = where(may_copy(block, colour, True), 2, single)


KERNELS = (
    *base.KERNELS,
    *(city_needs, powers, card_powers, post_distances, post_gains, strongholds_on, colour_rewards),
)
EXTRA_KERNELS, READING_THE_PLAN = base.EXTRA_KERNELS, base.READING_THE_PLAN
compute_common_features = switch(KERNELS)
