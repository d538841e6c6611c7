"""The rules of Splendor, over 64 games at a time. The numbers are those of docs/rules.md."""

from splendor_sim.games import rules
from splendor_sim.games.decks import SETUP_STREAM
from splendor_sim.games.rules import broken, missing, mover, on_offer
from splendor_sim.games.splendor.state import (
    BY_POINTS,
    BY_STALEMATE,
    FREE,
    GOLD,
    NO_COLOUR,
    UNFINISHED,
    WHEN_SHORT,
    Block,
    Noble,
    Player,
)
from splendor_sim.games.state import (
    BLIND,
    BUY,
    COLOUR_COUNT,
    PAIR,
    PASS,
    RESERVE,
    TAKE,
    WHOLE_WIN,
)
from splendor_sim.simd.kernels import hook, kernel
from splendor_sim.simd.layout import Array, Key, copy, one, rows
from splendor_sim.simd.streams import below, branch
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    each,
    excess,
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
Colours = tuple[Lanes, Lanes]
"""The colours of two cards. NO_COLOUR stands for a card that has none, and for no card."""


@kernel
def set_up(block: Block, lane: int, key: Key) -> None:
    """S4: deals the nobles."""
    house, order, stream = block.house, block.scratch.shuffled_nobles, branch(key, SETUP_STREAM)
    copy(order, house.noble_order)
    for slot in range(house.nobles):
        picked = slot + below(stream, slot, house.nobles_in_set - slot)
        printed, noble = house.printed_nobles[order[picked]], rows(one(block.nobles[slot], lane))
        order[picked] = order[slot]
        for field in range(len(noble)):
            noble[field] = printed.rows[field]


@kernel
def spent_tokens(block: Block) -> Array[Lanes]:
    return block.supply


@kernel
def may_reserve(block: Block) -> Mask:
    return rules.has_room_to_reserve(block)


@kernel
def may_take(block: Block, colours: int) -> Mask:
    """S7: where one gem each of these colours may be taken. Bit c stands for colour c."""
    stocked, count = flags(True), 0
    for colour in range(COLOUR_COUNT):
        if colours >> colour & 1:
            stocked &= block.supply[colour] > 0
            count += 1
    most = minimum(rules.kinds_in_supply(block), GEMS_TAKEN)
    if block.house.short_take == FREE:
        return stocked
    if block.house.short_take == WHEN_SHORT:
        return stocked & ((most == count) | (most < GEMS_TAKEN))
    return stocked & (most == count)


@kernel
def may_buy(block: Block, slot: int) -> Mask:
    card, player = block.cards[slot], mover(block)
    return on_offer(block, slot) & rules.may_own(player, card) & (missing(card.cost, player) == 0)


@kernel
def _must_pass(block: Block) -> Mask:
    """S17: where the mover has no legal action."""
    can_act = rules.kinds_in_supply(block) > 0
    for slot in range(block.house.slots):
        can_act |= may_buy(block, slot)
    return ~(can_act | (rules.any_card_to_reserve(block) & may_reserve(block)))


@kernel
def action_fault(block: Block, kind: int, index: int) -> Lanes:
    """The rule that a main action would break, or 0."""
    if kind == TAKE:
        return broken(7, may_take(block, index))
    if kind == PAIR:
        return broken(8, block.supply[index] >= PAIR_NEEDS)
    if kind == RESERVE:
        return broken(9, may_reserve(block) & on_offer(block, index))
    if kind == BLIND:
        return broken(9, may_reserve(block) & (block.deck_sizes[index] > 0))
    if kind == BUY:
        return where(on_offer(block, index), broken(13, may_buy(block, index)), 11)
    return broken(17, _must_pass(block))


@kernel
def act(block: Block, games: Mask) -> None:
    """Carries out each game's main action, but for moving a reserved card and refilling."""
    rules.record_action(block, games)
    take_tokens(block, games)
    buying = games & (block.progress.kind == BUY)
    rules.buy_card(block, buying)
    rules.add_bonus(mover(block), block.scratch.bought.colour, small(buying))


@kernel
def take_tokens(block: Block, games: Mask) -> None:
    """S7 to S9: the mover gets the gems that they chose, or the gold that comes with a reserve."""
    player, kind, index = mover(block), block.progress.kind, block.progress.index
    taking, pairing = games & (kind == TAKE), games & (kind == PAIR)
    for colour in range(COLOUR_COUNT):
        taken = where(pairing & (index == colour), 2, taking & ((index & (1 << colour)) != 0))
        block.supply[colour] -= taken
        player.tokens[colour] += taken
        block.turn.taken[colour] += taken
    gets_gold = games & ((kind == RESERVE) | (kind == BLIND)) & (block.supply[GOLD] > 0)
    block.supply[GOLD] -= gets_gold
    player.tokens[GOLD] += gets_gold


@kernel
def payment_fault(block: Block, kind: int, index: int) -> Lanes:
    return broken(13, rules.may_keep(block, kind, index))


@kernel
def return_fault(block: Block, kind: int, index: int) -> Lanes:
    return broken(15, mover(block).tokens[index] > 0)


@hook
def cards_of(player: Player, colour: int) -> Lanes:
    """How many cards of a colour the player owns."""
    return player.bonus[colour]


@kernel
def qualifies(player: Player, noble: Noble) -> Mask:
    """S16: where the noble is still waiting, and the player has the cards that it requires."""
    met = noble.waiting
    for colour in range(COLOUR_COUNT):
        met &= cards_of(player, colour) >= noble.needs[colour]
    return met


@kernel
def cards_short(player: Player, needs: Array[Lanes]) -> Lanes:
    """How many more cards the player must own to have so many of each colour."""
    cards = small(0)
    for colour in range(COLOUR_COUNT):
        cards += excess(needs[colour], cards_of(player, colour))
    return cards


@kernel
def noble_is_due(block: Block) -> Mask:
    due = flags(False)
    for slot in range(block.house.nobles):
        due |= qualifies(block.players[block.seat], block.nobles[slot])
    return due


@kernel
def noble_fault(block: Block, kind: int, index: int) -> Lanes:
    return broken(16, qualifies(block.players[block.seat], block.nobles[index]))


@kernel
def receive_noble(block: Block, games: Mask) -> None:
    """S16: the chosen noble joins the mover."""
    for lane in each(games):
        game = one(block, lane)
        noble = game.nobles[game.progress.index]
        noble.waiting = False
        game.turn.noble = noble.number
        if noble.number != block.house.void_prize[block.seat]:
            one(mover(block), lane).points += noble.points
        rules.record_prize(block, lane, noble.number)


@kernel
def no_cards() -> Colours:
    return small(NO_COLOUR), small(NO_COLOUR)


@hook
def reaches_target(block: Block, seat: int, gain: Lanes, gained: Colours) -> Mask:
    """S18: where the seat would end the game with `gain` more points and up to two more cards.

    This alone decides it, for the rules and for every player.
    """
    return gain >= block.house.target_points - block.players[seat].points


@hook
def earned_a_tile(block: Block) -> Mask:
    """S20: where something came to the mover in this turn, even if they had to pass."""
    return block.turn.noble != 0


@kernel
def end_turn(block: Block, games: Mask) -> None:
    """S18, S20, S21: ends the games that are over, and passes the turn in the others."""
    house, progress = block.house, block.progress
    block.last_round |= games & reaches_target(block, block.seat, small(0), no_cards())
    stuck = (block.turn.action == PASS) & ~earned_a_tile(block)
    block.passes = where(games, where(stuck, block.passes + 1, 0), block.passes)
    round_over = block.seat == house.players - 1
    by_points = games & block.last_round & round_over
    by_stalemate = games & ~block.last_round & (block.passes >= house.players)
    ending = where(games & (progress.moves >= house.max_turns), UNFINISHED, progress.ending)
    progress.ending = where(by_points, BY_POINTS, where(by_stalemate, BY_STALEMATE, ending))
    progress.seat = where(games, 0 if round_over else block.seat + 1, progress.seat)
    decided = by_points | (by_stalemate & (house.stalemate_is_draw == 0))
    if some(decided):
        _share_victory(block, decided)


@kernel
def _share_victory(block: Block, games: Mask) -> None:
    """S19: the most points, then the fewest cards."""
    best, winners = wide(-1), small(0)
    for seat in range(block.house.players):
        best = maximum(best, final_standing(block, seat))
    for seat in range(block.house.players):
        winners += final_standing(block, seat) == best
    share = small(WHOLE_WIN)
    for count in range(2, block.house.players + 1):
        share = where(winners == count, WHOLE_WIN // count, share)
    for seat in range(block.house.players):
        player = block.players[seat]
        wins = games & (final_standing(block, seat) == best)
        player.twelfths = where(wins, share, player.twelfths)


@hook
def final_standing(block: Block, seat: int) -> Lanes:
    """A seat's rank at the end of the game."""
    return standing(block.players[seat].points, block.players[seat].cards)


@kernel
def standing(points: Lanes, cards: Lanes) -> Lanes:
    """S19: a player's rank as one number, of which the highest wins."""
    return wide(points) * 256 + (255 - cards)
