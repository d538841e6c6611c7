"""Kernels for the features that only Duel has, and for the ways in which it changes the others."""

from typing import TYPE_CHECKING

import numpy as np

from splendor_sim.games.duel.board import CELLS, LINES, SIDE, SPIRAL
from splendor_sim.games.duel.rewards import colour_points_with, crowns_to_royal, royal_points
from splendor_sim.games.duel.rules import may_own, top_colour_points, would_win
from splendor_sim.games.duel.state import (
    JOKER,
    NONE,
    PEARL,
    PLAIN,
    Card,
    Player,
)
from splendor_sim.games.duel.tokens import mover, plain_count, rival
from splendor_sim.games.rules import (
    card_for,
    gold,
    lack,
    means,
    missing,
    need,
    total,
)
from splendor_sim.games.state import COLOUR_COUNT, TAKE
from splendor_sim.players.rule_list import extra_features
from splendor_sim.players.rule_list import features as shared
from splendor_sim.players.rule_list.duel import lines
from splendor_sim.players.rule_list.duel.memory import Block
from splendor_sim.players.rule_list.features import best_colour, count_needs, spread
from splendor_sim.players.rule_list.memory import COLLECT
from splendor_sim.simd.kernels import kernel, switch
from splendor_sim.simd.layout import Array, Numbers
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    capped_sum,
    excess,
    masked,
    maximum,
    minimum,
    small,
    where,
)

if TYPE_CHECKING:
    from splendor_sim.variants.variant import Variant


@kernel
def off_board(block: Block, player: Player, card: Card) -> Lanes:
    """The tokens lacking for a card that no privilege could bring, after gold."""
    beyond = small(0)
    for kind in range(PLAIN):
        beyond += excess(card.cost[kind], means(player, kind) + block.supply[kind])
    return excess(beyond, gold(player))


@kernel
def races(block: Block) -> None:
    house, features, player, other = block.house, block.features, mover(block), rival(block)
    features.my_colour_points = top_colour_points(player)
    features.crowns_needed = excess(house.target_crowns, player.crowns)
    features.colour_needed = excess(house.target_colour_points, features.my_colour_points)
    features.opponent_crowns, features.opponent_privileges = other.crowns, other.privileges
    features.opponent_tokens = total(other.tokens)
    features.opponent_colour_points = top_colour_points(other)
    features.opponent_points_needed = house.target_points - other.points
    features.opponent_crowns_needed = house.target_crowns - other.crowns
    features.opponent_colour_needed = house.target_colour_points - features.opponent_colour_points
    features.next_royal = crowns_to_royal(player)
    features.royals_left = house.royals - player.prizes - other.prizes


@kernel
def stocks(block: Block) -> None:
    block.features.board_tokens = plain_count(block.supply)
    block.features.bag_tokens = total(block.bag)


@kernel
def colour_race(block: Block) -> None:
    points = mover(block).colour_points
    block.features.best_colour = best_colour(block, points)
    for colour in range(COLOUR_COUNT):
        block.features.token_colour_points[colour] = points[colour]


@kernel
def colour_points(block: Block) -> None:
    by_card, most = block.features.colour_points, top_colour_points(mover(block))
    spread(block, mover(block).colour_points, by_card)
    for slot in range(block.slots):
        by_card[slot] = where(block.cards[slot].colour == JOKER, most, by_card[slot])


@kernel
def out_of_reach(block: Block) -> None:
    for slot in range(block.slots):
        block.features.off_board[slot] = off_board(block, mover(block), block.cards[slot])


@kernel
def is_collecting(block: Block) -> Mask:
    collecting: Mask = (block.plan.kind == COLLECT) | (block.plan.kind == TAKE)
    return collecting


@kernel
def prospects(block: Block) -> None:
    on_board = in_bag = small(0)
    for kind in range(PLAIN):
        short = lack(block.plan.target, mover(block), kind)
        there = minimum(short, block.supply[kind])
        on_board, in_bag = on_board + there, in_bag + minimum(short - there, block.bag[kind])
    features = block.features
    features.board_wanted, features.bag_wanted = on_board, in_bag
    features.collecting = is_collecting(block)


@kernel
def winning_royals(block: Block) -> None:
    for royal in range(block.house.royals):
        points = mover(block).points + royal_points(block, block.seat, royal)
        block.features.royal_wins[royal] = would_win(block, points, small(0), small(0))


@kernel
def opponent_lacks(block: Block, seat: int, card: Card) -> Lanes:
    """Counts the opponent's privileges too, as far as the board has the tokens."""
    player = block.players[seat]
    short = maximum(missing(card.cost, player) - player.privileges, off_board(block, player, card))
    return maximum(short, ~may_own(player, card))


@kernel
def bonus_from(card: Card, kind: int) -> Lanes:
    return masked(card.colour == kind, card.bonus_count)


@kernel
def wild_tokens(player: Player) -> Lanes:
    return gold(player) + player.privileges


@kernel
def weigh_card(block: Block, seat: int, slot: int) -> None:
    card, features = card_for(block, seat, slot), block.features
    features.colour_points_with[slot] = colour_points_with(block, seat, card)
    if slot == 0:
        features.most_crowns = features.most_in_a_colour = small(0)
    features.most_crowns = maximum(features.most_crowns, card.crowns)
    in_a_colour = masked(card.colour != NONE, card.points)
    features.most_in_a_colour = maximum(features.most_in_a_colour, in_a_colour)


@kernel
def might_win_with(block: Block, seat: int, gain: Lanes, slot: int) -> Mask:
    player, features = block.players[seat], block.features
    crowns = capped_sum(player.crowns, card_for(block, seat, slot).crowns + features.most_crowns)
    in_colour = capped_sum(features.colour_points_with[slot], features.most_in_a_colour)
    return would_win(block, capped_sum(player.points, gain), crowns, in_colour)


@kernel
def wins_with_both(block: Block, seat: int, gain: Lanes, first: int, second: int) -> Mask:
    player, in_colour = block.players[seat], block.features.colour_points_with
    one, other = card_for(block, seat, first), card_for(block, seat, second)
    joins = (other.colour == one.colour) | (other.colour == JOKER)
    by_colour = maximum(
        masked(joins, in_colour[first] + other.points),
        masked(one.colour == JOKER, in_colour[second] + one.points),
    )
    crowns = player.crowns + one.crowns + other.crowns
    return would_win(block, player.points + gain, crowns, by_colour)


@kernel
def _best_for_a_joker(block: Block, by_colour: Array[Lanes]) -> Lanes:
    """D19: the highest of five values, among the colours that the mover could give a joker."""
    most = small(0)
    for colour in range(COLOUR_COUNT):
        most = maximum(most, masked(mover(block).bonus[colour] > 0, by_colour[colour]))
    return most


@kernel
def joker_demands(block: Block) -> None:
    features = block.features
    count_needs(block, 0, False, features.bonus_demand)
    count_needs(block, 0, True, features.token_point_demand)
    features.joker_demand = _best_for_a_joker(block, features.bonus_demand)
    features.joker_point_demand = _best_for_a_joker(block, features.token_point_demand)


@kernel
def joker_help(block: Block) -> None:
    prices = block.features.by_colour
    for colour in range(COLOUR_COUNT):
        prices[colour] = need(block.plan.aim, mover(block), colour)
    block.features.joker_helps_aim = _best_for_a_joker(block, prices)


KERNELS = (
    *shared.KERNELS,
    races,
    stocks,
    colour_race,
    colour_points,
    out_of_reach,
    prospects,
    winning_royals,
    lines.worths,
    lines.usefulness,
    lines.pearl_counts,
    lines.neighbours,
    lines.like_neighbours,
)
EXTRA_KERNELS = (*extra_features.KERNELS, joker_demands, joker_help)
READING_THE_PLAN = (
    *shared.READING_THE_PLAN,
    *extra_features.READING_THE_PLAN,
    prospects,
    joker_help,
)
compute_common_features = switch(KERNELS)
compute_extra_features = switch(EXTRA_KERNELS)


def fill_constants(constants: Numbers, variant: "Variant") -> None:
    constants["has_privileges"] = True
    constants["is_pearl"][0, PEARL] = 1
    constants["cell_steps"] = np.argsort(SPIRAL)[:, None]
    constants["cell_rows"], constants["cell_columns"] = np.divmod(np.arange(CELLS)[:, None], SIDE)
    constants["line_sizes"] = [[len(line)] for line in LINES]
