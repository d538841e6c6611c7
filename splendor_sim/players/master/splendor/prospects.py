"""Works out how close each seat is to each card and noble, and who is about to win."""

from splendor_sim.games.hooks import reward, weigh_rewards
from splendor_sim.games.rules import (
    card_for,
    gold_cover,
    lack,
    may_own,
    missing,
    need,
    of_colour,
    price,
)
from splendor_sim.games.splendor.rules import (
    GEMS_TAKEN,
    cards_of,
    cards_short,
    no_cards,
    reaches_target,
    standing,
)
from splendor_sim.games.splendor.state import MOST_NOBLES, Block, Card, Player
from splendor_sim.games.state import BUY, COLOUR_COUNT, MOST_SEATS, PAIR, RESERVE, SLOTS, TAKE
from splendor_sim.players.master import plans
from splendor_sim.players.master.net.features import is_for_sale, shortfall
from splendor_sim.players.master.net.policy import WORTHS
from splendor_sim.players.master.search import state
from splendor_sim.players.master.search.state import NONE
from splendor_sim.players.master.training import self_play
from splendor_sim.simd.kernels import hook, kernel, routine
from splendor_sim.simd.layout import Array, Layout, Numbers, Pointer, array
from splendor_sim.simd.values import (
    Lanes,
    Mask,
    Wide,
    excess,
    flags,
    masked,
    maximum,
    minimum,
    small,
    where,
)

MINOR_STEPS = ("keep", "noble")
HARMLESS_STEPS = ("keep", "return")
SHORTLISTED_STEPS = ("action",)
FOLLOW_UPS: dict[str, int] = {}
HIDDEN_BY = {"see_nobles": ("nobles.*.waiting",)}
STEPS_WITH_FULL_VIEW = ("noble",)

FAR = 9
"""The distance to a noble, in bonuses, where there is none."""
MOST_DEMAND = 60
HORIZONS = (2, 3, 4, 5, 7)
"""The numbers of turns for which `plans.py` finds the best plan."""


class PlannedCard(plans.PlannedCard):
    needs: Array[Lanes] = array(COLOUR_COUNT)
    gain: Lanes
    helps: Lanes
    helps_twice: Lanes
    """A bit for each noble that is two cards away, and lacks one or two of this card's colour."""


class Prospect(Layout):
    """How close one seat is to one card, and what the card would bring it."""

    for_sale: Mask
    price: Lanes
    """Its cost after bonuses."""
    missing: Lanes
    """The tokens that the seat still lacks, after gold."""
    turns: Lanes
    """The fewest turns of taking tokens before it can be bought."""
    blocked: Mask
    """The bank lacks tokens that it needs."""
    gain: Lanes
    """Its points, and those of a noble that it would bring."""
    ends: Mask
    """Buying it would make the round the last."""
    planned: PlannedCard


class Prospects(Layout):
    """One seat's prospects, for the cards on offer to it and for the nobles."""

    cards: Array[Prospect] = array(SLOTS)
    noble_distance: Array[Lanes] = array(MOST_NOBLES)
    """The bonuses that it lacks for each noble."""
    nearest_noble: Array[Lanes] = array(COLOUR_COUNT)
    """The distance to the nearest noble that needs more of this colour."""
    demand: Array[Lanes] = array(COLOUR_COUNT)
    """How much the cards with points that are within reach need this colour."""
    use: Array[Lanes] = array(COLOUR_COUNT)
    """How useful one more bonus of this colour is, for cards and nobles."""
    best_standing: Wide
    """Its rank by S19, as one number, after the best turn that it could take next."""
    can_end: Mask
    """Its next turn can make this round the last."""
    targets: Array[PlannedCard] = array(plans.TARGETS)
    planned: Array[Lanes] = array(len(HORIZONS))
    """The most points that one or two cards could bring it within each horizon."""
    finish: Lanes
    """The least time in which they could end the game, in thirds of a turn."""


class SearchState(state.SearchState):
    simulator: Pointer[Block]  # type: ignore[assignment]
    prospects: Array[Prospects] = array(MOST_SEATS)


class Actor(self_play.Actor):
    search: Pointer[SearchState]  # type: ignore[assignment]


def initialise(search: Numbers, simulator: Numbers) -> None:
    """Does nothing, since Splendor's search has no constant tables."""


@routine
def find_prospects(block: Block, search: SearchState) -> None:
    for seat in range(block.house.players):
        player, prospects = block.players[seat], search.prospects[seat]
        weigh_rewards(block, seat)
        _assess_nobles(block, player, prospects)
        assess_other_goals(block, seat, prospects)
        without_buying = gain_without_buying(block, seat)
        can_end = reaches_target(block, seat, without_buying, no_cards())
        best = standing(player.points + without_buying, player.cards)
        best = where(may_win(block, can_end), best, 0)
        for colour in range(COLOUR_COUNT):
            prospects.demand[colour] = 0
        for slot in range(block.house.slots):
            card, prospect = card_for(block, seat, slot), prospects.cards[slot]
            prospect.for_sale = is_for_sale(block, seat, slot)
            prospect.gain, _, prospect.ends = reward(block, seat, card)
            _assess_cost(block, player, card, prospects, prospect)
            affordable = prospect.for_sale & (prospect.missing == 0) & may_own(player, card)
            prospect.missing = shortfall(search.net, prospect.for_sale, prospect.missing)
            after = standing(player.points + prospect.gain, player.cards + most_cards_with(card))
            best = maximum(best, where(affordable & may_win(block, prospect.ends), after, 0))
            can_end |= affordable & prospect.ends
        prospects.best_standing, prospects.can_end = best, can_end
        for colour in range(COLOUR_COUNT):
            nearest = prospects.nearest_noble[colour]
            prospects.use[colour] = (prospects.demand[colour] + excess(12, nearest + nearest)) >> 2


@hook
def assess_other_goals(block: Block, seat: int, prospects: Prospects) -> None:
    """Lets anything else that asks for cards of certain colours count in `nearest_noble`."""
    return


@hook
def gain_without_buying(block: Block, seat: int) -> Lanes:
    """The points that the seat's next turn would bring it anyway."""
    return excess(block.scratch.visits[seat].anyhow, 1)


@hook
def may_win(block: Block, ends_game: Mask) -> Mask:
    """Where a seat is in the running, given whether its turn would end the game."""
    return flags(True)


@hook
def most_cards_with(card: Card) -> Lanes:
    """The most cards that buying this one can bring."""
    return small(1)


@hook
def bonuses_of(card: Card) -> Lanes:
    return small(1)


@kernel
def _assess_nobles(block: Block, player: Player, prospects: Prospects) -> None:
    """Fills in a seat's distances to the nobles."""
    for colour in range(COLOUR_COUNT):
        prospects.nearest_noble[colour] = FAR
    for slot in range(block.house.nobles):
        noble = block.nobles[slot]
        distance = where(noble.waiting, cards_short(player, noble.needs), FAR)
        prospects.noble_distance[slot] = distance
        for colour in range(COLOUR_COUNT):
            needed = where(noble.needs[colour] > cards_of(player, colour), distance, FAR)
            prospects.nearest_noble[colour] = minimum(prospects.nearest_noble[colour], needed)


@kernel
def _assess_cost(
    block: Block, player: Player, card: Card, prospects: Prospects, prospect: Prospect
) -> None:
    """Fills in what a seat lacks for a card, and adds its costs to the demand for each colour."""
    largest = beyond_bank = small(0)
    for colour in range(COLOUR_COUNT):
        lacked = lack(card.cost, player, colour)
        largest = maximum(largest, lacked)
        beyond_bank += excess(lacked, block.supply[colour])
    short, cover = missing(card.cost, player), gold_cover(player)
    prospect.price, prospect.missing = price(card.cost, player), short
    prospect.turns = maximum((short + GEMS_TAKEN - 1) // GEMS_TAKEN, largest - cover)
    prospect.blocked = beyond_bank > cover
    is_wanted = prospect.for_sale & (card.points > 0)
    weight = masked(is_wanted, excess(card.points + card.points + 3, short))
    for colour in range(COLOUR_COUNT):
        more = masked(need(card.cost, player, colour) > 1, weight)
        prospects.demand[colour] = minimum(prospects.demand[colour] + more, MOST_DEMAND)


@kernel
def _standing_at_round_end(block: Block, search: SearchState, seat: int) -> Wide:
    """The best standing that a seat can have when this round ends."""
    player = block.players[seat]
    has_turn = block.progress.seat <= seat
    best = search.prospects[seat].best_standing
    in_running = may_win(block, reaches_target(block, seat, small(0), no_cards()))
    return where(has_turn, best, where(in_running, standing(player.points, player.cards), 0))


@routine
def is_winning(block: Block, search: SearchState, seat: int) -> Mask:
    """S18: whether the round is the last, and no seat with a turn left in it can catch up."""
    mine = _standing_at_round_end(block, search, seat)
    winning = block.last_round | (search.prospects[seat].can_end & (block.progress.seat == seat))
    for rival in range(block.house.players):
        if rival != seat:
            winning &= mine > _standing_at_round_end(block, search, rival)
    return winning & (block.progress.step == 0) & (block.progress.seat >= seat)


@kernel
def decider_wins(block: Block, search: SearchState) -> Mask:
    """Whether the last seat is to move and wins. Earlier seats' turns uncover unseen cards."""
    last = block.house.players - 1
    return is_winning(block, search, last) & (block.progress.seat == last)


@kernel
def awaits_tokens(block: Block) -> Mask:
    return flags(False)


@kernel
def prune_options(block: Block, search: SearchState, step: int) -> None:
    """Removes nothing, since Splendor has few enough options to try them all."""


@kernel
def prospect_of(search: SearchState, seat: int, slot: int) -> tuple[Mask, Lanes, Lanes]:
    prospect = search.prospects[seat].cards[slot]
    worth = where(prospect.ends, WORTHS - 1, minimum(maximum(prospect.gain, 0), WORTHS - 2))
    return prospect.for_sale, prospect.missing, worth


@kernel
def use_of(search: SearchState, seat: int, card: Card) -> Lanes:
    return of_colour(search.prospects[seat].use, card.colour)


@kernel
def foresee(
    block: Block, search: SearchState, role: int, kind: int, index: int
) -> tuple[int, Lanes]:
    if role > 0:
        return index if kind == TAKE else NONE, describe_pick(block, index)
    for colour in range(COLOUR_COUNT):
        if kind == TAKE and index >> colour & 1:
            search.policy.taken[colour] = 1
        if kind == PAIR and index == colour:
            search.policy.taken[colour] = 2
    is_card = kind in (BUY, RESERVE)
    return NONE, describe_pick(block, index) if is_card else small(0)


@hook
def describe_pick(block: Block, slot: int) -> Lanes:
    """What the policy should know of a card beyond its cost and its worth, as `foresee` does."""
    return small(0)
