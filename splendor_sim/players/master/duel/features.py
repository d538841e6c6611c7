"""Turns a position of Duel into the net's features. A change needs a new weights format."""

from splendor_sim.games.duel.state import (
    EXTRA_TURN,
    GOLD,
    JOKER,
    NONE,
    PEARL,
    PLAIN,
    ROYAL_CROWNS,
    SEATS,
    STEAL_TOKEN,
    Block,
)
from splendor_sim.games.duel.tokens import plain_count
from splendor_sim.games.rules import card_for, gold, of_colour, total
from splendor_sim.games.state import COLOUR_COUNT
from splendor_sim.players.master.duel.plans import find_plans
from splendor_sim.players.master.duel.prospects import (
    COLOUR,
    CROWNS,
    HORIZONS,
    MOST_WANT,
    POINTS,
    SearchState,
    awaits_tokens,
    survey_lines,
    want,
)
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
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import Lanes, excess, masked, maximum, minimum, small, where

_BEST_LINE = 3 * (MOST_WANT + 1)
_MOST_OWED = 4
"""The most tokens that a hand can be over the limit."""
_FARTHEST = 10
"""The most crowns, or points in a colour, that are told apart as lacking."""
_NO_ROYAL = 4
_AFFORDABLE = 3
_WINS = 5
_SCORES_IN_A_STAGE = 3

_TABLES = Tables()
SCORE = _TABLES.add(SCORES)
CROWN_RACE = _TABLES.add(11, 8)
COLOUR_RACE = _TABLES.add(11, 6)
REACH = _TABLES.add(3, 2, SCORES)
THREATS = _TABLES.add(3, 3, 3)
HAND = _TABLES.add(4, 4, 15)
RESERVES = _TABLES.add(4, 4, 4)
HOLDING = _TABLES.add(PLAIN, 7, 5)
SUPPLY = _TABLES.add(2, 5, 5, MOST_WANT + 1)
LINES = _TABLES.add(_BEST_LINE + 2, 4, 4)
POOL = _TABLES.add(12, 8, 4)
STEP = _TABLES.add(16, 2, 2, 4)
ROYAL = _TABLES.add(5, 4, _NO_ROYAL + 1)
RESTRICTION = _TABLES.add(32)
CARD = _TABLES.add(RESERVED + 1, 6, _AFFORDABLE + 1, 3, _WINS + 1)
FORMAT_1_ROWS = _TABLES.size
PLAN = _TABLES.add(len(HORIZONS), SCORES)
CROWN_PLAN = _TABLES.add(14, 5)
LEAD = _TABLES.add(2, *LEADS)
FINISH = _TABLES.add(13, 13)
CHOICE = _TABLES.add(4, 5, 3, 2)
FIRST_RULE_ROW = _TABLES.size
FIRST_CARD_ROW = FIRST_RULE_ROW + RULE_ROWS + TRAITS * ROWS_OF_A_CARD
MARKET_ROWS = rows_of(CARD)[:RESERVED]
SCORE_ROWS = (
    (rows_of(SCORE), 1),
    (rows_of(CROWN_RACE), _SCORES_IN_A_STAGE),
    (rows_of(REACH)[POINTS], 1),
)


@routine
def encode(block: Block, search: SearchState) -> None:
    survey_lines(block, search)
    for seat in range(SEATS):
        search.net.features[seat].count = 0
        _encode_races(block, search, seat)
        _encode_reach(block, search, seat)
        _encode_tokens(block, search, seat)
        _encode_cards(block, search, seat)
        _encode_step(block, search, seat)
        _encode_royals(block, search, seat)
        is_limited = search.limited_seats >> seat & 1
        add_restriction(search.net.features[seat], RESTRICTION, block.players[seat], is_limited)
    if search.net.format > 1:
        for seat in range(SEATS):
            find_plans(block, search, seat, False)
        for seat in range(SEATS):
            _encode_plans(block, search, seat)
            _encode_choice(block, search, seat)
            add_rules(search.net.features[seat], search.net)


@kernel
def _encode_races(block: Block, search: SearchState, seat: int) -> None:
    """Adds how far the seat is from each of the three ways to win."""
    player, features, house = block.players[seat], search.net.features[seat], block.house
    scored = score(search.net, house.target_points - player.points)
    add(features, SCORE, (scored,))
    stage = maximum(scored, 0) // _SCORES_IN_A_STAGE
    add(features, CROWN_RACE, (house.target_crowns - player.crowns, stage))
    for colour in range(COLOUR_COUNT):
        points = player.colour_points[colour]
        needed = house.target_colour_points - points
        if search.net.format > 1:  # Or under a low target, all five colours would look begun.
            needed = maximum(needed, excess(_FARTHEST, points + points))
        add(features, COLOUR_RACE, (needed, player.bonus[colour]))


@kernel
def _encode_reach(block: Block, search: SearchState, seat: int) -> None:
    """Adds how far from a win one purchase would leave it: next turn, and after one more line."""
    player, features, house = block.players[seat], search.net.features[seat], block.house
    wins_now = wins_soon = wins_from_reserve = small(0)
    for horizon in range(2):
        points, crowns, in_colour = player.points, player.crowns, small(0)
        for slot in range(house.slots):
            prospect = search.prospects[seat].cards[slot]
            reached = prospect.soon if horizon else prospect.affordable
            points = maximum(points, masked(reached, prospect.after[POINTS]))
            crowns = maximum(crowns, masked(reached, prospect.after[CROWNS]))
            in_colour = maximum(in_colour, masked(reached, prospect.after[COLOUR]))
            if not horizon:
                wins_now += reached & prospect.wins
            elif slot < block.house.market:
                wins_soon += reached & prospect.wins
            else:
                wins_from_reserve += reached & prospect.wins
        crowns_short = minimum(house.target_crowns - crowns, _FARTHEST)
        colour_short = minimum(house.target_colour_points - in_colour, _FARTHEST)
        scored = score(search.net, house.target_points - points)
        add(features, REACH, (small(POINTS), small(horizon), scored))
        add(features, REACH, (small(CROWNS), small(horizon), crowns_short))
        add(features, REACH, (small(COLOUR), small(horizon), colour_short))
    add(features, THREATS, (wins_now, wins_soon, wins_from_reserve))


@kernel
def _encode_tokens(block: Block, search: SearchState, seat: int) -> None:
    """Adds the seat's hand and reserve, and what the board and the bag hold for it."""
    player, features, house = block.players[seat], search.net.features[seat], block.house
    prospects, room = search.prospects[seat], house.token_limit - total(player.tokens)
    add(features, HAND, (gold(player), player.privileges, room + _MOST_OWED))
    free = house.reserve_limit - player.reserved
    add(features, RESERVES, (free, player.reserved, block.supply[GOLD]))
    for kind in range(PLAIN):
        add(features, HOLDING, (small(kind), player.bonus[kind], player.tokens[kind]))
        wanted = want(prospects.wanted[kind])
        add(features, SUPPLY, (small(kind == PEARL), block.supply[kind], block.bag[kind], wanted))
    unknown, triples = awaits_tokens(block), search.triples
    plenty = masked(~unknown, small(triples > 0) + (triples > 2) + (triples > 7))
    add(features, LINES, (where(unknown, _BEST_LINE + 1, prospects.best_line), plenty, room))
    on_board, in_bag = plain_count(block.supply), total(block.bag)
    add(features, POOL, (on_board >> 1, (in_bag + 1) >> 1, player.privileges))


@kernel
def _encode_cards(block: Block, search: SearchState, seat: int) -> None:
    """Adds two features for each card on offer: which card it is, and what it is like."""
    features, prospects = search.net.features[seat], search.prospects[seat]
    for slot in range(block.house.slots):
        card, prospect = card_for(block, seat, slot), prospects.cards[slot]
        add_card(features, FIRST_CARD_ROW, card, slot >= block.house.market, prospect.missing)
        place = _contest(search, seat, slot) if slot < block.house.market else small(RESERVED)
        reach = where(prospect.affordable, _AFFORDABLE, prospect.in_one_line)
        demand = of_colour(prospects.demand, card.colour)
        use = where(card.colour == JOKER, 2, small(demand > 6) + (demand > 14))
        reward = minimum((card.points + card.crowns + card.crowns + 1) >> 1, _WINS - 1)
        numbers = (place, prospect.missing, reach, use, where(prospect.wins, _WINS, reward))
        add_if(features, prospect.for_sale, CARD, numbers)


@kernel
def _contest(search: SearchState, seat: int, slot: int) -> Lanes:
    """How close the rival is to buying a card in the market."""
    theirs = search.prospects[1 - seat].cards[slot]
    return where(theirs.affordable, CONTESTED_NOW, where(theirs.soon, CONTESTED_SOON, UNCONTESTED))


@kernel
def _encode_step(block: Block, search: SearchState, seat: int) -> None:
    """Adds what is still to come in the turn, if the seat is in the middle of one."""
    progress, turn = block.progress, block.turn
    on_joker = masked(turn.colour == JOKER, turn.points)
    numbers = (progress.step, small(turn.plays_again), turn.royals_owed, on_joker)
    add_if(search.net.features[seat], (progress.seat == seat) & (progress.step > 0), STEP, numbers)


@kernel
def _encode_royals(block: Block, search: SearchState, seat: int) -> None:
    """Adds, for each royal that is left, its reward and the crowns that the seat lacks for it."""
    crowns, house = block.players[seat].crowns, block.house
    short = small(_NO_ROYAL)
    for needed in ROYAL_CROWNS:
        short = where(crowns < needed, minimum(short, needed - crowns), short)
    owed = (block.progress.seat == seat) & (block.progress.step > 0) & (block.turn.royals_owed > 0)
    for royal in range(house.royals):
        ability, points = house.royal_abilities[royal] - NONE, house.royal_points[royal]
        numbers = (ability, points, masked(~owed, short))
        pays = house.void_prize[seat] != royal + 1 or search.net.format == 1
        add_if(search.net.features[seat], block.royal_waiting[royal] & pays, ROYAL, numbers)


@kernel
def _encode_plans(block: Block, search: SearchState, seat: int) -> None:
    """Adds what its best plans would reach, its lead, and how soon each seat could win."""
    features, player, house = search.net.features[seat], block.players[seat], block.house
    own, theirs = search.prospects[seat], search.prospects[1 - seat]
    needed = house.target_points - player.points
    rival_needs = house.target_points - block.players[1 - seat].points
    for horizon in range(len(HORIZONS)):
        add(features, PLAN, (small(horizon), score(search.net, needed - own.planned[horizon])))
    add(features, CROWN_PLAN, (house.target_crowns - player.crowns, own.planned_crowns))
    left, ahead = lead(needed, rival_needs)
    add(features, LEAD, (small(0), left, ahead))
    left, ahead = lead(needed - own.planned[1], rival_needs - theirs.planned[1])
    add(features, LEAD, (small(1), left, ahead))
    add(features, FINISH, (own.finish, theirs.finish))


@kernel
def _encode_choice(block: Block, search: SearchState, seat: int) -> None:
    """Adds how many cards it could buy now and soon, and whether they play again or steal."""
    now = soon = plays_again = steals = small(0)
    for slot in range(block.house.slots):
        ability, prospect = card_for(block, seat, slot).ability, search.prospects[seat].cards[slot]
        now, soon = now + prospect.affordable, soon + (prospect.soon & ~prospect.affordable)
        when = small(prospect.soon) + prospect.affordable
        plays_again = maximum(plays_again, masked(ability == EXTRA_TURN, when))
        steals |= prospect.affordable & (ability == STEAL_TOKEN)
    add(search.net.features[seat], CHOICE, (now, soon, plays_again, steals))
