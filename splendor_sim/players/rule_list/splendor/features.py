"""Kernels for the features that only Splendor has, all to do with nobles."""

from splendor_sim.games.rules import missing
from splendor_sim.games.splendor.state import Card, Noble, Player
from splendor_sim.games.state import COLOUR_COUNT
from splendor_sim.language.words.shared import FAR
from splendor_sim.language.words.splendor import PULL_RANGE
from splendor_sim.players.rule_list import features as shared
from splendor_sim.players.rule_list.features import opponent, spread
from splendor_sim.players.rule_list.splendor.memory import Block
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import Lanes, Mask, excess, masked, maximum, minimum, small, where


@kernel
def distance_to(player: Player, noble: Noble) -> Lanes:
    cards = small(0)
    for colour in range(COLOUR_COUNT):
        cards += excess(noble.needs[colour], player.bonus[colour])
    return where(noble.waiting, minimum(cards, FAR), FAR)


@routine
def colour_wants(block: Block) -> None:
    bonus = block.players[block.seat].bonus
    for colour in range(COLOUR_COUNT):
        count = small(0)
        for slot in range(block.house.nobles):
            count += block.nobles[slot].waiting & (block.nobles[slot].needs[colour] > bonus[colour])
        block.features.colour_want[colour] = count


@kernel
def noble_wants(block: Block) -> None:
    colour_wants(block)
    spread(block, block.features.colour_want, block.features.noble_want)


@routine
def colour_distances(block: Block) -> None:
    player, features = block.players[block.seat], block.features
    nearest, left = small(FAR), small(0)
    for kind in range(len(features.colour_distance)):
        features.colour_distance[kind], features.colour_pull[kind] = FAR, 0
    for slot in range(block.house.nobles):
        noble = block.nobles[slot]
        away = distance_to(player, noble)
        nearest, left = minimum(nearest, away), left + noble.waiting
        for colour in range(COLOUR_COUNT):
            through = where(noble.needs[colour] > player.bonus[colour], away, FAR)
            features.colour_distance[colour] = minimum(features.colour_distance[colour], through)
            features.colour_pull[colour] += excess(PULL_RANGE, through)
    features.nearest_noble, features.nobles_left = nearest, left
    features.last_round = block.last_round


@kernel
def noble_distances(block: Block) -> None:
    colour_distances(block)
    spread(block, block.features.colour_distance, block.features.noble_distance)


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


@routine
def weigh_prizes(block: Block, seat: int) -> None:
    player, visits = block.players[seat], block.features.visits
    for colour in range(COLOUR_COUNT):
        visits[seat * COLOUR_COUNT + colour] = 0
    for slot in range(block.house.nobles):
        noble = block.nobles[slot]
        away = distance_to(player, noble)
        visit = where(noble.number == block.house.void_prize[seat], 0, noble.points) + 1
        for colour in range(COLOUR_COUNT):
            comes = away - (noble.needs[colour] > player.bonus[colour]) == 0
            best = visits[seat * COLOUR_COUNT + colour]
            visits[seat * COLOUR_COUNT + colour] = maximum(best, masked(comes, visit))


@kernel
def reward(block: Block, seat: int, card: Card) -> tuple[Lanes, Mask, Mask]:
    visits, visit = block.features.visits, small(0)
    for colour in range(COLOUR_COUNT):
        visit = where(card.colour == colour, visits[seat * COLOUR_COUNT + colour], visit)
    gain = card.points + excess(visit, 1)
    return gain, visit > 0, gain >= block.house.target_points - block.players[seat].points


@kernel
def opponent_lacks(block: Block, seat: int, card: Card) -> Lanes:
    return missing(card.cost, block.players[seat])


KERNELS = (
    *shared.KERNELS,
    colour_wants,
    noble_wants,
    colour_distances,
    noble_distances,
    noble_pulls,
    rivals_for_nobles,
)
READING_THE_PLAN = shared.READING_THE_PLAN
