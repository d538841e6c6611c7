"""The rules of Splendor, over 64 games at a time. The numbers are those of docs/rules.md."""

from splendor_sim.games import rules
from splendor_sim.games.decks import SETUP_STREAM
from splendor_sim.games.rules import broken, missing, mover, on_offer
from splendor_sim.games.splendor.state import (
    BY_POINTS,
    BY_STALEMATE,
    FREE,
    GOLD,
    UNFINISHED,
    WHEN_SHORT,
    Noble,
    Player,
    Table,
)
from splendor_sim.games.state import (
    BLIND,
    BUY,
    COLOURS,
    MARKET,
    PAIR,
    PASS,
    RESERVE,
    TAKE,
    WHOLE_WIN,
)
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.layout import Array, Key, copy, one, rows
from splendor_sim.simd.streams import below, branch
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    each,
    flags,
    maximum,
    minimum,
    small,
    some,
    where,
    wide,
)

GEMS_TAKEN = 3
PAIR_NEEDS = 4


@kernel
def set_up(table: Table, lane: int, key: Key) -> None:
    """S4."""
    house, order, stream = table.house, table.shuffled_nobles, branch(key, SETUP_STREAM)
    copy(order, house.noble_order)
    for slot in range(house.nobles):
        picked = slot + below(stream, slot, house.nobles_in_set - slot)
        printed, noble = house.printed_nobles[order[picked]], rows(one(table.nobles[slot], lane))
        order[picked] = order[slot]
        for field in range(len(noble)):
            noble[field] = printed.rows[field]


@kernel
def spent_tokens(table: Table) -> Array[Lanes]:
    return table.supply


@kernel
def may_reserve(table: Table) -> Mask:
    return rules.has_room_to_reserve(table)


@kernel
def _may_take(table: Table, colours: int) -> Mask:
    """S7. Bit c of `colours` stands for colour c."""
    stocked, count = flags(True), 0
    for colour in range(COLOURS):
        if colours >> colour & 1:
            stocked &= table.supply[colour] > 0
            count += 1
    most = minimum(rules.kinds_in_supply(table), GEMS_TAKEN)
    if table.house.short_take == FREE:
        return stocked
    if table.house.short_take == WHEN_SHORT:
        return stocked & ((most == count) | (most < GEMS_TAKEN))
    return stocked & (most == count)


@kernel
def _may_buy(table: Table, slot: int) -> Mask:
    return on_offer(table, slot) & (missing(table.cards[slot].cost, mover(table)) == 0)


@kernel
def _must_pass(table: Table) -> Mask:
    """S17."""
    can_act = rules.kinds_in_supply(table) > 0
    for slot in range(MARKET + table.house.reserve_limit):
        can_act |= _may_buy(table, slot)
    return ~(can_act | (rules.any_card_to_reserve(table) & may_reserve(table)))


@kernel
def action_fault(table: Table, kind: int, index: int) -> Lanes:
    if kind == TAKE:
        return broken(7, _may_take(table, index))
    if kind == PAIR:
        return broken(8, table.supply[index] >= PAIR_NEEDS)
    if kind == RESERVE:
        return broken(9, may_reserve(table) & on_offer(table, index))
    if kind == BLIND:
        return broken(9, may_reserve(table) & (table.deck_sizes[index] > 0))
    if kind == BUY:
        return where(on_offer(table, index), broken(13, _may_buy(table, index)), 11)
    return broken(17, _must_pass(table))


@kernel
def act(table: Table, games: Mask) -> None:
    player, kind, index = mover(table), table.progress.kind, table.progress.index
    rules.record_action(table, games)
    taking, pairing = games & (kind == TAKE), games & (kind == PAIR)
    for colour in range(COLOURS):
        taken = where(pairing & (index == colour), 2, taking & ((index & (1 << colour)) != 0))
        table.supply[colour] -= taken
        player.tokens[colour] += taken
        table.turn.taken[colour] += taken
    gets_gold = games & ((kind == RESERVE) | (kind == BLIND)) & (table.supply[GOLD] > 0)
    table.supply[GOLD] -= gets_gold
    player.tokens[GOLD] += gets_gold
    buying = games & (kind == BUY)
    rules.buy_card(table, buying)
    rules.add_bonus(player, table.chosen.colour, small(buying))


@kernel
def payment_fault(table: Table, kind: int, index: int) -> Lanes:
    return broken(13, rules.may_keep(table, kind, index))


@kernel
def return_fault(table: Table, kind: int, index: int) -> Lanes:
    return broken(15, mover(table).tokens[index] > 0)


@kernel
def qualifies(player: Player, noble: Noble) -> Mask:
    """S16."""
    met = noble.waiting
    for colour in range(COLOURS):
        met &= player.bonus[colour] >= noble.needs[colour]
    return met


@kernel
def noble_is_due(table: Table) -> Mask:
    due = flags(False)
    for slot in range(table.house.nobles):
        due |= qualifies(table.players[table.machine.seat], table.nobles[slot])
    return due


@kernel
def noble_fault(table: Table, kind: int, index: int) -> Lanes:
    return broken(16, qualifies(table.players[table.machine.seat], table.nobles[index]))


@kernel
def receive_noble(table: Table, games: Mask) -> None:
    for lane in each(games):
        game = one(table, lane)
        noble = game.nobles[game.progress.index]
        noble.waiting = False
        game.turn.noble = noble.number
        if noble.number != table.house.void_prize[table.machine.seat]:
            one(mover(table), lane).points += noble.points
        rules.record_prize(table, lane, noble.number)


@kernel
def end_turn(table: Table, games: Mask) -> None:
    """S18, S20, S21."""
    house, progress = table.house, table.progress
    table.last_round |= games & (mover(table).points >= house.target_points)
    stuck = (table.turn.action == PASS) & (table.turn.noble == 0)
    table.passes = where(games, where(stuck, table.passes + 1, 0), table.passes)
    round_over = table.machine.seat == house.players - 1
    by_points = games & table.last_round & round_over
    by_stalemate = games & ~table.last_round & (table.passes >= house.players)
    ending = where(games & (progress.moves >= house.max_turns), UNFINISHED, progress.ending)
    progress.ending = where(by_points, BY_POINTS, where(by_stalemate, BY_STALEMATE, ending))
    progress.seat = where(games, 0 if round_over else table.machine.seat + 1, progress.seat)
    decided = by_points | (by_stalemate & (house.stalemate_is_draw == 0))
    if some(decided):
        _share_victory(table, decided)


@kernel
def _share_victory(table: Table, games: Mask) -> None:
    """S19: the most points, then the fewest cards."""
    best, winners = wide(-1), small(0)
    for seat in range(table.house.players):
        best = maximum(best, _standing(table.players[seat]))
    for seat in range(table.house.players):
        winners += _standing(table.players[seat]) == best
    share = small(WHOLE_WIN)
    for count in range(2, table.house.players + 1):
        share = where(winners == count, WHOLE_WIN // count, share)
    for seat in range(table.house.players):
        player = table.players[seat]
        player.twelfths = where(games & (_standing(player) == best), share, player.twelfths)


@kernel
def _standing(player: Player) -> Lanes:
    return wide(player.points) * 256 + (255 - player.cards)
