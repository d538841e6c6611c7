"""Kernels for the features that only Duel has."""

from splendor_sim.games.duel.rules import may_own, top_colour_points
from splendor_sim.games.duel.state import JOKER, NONE, PLAIN, ROYAL_CROWNS, Card, Player
from splendor_sim.games.duel.tokens import mover, plain_count, rival
from splendor_sim.games.rules import gold, lack, means, missing, of_colour, total
from splendor_sim.games.state import COLOUR_COUNT, TAKE
from splendor_sim.language.words.shared import FAR
from splendor_sim.players.rule_list import features as shared
from splendor_sim.players.rule_list.duel import lines
from splendor_sim.players.rule_list.duel.memory import Block
from splendor_sim.players.rule_list.features import best_colour, spread
from splendor_sim.players.rule_list.memory import COLLECT
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.values import Lanes, Mask, excess, masked, maximum, minimum, small, where


@kernel
def off_board(block: Block, player: Player, card: Card) -> Lanes:
    """The tokens lacking for a card that no privilege could bring, after gold."""
    beyond = small(0)
    for kind in range(PLAIN):
        beyond += excess(card.cost[kind], means(player, kind) + block.supply[kind])
    return excess(beyond, gold(player))


@kernel
def _crowns_to_royal(player: Player) -> Lanes:
    """D21. After the second royal it is FAR, which is more than any card has."""
    (first, second), crowns = ROYAL_CROWNS, player.crowns
    return where(crowns < first, first - crowns, where(crowns < second, second - crowns, FAR))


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
    features.next_royal = _crowns_to_royal(player)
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
def _royal_reward(block: Block, seat: int, royal: int) -> Lanes:
    counts = block.royal_waiting[royal] & (block.house.void_prize[seat] != royal + 1)
    return where(counts, block.house.royal_points[royal], 0)


@kernel
def winning_royals(block: Block) -> None:
    for royal in range(block.house.royals):
        points = mover(block).points + _royal_reward(block, block.seat, royal)
        block.features.royal_wins[royal] = points >= block.house.target_points


@kernel
def weigh_prizes(block: Block, seat: int) -> None:
    most = small(0)
    for royal in range(block.house.royals):
        most = maximum(most, _royal_reward(block, seat, royal))
    royals_left = block.players[0].prizes + block.players[1].prizes < block.house.royals
    block.features.crowns_to_royal[seat] = where(
        royals_left, _crowns_to_royal(block.players[seat]), FAR
    )
    block.features.royal_gain[seat] = most
    block.features.top_colour_points[seat] = top_colour_points(block.players[seat])


@kernel
def points_in_colour(block: Block, seat: int, card: Card) -> Lanes:
    """Those that the seat holds in the card's colour; for a joker, in its best colour."""
    held = of_colour(block.players[seat].colour_points, card.colour)
    return where(card.colour == JOKER, block.features.top_colour_points[seat], held)


@kernel
def reward(block: Block, seat: int, card: Card) -> tuple[Lanes, Mask, Mask]:
    house, features, player = block.house, block.features, block.players[seat]
    brings_royal = card.crowns >= features.crowns_to_royal[seat]
    gain = card.points + masked(brings_royal, features.royal_gain[seat])
    in_colour = points_in_colour(block, seat, card) + card.points
    wins = (
        (gain >= house.target_points - player.points)
        | (card.crowns >= house.target_crowns - player.crowns)
        | ((in_colour >= house.target_colour_points) & (card.colour != NONE))
    )
    return gain, brings_royal, wins


@kernel
def opponent_lacks(block: Block, seat: int, card: Card) -> Lanes:
    """Their privileges count, as far as the board has the tokens."""
    player = block.players[seat]
    short = maximum(missing(card.cost, player) - player.privileges, off_board(block, player, card))
    return maximum(short, ~may_own(player, card))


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
    lines.neighbourhoods,
)
READING_THE_PLAN = (*shared.READING_THE_PLAN, prospects)
