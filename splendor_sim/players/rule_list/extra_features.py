"""Kernels for the features of longer plans and of opponents, which few strategies use.

They are in the extra library, which is compiled on first use. A blind card is only ever counted.
"""

from splendor_sim.games.rules import gold_cover, lack, missing, mover, need, price
from splendor_sim.games.state import COLOUR_COUNT
from splendor_sim.language.words.extras import NO_COLOUR
from splendor_sim.language.words.shared import FAR
from splendor_sim.players.rule_list import hooks, race
from splendor_sim.players.rule_list.features import (
    best_colour,
    help_towards,
    known_card,
    opponent,
    opponent_short,
    spending_from,
    spread,
    want,
)
from splendor_sim.players.rule_list.memory import Block
from splendor_sim.players.rule_list.race import collecting_turns, shortfall_for
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array
from splendor_sim.simd.values import Lanes, Mask, masked, maximum, minimum, small, where


@kernel
def second_aim_cards(block: Block) -> None:
    features, aim = block.features, block.plan.second_aim
    help_towards(block, aim, features.helps_second_aim)
    spending_from(block, aim, features.spends_second_aim)
    for slot in range(block.slots):
        features.is_second_aim[slot] = block.plan.second_aim_slot == slot
    features.second_aim_missing = missing(aim, mover(block))


@kernel
def second_aim_wants(block: Block) -> None:
    want(block, block.plan.second_aim, block.features.second_aim_wanted)


@kernel
def forget_aims(block: Block, games: Mask) -> None:
    remembered = block.plan.remembered[block.seat]
    remembered.aim = masked(~games, remembered.aim)
    remembered.second_aim = masked(~games, remembered.second_aim)


@kernel
def remember_aims(block: Block, games: Mask) -> None:
    """Keeps the aims by their cards' numbers, since a card may move to the reserve.

    A turn with no aim changes nothing.
    """
    plan, remembered = block.plan, block.plan.remembered[block.seat]
    for slot in range(block.slots):
        number = block.cards[slot].number
        remembered.aim = where(games & (plan.aim_slot == slot), number, remembered.aim)
        is_second = games & (plan.second_aim_slot == slot)
        remembered.second_aim = where(is_second, number, remembered.second_aim)


@kernel
def past_aims(block: Block) -> None:
    features, remembered = block.features, block.plan.remembered[block.seat]
    for slot in range(block.slots):
        card = block.cards[slot]
        features.was_aim[slot] = (card.level > 0) & (card.number == remembered.aim)
        features.was_second_aim[slot] = (card.level > 0) & (card.number == remembered.second_aim)


@routine
def _dearest_colour(block: Block, cost: Array[Lanes]) -> Lanes:
    any_gem = small(0)
    for colour in range(COLOUR_COUNT):
        any_gem |= cost[colour]
    return where(any_gem > 0, best_colour(block, cost), NO_COLOUR)


@kernel
def aim_colours(block: Block) -> None:
    block.features.aim_colour = _dearest_colour(block, block.plan.aim)
    block.features.second_aim_colour = _dearest_colour(block, block.plan.second_aim)


@kernel
def cost_colours(block: Block) -> None:
    for slot in range(block.slots):
        block.features.cost_colour[slot] = _dearest_colour(block, block.cards[slot].cost)


@kernel
def partners(block: Block) -> None:
    colours, points = block.features.cost_colour, block.features.partner_points
    for slot in range(block.slots):
        colours[slot], points[slot] = _dearest_colour(block, block.cards[slot].cost), 0
        for earlier in range(slot):
            alike = colours[earlier] == colours[slot]
            points[earlier] = maximum(points[earlier], masked(alike, block.cards[slot].points))
            points[slot] = maximum(points[slot], masked(alike, block.cards[earlier].points))


@kernel
def opponent_holdings(block: Block) -> None:
    features, reserved = block.features, small(0)
    hand, bonus = features.opponent_hand, features.opponent_bonus
    for kind in range(len(block.supply)):
        hand[kind] = bonus[kind] = 0
    for place in range(1, block.house.players):
        other = block.players[opponent(block, place)]
        reserved = maximum(reserved, other.reserved)
        for kind in range(len(block.supply)):
            hand[kind] = maximum(hand[kind], other.tokens[kind])
        for colour in range(COLOUR_COUNT):
            bonus[colour] = maximum(bonus[colour], other.bonus[colour])
    features.opponent_reserved, features.opponent_main_colour = reserved, best_colour(block, bonus)


@kernel
def opponent_reserves(block: Block) -> None:
    features, points, fewest = block.features, small(0), small(FAR)
    wanted = features.opponent_reserve_wanted
    for kind in range(len(block.supply)):
        wanted[kind] = 0
    for place in range(1, block.house.players):
        seat = opponent(block, place)
        other = block.players[seat]
        for slot in range(block.house.market, block.house.slots):
            card, known = known_card(block, seat, slot)
            points = maximum(points, masked(known, card.points))
            fewest = minimum(fewest, where(known, opponent_short(block, seat, slot), FAR))
            for kind in range(len(card.cost)):
                wanted[kind] = maximum(wanted[kind], masked(known, lack(card.cost, other, kind)))
    features.opponent_reserve_points, features.opponent_reserve_missing = points, fewest


@kernel
def opponent_demand(block: Block) -> None:
    demand = block.features.by_colour
    for colour in range(COLOUR_COUNT):
        demand[colour] = 0
    for place in range(1, block.house.players):
        seat = opponent(block, place)
        for slot in range(block.house.market, block.house.slots):
            card, known = known_card(block, seat, slot)
            for colour in range(COLOUR_COUNT):
                demand[colour] += known & (need(card.cost, block.players[seat], colour) > 0)
    spread(block, demand, block.features.opponent_reserved_demand)


@kernel
def opponent_prices(block: Block) -> None:
    for slot in range(block.slots):
        card = block.cards[slot]
        lowest = fewest = small(FAR)
        for place in range(1, block.house.players if slot < block.house.market else 1):
            other = block.players[opponent(block, place)]
            in_cards = hooks.cards_as_tokens(other, card)[0]
            lowest = minimum(lowest, price(card.cost, other) + in_cards)
            fewest = minimum(
                fewest, collecting_turns(shortfall_for(card, other), gold_cover(other))
            )
        block.features.opponent_price[slot] = lowest
        block.features.opponent_turns_away[slot] = fewest


KERNELS = (
    *(second_aim_cards, second_aim_wants, past_aims, aim_colours, cost_colours, partners),
    *race.KERNELS,
    *(opponent_holdings, opponent_reserves, opponent_demand, opponent_prices),
)
READING_THE_PLAN = (second_aim_cards, second_aim_wants, past_aims, aim_colours)
