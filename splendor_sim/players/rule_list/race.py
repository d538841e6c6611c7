"""Kernels that count how far each player is from winning, looking up to two purchases ahead."""

from splendor_sim.games.hooks import reward, weigh_rewards
from splendor_sim.games.rules import card_for, gold_cover, is_open_to, lack, lacking, mover, need
from splendor_sim.games.state import Card, Player
from splendor_sim.language.words.shared import FAR
from splendor_sim.players.rule_list import hooks
from splendor_sim.players.rule_list.features import known_card, opponent, opponent_short
from splendor_sim.players.rule_list.memory import Block
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    capped_sum,
    each,
    excess,
    flags,
    masked,
    maximum,
    minimum,
    small,
    some,
    where,
)

_MOST_SHORT = 87
"""The tokens that two cards lack are counted up to this."""
_ENDLESS = 3 * FAR
"""An effort that is as good as never."""
Shortfall = tuple[Lanes, Lanes]
"""The tokens that are lacking before gold is counted: in all, and in the worst colour."""


@kernel
def _effort(shortfall: Shortfall, wild: Lanes) -> Lanes:
    """How long a shortfall takes to collect, in thirds of a turn.

    A turn brings three tokens, but only one of each colour.
    """
    largest = excess(shortfall[1], wild)
    return maximum(excess(shortfall[0], wild), largest + largest + largest)


@kernel
def _in_turns(effort: Lanes) -> Lanes:
    return (effort + 2) // 3


@kernel
def collecting_turns(shortfall: Shortfall, wild: Lanes) -> Lanes:
    return _in_turns(_effort(shortfall, wild))


@kernel
def shortfall_for(card: Card, player: Player) -> Shortfall:
    short = largest = small(0)
    for kind in range(len(card.cost)):
        in_kind = lack(card.cost, player, kind)
        short, largest = short + in_kind, maximum(largest, in_kind)
    return short, largest


@kernel
def _still_lacking(player: Player, first: Card, second: Card, kind: int) -> Lanes:
    """The tokens of one kind that the player would lack for a card, after buying another."""
    left_over = excess(player.tokens[kind], need(first.cost, player, kind))
    return excess(second.cost[kind], player.bonus[kind] + hooks.bonus_from(first, kind) + left_over)


@kernel
def _effort_for_both(player: Player, first: Card, second: Card, wild: Lanes) -> Lanes:
    """As `_effort`, to buy one card and then another.

    The wild tokens come off the first card's share, which is the same for every second card.
    """
    for_first = for_second = largest = small(0)
    for kind in range(len(first.cost)):
        now, later = lack(first.cost, player, kind), _still_lacking(player, first, second, kind)
        for_first, for_second = for_first + now, for_second + later
        largest = maximum(largest, now - wild + later)
    short = minimum(capped_sum(for_first - wild, for_second), _MOST_SHORT - wild)
    return maximum(short, largest + largest + largest)


@kernel
def _is_prospect(block: Block, seat: int, slot: int) -> Mask:
    """Where the mover knows the card in a seat's slot, and the seat lacks only tokens for it."""
    card, known = known_card(block, seat, slot)
    known = card.level > 0 if seat == block.seat else known
    known &= is_open_to(block, seat, slot) & (card.number != block.house.banned_card[seat])
    return known & (hooks.cards_as_tokens(block.players[seat], card)[1] == 0)


@kernel
def _survey(block: Block, seat: int) -> int:
    """Fills `prospects` with what each card is to this seat.

    Returns, as bits, the slots whose card might in some game be part of a win. Most of a game has
    none, and this spares trying their pairs.
    """
    prospects, most_points, most_prize = block.features.prospects, small(0), small(0)
    any_wins = flags(False)
    weigh_rewards(block, seat)
    for slot in range(block.house.slots):
        card, prospect = card_for(block, seat, slot), prospects[slot]
        gain, _, wins = reward(block, seat, card)
        prospect.is_open = is_open = _is_prospect(block, seat, slot)
        prospect.prize_points, prospect.wins = gain - card.points, wins
        prospect.wins_in = small(FAR)
        hooks.weigh_card(block, seat, slot)
        most_points = maximum(most_points, masked(is_open, card.points))
        most_prize = maximum(most_prize, masked(is_open, prospect.prize_points))
        any_wins |= is_open & wins
    hopeful = 0
    for slot in range(block.house.slots):
        at_best = capped_sum(card_for(block, seat, slot).points + most_points, most_prize)
        might_win = any_wins | hooks.might_win_with(block, seat, at_best, slot)
        hopeful |= int(some(might_win & prospects[slot].is_open)) << slot
    return hopeful


@routine
def _count_turns(block: Block, seat: int) -> Lanes:
    """Sets the `wins_in` of this seat's prospects, and returns the lowest."""
    player, prospects, fewest = block.players[seat], block.features.prospects, small(FAR)
    hopeful, wild = _survey(block, seat), hooks.wild_tokens(player)
    for slot in each(hopeful):
        first, card, least_effort = prospects[slot], card_for(block, seat, slot), small(_ENDLESS)
        # With no branch in it, this loop works out the first card's part only once.
        for later in each(hopeful ^ 1 << slot):
            second, next_card = prospects[later], card_for(block, seat, later)
            gain = card.points + next_card.points + maximum(first.prize_points, second.prize_points)
            wins = second.wins | hooks.wins_with_both(block, seat, gain, slot, later)
            effort = _effort_for_both(player, card, next_card, wild)
            least_effort = minimum(least_effort, where(wins & second.is_open, effort, _ENDLESS))
        alone = where(first.wins, collecting_turns(shortfall_for(card, player), wild) + 1, FAR)
        turns = minimum(alone, _in_turns(least_effort) + 2)
        first.wins_in = where(first.is_open, minimum(turns, FAR), FAR)
        fewest = minimum(fewest, first.wins_in)
    return fewest


@kernel
def race(block: Block) -> None:
    features = block.features
    features.turns_to_win = _count_turns(block, block.seat)
    for slot in range(block.slots):
        features.wins_in[slot] = features.prospects[slot].wins_in


@kernel
def opponent_race(block: Block) -> None:
    features, fewest = block.features, small(FAR)
    for slot in range(block.slots):
        features.opponent_wins_in[slot] = FAR
    for place in range(1, block.house.players):
        fewest = minimum(fewest, _count_turns(block, opponent(block, place)))
        for slot in range(block.house.market):
            turns = features.prospects[slot].wins_in
            features.opponent_wins_in[slot] = minimum(features.opponent_wins_in[slot], turns)
    features.opponent_turns_to_win = fewest


@kernel
def follow_ups(block: Block) -> None:
    player, points, scoring = mover(block), block.features.open_points, 0
    for slot in range(block.slots):
        points[slot] = masked(_is_prospect(block, block.seat, slot), block.cards[slot].points)
        scoring |= int(some(points[slot] > 0)) << slot
    for slot in range(block.slots):
        card, most = block.cards[slot], small(0)
        gold_left = gold_cover(player) - lacking(card.cost, player)
        for later in each(scoring & ~(1 << slot) if some(gold_left >= 0) else 0):
            short = small(0)
            for kind in range(len(card.cost)):
                short += _still_lacking(player, card, block.cards[later], kind)
            most = maximum(most, masked(~(short > gold_left), points[later]))
        block.features.next_points[slot] = most


@kernel
def winning_cards(block: Block) -> None:
    for place in range(1, block.house.players):
        weigh_rewards(block, opponent(block, place))
    for slot in range(block.slots):
        card, wins = block.cards[slot], flags(False)
        for place in range(1, block.house.players if slot < block.house.market else 1):
            wins |= reward(block, opponent(block, place), card)[2]
        block.features.wins_for_opponent[slot] = wins & (card.level > 0)


@kernel
def opponent_outlook(block: Block) -> None:
    highest = small(0)
    for place in range(1, block.house.players):
        seat, most = opponent(block, place), small(0)
        weigh_rewards(block, seat)
        for slot in range(block.house.slots):
            card, known = known_card(block, seat, slot)
            can_buy = known & (opponent_short(block, seat, slot) == 0)
            most = maximum(most, masked(can_buy, reward(block, seat, card)[0]))
        highest = maximum(highest, block.players[seat].points + most)
    block.features.opponent_next_points = highest


KERNELS = (race, opponent_race, follow_ups, winning_cards, opponent_outlook)
