"""Splendor's kernel for each of `extras.hooks`, and its own extra features."""

from splendor_sim.games.rules import gold
from splendor_sim.games.splendor.state import Card, Player
from splendor_sim.games.state import COLOUR_COUNT
from splendor_sim.language.words.shared import FAR
from splendor_sim.players.rule_list.extras import aims, opponents, race
from splendor_sim.players.rule_list.extras.memory import Extras
from splendor_sim.players.rule_list.features import opponent, spread
from splendor_sim.players.rule_list.splendor.features import distance_to
from splendor_sim.players.rule_list.splendor.memory import Block
from splendor_sim.simd.kernels import kernel, switch
from splendor_sim.simd.values import Lanes, Mask, flags, minimum, small, where


@kernel
def declining_corners(block: Block, extras: Extras) -> Mask:
    """No choice comes before the action."""
    return flags(False)


@kernel
def bonus_from(card: Card, kind: int) -> Lanes:
    return small(card.colour == kind)


@kernel
def wild_tokens(player: Player) -> Lanes:
    return gold(player)


@kernel
def weigh_other_targets(block: Block, seat: int, slot: int) -> None:
    """Only points win."""


@kernel
def win_otherwise(block: Block, seat: int, first: int, second: int) -> Mask:
    return flags(False)


@kernel
def opponent_nobles(block: Block) -> None:
    features, nearest = block.features, small(FAR)
    for colour in range(COLOUR_COUNT):
        features.by_colour[colour] = FAR
    for place in range(1, block.house.players):
        other = block.players[opponent(block, place)]
        for slot in range(block.house.nobles):
            noble = block.nobles[slot]
            away = distance_to(other, noble)
            nearest = minimum(nearest, away)
            for colour in range(COLOUR_COUNT):
                through = where(noble.needs[colour] > other.bonus[colour], away, FAR)
                features.by_colour[colour] = minimum(features.by_colour[colour], through)
    features.opponent_nearest_noble = nearest
    spread(block, features.by_colour, features.opponent_noble_distance)


EXTRA_KERNELS = (*aims.KERNELS, *race.KERNELS, *opponents.KERNELS, opponent_nobles)
READING_THE_PLAN = aims.READING_THE_PLAN
compute_extra_features = switch(EXTRA_KERNELS)
