"""Kernels for the features that only Splendor has, all to do with nobles."""

from splendor_sim.games.rules import missing
from splendor_sim.games.splendor.state import Card, Noble, Player, Table
from splendor_sim.games.state import COLOURS
from splendor_sim.players.rule_list import features as shared
from splendor_sim.players.rule_list.features import FAR, opponent, spread
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import Lanes, Mask, excess, masked, maximum, minimum, small, where

PULL_RANGE = 8
"""A noble pulls once it is fewer than this many cards away."""


@kernel
def _distance(player: Player, noble: Noble) -> Lanes:
    cards = small(0)
    for colour in range(COLOURS):
        cards += excess(noble.needs[colour], player.bonus[colour])
    return where(noble.waiting, minimum(cards, FAR), FAR)


@routine
def colour_wants(table: Table) -> None:
    bonus = table.players[table.machine.seat].bonus
    for colour in range(COLOURS):
        count = small(0)
        for slot in range(table.house.nobles):
            count += table.nobles[slot].waiting & (table.nobles[slot].needs[colour] > bonus[colour])
        table.features.colour_want[colour] = count


@kernel
def noble_wants(table: Table) -> None:
    colour_wants(table)
    spread(table, table.features.colour_want, table.features.noble_want)


@routine
def colour_distances(table: Table) -> None:
    player, features = table.players[table.machine.seat], table.features
    nearest, left = small(FAR), small(0)
    for kind in range(len(features.colour_distance)):
        features.colour_distance[kind], features.colour_pull[kind] = FAR, 0
    for slot in range(table.house.nobles):
        noble = table.nobles[slot]
        away = _distance(player, noble)
        nearest, left = minimum(nearest, away), left + noble.waiting
        for colour in range(COLOURS):
            through = where(noble.needs[colour] > player.bonus[colour], away, FAR)
            features.colour_distance[colour] = minimum(features.colour_distance[colour], through)
            features.colour_pull[colour] += excess(PULL_RANGE, through)
    features.nearest_noble, features.nobles_left = nearest, left
    features.last_round = table.last_round


@kernel
def noble_distances(table: Table) -> None:
    colour_distances(table)
    spread(table, table.features.colour_distance, table.features.noble_distance)


@kernel
def noble_pulls(table: Table) -> None:
    colour_distances(table)
    spread(table, table.features.colour_pull, table.features.noble_pull)


@kernel
def rivals_for_nobles(table: Table) -> None:
    for slot in range(table.house.nobles):
        nearest = small(FAR)
        for place in range(1, table.house.players):
            other = table.players[opponent(table, place)]
            nearest = minimum(nearest, _distance(other, table.nobles[slot]))
        table.features.opponent_distance[slot] = nearest


@routine
def weigh_prizes(table: Table, seat: int) -> None:
    player, visits = table.players[seat], table.features.visits
    for colour in range(COLOURS):
        visits[seat * COLOURS + colour] = 0
    for slot in range(table.house.nobles):
        noble = table.nobles[slot]
        away = _distance(player, noble)
        visit = where(noble.number == table.house.void_prize[seat], 0, noble.points) + 1
        for colour in range(COLOURS):
            comes = away - (noble.needs[colour] > player.bonus[colour]) == 0
            best = visits[seat * COLOURS + colour]
            visits[seat * COLOURS + colour] = maximum(best, where(comes, visit, 0))


@kernel
def reward(table: Table, seat: int, card: Card) -> tuple[Lanes, Mask, Mask]:
    visit = small(0)
    for colour in range(COLOURS):
        visit |= masked(card.colour == colour, table.features.visits[seat * COLOURS + colour])
    gain = card.points + excess(visit, 1)
    return gain, visit > 0, gain >= table.house.target_points - table.players[seat].points


@kernel
def opponent_lacks(table: Table, seat: int, card: Card) -> Lanes:
    return missing(card.cost, table.players[seat])


KERNELS = (
    *shared.KERNELS,
    colour_wants,
    noble_wants,
    colour_distances,
    noble_distances,
    noble_pulls,
    rivals_for_nobles,
)
