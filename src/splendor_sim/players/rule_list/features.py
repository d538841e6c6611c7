"""Kernels for the features that both games have. `vocabulary` says what each one means.

None reads `table.secrets` or another player's hidden card, which keeps strategies honest.
"""

from splendor_sim.games import hooks
from splendor_sim.games.rules import gold, kinds_in_supply, lack, missing, mover, need, total
from splendor_sim.games.state import CARD_SCOPE, COLOURS, MARKET, Card, Table
from splendor_sim.players.rule_list.planning import roll
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    excess,
    flags,
    masked,
    maximum,
    minimum,
    small,
    where,
    wide,
)

FAR = 30
"""Distances and sums stop here."""
NEAR = 3
FIRST_CHANCE_SALT = 1


@kernel
def slots(table: Table) -> int:
    count: int = table.machine.rows[CARD_SCOPE]
    return count


@kernel
def opponent(table: Table, places_after: int) -> int:
    seat: int = table.machine.seat + places_after
    return seat if seat < table.house.players else seat - int(table.house.players)


@routine
def spread(table: Table, by_colour: Array[Lanes], by_card: Array[Lanes]) -> None:
    """Gives each card the value of its bonus colour, or 0 if it has none."""
    for slot in range(slots(table)):
        colour, value = table.cards[slot].colour, small(0)
        for candidate in range(COLOURS):
            value |= masked(colour == candidate, by_colour[candidate])
        by_card[slot] = value


@kernel
def holdings(table: Table) -> None:
    player, features = mover(table), table.features
    features.my_tokens = total(player.tokens)
    features.token_room = table.house.token_limit - features.my_tokens
    features.points_needed = excess(table.house.target_points, player.points)
    features.seat = small(table.machine.seat)
    features.kinds_available = kinds_in_supply(table)


@kernel
def best_colour(table: Table, counts: Array[Lanes]) -> Lanes:
    ties = table.plan.ties
    best, most, tie = small(0), counts[0], ties[0]
    for colour in range(1, COLOURS):
        better = (counts[colour] > most) | ((counts[colour] == most) & (ties[colour] > tie))
        best = where(better, colour, best)
        most, tie = where(better, counts[colour], most), where(better, ties[colour], tie)
    return best


@kernel
def main_colour(table: Table) -> None:
    table.features.main_colour = best_colour(table, mover(table).bonus)


@kernel
def standings(table: Table) -> None:
    points, cards = small(0), wide(0)
    for place in range(1, table.house.players):
        other = table.players[opponent(table, place)]
        points, cards = maximum(points, other.points), maximum(cards, other.cards)
    table.features.opponent_points, table.features.opponent_cards = points, cards


@kernel
def owned(table: Table) -> None:
    spread(table, mover(table).bonus, table.features.owned)


@kernel
def costs(table: Table) -> None:
    player, features = mover(table), table.features
    for slot in range(slots(table)):
        cost = table.cards[slot].cost
        largest = short = small(0)
        for kind in range(len(cost)):
            largest = maximum(largest, need(cost, player, kind))
            short += lack(cost, player, kind)
        features.cost[slot] = total(cost)
        features.largest_price[slot] = largest
        features.gold_spent[slot] = minimum(short, gold(player))


@kernel
def distances(table: Table) -> None:
    player, features = mover(table), table.features
    for slot in range(slots(table)):
        cost = table.cards[slot].cost
        largest = beyond = small(0)
        for kind in range(len(cost)):
            short = lack(cost, player, kind)
            largest = maximum(largest, short)
            beyond += excess(short, hooks.obtainable(table, kind))
        largest = excess(largest, gold(player))
        features.largest_missing[slot] = largest
        features.unavailable[slot] = excess(beyond, gold(player))
        features.turns_away[slot] = maximum((features.missing[slot] + 2) // 3, largest)


@kernel
def _cards_needing(table: Table, first_slot: int, colour: int, by_points: bool) -> Lanes:
    player, count = mover(table), small(0)
    for slot in range(first_slot, slots(table)):
        card = table.cards[slot]
        weight = card.points if by_points else small(1)
        count = minimum(count + masked(card.cost[colour] > player.bonus[colour], weight), 100)
    return count


@kernel
def _spread_demand(table: Table, first_slot: int, by_points: bool, by_card: Array[Lanes]) -> None:
    for colour in range(COLOURS):
        table.features.by_colour[colour] = _cards_needing(table, first_slot, colour, by_points)
    spread(table, table.features.by_colour, by_card)


@kernel
def demand(table: Table) -> None:
    _spread_demand(table, 0, False, table.features.demand)


@kernel
def point_demand(table: Table) -> None:
    _spread_demand(table, 0, True, table.features.point_demand)


@kernel
def reserved_demand(table: Table) -> None:
    _spread_demand(table, MARKET, False, table.features.reserved_demand)


@kernel
def rewards(table: Table) -> None:
    features = table.features
    hooks.weigh_prizes(table, table.machine.seat)
    for slot in range(slots(table)):
        gain, prize, wins = hooks.reward(table, table.machine.seat, table.cards[slot])
        features.gain[slot], features.brings_prize[slot], features.wins[slot] = gain, prize, wins


@kernel
def competition(table: Table) -> None:
    features = table.features
    for slot in range(slots(table)):
        card, fewest = table.cards[slot], small(FAR)
        for place in range(1, table.house.players if slot < MARKET else 1):
            fewest = minimum(fewest, hooks.opponent_lacks(table, opponent(table, place), card))
        features.opponent_missing[slot] = fewest
        features.opponent_can_buy[slot] = fewest == 0


@kernel
def threats(table: Table) -> None:
    features = table.features
    for place in range(1, table.house.players):
        hooks.weigh_prizes(table, opponent(table, place))
    for slot in range(slots(table)):
        card, most = table.cards[slot], small(0)
        any_prize = any_win = flags(False)
        for place in range(1, table.house.players if slot < MARKET else 1):
            seat = opponent(table, place)
            can_buy = (card.level > 0) & (hooks.opponent_lacks(table, seat, card) == 0)
            gain, prize, wins = hooks.reward(table, seat, card)
            most = maximum(most, where(can_buy, gain, 0))
            any_prize |= can_buy & prize
            any_win |= can_buy & wins
        features.opponent_gain[slot] = most
        features.opponent_prize[slot], features.opponent_wins[slot] = any_prize, any_win


@kernel
def _known_to_be_open(table: Table, seat: int, slot: int) -> tuple[Card, Mask]:
    """A card that an opponent could buy, in the market or their reserve, if the mover knows it."""
    card = table.cards[slot] if slot < MARKET else table.players[seat].reserve[slot - MARKET]
    return card, (card.level > 0) & ~card.hidden


@kernel
def danger(table: Table) -> None:
    any_win = flags(False)
    for place in range(1, table.house.players):
        seat = opponent(table, place)
        hooks.weigh_prizes(table, seat)
        for slot in range(MARKET + table.house.reserve_limit):
            card, known = _known_to_be_open(table, seat, slot)
            wins = hooks.reward(table, seat, card)[2]
            any_win |= known & wins & (hooks.opponent_lacks(table, seat, card) == 0)
    table.features.opponent_can_win = any_win


@kernel
def aim_cards(table: Table) -> None:
    player, features, aim = mover(table), table.features, table.plan.aim
    for colour in range(COLOURS):
        features.by_colour[colour] = need(aim, player, colour)
    spread(table, features.by_colour, features.helps_aim)
    for slot in range(slots(table)):
        cost, spent = table.cards[slot].cost, small(0)
        for kind in range(len(cost)):
            held = player.tokens[kind]
            spare = excess(held, need(aim, player, kind))
            spent += excess(minimum(need(cost, player, kind), held), spare)
        features.spends_aim[slot] = spent
        features.is_aim[slot] = table.plan.aim_slot == slot
    features.aim_missing = missing(aim, player)


@kernel
def chance(table: Table) -> None:
    for slot in range(slots(table)):
        table.features.chance[slot] = roll(table, FIRST_CHANCE_SALT + slot, 100)


@kernel
def _want(table: Table, cost: Array[Lanes], wanted: Array[Lanes]) -> None:
    player, taken = mover(table), table.features.taken_already
    for kind in range(len(cost)):
        wanted[kind] = need(cost, player, kind) - player.tokens[kind] - taken


@kernel
def wants(table: Table) -> None:
    _want(table, table.plan.target, table.features.wanted)


@kernel
def further_wants(table: Table) -> None:
    _want(table, table.plan.runner_up, table.features.wanted_next)


@kernel
def aim_wants(table: Table) -> None:
    _want(table, table.plan.aim, table.features.aim_wanted)


@kernel
def target_distance(table: Table) -> None:
    player, target, kinds = mover(table), table.plan.target, small(0)
    for kind in range(len(target)):
        kinds += lack(target, player, kind) > 0
    table.features.kinds_wanted, table.features.target_missing = kinds, missing(target, player)


@kernel
def hand(table: Table) -> None:
    player, features = mover(table), table.features
    for kind in range(len(player.tokens)):
        features.held[kind] = player.tokens[kind] + features.taken_already
    for kind in range(len(player.bonus)):
        features.bonus[kind] = player.bonus[kind]


@kernel
def token_demand(table: Table) -> None:
    player, features = mover(table), table.features
    for kind in range(len(player.bonus)):
        features.token_demand[kind] = features.near_demand[kind] = 0
    for slot in range(slots(table)):
        card = table.cards[slot]
        weight = where(missing(card.cost, player) <= NEAR, card.points + 1, 0)
        for kind in range(len(card.cost)):
            helps = lack(card.cost, player, kind) > features.taken_already
            features.token_demand[kind] += helps
            near = features.near_demand[kind] + where(helps, weight, 0)
            features.near_demand[kind] = minimum(near, FAR)


@kernel
def opponent_wants(table: Table) -> None:
    wanted, held = table.features.opponent_wanted, table.features.opponent_held
    for kind in range(len(table.supply)):
        wanted[kind] = held[kind] = 0
    for place in range(1, table.house.players):
        seat = opponent(table, place)
        other = table.players[seat]
        for kind in range(len(table.supply)):
            held[kind] += other.tokens[kind]
        for slot in range(MARKET + table.house.reserve_limit):
            card, known = _known_to_be_open(table, seat, slot)
            short = missing(card.cost, other)
            weight = where(known & (short > 0) & (short <= NEAR), card.points + 1, 0)
            for kind in range(len(card.cost)):
                more = where(lack(card.cost, other, kind) > 0, weight, 0)
                wanted[kind] = minimum(wanted[kind] + more, FAR)


KERNELS = (
    holdings,
    main_colour,
    standings,
    owned,
    costs,
    distances,
    demand,
    point_demand,
    reserved_demand,
    rewards,
    competition,
    threats,
    danger,
    aim_cards,
    chance,
    wants,
    further_wants,
    aim_wants,
    target_distance,
    hand,
    token_demand,
    opponent_wants,
)
READING_THE_PLAN = (aim_cards, wants, further_wants, aim_wants, target_distance)
