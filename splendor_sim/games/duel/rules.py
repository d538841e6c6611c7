"""Duel's main actions, what follows a purchase, and victory. See docs/rules.md for the numbers."""

from splendor_sim.games import rules
from splendor_sim.games.duel import tokens
from splendor_sim.games.duel.state import (
    BY_COLOUR,
    BY_CROWNS,
    BY_POINTS,
    EXTRA_TURN,
    GOLD,
    JOKER,
    PLAIN,
    PRIVILEGE,
    ROYAL_CROWNS,
    STEAL_STEP,
    STEAL_TOKEN,
    TAKE_TOKEN,
    UNFINISHED,
    Block,
    Card,
    Player,
)
from splendor_sim.games.duel.tokens import mover, plain_count, rival
from splendor_sim.games.rules import broken, missing, on_offer
from splendor_sim.games.state import (
    BLIND,
    BUY,
    COLOUR_COUNT,
    PASS,
    RESERVE,
    TAKE,
    WHOLE_WIN,
)
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import one
from splendor_sim.simd.values import Lanes, Mask, each, flags, maximum, small, where


@kernel
def may_reserve(block: Block) -> Mask:
    """D13: a reserve needs room, and a gold on the board."""
    return rules.has_room_to_reserve(block) & (block.supply[GOLD] > 0)


@kernel
def may_own(player: Player, card: Card) -> Mask:
    """D15: a joker needs a bonus to copy."""
    return (card.colour != JOKER) | _has_bonus(player)


@kernel
def _has_bonus(player: Player) -> Mask:
    largest = small(0)
    for colour in range(COLOUR_COUNT):
        largest |= player.bonus[colour]
    return largest > 0


@kernel
def _buy_fault(block: Block, slot: int) -> Lanes:
    card, player = block.cards[slot], mover(block)
    allowed = on_offer(block, slot) & may_own(player, card)
    return where(allowed, broken(17, missing(card.cost, player) == 0), 15)


@routine
def _has_no_action(block: Block) -> Mask:
    can_act = plain_count(block.supply) > 0
    for slot in range(block.house.slots):
        can_act |= _buy_fault(block, slot) == 0
    return ~(can_act | (rules.any_card_to_reserve(block) & may_reserve(block)))


@kernel
def replenish_fault(block: Block, kind: int, index: int) -> Lanes:
    """D10: a player who has no action must replenish."""
    return where(_has_no_action(block), 10, 0) if kind == PASS else small(0)


@kernel
def action_fault(block: Block, kind: int, index: int) -> Lanes:
    """The rule that a main action would break, or 0."""
    if kind == TAKE:
        return broken(11, tokens.line_is_full(block, index))
    if kind == RESERVE:
        return broken(13, may_reserve(block) & on_offer(block, index))
    if kind == BLIND:
        return broken(13, may_reserve(block) & (block.deck_sizes[index] > 0))
    if kind == BUY:
        return _buy_fault(block, index)
    return broken(10, _has_no_action(block))


@kernel
def act(block: Block, games: Mask) -> None:
    """Carries out each game's main action, but for moving a reserved card and refilling."""
    rules.record_action(block, games)
    tokens.take_line(block, games & (block.progress.kind == TAKE))
    buying = games & (block.progress.kind == BUY)
    rules.buy_card(block, buying)
    player, card, turn = mover(block), block.scratch.bought, block.turn
    turn.colour = where(buying, card.colour, turn.colour)
    turn.points |= card.points
    turn.ability |= card.ability
    _add_to_colour(player, card.colour, card.bonus_count, card.points)
    turn.royals_owed += royals_earned(player, card)
    player.crowns += card.crowns
    _use_ability(block, card.ability)


@kernel
def _add_to_colour(player: Player, colour: Lanes, bonus: Lanes, points: Lanes) -> None:
    rules.add_bonus(player, colour, bonus)
    for each_colour in range(COLOUR_COUNT):
        player.colour_points[each_colour] += where(colour == each_colour, points, 0)


@kernel
def royals_earned(player: Player, card: Card) -> Lanes:
    """D21: how many royals the card's crowns would earn the player."""
    crossed = small(0)
    for crowns in ROYAL_CROWNS:
        crossed += (player.crowns < crowns) & (player.crowns + card.crowns >= crowns)
    return crossed


@kernel
def _use_ability(block: Block, ability: Lanes) -> None:
    """D20: starts one of the abilities that jewel cards and royals share."""
    block.turn.plays_again |= ability == EXTRA_TURN
    block.turn.may_steal |= ability == STEAL_TOKEN
    tokens.gain_privilege(block, mover(block), rival(block), ability == PRIVILEGE)


@kernel
def payment_fault(block: Block, kind: int, index: int) -> Lanes:
    return broken(17, rules.may_keep(block, kind, index))


@kernel
def bought_joker(block: Block) -> Mask:
    return block.turn.colour == JOKER


@kernel
def joker_fault(block: Block, kind: int, index: int) -> Lanes:
    return broken(19, mover(block).bonus[index] > 0)


@kernel
def colour_joker(block: Block, games: Mask) -> None:
    """D19: gives the joker just bought its chosen colour."""
    turn, colour = block.turn, block.progress.index
    _add_to_colour(mover(block), where(games, colour, JOKER), small(1), turn.points)
    turn.colour = where(games, colour, turn.colour)
    turn.joker = where(games, colour + 1, turn.joker)


@kernel
def could_take_token(block: Block) -> Mask:
    on_board = flags(False)
    for colour in range(COLOUR_COUNT):
        on_board |= (block.turn.colour == colour) & (block.supply[colour] > 0)
    return on_board & (block.turn.ability == TAKE_TOKEN)


@kernel
def take_token_fault(block: Block, kind: int, index: int) -> Lanes:
    return broken(20, block.board[index] == block.turn.colour + 1)


@kernel
def take_token(block: Block, games: Mask) -> None:
    for lane in each(games):
        cell = one(block.progress, lane).index
        tokens.take_cell(block, lane, cell)
        one(block.turn, lane).ability_cell = cell + 1


@kernel
def could_steal(block: Block) -> Mask:
    return block.turn.may_steal & (plain_count(rival(block).tokens) > 0)


@kernel
def steal_fault(block: Block, kind: int, index: int) -> Lanes:
    return broken(20, (rival(block).tokens[index] > 0) & (index < PLAIN))


@kernel
def steal(block: Block, games: Mask) -> None:
    for lane in each(games):
        turn, kind = one(block.turn, lane), one(block.progress, lane).index
        one(rival(block), lane).tokens[kind] -= 1
        one(mover(block), lane).tokens[kind] += 1
        turn.stolen[turn.steals] = kind + 1
        turn.steals += 1
        turn.may_steal = False


@kernel
def royal_is_due(block: Block) -> Mask:
    any_left = flags(False)
    for royal in range(block.house.royals):
        any_left |= block.royal_waiting[royal]
    return any_left & (block.turn.royals_owed > 0)


@kernel
def royal_fault(block: Block, kind: int, index: int) -> Lanes:
    return broken(21, block.royal_waiting[index])


@kernel
def take_royal(block: Block, games: Mask) -> None:
    """D21: the mover gets the chosen royal, whose ability is finished before another is chosen."""
    house, progress, ability = block.house, block.progress, small(0)
    for royal in range(house.royals):
        taken = games & (progress.index == royal)
        block.royal_waiting[royal] &= ~taken
        rewarded = taken & (house.void_prize[block.seat] != royal + 1)
        mover(block).points += where(rewarded, house.royal_points[royal], 0)
        ability |= where(rewarded, house.royal_abilities[royal], 0)
    for lane in each(games):
        turn, player, number = (
            one(block.turn, lane),
            one(mover(block), lane),
            one(progress, lane).index + 1,
        )
        turn.royals[turn.royals_taken] = number
        player.prize_moves[player.prizes] = one(progress, lane).moves
        rules.record_prize(block, lane, number)
    block.turn.royals_taken += games
    block.turn.royals_owed -= games
    _use_ability(block, ability)
    progress.step = where(games, STEAL_STEP, progress.step)


@kernel
def return_fault(block: Block, kind: int, index: int) -> Lanes:
    return broken(23, mover(block).tokens[index] > 0)


@kernel
def top_colour_points(player: Player) -> Lanes:
    """The player's points in their best colour."""
    most = small(0)
    for colour in range(COLOUR_COUNT):
        most = maximum(most, player.colour_points[colour])
    return most


@kernel
def victories(block: Block, points: Lanes, crowns: Lanes, in_colour: Lanes) -> tuple[Mask, ...]:
    """D24: where so many points, crowns, and points in one colour would each win.

    This alone decides it, for the rules and for every player.
    """
    house = block.house
    return (
        points >= house.target_points,
        crowns >= house.target_crowns,
        in_colour >= house.target_colour_points,
    )


@kernel
def would_win(block: Block, points: Lanes, crowns: Lanes, in_colour: Lanes) -> Mask:
    by_points, by_crowns, by_colour = victories(block, points, crowns, in_colour)
    return by_points | by_crowns | by_colour


@kernel
def end_turn(block: Block, games: Mask) -> None:
    """D22, D24, D26: ends the games that are over, and passes the turn unless it is repeated."""
    house, progress, player = block.house, block.progress, mover(block)
    won = victories(block, player.points, player.crowns, top_colour_points(player))
    by_points, by_crowns, by_colour = games & won[0], games & won[1], games & won[2]
    player.won_by[BY_POINTS - 1] += by_points
    player.won_by[BY_CROWNS - 1] += by_crowns
    player.won_by[BY_COLOUR - 1] += by_colour
    player.twelfths += where(by_points | by_crowns | by_colour, WHOLE_WIN, 0)
    ending = where(games & (progress.moves >= house.max_turns), UNFINISHED, progress.ending)
    ending = where(by_crowns, BY_CROWNS, where(by_colour, BY_COLOUR, ending))
    progress.ending = where(by_points, BY_POINTS, ending)
    progress.seat = where(games & ~block.turn.plays_again, 1 - block.seat, progress.seat)
