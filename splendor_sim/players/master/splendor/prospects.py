"""How close each seat is to each card and noble, and who is about to win."""

from splendor_sim.games.rules import card_for, gold, need, of_colour
from splendor_sim.games.splendor.rules import GEMS_TAKEN, standing
from splendor_sim.games.splendor.state import Block, Card, Player
from splendor_sim.games.state import COLOUR_COUNT, MARKET
from splendor_sim.players.master.features import is_for_sale
from splendor_sim.players.master.splendor.memory import Mind, Prospect, Prospects
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    Wide,
    excess,
    flags,
    masked,
    maximum,
    minimum,
    small,
    where,
)

FAR = 9
MOST_DEMAND = 60


@routine
def appraise(block: Block, mind: Mind) -> None:
    for seat in range(block.house.players):
        player, prospects = block.players[seat], mind.prospects[seat]
        without_buying = _appraise_nobles(block, seat, prospects)
        best = standing(player.points + without_buying, player.cards)
        most = small(-1)
        for colour in range(COLOUR_COUNT):
            prospects.demand[colour] = 0
        for slot in range(MARKET + block.house.reserve_limit):
            card, prospect = card_for(block, seat, slot), prospects.cards[slot]
            prospect.for_sale = is_for_sale(block, seat, card)
            _appraise_card(block, player, card, prospects, prospect)
            affordable = prospect.for_sale & (prospect.missing == 0)
            most = maximum(most, where(affordable, prospect.gain, -1))
        prospects.best_standing = maximum(best, standing(player.points + most, player.cards + 1))


@kernel
def _appraise_nobles(block: Block, seat: int, prospects: Prospects) -> Lanes:
    """Returns the points of a noble who would come even without a purchase."""
    player, waiting = block.players[seat], small(0)
    for colour in range(COLOUR_COUNT):
        prospects.nearest_noble[colour], prospects.noble_gain[colour] = FAR, 0
    for slot in range(block.house.nobles):
        noble, distance = block.nobles[slot], small(0)
        for colour in range(COLOUR_COUNT):
            distance += need(noble.needs, player, colour)
        prospects.noble_distance[slot] = distance = where(noble.waiting, distance, FAR)
        points = masked(noble.number != block.house.void_prize[seat], noble.points)
        waiting = maximum(waiting, masked(distance == 0, points))
        for colour in range(COLOUR_COUNT):
            short = noble.needs[colour] > player.bonus[colour]
            nearest, comes = prospects.nearest_noble[colour], distance == small(short)
            prospects.nearest_noble[colour] = minimum(nearest, where(short, distance, FAR))
            prospects.noble_gain[colour] = maximum(
                prospects.noble_gain[colour], masked(comes, points)
            )
    return waiting


@kernel
def _appraise_card(
    block: Block, player: Player, card: Card, prospects: Prospects, prospect: Prospect
) -> None:
    price = short = largest = beyond_bank = small(0)
    for colour in range(COLOUR_COUNT):
        needed = need(card.cost, player, colour)
        lacking = excess(needed, player.tokens[colour])
        price, short, largest = price + needed, short + lacking, maximum(largest, lacking)
        beyond_bank += excess(lacking, block.supply[colour])
    missing = excess(short, gold(player))
    prospect.price, prospect.missing = price, missing
    prospect.turns = maximum((missing + GEMS_TAKEN - 1) // GEMS_TAKEN, largest - gold(player))
    prospect.blocked = beyond_bank > gold(player)
    prospect.gain = card.points + of_colour(prospects.noble_gain, card.colour)
    weight = masked(
        prospect.for_sale & (card.points > 0), excess(card.points + card.points + 3, missing)
    )
    for colour in range(COLOUR_COUNT):
        more = masked(need(card.cost, player, colour) > 1, weight)
        prospects.demand[colour] = minimum(prospects.demand[colour] + more, MOST_DEMAND)


@kernel
def _standing_at_round_end(block: Block, mind: Mind, seat: int) -> Wide:
    player = block.players[seat]
    has_turn = block.progress.seat <= seat
    best = mind.prospects[seat].best_standing
    return where(has_turn, best, standing(player.points, player.cards))


@routine
def is_winning(block: Block, mind: Mind, seat: int) -> Mask:
    """S18: the round is the last, and no seat that still has a turn in it can catch up."""
    mine = _standing_at_round_end(block, mind, seat)
    winning = block.last_round | (mine >= block.house.target_points * 256)
    for rival in range(block.house.players):
        if rival != seat:
            winning &= mine > _standing_at_round_end(block, mind, rival)
    return winning & (block.progress.step == 0) & (block.progress.seat >= seat)


@kernel
def decider_wins(block: Block, mind: Mind) -> Mask:
    """Only the last seat can be certain, since the others' turns uncover cards."""
    last = block.house.players - 1
    return is_winning(block, mind, last) & (block.progress.seat == last)


@kernel
def awaits_tokens(block: Block) -> Mask:
    return flags(False)


@kernel
def drop_needless_options(block: Block, mind: Mind, step: int) -> None:
    """Splendor has few enough options to try them all."""
