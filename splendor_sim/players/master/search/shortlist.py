"""Keeps only the options that the policy net thinks could be best, so that few need a rating.

An option is described without being played: by the card or tokens that it takes, and by what the
mover could buy next. That is worked out for all lanes at once.
"""

import math

from splendor_sim.games.rules import (
    card_for,
    forget,
    gold,
    gold_cover,
    lack,
    lacking,
    means,
    mover,
    need,
    of_colour,
    price,
    total,
)
from splendor_sim.games.state import BLIND, BUY, COLOUR_COUNT, MOST_OPTIONS, RESERVE, Block
from splendor_sim.players.master import hooks
from splendor_sim.players.master.net import policy as tables
from splendor_sim.players.master.net.features import MISSING, add, append, row_of, score
from splendor_sim.players.master.net.network import NO_FEATURE
from splendor_sim.players.master.net.policy import (
    LOGIT_SCALE,
    POLICY_ROWS,
    Description,
    Policy,
    summed_rows,
)
from splendor_sim.players.master.plans import TARGETS
from splendor_sim.players.master.search.state import NONE, SearchState
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import one, rows
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    Wide,
    each,
    excess,
    flags,
    masked,
    maximum,
    minimum,
    small,
    some,
    summed,
    where,
    wide,
)

_MOST_WANTED = 60
_LARGEST_LOGIT = 8000
_FAR = 100
_ROWS_FOR_EACH_TOKEN = math.prod(tables.TOKEN[2:])


@routine
def shortlist(block: Block, search: SearchState, step: int, games: Mask) -> None:
    """Removes from `search.offered`, in these games, the options that are unlikely to be best."""
    policy, listed, count = search.policy, block.house.option_lists[step], 0
    role, weights = policy.roles[step] - 1, policy.rows
    if role < 0 or not (policy.most or policy.is_learning):
        return
    _survey_cards(block, search)
    _survey_plans(block, search)
    _survey_tokens(block, policy)
    _describe_position(block, search)
    for lane in each(games):
        policy.sums[lane] = summed_rows(weights, one(policy.position, lane).rows)
    for number in range(listed.count):
        offered = games & search.offered[number]
        if not some(offered):
            continue
        # Only learning needs the descriptions later, and they would crowd the cache.
        option, kept_at = listed.options[number], role * MOST_OPTIONS + number
        features = policy.options[kept_at if policy.is_learning else 0]
        _describe_option(block, search, role, option.kind, option.index, features)
        policy.numbers[count], policy.logits[count] = number, wide(-2 * _LARGEST_LOGIT)
        for lane in each(offered):
            units = policy.sums[lane] + summed_rows(weights, one(features, lane).rows)
            logit = summed(maximum(units, 0.0) * weights[POLICY_ROWS].units) * LOGIT_SCALE
            one(policy, lane).logits[count] = int(min(max(logit, -_LARGEST_LOGIT), _LARGEST_LOGIT))
        count += 1
    if not policy.is_learning:
        least = _least_logit(policy, count)
        for nth in range(count):
            search.offered[policy.numbers[nth]] &= policy.logits[nth] >= least


@kernel
def _least_logit(policy: Policy, count: int) -> Wide:
    """The lowest logit within the margin that admits no more than the most options."""
    best, margin = wide(-_LARGEST_LOGIT), wide(0)
    for nth in range(count):
        best = maximum(best, policy.logits[nth])
    for bit in range(6, -1, -1):
        wider, admitted = minimum(margin + (1 << bit), policy.margin), wide(0)
        for nth in range(count):
            admitted += policy.logits[nth] >= best - wider
        margin = where(admitted <= policy.most, wider, margin)
    return best - margin


@routine
def _survey_cards(block: Block, search: SearchState) -> None:
    """Notes what each card means to the mover and the rivals, and which tokens they want."""
    policy = search.policy
    hooks.find_prospects(block, search)
    for kind in range(len(block.supply)):
        policy.wanted[kind] = policy.rivals_want[kind] = 0
    for slot in range(block.house.slots):
        noted = policy.cards[slot]
        noted.rival_missing, noted.rival_worth = small(MISSING), small(0)
        for seat in range(block.house.players):
            card, player = card_for(block, seat, slot), block.players[seat]
            for_sale, missing, worth = hooks.prospect_of(search, seat, slot)
            wanted = policy.wanted if seat == block.seat else policy.rivals_want
            weight = masked(for_sale, excess(worth + worth + 4, missing))
            for kind in range(len(card.cost)):
                more = masked((lack(card.cost, player, kind) > 0) & (missing > 0), weight)
                wanted[kind] = minimum(wanted[kind] + more, _MOST_WANTED)
            if seat == block.seat:
                noted.for_sale, noted.missing, noted.worth = for_sale, missing, worth
            elif slot < block.house.market:
                is_nearer = for_sale & (missing < noted.rival_missing)
                noted.rival_missing = where(is_nearer, missing, noted.rival_missing)
                noted.rival_worth = where(is_nearer, worth, noted.rival_worth)


@routine
def _survey_plans(block: Block, search: SearchState) -> None:
    """Notes how near each card is to being in the best plan of the mover, or of a rival."""
    policy, merits = search.policy, search.policy.merits
    policy.rivals_finish = small(_FAR)
    for slot in range(block.house.slots):
        policy.cards[slot].to_rival = small(_FAR)
    for seat in range(block.house.players):
        forget(rows(merits), len(rows(merits)), flags(True))
        turns = hooks.weigh_plans(block, search, seat)
        if seat == block.seat:
            policy.finish = turns
        else:
            policy.rivals_finish = minimum(policy.rivals_finish, turns)
        for slot in range(block.house.slots):
            noted, second = policy.cards[slot], merits.best
            for nth in range(TARGETS):
                as_second = masked(merits.targets[nth] == slot, merits.as_second[nth])
                second = minimum(second, merits.best - as_second)
            first = merits.best - merits.as_first[slot]
            if seat == block.seat:
                noted.as_first, noted.as_second = first, second
            elif slot < block.house.market:
                noted.to_rival = minimum(noted.to_rival, minimum(first, second))


@routine
def _survey_tokens(block: Block, policy: Policy) -> None:
    """Notes what each kind of token means to the mover."""
    for kind in range(len(block.supply)):
        noted, wanted, theirs = policy.tokens[kind], policy.wanted[kind], policy.rivals_want[kind]
        want = small(wanted > 0) + (wanted > 3) + (wanted > 8) + (wanted > 15) + (wanted > 26)
        contest, is_rare = small(theirs > 5) + (theirs > 15), small(kind >= COLOUR_COUNT)
        numbers = (small(0), is_rare, want, contest, block.supply[kind] - 1)
        noted.feature = row_of(tables.TOKEN, numbers)
        noted.for_first = noted.for_second = small(0)
        for slot in range(block.house.slots if kind < len(block.supply) - 1 else 0):
            card = policy.cards[slot]
            lacked = masked(card.for_sale, lack(block.cards[slot].cost, mover(block), kind))
            noted.for_first = maximum(noted.for_first, masked(card.as_first == 0, lacked))
            noted.for_second = maximum(noted.for_second, masked(card.as_second == 0, lacked))


@routine
def _describe_position(block: Block, search: SearchState) -> None:
    policy, player, house = search.policy, mover(block), block.house
    features, rivals_need, threat = policy.position, small(_FAR), small(0)
    for seat in range(house.players):
        if seat != block.seat:
            rivals_need = minimum(rivals_need, hooks.points_needed(block, seat, small(0)))
    for slot in range(house.market):
        noted = policy.cards[slot]
        threat = maximum(threat, masked(noted.rival_missing == 0, noted.rival_worth + 1))
    for kind in range(len(block.supply) - 1):
        policy.means[kind] = means(player, kind)
    now, soon, policy.promise, policy.reach = _next_purchases(
        block, policy, gold_cover(player), NONE
    )
    needed, room = hooks.points_needed(block, block.seat, small(0)), _room(block)
    in_supply, free = total(block.supply), house.reserve_limit - player.reserved
    features.count = 0
    add(features, tables.SCORE, (score(search.net, needed),))
    add(features, tables.RIVALS_SCORE, (score(search.net, rivals_need),))
    add(features, tables.HAND, (gold(player), room + 3))
    add(features, tables.RESERVES, (free, player.reserved, block.supply[len(block.supply) - 1]))
    add(features, tables.CARDS_OWNED, (small(minimum(player.cards, 100)),))
    add(features, tables.AFFORDABLE, (now, threat))
    add(features, tables.SUPPLY, (in_supply,))
    add(features, tables.NEARLY_AFFORDABLE, (soon, policy.promise >> 1))
    add(features, tables.FINISH, (policy.finish, policy.rivals_finish))
    add(features, tables.SEAT, (small(house.players - 1 - block.seat), small(rivals_need <= 0)))


@kernel
def _room(block: Block) -> Lanes:
    return block.house.token_limit - total(mover(block).tokens)


@routine
def _describe_option(
    block: Block, search: SearchState, role: int, kind: int, index: int, features: Description
) -> None:
    policy, player, kinds = search.policy, mover(block), len(block.supply) - 1
    for token in range(kinds + 1):
        policy.taken[token] = 0
    slot, detail = hooks.foresee(block, search, role, kind, index)
    if kind in (BUY, RESERVE):
        slot = index
    if kind in (RESERVE, BLIND):
        policy.taken[kinds] = block.supply[kinds] > 0
    features.count = 0
    add(
        features, tables.KIND, (small(role), small(kind), small(index) if kind == BLIND else detail)
    )
    for token in range(kinds):
        policy.means[token] = means(player, token) + policy.taken[token]
    cover = gold_cover(player) + policy.taken[kinds]
    if slot == NONE:
        _describe_tokens(block, policy, features)
    else:
        _describe_card(block, search, slot, 0 if kind == BUY else role + 1, features)
    if kind == BUY:
        card = block.cards[slot]
        cover = excess(cover, lacking(card.cost, player))
        for token in range(kinds):
            paid = minimum(need(card.cost, player, token), player.tokens[token])
            policy.means[token] += small(card.colour == token) - paid
    now, soon, promise, reach = _next_purchases(block, policy, cover, slot if kind == BUY else NONE)
    buys, further = small(kind == BUY), maximum(reach - policy.reach + 14, 0) >> 1
    add(features, tables.NEXT_PURCHASE, (buys, now, soon))
    add(features, tables.PROGRESS, (buys, promise - policy.promise + 6, further))


@kernel
def _describe_card(
    block: Block, search: SearchState, slot: int, purpose: int, features: Description
) -> None:
    """Adds seven features for the card that an option buys, reserves or otherwise picks."""
    card, noted, player, why = block.cards[slot], search.policy.cards[slot], mover(block), purpose
    largest = beyond_supply = small(0)
    for kind in range(len(card.cost)):
        largest = maximum(largest, lack(card.cost, player, kind))
        beyond_supply += excess(lack(card.cost, player, kind), block.supply[kind])
    gap = lacking(card.cost, player) if purpose == 0 else noted.missing
    place = card.level if slot < block.house.market else small(0)
    bonus, use = of_colour(player.bonus, card.colour), hooks.use_of(search, block.seat, card)
    add(features, tables.CARD_MISSING, (small(why), noted.worth, gap))
    add(features, tables.CARD_PRICE, (small(why), noted.worth, price(card.cost, player)))
    add(features, tables.CARD_COST, (small(why), place, largest, beyond_supply))
    add(features, tables.CARD_CONTEST, (small(why), noted.rival_worth, noted.rival_missing))
    add(features, tables.CARD_BONUS, (small(why), bonus, use))
    add(features, tables.CARD_PLAN, (small(why), noted.as_first, noted.as_second))
    threat = search.policy.rivals_finish - 1
    add(features, tables.CARD_RIVALS_PLAN, (small(why), noted.to_rival, threat))


@kernel
def _describe_tokens(block: Block, policy: Policy, features: Description) -> None:
    """Adds seven features for `policy.taken`: three for the kinds in it, and four for the whole."""
    first = second = third = wide(NO_FEATURE)
    count = most_held = most_bonus = for_first = for_second = small(0)
    for kind in range(len(block.supply)):
        taken, noted = policy.taken[kind], policy.tokens[kind]
        row = noted.feature + wide(taken) * _ROWS_FOR_EACH_TOKEN
        for_first += minimum(taken, noted.for_first)
        for_second += minimum(taken, noted.for_second)
        third, second = where(taken != 0, second, third), where(taken != 0, first, second)
        first, count = where(taken != 0, row, first), count + taken
        most_held = maximum(most_held, masked(taken != 0, mover(block).tokens[kind]))
        if kind < COLOUR_COUNT:
            most_bonus = maximum(most_bonus, masked(taken != 0, mover(block).bonus[kind]))
    for row in (first, second, third):
        append(features, row)
    add(features, tables.TOKEN_COUNT, (count + 1, _room(block) + 2))
    add(features, tables.HELD, (small(count > 0), most_held, most_bonus))
    add(features, tables.TOKEN_PLAN, (small(0), for_first + 1, count + 1))
    add(features, tables.TOKEN_PLAN, (small(1), for_second + 1, count + 1))


@routine
def _next_purchases(
    block: Block, policy: Policy, cover: Lanes, bought: int
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """What `policy.means` and so much gold would bring within reach, apart from one slot.

    Returns 1 + the worth of the best card that they buy, and of the best that lacks up to two
    tokens, then what `Policy` calls `promise` and `reach`.
    """
    now = soon = promise = reach = small(0)
    for slot in range(block.house.slots):
        card, noted, short = card_for(block, block.seat, slot), policy.cards[slot], small(0)
        if slot != bought:
            for kind in range(len(card.cost)):
                short += excess(card.cost[kind], policy.means[kind])
            short = where(noted.for_sale, excess(short, cover), _FAR)
            now = maximum(now, masked(short == 0, noted.worth + 1))
            soon = maximum(soon, masked(short <= 2, noted.worth + 1))
            promise = maximum(promise, excess(noted.worth + noted.worth + 8, short))
            reach = minimum(reach + excess(noted.worth + 3, short), _FAR)
    return now, soon, promise, reach
