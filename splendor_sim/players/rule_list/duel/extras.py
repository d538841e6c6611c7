"""Duel's kernel for each of `extras.hooks`, and its own extra features."""

from splendor_sim.games.duel.rules import action_fault
from splendor_sim.games.duel.state import GOLD, JOKER, NONE, REPLENISH_STEP, Card, Player
from splendor_sim.games.duel.tokens import mover, plain_count
from splendor_sim.games.rules import card_for, gold, has_room_to_reserve, need, on_offer
from splendor_sim.games.state import BLIND, BUY, COLOUR_COUNT, RESERVE
from splendor_sim.language.words.shared import FAR
from splendor_sim.players.rule_list.duel.features import points_in_colour
from splendor_sim.players.rule_list.duel.memory import Block
from splendor_sim.players.rule_list.extras import aims, opponents, race
from splendor_sim.players.rule_list.extras.memory import Extras
from splendor_sim.players.rule_list.extras.permitting import permit_options
from splendor_sim.players.rule_list.features import cards_needing
from splendor_sim.simd.kernels import kernel, switch
from splendor_sim.simd.layout import Array
from splendor_sim.simd.values import Lanes, Mask, flags, masked, maximum, small, some, where


@kernel
def declining_corners(block: Block, extras: Extras) -> Mask:
    """Taking a line is never forbidden, so only a board with no line can corner a player."""
    bare = block.deciding & (plain_count(block.supply) == 0)
    if block.step != REPLENISH_STEP or not some(bare):
        return flags(False)
    permit_options(block, extras, extras.action_step)
    actions = block.house.option_lists[extras.action_step]
    can_act = would_reserve = flags(False)
    for number in range(actions.count):
        option, permitted = actions.options[number], block.machine.allowed[number]
        if option.kind == RESERVE:
            would_reserve |= permitted & on_offer(block, option.index)
        elif option.kind == BLIND:
            would_reserve |= permitted & (block.deck_sizes[option.index] > 0)
        elif option.kind != BUY:
            continue
        can_act |= permitted & (action_fault(block, option.kind, option.index) == 0)
    gold_helps = (block.bag[GOLD] > 0) & would_reserve & has_room_to_reserve(block)
    return bare & ~can_act & ((plain_count(block.bag) > 0) | gold_helps)


@kernel
def bonus_from(card: Card, kind: int) -> Lanes:
    return masked(card.colour == kind, card.bonus_count)


@kernel
def wild_tokens(player: Player) -> Lanes:
    return gold(player) + player.privileges


@kernel
def weigh_other_targets(block: Block, seat: int, slot: int) -> None:
    card = card_for(block, seat, slot)
    left = block.house.target_colour_points - points_in_colour(block, seat, card) - card.points
    block.features.colour_points_left[slot] = where(card.colour == NONE, FAR, left)


@kernel
def win_otherwise(block: Block, seat: int, first: int, second: int) -> Mask:
    one, other = card_for(block, seat, first), card_for(block, seat, second)
    left = block.features.colour_points_left
    joins = (other.colour == one.colour) | (other.colour == JOKER)
    by_colour = joins & (other.points >= left[first])
    by_colour |= (one.colour == JOKER) & (one.points >= left[second])
    crowns_left = block.house.target_crowns - block.players[seat].crowns - one.crowns
    won: Mask = by_colour | (other.crowns >= crowns_left)
    return won


@kernel
def _best_for_a_joker(block: Block, by_colour: Array[Lanes]) -> Lanes:
    """D19: a joker can take only a colour in which its buyer has a bonus."""
    most = small(0)
    for colour in range(COLOUR_COUNT):
        most = maximum(most, masked(mover(block).bonus[colour] > 0, by_colour[colour]))
    return most


@kernel
def joker_demands(block: Block) -> None:
    features = block.features
    for colour in range(COLOUR_COUNT):
        features.bonus_demand[colour] = cards_needing(block, 0, colour, False)
        features.token_point_demand[colour] = cards_needing(block, 0, colour, True)
    features.joker_demand = _best_for_a_joker(block, features.bonus_demand)
    features.joker_point_demand = _best_for_a_joker(block, features.token_point_demand)


@kernel
def joker_help(block: Block) -> None:
    prices = block.features.by_colour
    for colour in range(COLOUR_COUNT):
        prices[colour] = need(block.plan.aim, mover(block), colour)
    block.features.joker_helps_aim = _best_for_a_joker(block, prices)


EXTRA_KERNELS = (*aims.KERNELS, *race.KERNELS, *opponents.KERNELS, joker_demands, joker_help)
READING_THE_PLAN = (*aims.READING_THE_PLAN, joker_help)
compute_extra_features = switch(EXTRA_KERNELS)
