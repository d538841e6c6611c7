"""The rules that both games share: prices, buying, reserving and the token limit."""

from typing import Any

from splendor_sim.games import decks, hooks
from splendor_sim.games.state import (
    BLIND,
    BUY,
    COLOUR_COUNT,
    LEVEL_COUNT,
    PASS,
    RESERVE,
    TAKE,
    Block,
    Card,
    Player,
)
from splendor_sim.simd.kernels import hook, kernel, routine
from splendor_sim.simd.layout import Array, Key, copy, one, rows
from splendor_sim.simd.streams import below, branch
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    Operand,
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
def mover(block: Block) -> Player:
    """The player whose turn it is."""
    player: Player = block.players[block.seat]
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
def of_colour(values: Array[Lanes], colour: Lanes) -> Lanes:
    """Looks up each lane's colour in five values. Anything but the five colours gives 0."""
    found = small(0)
    for each_colour in range(COLOUR_COUNT):
        found = where(colour == each_colour, values[each_colour], found)
    return found


@kernel
def card_for(block: Block, seat: int, slot: int) -> Any:
    """One of the cards on offer to a seat, whose slots are the market and then its reserve."""
    market = block.house.market
    return block.cards[slot] if slot < market else block.players[seat].reserve[slot - market]


@kernel
def need(cost: Array[Lanes], player: Player, kind: int) -> Lanes:
    """S12, D16: a cost in one kind of token, after the player's bonuses."""
    return excess(cost[kind], player.bonus[kind])


@kernel
def means(player: Player, kind: int) -> Lanes:
    """The most that the player could pay in one kind of token without gold. Unsigned."""
    return player.bonus[kind] + player.tokens[kind]


@kernel
def lack(cost: Array[Lanes], player: Player, kind: int) -> Lanes:
    """How many tokens of one kind the player is short of for a cost, before gold is counted."""
    return excess(cost[kind], means(player, kind))


@kernel
def price(cost: Array[Lanes], player: Player) -> Lanes:
    """S12, D16: how many tokens a cost comes to, after the player's bonuses."""
    tokens = small(0)
    for kind in range(len(cost)):
        tokens += need(cost, player, kind)
    return tokens


@kernel
def lacking(cost: Array[Lanes], player: Player) -> Lanes:
    """How many of those tokens the player does not hold, before gold is counted."""
    tokens = small(0)
    for kind in range(len(cost)):
        tokens += lack(cost, player, kind)
    return tokens


@hook
def missing(cost: Array[Lanes], player: Player) -> Lanes:
    """S13, D17: how many tokens the player still lacks after spending gold.

    This alone decides who can pay for what, for the rules and for every player.
    """
    return excess(lacking(cost, player), gold(player))


@hook
def gold_cover(player: Player) -> Lanes:
    """The most tokens that the player's gold can stand in for."""
    return gold(player)


@hook
def gold_towards(cost: Array[Lanes], player: Player) -> Lanes:
    """How much gold the player would put towards a cost."""
    return lacking(cost, player) - missing(cost, player)


@hook
def may_own(player: Player, card: Card) -> Mask:
    """Where the player has whatever the card asks for besides tokens."""
    return flags(True)


@hook
def is_open_to(block: Block, seat: int, slot: int) -> Mask:
    """Where no rival has closed this slot to the seat."""
    return flags(True)


@kernel
def on_offer(block: Block, slot: int) -> Mask:
    """Where the slot holds a card that is neither banned to the mover nor closed to them."""
    card = block.cards[slot]
    offered: Mask = (card.level > 0) & (card.number != block.house.banned_card[block.seat])
    return offered & is_open_to(block, block.seat, slot)


@kernel
def has_room_to_reserve(block: Block) -> Mask:
    return mover(block).reserved < block.house.reserve_limit


@kernel
def any_card_to_reserve(block: Block) -> Mask:
    found = flags(False)
    for deck in range(len(block.deck_sizes)):
        found |= block.deck_sizes[deck] > 0
    for slot in range(block.house.market):
        found |= on_offer(block, slot)
    return found


@kernel
def kinds_in_supply(block: Block) -> Lanes:
    """How many kinds of token can be taken, gold apart."""
    count = small(0)
    for kind in range(len(block.supply) - 1):
        count += block.supply[kind] > 0
    return count


@kernel
def take_seat(block: Block, seat: int) -> None:
    """Makes this seat the mover, and lays its reserve beside the market."""
    block.seat = seat
    slots = market = block.house.market
    for slot in range(block.house.reserve_slots):
        card = block.players[seat].reserve[slot]
        if some((card.level | block.cards[market + slot].level) > 0):
            copy(block.cards[market + slot], card)
            slots = market + slot + 1
    block.slots = slots


@kernel
def broken(rule: int, allowed: Mask) -> Lanes:
    """A fault: 0 where something is allowed, and elsewhere the number of the rule against it."""
    return where(allowed, 0, rule)


@kernel
def always(block: Block) -> Mask:
    return flags(True)


@kernel
def no_fault(block: Block, kind: int, index: int) -> Lanes:
    return small(0)


@kernel
def repeat_step(block: Block, games: Mask) -> None:
    """Keeps these games at the step that is being applied, so that it can come again."""
    block.progress.step -= games


@kernel
def hand_out_gems(block: Block, lane: int, key: Key) -> None:
    """S5, D5: each seat draws its starting gems blind, from the bank or the bag."""
    pile, stream = one(hooks.spent_tokens(block), lane), branch(key, decks.HANDICAP_STREAM)
    for seat in range(block.house.players):
        for _ in range(block.house.starting_gems[seat]):
            left = 0
            for colour in range(COLOUR_COUNT):
                left += pile[colour]
            place, drawn = below(stream, left, left), 0
            while place >= pile[drawn]:
                place -= pile[drawn]
                drawn += 1
            pile[drawn] -= 1
            one(block.players[seat], lane).tokens[drawn] += 1


@kernel
def start_turn(block: Block, games: Mask) -> None:
    """Forgets what happened in the last turn, and counts this one."""
    forget(rows(block.turn), len(rows(block.turn)), games)
    block.progress.moves += games
    mover(block).turns += games


@kernel
def forget(fields: Array[Lanes], count: int, games: Mask) -> None:
    """Sets so many rows to 0 in these games."""
    for field in range(count):
        fields[field] = masked(~games, fields[field])


@kernel
def record_action(block: Block, games: Mask) -> None:
    """Keeps the chosen action, for the later steps of the turn and for its log."""
    block.turn.action = where(games, block.progress.kind, block.turn.action)
    block.turn.slot = where(games, block.progress.index, block.turn.slot)


@kernel
def buy_card(block: Block, games: Mask) -> None:
    """S11, D15: the mover pays with as little gold as they can, and owns `block.scratch.bought`."""
    player, turn, card = mover(block), block.turn, block.scratch.bought
    pick_up(block, where(games, turn.slot, -1))
    in_gold = small(0)
    for kind in range(len(card.cost)):
        owed = need(card.cost, player, kind)
        paid = minimum(owed, player.tokens[kind])
        pay(block, kind, paid)
        in_gold += owed - paid
    pay(block, len(card.cost), in_gold)
    count_card(player, card, games)
    turn.card |= card.number
    for lane in each(games & (turn.slot >= block.house.market)):
        empty_reserve_slot(block, lane, one(turn, lane).slot)


@kernel
def count_card(player: Player, card: Card, games: Mask) -> None:
    """Adds a card to the player's points and number of cards. Outside `games` it must be empty."""
    player.points += card.points
    player.cards += games
    for level in range(LEVEL_COUNT):
        player.by_level[level] += card.level == level + 1


@kernel
def empty_reserve_slot(block: Block, lane: int, slot: int) -> None:
    """Takes a card on offer out of the mover's reserve, in one game."""
    holder = one(mover(block), lane)
    decks.clear(block, one(block.cards[slot], lane))
    decks.clear(block, holder.reserve[slot - block.house.market])
    holder.reserved -= 1


@kernel
def pick_up(block: Block, slots: Lanes) -> None:
    """Copies each game's card to `block.scratch.bought`: an empty card where its slot is -1."""
    chosen = rows(block.scratch.bought)
    for first in range(0, len(chosen), _AT_ONCE):
        values = gather(block, slots, first)
        for field in range(first, min(first + _AT_ONCE, len(chosen))):
            chosen[field] = values[field - first]


@kernel
def gather(block: Block, slots: Lanes, first: int) -> tuple[Lanes, ...]:
    """Fetches six rows, from row `first` on, of the card in each game's slot.

    Six is as many as stay in the processor's registers.
    """
    a = b = c = d = e = f = small(0)
    for slot in range(block.slots):
        card, picked = rows(block.cards[slot]), slots == block.house.counting[slot]
        a = where(picked, card[first], a)
        b = where(picked, card[first + 1], b)
        c = where(picked, card[first + 2], c)
        d = where(picked, card[first + 3], d)
        e = where(picked, card[first + 4], e)
        f = where(picked, card[first + 5], f)
    return a, b, c, d, e, f


@kernel
def pay(block: Block, kind: int, amount: Lanes) -> None:
    """The mover pays tokens of one kind, or with a negative amount takes them back."""
    mover(block).tokens[kind] -= amount
    hooks.spent_tokens(block)[kind] += amount
    block.turn.paid[kind] += amount


@kernel
def add_bonus(player: Player, colour: Lanes, count: Lanes) -> None:
    for each_colour in range(COLOUR_COUNT):
        player.bonus[each_colour] += masked(colour == each_colour, count)


@kernel
def could_keep(block: Block) -> Mask:
    """S13, D17: where the buyer has gold left that could stand in for a token just paid."""
    paid = block.turn.paid
    due: Mask = (gold(mover(block)) > 0) & (total(paid) > paid[len(paid) - 1])
    return due


@kernel
def keep_token(block: Block, games: Mask) -> None:
    """Takes back one token of the payment, and pays a gold in its place."""
    progress = block.progress
    swapping = games & (progress.kind == TAKE)
    if some(swapping):
        last = len(block.turn.paid) - 1
        for kind in range(last):
            pay(block, kind, where(swapping & (progress.index == kind), -1, 0))
        pay(block, last, small(swapping))
        repeat_step(block, swapping)


@kernel
def may_keep(block: Block, kind: int, index: int) -> Mask:
    allowed: Mask = (block.turn.paid[index] > 0) | (kind == PASS)
    return allowed


@kernel
def card_moves(block: Block) -> Mask:
    """Where this turn's action takes a card from the market or a deck."""
    action = block.turn.action
    due: Mask = (
        (action == RESERVE)
        | (action == BLIND)
        | ((action == BUY) & (block.turn.slot < block.house.market))
    )
    return due


@kernel
def move_cards(block: Block, games: Mask) -> None:
    """S9, S14, D13, D18: a reserved card goes to its holder, and the market is refilled."""
    turn = block.turn
    deck = where(turn.action == BLIND, turn.slot, decks.deck_of_slot(block, turn.slot))
    decks.pick_next_cards(block, games, deck)
    reserving = games & (turn.action != BUY)
    if some(reserving):
        _reserve(block, reserving)
    decks.refill(block, games & (turn.action != BLIND))


@kernel
def _reserve(block: Block, games: Mask) -> None:
    player, filled = mover(block), flags(True)
    block.scratch.free_slot = small(0)
    for slot in range(block.house.reserve_limit):
        filled &= player.reserve[slot].level > 0
        block.scratch.free_slot += filled
    for lane in each(games):
        game = one(block, lane)
        blind, place = game.turn.action == BLIND, one(player, lane).reserve[game.scratch.free_slot]
        number = decks.take_picked(block, lane) if blind else game.cards[game.turn.slot].number
        decks.lay(block, number & 0xFF, place)
        place.hidden, game.turn.card = blind, number
    player.reserved += games
    player.reserves += games
    take_seat(block, block.seat)


@kernel
def over_limit(block: Block) -> Mask:
    return total(mover(block).tokens) > block.house.token_limit


@kernel
def return_token(block: Block, games: Mask) -> None:
    """S15, D23: one token at a time, for as long as the mover is over the limit."""
    player = mover(block)
    for kind in range(len(player.tokens)):
        returned = games & (block.progress.index == kind)
        player.tokens[kind] -= returned
        hooks.spent_tokens(block)[kind] += returned
        block.turn.returned[kind] += returned
    repeat_step(block, games)


@kernel
def record_prize(block: Block, lane: int, number: int) -> None:
    """Notes in one game that the mover has got this noble or royal, and on which turn."""
    player = one(mover(block), lane)
    player.prize_ids[player.prizes] = block.house.prize_ids[number]
    player.prize_turns[player.prizes] = player.turns
    player.prizes += 1


@kernel
def set_choice(block: Block, games: Mask, kind: Operand, index: Operand) -> None:
    """Makes an option the choice of these games at their present step."""
    block.progress.kind = where(games, kind, block.progress.kind)
    block.progress.index = where(games, index, block.progress.index)


@routine
def find_faults(block: Block, step: int) -> None:
    """Fills `block.faults` with the rule that each option of a step would break for the mover."""
    listed = block.house.option_lists[step]
    for number in range(listed.count):
        option = listed.options[number]
        block.faults[number] = hooks.fault(step, block, option.kind, option.index)


@routine
def replace_illegal_choices(block: Block, step: int, games: Mask) -> None:
    """Replaces an illegal choice by the step's default or, failing that, the first legal option."""
    listed, progress = block.house.option_lists[step], block.progress
    find_faults(block, step)
    for number in range(listed.count):
        option = listed.options[number]
        chosen = (progress.kind == option.kind) & (progress.index == option.index)
        games &= ~(chosen & (block.faults[number] == 0))
    for tried in range(-1, listed.count):
        number = tried if tried >= 0 else listed.default
        option, legal = listed.options[number], block.faults[number] == 0
        set_choice(block, games & legal, option.kind, option.index)
        games &= ~legal
