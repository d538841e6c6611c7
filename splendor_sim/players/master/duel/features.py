"""What the net is told about a position of Duel. Changing it needs a new weights format."""

from splendor_sim.games.duel.state import (
    GOLD,
    JOKER,
    NONE,
    PEARL,
    PLAIN,
    ROYAL_CROWNS,
    SEATS,
    Block,
)
from splendor_sim.games.duel.tokens import plain_count
from splendor_sim.games.rules import card_for, gold, of_colour, total
from splendor_sim.games.state import COLOUR_COUNT, MARKET, MOST_STEPS
from splendor_sim.players.master.duel.lines import MOST_WANT, awaits_tokens, survey_lines, want
from splendor_sim.players.master.duel.memory import Mind
from splendor_sim.players.master.duel.prospects import COLOUR, CROWNS, POINTS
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
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import Lanes, masked, maximum, minimum, small, where

_BEST_LINE = 3 * (MOST_WANT + 1)
_MOST_OWED = 4
_NO_ROYAL = 4
_AFFORDABLE = 3
_WINS = 5

TABLES = Tables()
SCORE = TABLES.add("score", SCORES)
CROWN_RACE = TABLES.add("crown_race", 11, 8)
COLOUR_RACE = TABLES.add("colour_race", 11, 6)
REACH = TABLES.add("reach", 3, 2, SCORES)
THREATS = TABLES.add("threats", 3, 3, 3)
HAND = TABLES.add("hand", 4, 4, 15)
RESERVES = TABLES.add("reserves", 4, 4, 4)
HOLDING = TABLES.add("holding", PLAIN, 7, 5)
SUPPLY = TABLES.add("supply", 2, 5, 5, MOST_WANT + 1)
LINES = TABLES.add("lines", _BEST_LINE + 2, 4, 4)
POOL = TABLES.add("pool", 12, 8, 4)
STEP = TABLES.add("step", MOST_STEPS, 2, 2, 4)
ROYAL = TABLES.add("royal", 5, 4, _NO_ROYAL + 1)
RESTRICTION = TABLES.add("restriction", 32)
CARD = TABLES.add("card", RESERVED + 1, 6, _AFFORDABLE + 1, 3, _WINS + 1)
FIRST_CARD_ROW = TABLES.size


@routine
def describe(block: Block, mind: Mind) -> None:
    survey_lines(block, mind)
    for seat in range(SEATS):
        mind.net.features[seat].count = 0
        _describe_races(block, mind, seat)
        _describe_reach(block, mind, seat)
        _describe_tokens(block, mind, seat)
        _describe_cards(block, mind, seat)
        _describe_step(block, mind, seat)
        _describe_royals(block, mind, seat)
        add_restriction(block, mind, seat, RESTRICTION)


@kernel
def _describe_races(block: Block, mind: Mind, seat: int) -> None:
    """How far the seat is from each of the three ways to win."""
    player, features, house = block.players[seat], mind.net.features[seat], block.house
    scored = score(block, mind, player.points)
    add(features, SCORE, (scored,))
    add(features, CROWN_RACE, (house.target_crowns - player.crowns, maximum(scored, 0) // 3))
    for colour in range(COLOUR_COUNT):
        needed = house.target_colour_points - player.colour_points[colour]
        add(features, COLOUR_RACE, (needed, player.bonus[colour]))


@kernel
def _describe_reach(block: Block, mind: Mind, seat: int) -> None:
    """How far one purchase would leave it: in its next turn, and after one more line."""
    player, features, house = block.players[seat], mind.net.features[seat], block.house
    wins_now = wins_soon = wins_from_reserve = small(0)
    for horizon in range(2):
        points, crowns, in_colour = player.points, player.crowns, small(0)
        for slot in range(MARKET + house.reserve_limit):
            prospect = mind.prospects[seat].cards[slot]
            reached = prospect.soon if horizon else prospect.affordable
            points = maximum(points, masked(reached, prospect.after[POINTS]))
            crowns = maximum(crowns, masked(reached, prospect.after[CROWNS]))
            in_colour = maximum(in_colour, masked(reached, prospect.after[COLOUR]))
            if not horizon:
                wins_now += reached & prospect.wins
            elif slot < MARKET:
                wins_soon += reached & prospect.wins
            else:
                wins_from_reserve += reached & prospect.wins
        crowns_short = minimum(house.target_crowns - crowns, 10)
        colour_short = minimum(house.target_colour_points - in_colour, 10)
        add(features, REACH, (small(POINTS), small(horizon), score(block, mind, points)))
        add(features, REACH, (small(CROWNS), small(horizon), crowns_short))
        add(features, REACH, (small(COLOUR), small(horizon), colour_short))
    add(features, THREATS, (wins_now, wins_soon, wins_from_reserve))


@kernel
def _describe_tokens(block: Block, mind: Mind, seat: int) -> None:
    player, features, house = block.players[seat], mind.net.features[seat], block.house
    prospects, room = mind.prospects[seat], house.token_limit - total(player.tokens)
    add(features, HAND, (gold(player), player.privileges, room + _MOST_OWED))
    free = house.reserve_limit - player.reserved
    add(features, RESERVES, (free, player.reserved, block.supply[GOLD]))
    for kind in range(PLAIN):
        add(features, HOLDING, (small(kind), player.bonus[kind], player.tokens[kind]))
        wanted = want(prospects.wanted[kind])
        add(features, SUPPLY, (small(kind == PEARL), block.supply[kind], block.bag[kind], wanted))
    unknown, triples = awaits_tokens(block), mind.triples
    plenty = masked(~unknown, small(triples > 0) + (triples > 2) + (triples > 7))
    add(features, LINES, (where(unknown, _BEST_LINE + 1, prospects.best_line), plenty, room))
    on_board, in_bag = plain_count(block.supply), total(block.bag)
    add(features, POOL, (on_board >> 1, (in_bag + 1) >> 1, player.privileges))


@kernel
def _describe_cards(block: Block, mind: Mind, seat: int) -> None:
    features, prospects = mind.net.features[seat], mind.prospects[seat]
    for slot in range(MARKET + block.house.reserve_limit):
        card, prospect = card_for(block, seat, slot), prospects.cards[slot]
        add_card(features, FIRST_CARD_ROW, card, slot, prospect.missing)
        place = _contest(mind, seat, slot) if slot < MARKET else small(RESERVED)
        reach = where(prospect.affordable, _AFFORDABLE, prospect.in_one_line)
        demand = of_colour(prospects.demand, card.colour)
        use = where(card.colour == JOKER, 2, small(demand > 6) + (demand > 14))
        reward = minimum((card.points + card.crowns + card.crowns + 1) >> 1, _WINS - 1)
        numbers = (place, prospect.missing, reach, use, where(prospect.wins, _WINS, reward))
        add_if(features, prospect.for_sale, CARD, numbers)


@kernel
def _contest(mind: Mind, seat: int, slot: int) -> Lanes:
    theirs = mind.prospects[1 - seat].cards[slot]
    return where(theirs.affordable, CONTESTED_NOW, where(theirs.soon, CONTESTED_SOON, UNCONTESTED))


@kernel
def _describe_step(block: Block, mind: Mind, seat: int) -> None:
    """What is still to come in the turn, if the seat is in the middle of one."""
    progress, turn = block.progress, block.turn
    on_joker = masked(turn.colour == JOKER, turn.points)
    numbers = (progress.step, small(turn.plays_again), turn.royals_owed, on_joker)
    add_if(mind.net.features[seat], (progress.seat == seat) & (progress.step > 0), STEP, numbers)


@kernel
def _describe_royals(block: Block, mind: Mind, seat: int) -> None:
    crowns, house = block.players[seat].crowns, block.house
    short = small(_NO_ROYAL)
    for needed in ROYAL_CROWNS:
        short = where(crowns < needed, minimum(short, needed - crowns), short)
    owed = (block.progress.seat == seat) & (block.progress.step > 0) & (block.turn.royals_owed > 0)
    for royal in range(house.royals):
        ability, points = house.royal_abilities[royal] - NONE, house.royal_points[royal]
        numbers = (ability, points, masked(~owed, short))
        add_if(mind.net.features[seat], block.royal_waiting[royal], ROYAL, numbers)
