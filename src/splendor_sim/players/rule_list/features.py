"""Kernels for the features that both games have. `language.words` says what each one means.

None reads `block.secrets` or another player's hidden card, which keeps strategies honest.
"""

from splendor_sim.games.decks import roll
from splendor_sim.games.rules import (
    card_for,
    gold,
    kinds_in_supply,
    lack,
    missing,
    mover,
    need,
    of_colour,
    total,
)
from splendor_sim.games.state import COLOUR_COUNT, MARKET, Card
from splendor_sim.language.words.shared import FAR, NEAR
from splendor_sim.players.rule_list import hooks
from splendor_sim.players.rule_list.memory import FIRST_EXTRA_KERNEL, Block
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, call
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

FIRST_CHANCE_SALT = 1


@kernel
def opponent(block: Block, places_after: int) -> int:
    seat: int = block.seat + places_after
    return seat if seat < block.house.players else seat - int(block.house.players)


@routine
def spread(block: Block, by_colour: Array[Lanes], by_card: Array[Lanes]) -> None:
    """Gives each card the value of its bonus colour, or 0 if it has none."""
    for slot in range(block.slots):
        by_card[slot] = of_colour(by_colour, block.cards[slot].colour)


@kernel
def holdings(block: Block) -> None:
    player, features = mover(block), block.features
    features.my_tokens = total(player.tokens)
    features.token_room = block.house.token_limit - features.my_tokens
    features.points_needed = excess(block.house.target_points, player.points)
    features.seat = small(block.seat)
    features.kinds_available = kinds_in_supply(block)


@kernel
def best_colour(block: Block, counts: Array[Lanes]) -> Lanes:
    ties = block.plan.ties
    best, most, tie = small(0), counts[0], ties[0]
    for colour in range(1, COLOUR_COUNT):
        better = (counts[colour] > most) | ((counts[colour] == most) & (ties[colour] > tie))
        best = where(better, colour, best)
        most, tie = where(better, counts[colour], most), where(better, ties[colour], tie)
    return best


@kernel
def main_colour(block: Block) -> None:
    block.features.main_colour = best_colour(block, mover(block).bonus)


@kernel
def standings(block: Block) -> None:
    points, cards = small(0), wide(0)
    for place in range(1, block.house.players):
        other = block.players[opponent(block, place)]
        points, cards = maximum(points, other.points), maximum(cards, other.cards)
    block.features.opponent_points, block.features.opponent_cards = points, cards


@kernel
def owned(block: Block) -> None:
    spread(block, mover(block).bonus, block.features.owned)


@kernel
def costs(block: Block) -> None:
    player, features = mover(block), block.features
    for slot in range(block.slots):
        cost = block.cards[slot].cost
        largest = short = small(0)
        for kind in range(len(cost)):
            largest = maximum(largest, need(cost, player, kind))
            short += lack(cost, player, kind)
        features.cost[slot] = total(cost)
        features.largest_price[slot] = largest
        features.gold_spent[slot] = minimum(short, gold(player))


@kernel
def distances(block: Block) -> None:
    player, features = mover(block), block.features
    for slot in range(block.slots):
        cost = block.cards[slot].cost
        largest = beyond = small(0)
        for kind in range(len(cost)):
            short = lack(cost, player, kind)
            largest = maximum(largest, short)
            beyond += excess(short, hooks.obtainable(block, kind))
        largest = excess(largest, gold(player))
        features.largest_missing[slot] = largest
        features.unavailable[slot] = excess(beyond, gold(player))
        features.turns_away[slot] = maximum((features.missing[slot] + 2) // 3, largest)


@kernel
def cards_needing(block: Block, first_slot: int, colour: int, by_points: bool) -> Lanes:
    player, count = mover(block), small(0)
    for slot in range(first_slot, block.slots):
        card = block.cards[slot]
        weight = card.points if by_points else small(1)
        count = minimum(count + masked(card.cost[colour] > player.bonus[colour], weight), 100)
    return count


@kernel
def _spread_demand(block: Block, first_slot: int, by_points: bool, by_card: Array[Lanes]) -> None:
    for colour in range(COLOUR_COUNT):
        block.features.by_colour[colour] = cards_needing(block, first_slot, colour, by_points)
    spread(block, block.features.by_colour, by_card)


@kernel
def demand(block: Block) -> None:
    _spread_demand(block, 0, False, block.features.demand)


@kernel
def point_demand(block: Block) -> None:
    _spread_demand(block, 0, True, block.features.point_demand)


@kernel
def reserved_demand(block: Block) -> None:
    _spread_demand(block, MARKET, False, block.features.reserved_demand)


@kernel
def rewards(block: Block) -> None:
    features = block.features
    hooks.weigh_prizes(block, block.seat)
    for slot in range(block.slots):
        gain, prize, wins = hooks.reward(block, block.seat, block.cards[slot])
        features.gain[slot], features.brings_prize[slot], features.wins[slot] = gain, prize, wins


@kernel
def competition(block: Block) -> None:
    features = block.features
    for slot in range(block.slots):
        card, fewest = block.cards[slot], small(FAR)
        for place in range(1, block.house.players if slot < MARKET else 1):
            fewest = minimum(fewest, hooks.opponent_lacks(block, opponent(block, place), card))
        features.opponent_missing[slot] = fewest
        features.opponent_can_buy[slot] = fewest == 0


@kernel
def threats(block: Block) -> None:
    features = block.features
    for place in range(1, block.house.players):
        hooks.weigh_prizes(block, opponent(block, place))
    for slot in range(block.slots):
        card, most = block.cards[slot], small(0)
        any_prize = any_win = flags(False)
        for place in range(1, block.house.players if slot < MARKET else 1):
            seat = opponent(block, place)
            can_buy = (card.level > 0) & (hooks.opponent_lacks(block, seat, card) == 0)
            gain, prize, wins = hooks.reward(block, seat, card)
            most = maximum(most, where(can_buy, gain, 0))
            any_prize |= can_buy & prize
            any_win |= can_buy & wins
        features.opponent_gain[slot] = most
        features.opponent_prize[slot], features.opponent_wins[slot] = any_prize, any_win


@kernel
def known_card(block: Block, seat: int, slot: int) -> tuple[Card, Mask]:
    """A card that an opponent could buy, in the market or their reserve, if the mover knows it."""
    card = card_for(block, seat, slot)
    return card, (card.level > 0) & ~card.hidden


@kernel
def danger(block: Block) -> None:
    any_win = flags(False)
    for place in range(1, block.house.players):
        seat = opponent(block, place)
        hooks.weigh_prizes(block, seat)
        for slot in range(MARKET + block.house.reserve_limit):
            card, known = known_card(block, seat, slot)
            wins = hooks.reward(block, seat, card)[2]
            any_win |= known & wins & (hooks.opponent_lacks(block, seat, card) == 0)
    block.features.opponent_can_win = any_win


@kernel
def relate_to_aim(
    block: Block, aim: Array[Lanes], helps: Array[Lanes], spends: Array[Lanes]
) -> None:
    player, features = mover(block), block.features
    for colour in range(COLOUR_COUNT):
        features.by_colour[colour] = need(aim, player, colour)
    spread(block, features.by_colour, helps)
    for slot in range(block.slots):
        cost, spent = block.cards[slot].cost, small(0)
        for kind in range(len(cost)):
            held = player.tokens[kind]
            spare = excess(held, need(aim, player, kind))
            spent += excess(minimum(need(cost, player, kind), held), spare)
        spends[slot] = spent


@kernel
def aim_cards(block: Block) -> None:
    features = block.features
    relate_to_aim(block, block.plan.aim, features.helps_aim, features.spends_aim)
    for slot in range(block.slots):
        features.is_aim[slot] = block.plan.aim_slot == slot
    features.aim_missing = missing(block.plan.aim, mover(block))


@kernel
def chance(block: Block) -> None:
    for slot in range(block.slots):
        block.features.chance[slot] = roll(block, FIRST_CHANCE_SALT + slot, 100)


@kernel
def want(block: Block, cost: Array[Lanes], wanted: Array[Lanes]) -> None:
    player, taken = mover(block), block.features.taken_already
    for kind in range(len(cost)):
        wanted[kind] = need(cost, player, kind) - player.tokens[kind] - taken


@kernel
def wants(block: Block) -> None:
    want(block, block.plan.target, block.features.wanted)


@kernel
def further_wants(block: Block) -> None:
    want(block, block.plan.runner_up, block.features.wanted_next)


@kernel
def aim_wants(block: Block) -> None:
    want(block, block.plan.aim, block.features.aim_wanted)


@kernel
def target_distance(block: Block) -> None:
    player, target, kinds = mover(block), block.plan.target, small(0)
    for kind in range(len(target)):
        kinds += lack(target, player, kind) > 0
    block.features.kinds_wanted, block.features.target_missing = kinds, missing(target, player)


@kernel
def hand(block: Block) -> None:
    player, features = mover(block), block.features
    for kind in range(len(player.tokens)):
        features.held[kind] = player.tokens[kind] + features.taken_already
    for kind in range(len(player.bonus)):
        features.bonus[kind] = player.bonus[kind]


@kernel
def token_demand(block: Block) -> None:
    player, features = mover(block), block.features
    for kind in range(len(player.bonus)):
        features.token_demand[kind] = features.near_demand[kind] = 0
    for slot in range(block.slots):
        card = block.cards[slot]
        weight = where(missing(card.cost, player) <= NEAR, card.points + 1, 0)
        for kind in range(len(card.cost)):
            helps = lack(card.cost, player, kind) > features.taken_already
            features.token_demand[kind] += helps
            near = features.near_demand[kind] + where(helps, weight, 0)
            features.near_demand[kind] = minimum(near, FAR)


@kernel
def opponent_wants(block: Block) -> None:
    wanted, held = block.features.opponent_wanted, block.features.opponent_held
    for kind in range(len(block.supply)):
        wanted[kind] = held[kind] = 0
    for place in range(1, block.house.players):
        seat = opponent(block, place)
        other = block.players[seat]
        for kind in range(len(block.supply)):
            held[kind] += other.tokens[kind]
        for slot in range(MARKET + block.house.reserve_limit):
            card, known = known_card(block, seat, slot)
            short = missing(card.cost, other)
            weight = where(known & (short > 0) & (short <= NEAR), card.points + 1, 0)
            for kind in range(len(card.cost)):
                more = where(lack(card.cost, other, kind) > 0, weight, 0)
                wanted[kind] = minimum(wanted[kind] + more, FAR)


@kernel
def compute_features(group: int, block: Block) -> None:
    if group < FIRST_EXTRA_KERNEL:
        hooks.compute_common_features(group, block)
    else:
        block.extra_call.kernel = group - FIRST_EXTRA_KERNEL
        call(block.extra_call.entry, block, block.extra_call)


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
