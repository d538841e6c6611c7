"""Kernels for the opponents' bonuses, tokens and reserves. A blind card is only ever counted."""

from splendor_sim.games.rules import gold, lack, need
from splendor_sim.games.state import COLOUR_COUNT, MARKET
from splendor_sim.language.words.shared import FAR
from splendor_sim.players.rule_list import hooks
from splendor_sim.players.rule_list.extras.race import collecting_turns, shortfall_for
from splendor_sim.players.rule_list.features import best_colour, known_card, opponent, spread
from splendor_sim.players.rule_list.memory import Block
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.values import masked, maximum, minimum, small, where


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
    wanted, demand = features.opponent_reserve_wanted, features.by_colour
    for kind in range(len(block.supply)):
        wanted[kind] = demand[kind] = 0
    for place in range(1, block.house.players):
        seat = opponent(block, place)
        other = block.players[seat]
        for slot in range(MARKET, MARKET + block.house.reserve_limit):
            card, known = known_card(block, seat, slot)
            points = maximum(points, masked(known, card.points))
            fewest = minimum(fewest, where(known, hooks.opponent_lacks(block, seat, card), FAR))
            for kind in range(len(card.cost)):
                wanted[kind] = maximum(wanted[kind], masked(known, lack(card.cost, other, kind)))
                demand[kind] += known & (need(card.cost, other, kind) > 0)
    features.opponent_reserve_points, features.opponent_reserve_missing = points, fewest
    spread(block, demand, features.opponent_reserved_demand)


@kernel
def opponent_prices(block: Block) -> None:
    for slot in range(block.slots):
        card = block.cards[slot]
        lowest = fewest = small(FAR)
        for place in range(1, block.house.players if slot < MARKET else 1):
            other, price = block.players[opponent(block, place)], small(0)
            for kind in range(len(card.cost)):
                price += need(card.cost, other, kind)
            lowest = minimum(lowest, price)
            fewest = minimum(fewest, collecting_turns(shortfall_for(card, other), gold(other)))
        block.features.opponent_price[slot] = lowest
        block.features.opponent_turns_away[slot] = fewest


KERNELS = (opponent_holdings, opponent_reserves, opponent_prices)
