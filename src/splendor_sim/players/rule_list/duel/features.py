"""Kernels for the features that only Duel has."""

from splendor_sim.games.duel.rules import may_own, royals_earned, top_colour_points
from splendor_sim.games.duel.state import JOKER, PLAIN, ROYAL_CROWNS, Card, Player, Table
from splendor_sim.games.duel.tokens import mover, plain_count, rival
from splendor_sim.games.rules import gold, lack, missing, total
from splendor_sim.games.state import COLLECT, COLOURS, TAKE
from splendor_sim.players.rule_list import features as shared
from splendor_sim.players.rule_list.duel import lines
from splendor_sim.players.rule_list.features import FAR, best_colour, slots, spread
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.values import Lanes, Mask, excess, masked, maximum, minimum, small, where


@kernel
def off_board(table: Table, player: Player, card: Card) -> Lanes:
    """The tokens lacking for a card that no privilege could bring, after gold."""
    beyond = small(0)
    for kind in range(PLAIN):
        beyond += excess(lack(card.cost, player, kind), table.supply[kind])
    return excess(beyond, gold(player))


@kernel
def races(table: Table) -> None:
    house, features, player, other = table.house, table.features, mover(table), rival(table)
    features.my_colour_points = top_colour_points(player)
    features.crowns_needed = excess(house.target_crowns, player.crowns)
    features.colour_needed = excess(house.target_colour_points, features.my_colour_points)
    features.opponent_crowns, features.opponent_privileges = other.crowns, other.privileges
    features.opponent_tokens = total(other.tokens)
    features.opponent_colour_points = top_colour_points(other)
    features.opponent_points_needed = house.target_points - other.points
    features.opponent_crowns_needed = house.target_crowns - other.crowns
    features.opponent_colour_needed = house.target_colour_points - features.opponent_colour_points
    first, second = ROYAL_CROWNS
    features.next_royal = where(
        player.crowns < first,
        first - player.crowns,
        where(player.crowns < second, second - player.crowns, FAR),
    )
    features.royals_left = house.royals - player.prizes - other.prizes


@kernel
def stocks(table: Table) -> None:
    table.features.board_tokens = plain_count(table.supply)
    table.features.bag_tokens = total(table.bag)


@kernel
def colour_race(table: Table) -> None:
    points = mover(table).colour_points
    table.features.best_colour = best_colour(table, points)
    for colour in range(COLOURS):
        table.features.token_colour_points[colour] = points[colour]


@kernel
def colour_points(table: Table) -> None:
    by_card, most = table.features.colour_points, top_colour_points(mover(table))
    spread(table, mover(table).colour_points, by_card)
    for slot in range(slots(table)):
        by_card[slot] = where(table.cards[slot].colour == JOKER, most, by_card[slot])


@kernel
def out_of_reach(table: Table) -> None:
    for slot in range(slots(table)):
        table.features.off_board[slot] = off_board(table, mover(table), table.cards[slot])


@kernel
def is_collecting(table: Table) -> Mask:
    collecting: Mask = (table.plan.kind == COLLECT) | (table.plan.kind == TAKE)
    return collecting


@kernel
def prospects(table: Table) -> None:
    on_board = in_bag = small(0)
    for kind in range(PLAIN):
        short = lack(table.plan.target, mover(table), kind)
        there = minimum(short, table.supply[kind])
        on_board, in_bag = on_board + there, in_bag + minimum(short - there, table.bag[kind])
    features = table.features
    features.board_wanted, features.bag_wanted = on_board, in_bag
    features.collecting = is_collecting(table)


@kernel
def _royal_reward(table: Table, seat: int, royal: int) -> Lanes:
    counts = table.royal_waiting[royal] & (table.house.void_prize[seat] != royal + 1)
    return where(counts, table.house.royal_points[royal], 0)


@kernel
def winning_royals(table: Table) -> None:
    for royal in range(table.house.royals):
        points = mover(table).points + _royal_reward(table, table.machine.seat, royal)
        table.features.royal_wins[royal] = points >= table.house.target_points


@kernel
def weigh_prizes(table: Table, seat: int) -> None:
    most = small(0)
    for royal in range(table.house.royals):
        most = maximum(most, _royal_reward(table, seat, royal))
    table.features.royal_gain[seat] = most
    table.features.top_colour_points[seat] = top_colour_points(table.players[seat])


@kernel
def reward(table: Table, seat: int, card: Card) -> tuple[Lanes, Mask, Mask]:
    house, player = table.house, table.players[seat]
    royals_left = table.players[0].prizes + table.players[1].prizes < house.royals
    brings_royal = royals_left & (royals_earned(player, card) > 0)
    gain = card.points + where(brings_royal, table.features.royal_gain[seat], 0)
    in_colour = where(card.colour == JOKER, table.features.top_colour_points[seat] + card.points, 0)
    for colour in range(COLOURS):
        in_colour |= masked(card.colour == colour, player.colour_points[colour] + card.points)
    wins = (
        (player.points + gain >= house.target_points)
        | (player.crowns + card.crowns >= house.target_crowns)
        | (in_colour >= house.target_colour_points)
    )
    return gain, brings_royal, wins


@kernel
def opponent_lacks(table: Table, seat: int, card: Card) -> Lanes:
    """Their privileges count, as far as the board has the tokens."""
    player = table.players[seat]
    short = maximum(missing(card.cost, player) - player.privileges, off_board(table, player, card))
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
