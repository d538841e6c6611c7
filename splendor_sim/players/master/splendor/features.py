"""Turns a position of Splendor into the net's features. A change needs a new weights format."""

from splendor_sim.games.rules import card_for, gold, of_colour, total
from splendor_sim.games.splendor.rules import cards_of
from splendor_sim.games.splendor.state import GOLD, Block
from splendor_sim.games.state import COLOUR_COUNT, MOST_SEATS, MOST_STEPS
from splendor_sim.players.master.hooks import points_needed
from splendor_sim.players.master.net.features import (
    CONTESTED_NOW,
    CONTESTED_SOON,
    LEADS,
    RESERVED,
    ROWS_OF_A_CARD,
    RULE_ROWS,
    SCORES,
    TRAITS,
    UNCONTESTED,
    Tables,
    add,
    add_card,
    add_if,
    add_restriction,
    add_rules,
    lead,
    rows_of,
    score,
)
from splendor_sim.players.master.splendor.plans import NEVER, find_plans
from splendor_sim.players.master.splendor.prospects import FAR, HORIZONS, SearchState
from splendor_sim.simd.kernels import hook, kernel, routine
from splendor_sim.simd.values import Lanes, excess, masked, maximum, minimum, small, where

_TABLES = Tables()
SCORE = _TABLES.add(MOST_SEATS, SCORES)
REACH = _TABLES.add(4, MOST_SEATS, SCORES)
CARDS_OWNED = _TABLES.add(26)
HAND = _TABLES.add(6, 14)
RESERVES = _TABLES.add(4, 4, 3)
HOLDING = _TABLES.add(COLOUR_COUNT, 8, 5)
BANK = _TABLES.add(COLOUR_COUNT, 5, 8)
OUTLOOK = _TABLES.add(COLOUR_COUNT, FAR + 1, 10)
NOBLE = _TABLES.add(10, 8, 5)
RESTRICTION = _TABLES.add(32)
CARD = _TABLES.add(RESERVED + 1, 7, 7, 2, 6)
FORMAT_1_ROWS = _TABLES.size
PLAN = _TABLES.add(len(HORIZONS), 2, SCORES)
LEAD = _TABLES.add(3, *LEADS)
FINISH = _TABLES.add(9, 9, 3)
EFFORT = _TABLES.add(24)
CHOICE = _TABLES.add(5, 7)
NOBLE_POINTS = _TABLES.add(7, 6)
CITY = _TABLES.add(18, 8)
POST = _TABLES.add(5, 7)
GOLD_CARDS = _TABLES.add(3, 3)
STRONGHOLD = _TABLES.add(3, 6, 5, 3)
STEP = _TABLES.add(MOST_STEPS, 3)
"""This table and the four before it are for the expansions."""
FIRST_RULE_ROW = _TABLES.size
FIRST_CARD_ROW = FIRST_RULE_ROW + RULE_ROWS + TRAITS * ROWS_OF_A_CARD
MARKET_ROWS = rows_of(CARD)[:RESERVED]
SCORE_ROWS = ((rows_of(SCORE), 1), (rows_of(REACH), 1))
_MOST_OWED = 3
"""The most tokens that a hand can be over the limit."""
_USUAL_NOBLE_POINTS = 3


@routine
def encode(block: Block, search: SearchState) -> None:
    for seat in range(block.house.players):
        search.net.features[seat].count = 0
        _encode_player(block, search, seat)
        _encode_reach(block, search, seat)
        _encode_colours(block, search, seat)
        _encode_cards(block, search, seat)
        _encode_nobles(block, search, seat)
        is_limited = search.limited_seats >> seat & 1
        add_restriction(search.net.features[seat], RESTRICTION, block.players[seat], is_limited)
    if search.net.format > 1:
        for seat in range(block.house.players):
            find_plans(block, search, seat, False)
        for seat in range(block.house.players):
            _encode_plans(block, search, seat)
            _encode_finish(block, search, seat)
            _encode_choice(block, search, seat)
            encode_modules(block, search, seat)
            add_rules(search.net.features[seat], search.net)


@hook
def encode_modules(block: Block, search: SearchState, seat: int) -> None:
    """Adds the features of any modules and card powers."""
    return


@kernel
def _encode_player(block: Block, search: SearchState, seat: int) -> None:
    """Adds the seat's score, its number of cards, and the room in its hand and its reserve."""
    player, features, house = block.players[seat], search.net.features[seat], block.house
    add(features, SCORE, (small(seat), score(search.net, points_needed(block, seat, small(0)))))
    add(features, CARDS_OWNED, (small(minimum(player.cards, 100)),))
    add(features, HAND, (gold(player), house.token_limit + _MOST_OWED - total(player.tokens)))
    free = house.reserve_limit - player.reserved
    add(features, RESERVES, (free, player.reserved, block.supply[GOLD]))


@kernel
def _encode_reach(block: Block, search: SearchState, seat: int) -> None:
    """Adds its best score after one purchase: now, in one or two turns, and now if a rival
    first takes the best card in the market.
    """
    now = soon = later = in_market = second = in_reserve = small(0)
    for slot in range(block.house.slots):
        prospect = search.prospects[seat].cards[slot]
        gain = masked(prospect.for_sale & ~prospect.blocked, prospect.gain)
        at_once = masked(prospect.missing == 0, gain)
        now = maximum(now, at_once)
        soon = maximum(soon, masked(prospect.turns <= 1, gain))
        later = maximum(later, masked(prospect.turns <= 2, gain))
        if slot < block.house.market:
            second = maximum(second, minimum(in_market, at_once))
            in_market = maximum(in_market, at_once)
        else:
            in_reserve = maximum(in_reserve, at_once)
    gains = (now, soon, later, maximum(second, in_reserve))
    for horizon in range(len(gains)):
        reached = score(search.net, points_needed(block, seat, gains[horizon]))
        add(search.net.features[seat], REACH, (small(horizon), small(seat), reached))


@kernel
def _encode_colours(block: Block, search: SearchState, seat: int) -> None:
    """Adds, for each colour, what the seat holds, what the bank has, and how much it is needed."""
    player, features = block.players[seat], search.net.features[seat]
    prospects = search.prospects[seat]
    for colour in range(COLOUR_COUNT):
        bonus, tokens = minimum(player.bonus[colour], 20), player.tokens[colour]
        nearest, demand = prospects.nearest_noble[colour], prospects.demand[colour]
        add(features, HOLDING, (small(colour), bonus, tokens))
        add(features, BANK, (small(colour), block.supply[colour], bonus + tokens))
        add(features, OUTLOOK, (small(colour), nearest, demand // 3))


@kernel
def _encode_cards(block: Block, search: SearchState, seat: int) -> None:
    """Adds two features for each card on offer: which card it is, and what it is like."""
    features, prospects = search.net.features[seat], search.prospects[seat]
    for slot in range(block.house.slots):
        card, prospect = card_for(block, seat, slot), prospects.cards[slot]
        is_reserved = slot >= block.house.market
        add_card(features, FIRST_CARD_ROW, card, is_reserved, prospect.missing)
        # A cheap card matters for its bonus, and a dear one for what its points cost.
        is_cheap = card.level == 1
        merit = where(is_cheap, of_colour(prospects.use, card.colour), _dearness(prospect.price))
        place = (
            _contest(block, search, seat, slot) if slot < block.house.market else small(RESERVED)
        )
        numbers = (place, card.points + ~is_cheap, prospect.turns, small(prospect.blocked), merit)
        add_if(features, prospect.for_sale, CARD, numbers)


@kernel
def _dearness(price: Lanes) -> Lanes:
    """Grades a price from 0 to 5."""
    return small(price > 3) + (price > 5) + (price > 6) + (price > 7) + (price > 9)


@kernel
def _contest(block: Block, search: SearchState, seat: int, slot: int) -> Lanes:
    """How close the nearest rival is to buying a card in the market."""
    contest = small(UNCONTESTED)
    for rival in range(block.house.players):
        if rival != seat:
            prospect = search.prospects[rival].cards[slot]
            soon = where((prospect.turns == 1) & ~prospect.blocked, CONTESTED_SOON, UNCONTESTED)
            contest = minimum(contest, where(prospect.missing == 0, CONTESTED_NOW, soon))
    return contest


@kernel
def _encode_nobles(block: Block, search: SearchState, seat: int) -> None:
    """Adds, for each noble, how far the seat and its nearest rival are from it."""
    for slot in range(block.house.nobles):
        noble, nearest_rival, largest = block.nobles[slot], small(FAR), small(0)
        for rival in range(block.house.players):
            if rival != seat:
                nearest_rival = minimum(nearest_rival, search.prospects[rival].noble_distance[slot])
        for colour in range(COLOUR_COUNT):
            largest = maximum(
                largest, excess(noble.needs[colour], cards_of(block.players[seat], colour))
            )
        numbers = (search.prospects[seat].noble_distance[slot], nearest_rival, largest)
        add_if(search.net.features[seat], noble.waiting, NOBLE, numbers)
        if search.net.format > 1:
            points = masked(noble.number != block.house.void_prize[seat], noble.points)
            is_unusual = noble.waiting & (points != _USUAL_NOBLE_POINTS)
            add_if(search.net.features[seat], is_unusual, NOBLE_POINTS, (points, numbers[0]))


@kernel
def _encode_plans(block: Block, search: SearchState, seat: int) -> None:
    """Adds the scores that its best plans would reach, and its lead: now, and after two of them."""
    features, is_last = search.net.features[seat], small(seat == block.house.players - 1)
    for horizon in range(len(HORIZONS)):
        needed = points_needed(block, seat, search.prospects[seat].planned[horizon])
        add(features, PLAN, (small(horizon), is_last, score(search.net, needed)))
    for nth in range(3):
        needed = rivals_need = small(NEVER)
        for other in range(block.house.players):
            gain = search.prospects[other].planned[2 * nth - 1] if nth else small(0)
            if other == seat:
                needed = points_needed(block, other, gain)
            else:
                rivals_need = minimum(rivals_need, points_needed(block, other, gain))
        left, ahead = lead(needed, rivals_need)
        add(features, LEAD, (small(nth), left, ahead))


@kernel
def _encode_finish(block: Block, search: SearchState, seat: int) -> None:
    """Adds the rounds in which the seat and its quickest rival could end the game."""
    progress, rivals_round, rivals_score = block.progress, small(NEVER), small(0)
    own_round = rivals_round
    for other in range(block.house.players):
        has_acted = (progress.seat > other) | ((progress.seat == other) & (progress.step > 0))
        rounds = (search.prospects[other].finish + 2) // 3 + has_acted
        if other == seat:
            own_round = rounds
        else:
            rivals_round = minimum(rivals_round, rounds)
            rivals_score = maximum(rivals_score, block.players[other].points)
    points = block.players[seat].points
    order = small(points >= rivals_score) + (points > rivals_score)
    add(search.net.features[seat], FINISH, (own_round, rivals_round, order))
    add(search.net.features[seat], EFFORT, (search.prospects[seat].finish,))


@kernel
def _encode_choice(block: Block, search: SearchState, seat: int) -> None:
    """Adds how many cards the seat could buy now, and how many more after one turn."""
    now = soon = small(0)
    for slot in range(block.house.slots):
        prospect = search.prospects[seat].cards[slot]
        now += prospect.for_sale & (prospect.turns == 0)
        soon += prospect.for_sale & (prospect.turns == 1) & ~prospect.blocked
    add(search.net.features[seat], CHOICE, (now, soon))
