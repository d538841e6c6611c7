"""What the net is told about a position of Splendor. Changing it needs a new weights format."""

from splendor_sim.games.rules import card_for, gold, need, of_colour, total
from splendor_sim.games.splendor.state import GOLD, Block
from splendor_sim.games.state import COLOUR_COUNT, MARKET, MOST_SEATS
from splendor_sim.players.master.features import (
    CONTESTED_NOW,
    CONTESTED_SOON,
    RESERVED,
    SCORES,
    UNCONTESTED,
    Tables,
    add,
    add_card,
    add_if,
    add_restriction,
    score,
)
from splendor_sim.players.master.splendor.memory import Mind
from splendor_sim.players.master.splendor.prospects import FAR
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import Lanes, excess, masked, maximum, minimum, small, where

TABLES = Tables()
SCORE = TABLES.add("score", MOST_SEATS, SCORES)
REACH = TABLES.add("reach", 4, MOST_SEATS, SCORES)
CARDS_OWNED = TABLES.add("cards_owned", 26)
HAND = TABLES.add("hand", 6, 14)
RESERVES = TABLES.add("reserves", 4, 4, 3)
HOLDING = TABLES.add("holding", COLOUR_COUNT, 8, 5)
BANK = TABLES.add("bank", COLOUR_COUNT, 5, 8)
OUTLOOK = TABLES.add("outlook", COLOUR_COUNT, FAR + 1, 10)
NOBLE = TABLES.add("noble", 10, 8, 5)
RESTRICTION = TABLES.add("restriction", 32)
CARD = TABLES.add("card", RESERVED + 1, 7, 7, 2, 6)
FIRST_CARD_ROW = TABLES.size
_MOST_OWED = 3


@routine
def describe(block: Block, mind: Mind) -> None:
    for seat in range(block.house.players):
        mind.net.features[seat].count = 0
        _describe_player(block, mind, seat)
        _describe_reach(block, mind, seat)
        _describe_colours(block, mind, seat)
        _describe_cards(block, mind, seat)
        _describe_nobles(block, mind, seat)
        add_restriction(block, mind, seat, RESTRICTION)


@kernel
def _describe_player(block: Block, mind: Mind, seat: int) -> None:
    player, features, house = block.players[seat], mind.net.features[seat], block.house
    add(features, SCORE, (small(seat), score(block, mind, player.points)))
    add(features, CARDS_OWNED, (small(minimum(player.cards, 100)),))
    add(features, HAND, (gold(player), house.token_limit + _MOST_OWED - total(player.tokens)))
    free = house.reserve_limit - player.reserved
    add(features, RESERVES, (free, player.reserved, block.supply[GOLD]))


@kernel
def _describe_reach(block: Block, mind: Mind, seat: int) -> None:
    """The best score after one purchase: now, soon, later, and now if the best card is taken."""
    now = soon = later = in_market = second = in_reserve = small(0)
    for slot in range(MARKET + block.house.reserve_limit):
        prospect = mind.prospects[seat].cards[slot]
        gain = masked(prospect.for_sale & ~prospect.blocked, prospect.gain)
        at_once = masked(prospect.missing == 0, gain)
        now = maximum(now, at_once)
        soon = maximum(soon, masked(prospect.turns <= 1, gain))
        later = maximum(later, masked(prospect.turns <= 2, gain))
        if slot < MARKET:
            second = maximum(second, minimum(in_market, at_once))
            in_market = maximum(in_market, at_once)
        else:
            in_reserve = maximum(in_reserve, at_once)
    gains = (now, soon, later, maximum(second, in_reserve))
    for horizon in range(len(gains)):
        reached = score(block, mind, block.players[seat].points + gains[horizon])
        add(mind.net.features[seat], REACH, (small(horizon), small(seat), reached))


@kernel
def _describe_colours(block: Block, mind: Mind, seat: int) -> None:
    player, features, prospects = block.players[seat], mind.net.features[seat], mind.prospects[seat]
    for colour in range(COLOUR_COUNT):
        bonus, tokens = minimum(player.bonus[colour], 20), player.tokens[colour]
        nearest, demand = prospects.nearest_noble[colour], prospects.demand[colour]
        add(features, HOLDING, (small(colour), bonus, tokens))
        add(features, BANK, (small(colour), block.supply[colour], bonus + tokens))
        add(features, OUTLOOK, (small(colour), nearest, demand // 3))
        prospects.use[colour] = (demand + excess(12, nearest + nearest)) >> 2


@kernel
def _describe_cards(block: Block, mind: Mind, seat: int) -> None:
    features, prospects = mind.net.features[seat], mind.prospects[seat]
    for slot in range(MARKET + block.house.reserve_limit):
        card, prospect = card_for(block, seat, slot), prospects.cards[slot]
        add_card(features, FIRST_CARD_ROW, card, slot, prospect.missing)
        # A cheap card matters for its bonus, and a dear one for what its points cost.
        is_cheap = card.level == 1
        merit = where(is_cheap, of_colour(prospects.use, card.colour), _dearness(prospect.price))
        place = _contest(block, mind, seat, slot) if slot < MARKET else small(RESERVED)
        numbers = (place, card.points + ~is_cheap, prospect.turns, small(prospect.blocked), merit)
        add_if(features, prospect.for_sale, CARD, numbers)


@kernel
def _dearness(price: Lanes) -> Lanes:
    return small(price > 3) + (price > 5) + (price > 6) + (price > 7) + (price > 9)


@kernel
def _contest(block: Block, mind: Mind, seat: int, slot: int) -> Lanes:
    contest = small(UNCONTESTED)
    for rival in range(block.house.players):
        if rival != seat:
            prospect = mind.prospects[rival].cards[slot]
            soon = where((prospect.turns == 1) & ~prospect.blocked, CONTESTED_SOON, UNCONTESTED)
            contest = minimum(contest, where(prospect.missing == 0, CONTESTED_NOW, soon))
    return contest


@kernel
def _describe_nobles(block: Block, mind: Mind, seat: int) -> None:
    for slot in range(block.house.nobles):
        noble, nearest_rival, largest = block.nobles[slot], small(FAR), small(0)
        for rival in range(block.house.players):
            if rival != seat:
                nearest_rival = minimum(nearest_rival, mind.prospects[rival].noble_distance[slot])
        for colour in range(COLOUR_COUNT):
            largest = maximum(largest, need(noble.needs, block.players[seat], colour))
        numbers = (mind.prospects[seat].noble_distance[slot], nearest_rival, largest)
        add_if(mind.net.features[seat], noble.waiting, NOBLE, numbers)
