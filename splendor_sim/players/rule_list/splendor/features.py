"""What a rule list adds to a block of Splendor, and the features that only Splendor has."""

from typing import TYPE_CHECKING

from splendor_sim.games.rules import card_for
from splendor_sim.games.splendor import state
from splendor_sim.games.splendor.rules import cards_of, cards_short, no_cards, reaches_target
from splendor_sim.games.splendor.state import MOST_NOBLES, TOKENS, Noble, Player
from splendor_sim.games.state import COLOUR_COUNT, SLOTS
from splendor_sim.language.words.shared import FAR
from splendor_sim.language.words.splendor import PULL_RANGE
from splendor_sim.players.rule_list import extra_features, memory
from splendor_sim.players.rule_list import features as shared
from splendor_sim.players.rule_list.features import opponent, spread
from splendor_sim.simd.kernels import hook, kernel, routine, switch
from splendor_sim.simd.layout import Array, Numbers, array
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    excess,
    minimum,
    small,
    where,
)

if TYPE_CHECKING:
    from splendor_sim.variants.variant import Variant


class Plan(memory.Plan):
    ties: Array[Lanes] = array(TOKENS)
    target: Array[Lanes] = array(COLOUR_COUNT)
    runner_up: Array[Lanes] = array(COLOUR_COUNT)
    aim: Array[Lanes] = array(COLOUR_COUNT)
    second_aim: Array[Lanes] = array(COLOUR_COUNT)


class Features(memory.Features):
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
    opponent_noble_distance: Array[Lanes] = array(SLOTS)
    opponent_nearest_noble: Lanes


class Block(state.Block, memory.Block):
    plan: Plan
    features: Features


@kernel
def distance_to(player: Player, noble: Noble) -> Lanes:
    """How many cards the player lacks for a noble, or FAR if it has gone."""
    return where(noble.waiting, minimum(cards_short(player, noble.needs), FAR), FAR)


@hook
def goals(block: Block) -> int:
    """How many tiles the words for nobles are about: the nobles, or whatever replaces them."""
    return block.house.nobles


@hook
def goal_distance(block: Block, seat: int, slot: int) -> tuple[Lanes, Mask]:
    """How many cards a seat lacks for one of those, and where it can still be had."""
    noble = block.nobles[slot]
    return distance_to(block.players[seat], noble), noble.waiting


@hook
def goal_needs(block: Block, seat: int, slot: int, colour: int) -> Mask:
    """Where one more card of this colour would bring the seat nearer to it."""
    return block.nobles[slot].needs[colour] > cards_of(block.players[seat], colour)


@hook
def spread_distances(block: Block, by_colour: Array[Lanes], by_card: Array[Lanes]) -> None:
    """As `spread`, for values of which the lowest is the best."""
    spread(block, by_colour, by_card)


@routine
def colour_wants(block: Block) -> None:
    wants = block.features.colour_want
    for colour in range(COLOUR_COUNT):
        wants[colour] = 0
    for slot in range(goals(block)):
        is_left = goal_distance(block, block.seat, slot)[1]
        for colour in range(COLOUR_COUNT):
            wants[colour] += is_left & goal_needs(block, block.seat, slot, colour)


@kernel
def noble_wants(block: Block) -> None:
    colour_wants(block)
    spread(block, block.features.colour_want, block.features.noble_want)


@routine
def colour_distances(block: Block) -> None:
    features, nearest, left = block.features, small(FAR), small(0)
    for kind in range(len(features.colour_distance)):
        features.colour_distance[kind], features.colour_pull[kind] = FAR, 0
    for slot in range(goals(block)):
        away, is_left = goal_distance(block, block.seat, slot)
        nearest, left = minimum(nearest, away), left + is_left
        for colour in range(COLOUR_COUNT):
            through = where(goal_needs(block, block.seat, slot, colour), away, FAR)
            features.colour_distance[colour] = minimum(features.colour_distance[colour], through)
            features.colour_pull[colour] += excess(PULL_RANGE, through)
    features.nearest_noble, features.nobles_left = nearest, left
    features.last_round = block.last_round


@kernel
def noble_distances(block: Block) -> None:
    colour_distances(block)
    spread_distances(block, block.features.colour_distance, block.features.noble_distance)


@kernel
def noble_pulls(block: Block) -> None:
    colour_distances(block)
    spread(block, block.features.colour_pull, block.features.noble_pull)


@kernel
def rivals_for_nobles(block: Block) -> None:
    for slot in range(block.house.nobles):
        nearest = small(FAR)
        for place in range(1, block.house.players):
            other = block.players[opponent(block, place)]
            nearest = minimum(nearest, distance_to(other, block.nobles[slot]))
        block.features.opponent_distance[slot] = nearest


@kernel
def wins_with_both(block: Block, seat: int, gain: Lanes, first: int, second: int) -> Mask:
    colours = card_for(block, seat, first).colour, card_for(block, seat, second).colour
    return reaches_target(block, seat, gain, colours)


@kernel
def might_win_with(block: Block, seat: int, gain: Lanes, slot: int) -> Mask:
    return reaches_target(block, seat, gain, no_cards())


@kernel
def opponent_nobles(block: Block) -> None:
    features, nearest = block.features, small(FAR)
    for colour in range(COLOUR_COUNT):
        features.by_colour[colour] = FAR
    for place in range(1, block.house.players):
        seat = opponent(block, place)
        for slot in range(goals(block)):
            away = goal_distance(block, seat, slot)[0]
            nearest = minimum(nearest, away)
            for colour in range(COLOUR_COUNT):
                through = where(goal_needs(block, seat, slot, colour), away, FAR)
                features.by_colour[colour] = minimum(features.by_colour[colour], through)
    features.opponent_nearest_noble = nearest
    spread_distances(block, features.by_colour, features.opponent_noble_distance)


KERNELS = (
    *shared.KERNELS,
    colour_wants,
    noble_wants,
    colour_distances,
    noble_distances,
    noble_pulls,
    rivals_for_nobles,
)
EXTRA_KERNELS = (*extra_features.KERNELS, opponent_nobles)
READING_THE_PLAN = (*shared.READING_THE_PLAN, *extra_features.READING_THE_PLAN)
compute_common_features = switch(KERNELS)
compute_extra_features = switch(EXTRA_KERNELS)


def fill_constants(constants: Numbers, variant: "Variant") -> None:
    """Splendor has only the constants that the games share."""
