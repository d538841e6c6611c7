"""Finds each seat's best plans of one or two cards: what they bring, and for what effort.

Effort is counted in tokens to get, and a lacking pearl counts twice.
"""

from splendor_sim.games.duel.rules import may_own, would_win
from splendor_sim.games.duel.state import EXTRA_TURN, JOKER, PEARL, PLAIN, Block
from splendor_sim.games.rules import card_for, gold, lack, need
from splendor_sim.players.master.duel.prospects import (
    COLOUR,
    HORIZONS,
    POINTS,
    Prospects,
    SearchState,
)
from splendor_sim.players.master.plans import TARGETS, lack_for_both, note_merit, pick_targets
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    excess,
    masked,
    maximum,
    minimum,
    small,
    some,
    where,
)

_NEVER = 40
_A_TURN = 2
"""The effort of a second purchase, unless the first brings an extra turn."""
_WORTH_OF_A_WIN = 12


@routine
def find_plans(block: Block, search: SearchState, seat: int, notes_merits: bool) -> None:
    """Fills in what `Prospects` holds about a seat's plans, and perhaps the policy's merits."""
    player, prospects, merits = block.players[seat], search.prospects[seat], search.policy.merits
    prospects.finish, prospects.planned_crowns = small(_NEVER), small(0)
    for horizon in range(len(HORIZONS)):
        prospects.planned[horizon] = 0
    _describe_cards(block, seat, prospects)
    pick_targets(block, prospects)
    for slot in range(block.house.slots):
        card, prospect = card_for(block, seat, slot), prospects.cards[slot]
        first, fits = prospect.planned, prospect.for_sale & may_own(player, card)
        if not some(fits):
            continue
        effort = _effort(prospect.missing, lack(card.cost, player, PEARL), prospects)
        effort, own_gain = where(fits, effort, _NEVER), prospect.after[POINTS] - player.points
        _consider(prospects, effort, own_gain, card.crowns, prospect.wins)
        if notes_merits:
            note_merit(
                merits, slot, -1, first, _merit(effort, own_gain + card.crowns, prospect.wins)
            )
        is_joker, delay = card.colour == JOKER, masked(card.ability != EXTRA_TURN, small(_A_TURN))
        for nth in range(TARGETS):
            second, short = prospects.targets[nth], small(0)
            for kind in range(PLAIN):
                short += lack_for_both(first, card.bonus_count, second, player, kind)
            missing = maximum(excess(short, gold(player) + is_joker), prospect.missing)
            pearls = lack_for_both(first, small(0), second, player, PEARL)
            is_plan = fits & (second.rank > 0) & (second.slot != slot)
            effort = where(is_plan, _effort(missing, pearls, prospects) + delay, _NEVER)
            gain, crowns = own_gain + second.points, card.crowns + second.crowns
            in_colour = second.in_colour + masked(
                is_joker | (card.colour == second.colour), card.points
            )
            wins = would_win(block, player.points + gain, player.crowns + crowns, in_colour)
            _consider(prospects, effort, gain, crowns, wins)
            if notes_merits:
                note_merit(merits, slot, nth, second, _merit(effort, gain + crowns, wins))


@kernel
def weigh_plans(block: Block, search: SearchState, seat: int) -> Lanes:
    find_plans(block, search, seat, True)
    return 1 + ((search.prospects[seat].finish + 1) >> 1)


@kernel
def _describe_cards(block: Block, seat: int, prospects: Prospects) -> None:
    """Fills in `planned` for each card on offer."""
    for slot in range(block.house.slots):
        card, prospect = card_for(block, seat, slot), prospects.cards[slot]
        planned, reward = prospect.planned, card.points + card.crowns
        planned.slot, planned.colour, planned.points = small(slot), card.colour, card.points
        planned.crowns, planned.in_colour = card.crowns, prospect.after[COLOUR]
        for kind in range(PLAIN):
            planned.needs[kind] = need(card.cost, block.players[seat], kind)
        merit = _merit(minimum(prospect.missing, _NEVER), reward, prospect.wins)
        planned.rank = masked(prospect.for_sale & (reward > 0), merit)


@kernel
def _effort(missing: Lanes, pearls: Lanes, prospects: Prospects) -> Lanes:
    tokens = excess(minimum(missing, _NEVER), prospects.privileges)
    return tokens + minimum(tokens, pearls)


@kernel
def _merit(effort: Lanes, reward: Lanes, wins: Mask) -> Lanes:
    """Weighs a point or a crown as much as a token. A plan that cannot be made gets 0."""
    worth = where(wins, _WORTH_OF_A_WIN, minimum(reward, _WORTH_OF_A_WIN - 2))
    return masked(effort < _NEVER, _NEVER - effort + worth)


@kernel
def _consider(prospects: Prospects, effort: Lanes, gain: Lanes, crowns: Lanes, wins: Mask) -> None:
    for horizon in range(len(HORIZONS)):
        in_reach = masked(effort <= HORIZONS[horizon], gain)
        prospects.planned[horizon] = maximum(prospects.planned[horizon], in_reach)
    in_reach = masked(effort <= HORIZONS[len(HORIZONS) - 1], crowns)
    prospects.planned_crowns = maximum(prospects.planned_crowns, in_reach)
    prospects.finish = minimum(prospects.finish, where(wins, effort, _NEVER))
