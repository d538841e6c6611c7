"""Finds each seat's best plans of one or two cards: the points that they bring, and how soon.

Time is counted in thirds of a turn, since a turn takes three gems.
"""

from splendor_sim.games.rules import card_for, gold_cover, may_own, need
from splendor_sim.games.splendor.rules import GEMS_TAKEN, cards_of, reaches_target
from splendor_sim.games.splendor.state import Block
from splendor_sim.games.state import COLOUR_COUNT
from splendor_sim.players.master.hooks import points_needed
from splendor_sim.players.master.plans import TARGETS, lack_for_both, note_merit, pick_targets
from splendor_sim.players.master.splendor.prospects import (
    HORIZONS,
    PlannedCard,
    Prospects,
    SearchState,
    bonuses_of,
)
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

NEVER = 60
_NOBLE_POINTS = 3
_NOBLE_BITS = 7
_MOST_TURNS = 10


@routine
def find_plans(block: Block, search: SearchState, seat: int, notes_merits: bool) -> None:
    """Fills in `planned` and `finish` of the seat's prospects, and perhaps the policy's merits."""
    player, prospects, merits = block.players[seat], search.prospects[seat], search.policy.merits
    needed, cover = points_needed(block, seat, small(0)), gold_cover(player)
    prospects.finish = where(needed > 0, NEVER, 0)
    for horizon in range(len(HORIZONS)):
        prospects.planned[horizon] = 0
    _describe_cards(block, seat, prospects, needed)
    pick_targets(block, prospects)
    for slot in range(block.house.slots):
        card, prospect = card_for(block, seat, slot), prospects.cards[slot]
        fits = (
            prospect.for_sale & may_own(player, card) & (prospect.price <= block.house.token_limit)
        )
        if not some(fits):
            continue
        first, delay = (
            prospect.planned,
            where(fits, masked(prospect.blocked, small(GEMS_TAKEN)), NEVER),
        )
        time = _gathering(prospect.missing, prospect.turns) + delay + GEMS_TAKEN
        _consider(prospects, time, first.gain, prospect.ends)
        if notes_merits:
            note_merit(merits, slot, -1, first, _merit(time + GEMS_TAKEN, first.gain, needed))
        for nth in range(TARGETS):
            second, short, largest = prospects.targets[nth], small(0), small(0)
            for colour in range(COLOUR_COUNT):
                lacked = lack_for_both(first, bonuses_of(card), second, player, colour)
                short, largest = short + lacked, maximum(largest, lacked)
            time = _gathering(excess(short, cover), excess(largest, cover)) + delay + 2 * GEMS_TAKEN
            time = where((second.rank > 0) & (second.slot != slot), time, NEVER)
            gain = _gain_from_both(first, second)
            ends_game = reaches_target(block, seat, gain, (first.colour, second.colour))
            _consider(prospects, time, gain, ends_game)
            if notes_merits:
                note_merit(merits, slot, nth, second, _merit(time, gain, needed))


@kernel
def weigh_plans(block: Block, search: SearchState, seat: int) -> Lanes:
    find_plans(block, search, seat, True)
    return (search.prospects[seat].finish + 2) // GEMS_TAKEN


@kernel
def _describe_cards(block: Block, seat: int, prospects: Prospects, needed: Lanes) -> None:
    """Fills in `planned` for each card on offer."""
    player = block.players[seat]
    for slot in range(block.house.slots):
        card, prospect = card_for(block, seat, slot), prospects.cards[slot]
        planned = prospect.planned
        planned.slot, planned.colour, planned.points = small(slot), card.colour, card.points
        planned.gain, planned.helps, planned.helps_twice = prospect.gain, small(0), small(0)
        for colour in range(COLOUR_COUNT):
            planned.needs[colour] = need(card.cost, player, colour)
    for noble in range(min(block.house.nobles, _NOBLE_BITS)):
        bit = masked(prospects.noble_distance[noble] == 2, small(1 << noble))
        for colour in range(COLOUR_COUNT):
            lacked = excess(block.nobles[noble].needs[colour], cards_of(player, colour))
            once, twice = masked(lacked > 0, bit), masked(lacked > 1, bit)
            for slot in range(block.house.slots if some(once != 0) else 0):
                planned = prospects.cards[slot].planned
                planned.helps |= masked(planned.colour == colour, once)
                planned.helps_twice |= masked(planned.colour == colour, twice)
    for slot in range(block.house.slots):
        prospect = prospects.cards[slot]
        gain = prospect.gain + masked(prospect.planned.helps != 0, small(_NOBLE_POINTS - 1))
        merit = _merit(_gathering(prospect.missing, prospect.turns), gain, needed)
        prospect.planned.rank = masked(prospect.for_sale & (gain > 0), merit)


@kernel
def _gathering(tokens: Lanes, turns: Lanes) -> Lanes:
    """The time to get so many tokens, if that cannot be done in fewer than so many turns."""
    turns = minimum(turns, _MOST_TURNS)
    return maximum(minimum(tokens, _MOST_TURNS * GEMS_TAKEN), turns + turns + turns - 2)


@kernel
def _gain_from_both(first: PlannedCard, second: PlannedCard) -> Lanes:
    """The points of two cards, and of any nobles that come with one of them or with both."""
    is_alike = first.colour == second.colour
    nobles = where(is_alike, first.helps_twice, first.helps & second.helps)
    gain = first.gain + where(is_alike, second.points, second.gain)
    return gain + masked(nobles != 0, small(_NOBLE_POINTS))


@kernel
def _merit(time: Lanes, gain: Lanes, needed: Lanes) -> Lanes:
    """Weighs a point that is still needed as much as a turn. A plan that cannot be made gets 0."""
    points = minimum(maximum(minimum(gain, needed), 0), 20)
    return masked(time < NEVER, NEVER - time + points + points + points)


@kernel
def _consider(prospects: Prospects, time: Lanes, gain: Lanes, ends_game: Mask) -> None:
    for horizon in range(len(HORIZONS)):
        in_time = masked(time <= HORIZONS[horizon] * GEMS_TAKEN, gain)
        prospects.planned[horizon] = maximum(prospects.planned[horizon], in_time)
    prospects.finish = minimum(prospects.finish, where(ends_game, time, NEVER))
