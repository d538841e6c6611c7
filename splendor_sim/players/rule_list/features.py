"""Kernels for the features that both games have. `language.words` says what each one means.

None reads `block.secrets` or another player's hidden card, which keeps strategies honest.
"""

from splendor_sim.games.decks import roll
from splendor_sim.games.hooks import reward, weigh_rewards
from splendor_sim.games.rules import (
    card_for,
    gold_cover,
    is_open_to,
    kinds_in_supply,
    lack,
    means,
    missing,
    mover,
    need,
    of_colour,
    total,
)
from splendor_sim.games.state import COLOUR_COUNT, Card, Player
from splendor_sim.language.words.shared import FAR, NEAR
from splendor_sim.players.rule_list import hooks
from splendor_sim.players.rule_list.memory import FIRST_EXTRA_KERNEL, Block
from splendor_sim.simd.kernels import hook, kernel, routine
from splendor_sim.simd.layout import Array, call
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    capped_sum,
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
    """The seat that plays so many places after the mover."""
    seat: int = block.seat + places_after
    return seat if seat < block.house.players else seat - int(block.house.players)


@kernel
def opponent_short(block: Block, seat: int, slot: int) -> Lanes:
    """The tokens that an opponent lacks for a card on offer, or FAR if it is closed to them."""
    short = hooks.opponent_lacks(block, seat, card_for(block, seat, slot))
    return where(is_open_to(block, seat, slot), short, FAR)


@hook
def spread(block: Block, by_colour: Array[Lanes], by_card: Array[Lanes]) -> None:
    """Gives each card the value of its bonus colour, or 0 if it has none."""
    _spread(block, by_colour, by_card)


@routine
def _spread(block: Block, by_colour: Array[Lanes], by_card: Array[Lanes]) -> None:
    for slot in range(block.slots):
        by_card[slot] = of_colour(by_colour, block.cards[slot].colour)


@kernel
def holdings(block: Block) -> None:
    player, features = mover(block), block.features
    features.my_tokens = total(player.tokens)
    features.token_room = block.house.token_limit - features.my_tokens
    features.points_needed = hooks.points_needed(block)
    features.seat = small(block.seat)
    features.kinds_available = kinds_in_supply(block)


@kernel
def best_colour(block: Block, counts: Array[Lanes]) -> Lanes:
    """The colour with the highest count. Ties break at random."""
    ties = block.plan.ties
    best, most, tie = small(0), counts[0], ties[0]
    for colour in range(1, COLOUR_COUNT):
        better = counts[colour] > most - (ties[colour] > tie)
        best = where(better, colour, best)
        most, tie = maximum(most, counts[colour]), where(better, ties[colour], tie)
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
        cost, largest = block.cards[slot].cost, small(0)
        for kind in range(len(cost)):
            largest = maximum(largest, need(cost, player, kind))
        features.cost[slot], features.largest_price[slot] = total(cost), largest


@kernel
def distances(block: Block) -> None:
    player, features = mover(block), block.features
    for slot in range(block.slots):
        cost, largest = block.cards[slot].cost, small(0)
        for kind in range(len(cost)):
            largest = maximum(largest, lack(cost, player, kind))
        largest = excess(largest, gold_cover(player))
        features.largest_missing[slot] = largest
        features.turns_away[slot] = maximum((features.missing[slot] + 2) // 3, largest)


@kernel
def shortages(block: Block) -> None:
    player = mover(block)
    for slot in range(block.slots):
        cost, beyond = block.cards[slot].cost, small(0)
        for kind in range(len(cost)):
            beyond += excess(cost[kind], means(player, kind) + hooks.obtainable(block, kind))
        in_cards = hooks.cards_as_tokens(player, block.cards[slot])[1]
        block.features.unavailable[slot] = excess(beyond, gold_cover(player)) + in_cards


@kernel
def count_needs(block: Block, first_slot: int, by_points: bool, counts: Array[Lanes]) -> None:
    """Counts the cards on offer, or their points, that one more bonus of each colour would help."""
    bonus = mover(block).bonus
    for colour in range(COLOUR_COUNT):
        counts[colour] = 0
    for slot in range(first_slot, block.slots):
        card = block.cards[slot]
        weight = card.points if by_points else small(1)
        for colour in range(COLOUR_COUNT):
            needs = card.cost[colour] > bonus[colour]
            counts[colour] = capped_sum(counts[colour], masked(needs, weight))
    _cap(counts, COLOUR_COUNT, 100)


@kernel
def _spread_demand(block: Block, first_slot: int, by_points: bool, by_card: Array[Lanes]) -> None:
    count_needs(block, first_slot, by_points, block.features.by_colour)
    spread(block, block.features.by_colour, by_card)


@kernel
def demand(block: Block) -> None:
    _spread_demand(block, 0, False, block.features.demand)


@kernel
def point_demand(block: Block) -> None:
    _spread_demand(block, 0, True, block.features.point_demand)


@kernel
def reserved_demand(block: Block) -> None:
    _spread_demand(block, block.house.market, False, block.features.reserved_demand)


@kernel
def rewards(block: Block) -> None:
    features = block.features
    weigh_rewards(block, block.seat)
    for slot in range(block.slots):
        gain, prize, wins = reward(block, block.seat, block.cards[slot])
        features.gain[slot], features.brings_prize[slot], features.wins[slot] = gain, prize, wins


@kernel
def competition(block: Block) -> None:
    fewest, can_buy = block.features.opponent_missing, block.features.opponent_can_buy
    for slot in range(block.slots):
        fewest[slot], can_buy[slot] = FAR, 0
    for place in range(1, block.house.players):
        seat = opponent(block, place)
        for slot in range(block.house.market):
            short = minimum(fewest[slot], opponent_short(block, seat, slot))
            fewest[slot], can_buy[slot] = short, short == 0


@kernel
def threats(block: Block) -> None:
    features = block.features
    most, any_prize, any_win = (
        features.opponent_gain,
        features.opponent_prize,
        features.opponent_wins,
    )
    for slot in range(block.slots):
        most[slot] = any_prize[slot] = any_win[slot] = 0
    for place in range(1, block.house.players):
        seat = opponent(block, place)
        weigh_rewards(block, seat)
        for slot in range(block.house.market):
            card = block.cards[slot]
            can_buy = (card.level > 0) & (opponent_short(block, seat, slot) == 0)
            gain, prize, wins = reward(block, seat, card)
            most[slot] = maximum(most[slot], masked(can_buy, gain))
            any_prize[slot] |= can_buy & prize
            any_win[slot] |= can_buy & wins


@kernel
def known_card(block: Block, seat: int, slot: int) -> tuple[Card, Mask]:
    """A card on offer to an opponent, and where the mover knows which it is."""
    card = card_for(block, seat, slot)
    return card, (card.level > 0) & ~card.hidden


@kernel
def danger(block: Block) -> None:
    any_win = flags(False)
    for place in range(1, block.house.players):
        seat = opponent(block, place)
        weigh_rewards(block, seat)
        for slot in range(block.house.slots):
            card, known = known_card(block, seat, slot)
            wins = reward(block, seat, card)[2]
            any_win |= known & wins & (opponent_short(block, seat, slot) == 0)
    block.features.opponent_can_win = any_win


@kernel
def help_towards(block: Block, aim: Array[Lanes], helps: Array[Lanes]) -> None:
    """For each card on offer, the price of the aim in that card's colour."""
    for colour in range(COLOUR_COUNT):
        block.features.by_colour[colour] = need(aim, mover(block), colour)
    spread(block, block.features.by_colour, helps)


@routine
def spending_from(block: Block, aim: Array[Lanes], spends: Array[Lanes]) -> None:
    """For each card on offer, how many of the tokens saved for the aim would go to pay for it.

    Spare tokens are spent first.
    """
    player = mover(block)
    for slot in range(block.slots):
        cost, spent = block.cards[slot].cost, small(0)
        for kind in range(len(cost)):
            saved = minimum(player.tokens[kind], need(aim, player, kind))
            spent += minimum(excess(cost[kind], means(player, kind) - saved), saved)
        spends[slot] = spent


@kernel
def aim_cards(block: Block) -> None:
    for slot in range(block.slots):
        block.features.is_aim[slot] = block.plan.aim_slot == slot
    block.features.aim_missing = missing(block.plan.aim, mover(block))


@kernel
def aim_help(block: Block) -> None:
    help_towards(block, block.plan.aim, block.features.helps_aim)


@kernel
def aim_spending(block: Block) -> None:
    spending_from(block, block.plan.aim, block.features.spends_aim)


@kernel
def chance(block: Block) -> None:
    for slot in range(block.slots):
        block.features.chance[slot] = roll(block, FIRST_CHANCE_SALT + slot, 100)


@kernel
def want(block: Block, cost: Array[Lanes], wanted: Array[Lanes]) -> None:
    """How many more tokens of each kind a cost needs; negative where some are spare."""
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
    player, counts, taken = mover(block), block.features.token_demand, block.features.taken_already
    for kind in range(len(player.bonus)):
        counts[kind] = 0
    for slot in range(block.slots):
        for kind in range(len(player.bonus)):
            counts[kind] += block.cards[slot].cost[kind] > _covered(player, kind, taken)


@kernel
def _covered(player: Player, kind: int, taken: int) -> Lanes:
    """The highest cost in this kind that needs no more tokens, once so many have been taken."""
    return capped_sum(player.bonus[kind], player.tokens[kind] + taken)


@kernel
def _add_near_demand(
    player: Player, card: Card, is_near: Mask, taken: int, demand: Array[Lanes]
) -> None:
    """Where a card is near, adds 1 + its points under each kind of token that it lacks."""
    weight = masked(is_near, card.points + 1)
    for kind in range(len(card.cost)):
        lacks = card.cost[kind] > _covered(player, kind, taken)
        demand[kind] = capped_sum(demand[kind], masked(lacks, weight))


@kernel
def _cap(counts: Array[Lanes], kinds: int, most: int) -> None:
    for kind in range(kinds):
        counts[kind] = minimum(counts[kind], most)


@kernel
def near_demand(block: Block) -> None:
    player, demand, taken = mover(block), block.features.near_demand, block.features.taken_already
    for kind in range(len(player.bonus)):
        demand[kind] = 0
    for slot in range(block.slots):
        card = block.cards[slot]
        _add_near_demand(player, card, missing(card.cost, player) <= NEAR, taken, demand)
    _cap(demand, len(player.bonus), FAR)


@kernel
def opponent_wants(block: Block) -> None:
    if block.features.taken_already:
        return  # Nothing here has changed since the line's first token.
    wanted, held = block.features.opponent_wanted, block.features.opponent_held
    for kind in range(len(block.supply)):
        wanted[kind] = held[kind] = 0
    for place in range(1, block.house.players):
        seat = opponent(block, place)
        other = block.players[seat]
        for kind in range(len(block.supply)):
            held[kind] += other.tokens[kind]
        for slot in range(block.house.slots):
            card = card_for(block, seat, slot)
            short = missing(card.cost, other)
            _add_near_demand(other, card, ~card.hidden & (short != 0) & (short <= NEAR), 0, wanted)
    _cap(wanted, len(block.supply), FAR)


@kernel
def compute_features(group: int, block: Block) -> None:
    """Runs the feature kernel with this number, which may be in the extra library."""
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
    shortages,
    demand,
    point_demand,
    reserved_demand,
    rewards,
    competition,
    threats,
    danger,
    aim_cards,
    aim_help,
    aim_spending,
    chance,
    wants,
    further_wants,
    aim_wants,
    target_distance,
    hand,
    token_demand,
    near_demand,
    opponent_wants,
)
READING_THE_PLAN = (
    aim_cards,
    aim_help,
    aim_spending,
    wants,
    further_wants,
    aim_wants,
    target_distance,
)
