"""Kernels that count how far each player is from winning, looking up to two purchases ahead."""

from splendor_sim.games.hooks import reward, weigh_rewards
from splendor_sim.games.rules import gold_cover, is_open_to, lack, mover, need
from splendor_sim.games.state import Card, Player
from splendor_sim.language.words.shared import FAR
from splendor_sim.players.rule_list import hooks
from splendor_sim.players.rule_list.features import known_card, opponent, opponent_short
from splendor_sim.players.rule_list.memory import Block, Prospect
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import (
    Lanes,
    capped_sum,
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
        lacking = lack(card.cost, player, kind)
        short, largest = short + lacking, maximum(largest, lacking)
    return short, largest


@kernel
def _shortfall_for_both(first: Prospect, second: Prospect, kinds: int) -> Shortfall:
    """The tokens that are lacking to buy one card and then another."""
    short = largest = small(0)
    for kind in range(kinds):
        lacking = maximum(first.lacking[kind], second.price[kind] - first.left_over[kind])
        short, largest = capped_sum(short, lacking), maximum(largest, lacking)
    return minimum(short, _MOST_SHORT), largest


@routine
def _survey(block: Block, seat: int) -> None:
    """Fills `prospects` with what each card that the mover knows of is to this seat."""
    player = block.players[seat]
    weigh_rewards(block, seat)
    for slot in range(block.house.slots):
        card, known = known_card(block, seat, slot)
        prospect = block.features.prospects[slot]
        known = card.level > 0 if seat == block.seat else known
        known &= is_open_to(block, seat, slot) & (hooks.cards_as_tokens(player, card)[1] == 0)
        prospect.is_open = known & (card.number != block.house.banned_card[seat])
        gain, _, wins = reward(block, seat, card)
        prospect.prize_points, prospect.wins = gain - card.points, wins
        hooks.weigh_card(block, seat, slot)
        for kind in range(len(card.cost)):
            price, held = need(card.cost, player, kind), player.tokens[kind]
            prospect.price[kind], prospect.lacking[kind] = price, excess(price, held)
            prospect.left_over[kind] = held - price + hooks.bonus_from(card, kind)


@routine
def _count_turns(block: Block, seat: int) -> Lanes:
    """Sets the `wins_in` of this seat's prospects, and returns the lowest."""
    _survey(block, seat)
    player, prospects, fewest = block.players[seat], block.features.prospects, small(FAR)
    slots, wild = block.house.slots, hooks.wild_tokens(player)
    for slot in range(slots):
        first, card = prospects[slot], known_card(block, seat, slot)[0]
        least_effort = small(_ENDLESS)
        for later in range(slots):
            second, next_card = prospects[later], known_card(block, seat, later)[0]
            points = card.points + next_card.points
            gain = points + maximum(first.prize_points, second.prize_points)
            wins = second.wins | hooks.wins_with_both(block, seat, gain, slot, later)
            wins &= first.is_open & second.is_open
            if later != slot and some(wins):
                effort = _effort(_shortfall_for_both(first, second, len(card.cost)), wild)
                least_effort = minimum(least_effort, where(wins, effort, _ENDLESS))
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
    _survey(block, block.seat)
    player, prospects = mover(block), block.features.prospects
    for slot in range(block.slots):
        most = small(0)
        for later in range(block.slots):
            points = masked(prospects[later].is_open, block.cards[later].points)
            if later != slot and some(points > most):
                short = _shortfall_for_both(prospects[slot], prospects[later], len(player.bonus))[0]
                most = maximum(most, masked(short <= gold_cover(player), points))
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
