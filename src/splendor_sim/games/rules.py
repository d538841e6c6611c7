"""The rules that both games share: prices, buying, reserving and the token limit."""

from splendor_sim.games import decks, hooks
from splendor_sim.games.state import (
    BLIND,
    BUY,
    CARD_SCOPE,
    COLOURS,
    LEVELS,
    MARKET,
    PASS,
    RESERVE,
    TAKE,
    Player,
    Table,
)
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.layout import Array, copy, one, rows
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    each,
    excess,
    flags,
    masked,
    minimum,
    small,
    some,
    where,
)

_AT_ONCE = 6


@kernel
def mover(table: Table) -> Player:
    player: Player = table.players[table.machine.seat]
    return player


@kernel
def gold(player: Player) -> Lanes:
    return player.tokens[len(player.tokens) - 1]


@kernel
def total(counts: Array[Lanes]) -> Lanes:
    count = small(0)
    for kind in range(len(counts)):
        count += counts[kind]
    return count


@kernel
def need(cost: Array[Lanes], player: Player, kind: int) -> Lanes:
    """S12, D16: the cost after bonuses."""
    return excess(cost[kind], player.bonus[kind])


@kernel
def lack(cost: Array[Lanes], player: Player, kind: int) -> Lanes:
    return excess(need(cost, player, kind), player.tokens[kind])


@kernel
def missing(cost: Array[Lanes], player: Player) -> Lanes:
    """S13, D17: the tokens that the player still lacks, after spending gold."""
    short = small(0)
    for kind in range(len(cost)):
        short += lack(cost, player, kind)
    return excess(short, gold(player))


@kernel
def on_offer(table: Table, slot: int) -> Mask:
    """There is a card in the slot, and no handicap forbids it to the mover."""
    card = table.cards[slot]
    offered: Mask = (card.level > 0) & (card.number != table.house.banned_card[table.machine.seat])
    return offered


@kernel
def has_room_to_reserve(table: Table) -> Mask:
    return mover(table).reserved < table.house.reserve_limit


@kernel
def any_card_to_reserve(table: Table) -> Mask:
    found = (table.deck_sizes[0] | table.deck_sizes[1] | table.deck_sizes[2]) > 0
    for slot in range(MARKET):
        found |= on_offer(table, slot)
    return found


@kernel
def kinds_in_supply(table: Table) -> Lanes:
    """How many kinds of token can be taken, gold apart."""
    count = small(0)
    for kind in range(len(table.supply) - 1):
        count += table.supply[kind] > 0
    return count


@kernel
def take_seat(table: Table, seat: int) -> None:
    """Makes this seat the mover, and lays its reserve beside the market."""
    table.machine.seat = seat
    slots = MARKET
    for slot in range(table.house.reserve_limit):
        card = table.players[seat].reserve[slot]
        if some((card.level | table.cards[MARKET + slot].level) > 0):
            copy(table.cards[MARKET + slot], card)
            slots = MARKET + slot + 1
    table.machine.rows[CARD_SCOPE] = slots


@kernel
def broken(rule: int, allowed: Mask) -> Lanes:
    return where(allowed, 0, rule)


@kernel
def always(table: Table) -> Mask:
    return flags(True)


@kernel
def no_fault(table: Table, kind: int, index: int) -> Lanes:
    return small(0)


@kernel
def repeat_step(table: Table, games: Mask) -> None:
    table.progress.step -= games


@kernel
def start_turn(table: Table, games: Mask) -> None:
    happened = rows(table.turn)
    for field in range(len(happened)):
        happened[field] = masked(~games, happened[field])
    table.progress.moves += games
    mover(table).turns += games
    table.progress.replan |= games


@kernel
def record_action(table: Table, games: Mask) -> None:
    table.turn.action = where(games, table.progress.kind, table.turn.action)
    table.turn.slot = where(games, table.progress.index, table.turn.slot)


@kernel
def buy_card(table: Table, games: Mask) -> None:
    """S11, D15: the mover pays with as little gold as they can, and owns `table.chosen`."""
    player, turn, card = mover(table), table.turn, table.chosen
    _pick_up(table, where(games, turn.slot, -1))
    in_gold = small(0)
    for kind in range(len(card.cost)):
        owed = need(card.cost, player, kind)
        paid = minimum(owed, player.tokens[kind])
        _pay(table, kind, paid)
        in_gold += owed - paid
    _pay(table, len(card.cost), in_gold)
    player.points += card.points
    player.cards += games
    for level in range(LEVELS):
        player.by_level[level] += card.level == level + 1
    turn.card |= card.number
    for lane in each(games & (turn.slot >= MARKET)):
        holder, slot = one(player, lane), one(turn, lane).slot
        decks.clear(table, one(table.cards[slot], lane))
        decks.clear(table, holder.reserve[slot - MARKET])
        holder.reserved -= 1


@kernel
def _pick_up(table: Table, slots: Lanes) -> None:
    """Copies each game's card to `table.chosen`: an empty card where its slot is -1."""
    chosen = rows(table.chosen)
    for first in range(0, len(chosen), _AT_ONCE):
        values = gather(table, slots, first)
        for field in range(first, min(first + _AT_ONCE, len(chosen))):
            chosen[field] = values[field - first]


@kernel
def gather(table: Table, slots: Lanes, first: int) -> tuple[Lanes, ...]:
    """Six rows of each game's card, which is as many as stay in the processor's registers."""
    a = b = c = d = e = f = small(0)
    for slot in range(table.machine.rows[CARD_SCOPE]):
        card, picked = rows(table.cards[slot]), slots == table.house.counting[slot]
        a |= masked(picked, card[first])
        b |= masked(picked, card[first + 1])
        c |= masked(picked, card[first + 2])
        d |= masked(picked, card[first + 3])
        e |= masked(picked, card[first + 4])
        f |= masked(picked, card[first + 5])
    return a, b, c, d, e, f


@kernel
def _pay(table: Table, kind: int, amount: Lanes) -> None:
    mover(table).tokens[kind] -= amount
    hooks.spent_tokens(table)[kind] += amount
    table.turn.paid[kind] += amount


@kernel
def add_bonus(player: Player, colour: Lanes, count: Lanes) -> None:
    for each_colour in range(COLOURS):
        player.bonus[each_colour] += masked(colour == each_colour, count)


@kernel
def could_keep(table: Table) -> Mask:
    """S13, D17: gold may stand in for a token that the buyer does hold."""
    paid = table.turn.paid
    due: Mask = (gold(mover(table)) > 0) & (total(paid) > paid[len(paid) - 1])
    return due


@kernel
def keep_token(table: Table, games: Mask) -> None:
    progress = table.progress
    swapping = games & (progress.kind == TAKE)
    if some(swapping):
        last = len(table.turn.paid) - 1
        for kind in range(last):
            _pay(table, kind, where(swapping & (progress.index == kind), -1, 0))
        _pay(table, last, small(swapping))
        repeat_step(table, swapping)


@kernel
def may_keep(table: Table, kind: int, index: int) -> Mask:
    allowed: Mask = (table.turn.paid[index] > 0) | (kind == PASS)
    return allowed


@kernel
def card_moves(table: Table) -> Mask:
    action = table.turn.action
    due: Mask = (
        (action == RESERVE) | (action == BLIND) | ((action == BUY) & (table.turn.slot < MARKET))
    )
    return due


@kernel
def move_cards(table: Table, games: Mask) -> None:
    """S9, S14, D13, D18: a reserved card goes to its holder, and the market is refilled."""
    turn = table.turn
    decks.pick_next_cards(table, games)
    for lane in each(games & (turn.action != BUY)):
        _reserve(table, lane)
    decks.refill(table, games & (turn.action != BLIND))


@kernel
def _reserve(table: Table, lane: int) -> None:
    player, turn = one(mover(table), lane), one(table.turn, lane)
    free = 0
    while player.reserve[free].level > 0:
        free += 1
    blind = turn.action == BLIND
    number = (
        decks.take_picked(table, lane) if blind else one(table.cards[turn.slot], lane).number & 0xFF
    )
    for place in (player.reserve[free], one(table.cards[MARKET + free], lane)):
        decks.lay(table, number, place)
        place.hidden = blind
    table.machine.rows[CARD_SCOPE] = max(table.machine.rows[CARD_SCOPE], MARKET + free + 1)
    turn.card = number
    player.reserved += 1
    player.reserves += 1


@kernel
def over_limit(table: Table) -> Mask:
    return total(mover(table).tokens) > table.house.token_limit


@kernel
def return_token(table: Table, games: Mask) -> None:
    """S15, D23: one token at a time, for as long as the mover is over the limit."""
    player = mover(table)
    for kind in range(len(player.tokens)):
        returned = games & (table.progress.index == kind)
        player.tokens[kind] -= returned
        hooks.spent_tokens(table)[kind] += returned
        table.turn.returned[kind] += returned
    repeat_step(table, games)


@kernel
def record_prize(table: Table, lane: int, number: int) -> None:
    player = one(mover(table), lane)
    player.prize_ids[player.prizes] = table.house.prize_ids[number]
    player.prize_turns[player.prizes] = player.turns
    player.prizes += 1
