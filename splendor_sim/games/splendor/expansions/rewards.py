"""What buying a card would bring a seat, with its powers, the posts and the cities counted.

A copy card takes its best colour, a discard card the cards with the fewest points, and a free card
counts for its points alone.
"""

from splendor_sim.games.splendor.expansions import cities, paying, posts
from splendor_sim.games.splendor.expansions.state import COPY, Block, Card, Outlook
from splendor_sim.games.splendor.expansions.strongholds import is_open_to
from splendor_sim.games.splendor.rules import cards_short
from splendor_sim.games.splendor.state import GOLD, NO_COLOUR
from splendor_sim.games.state import COLOUR_COUNT, POINTS_ROW
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import copy
from splendor_sim.simd.values import (
    Lanes,
    Mask,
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

_NEVER = 127
_NOT_A_COPY = 64
"""Added to a card's points, this puts it after the copy cards in the order of discarding."""


@routine
def _look_ahead(block: Block, seat: int, gained: Lanes, lost: Lanes, outlook: Outlook) -> None:
    """Fills in an outlook for one more card of the colour `gained`, and two fewer of `lost`."""
    player, house, counts = block.players[seat], block.house, block.scratch.counts
    for colour in range(COLOUR_COUNT):
        kept = excess(player.counts[colour], masked(lost == colour, small(paying.CARDS_DISCARDED)))
        counts[colour] = kept + (gained == colour)
    for_noble = for_post = small(0)
    outlook.noble = flags(False)
    for slot in range(house.nobles):
        noble = block.nobles[slot]
        comes = noble.waiting & posts.reaches(counts, noble.needs)
        outlook.noble |= comes
        pays = comes & (noble.number != house.void_prize[seat])
        for_noble = maximum(for_noble, masked(pays, noble.points))
    for post in each(block.scratch.outlooks[seat].near_posts):
        comes = posts.qualifies(block, seat, counts, post)
        points = posts.points_for(player, house.printed_posts[post].power)
        for_post = maximum(for_post, masked(comes, points))
    needed = small(_NEVER) if house.cities else house.target_points - player.points
    for slot in each(block.scratch.outlooks[seat].near_cities):
        city = block.cities[slot]
        has_cards = cities.is_open(block, seat, slot) & (cities.cards_short(city, counts) == 0)
        needed = where(has_cards, minimum(needed, city.points - player.points), needed)
    outlook.points = for_noble + for_post
    outlook.needed = needed - outlook.points


@routine
def weigh_rewards(block: Block, seat: int) -> None:
    _find_near_goals(block, seat)
    _weigh_colours(block, seat)
    most = block.scratch.outlooks[seat].free_points
    most[1] = most[2] = 0
    for slot in range(block.house.market):
        card = block.cards[slot]
        is_open = is_open_to(block, seat, slot) & (card.number != block.house.banned_card[seat])
        for level in range(1, 3):
            points = masked(is_open & (card.level == level), card.points)
            most[level] = maximum(most[level], points)


@kernel
def _find_near_goals(block: Block, seat: int) -> None:
    player, outlooks = block.players[seat], block.scratch.outlooks[seat]
    outlooks.near_posts = outlooks.near_cities = 0
    for post in range(block.house.posts):
        is_near = cards_short(player, block.house.printed_posts[post].needs) <= 1
        outlooks.near_posts |= int(some(is_near & posts.is_open(block, seat, post))) << post
    for slot in range(block.house.cities):
        is_near = cities.cards_short(block.cities[slot], player.counts) <= 1
        outlooks.near_cities |= int(some(is_near)) << slot


@routine
def _weigh_colours(block: Block, seat: int) -> None:
    """Fills in the seat's outlook with one more card of each colour."""
    by_colour, none = block.scratch.outlooks[seat].by_colour, small(NO_COLOUR)
    for colour in range(GOLD + 1):
        _look_ahead(block, seat, small(colour), none, by_colour[colour])
    copy(by_colour[NO_COLOUR], by_colour[GOLD])
    best = by_colour[COPY]
    copy(best, by_colour[GOLD])
    for colour in range(COLOUR_COUNT):
        outlook, may_copy = by_colour[colour], block.players[seat].counts[colour] > 0
        best.noble |= may_copy & outlook.noble
        best.points = maximum(best.points, masked(may_copy, outlook.points))
        best.needed = where(may_copy, minimum(best.needed, outlook.needed), best.needed)


@kernel
def free_points(block: Block, seat: int, level: Lanes) -> Lanes:
    """The most points on a card of level 1 or 2 that the seat could take free. Level 0 gives 0."""
    most = block.scratch.outlooks[seat].free_points
    return masked(level == 1, most[1]) + masked(level == 2, most[2])


@routine
def _points_discarded(block: Block, seat: int, colour: Lanes) -> Lanes:
    """O9: the fewest points that the seat could lose with two cards of a colour."""
    first = second = small(_NEVER)
    for place in range(block.house.cards):
        owned, points = block.owned[place], block.house.printed[place + 1].rows[POINTS_ROW]
        order = points if paying.is_copy_card(block, place) else points + _NOT_A_COPY
        ranked = where((owned.owner == seat + 1) & (owned.colour == colour), order, _NEVER)
        first, second = minimum(first, ranked), minimum(second, maximum(first, ranked))
    return masked(second != _NEVER, (first & (_NOT_A_COPY - 1)) + (second & (_NOT_A_COPY - 1)))


@routine
def _weigh_card(block: Block, seat: int, card: Card) -> Lanes:
    """Leaves the card's outlook in `scratch.outlook`, and returns the points of its cards."""
    # A free card of the card's own level or above is left out, as it might be that very card.
    free_level = masked(card.free_level < card.level, card.free_level)
    found, points = block.scratch.outlook, card.points + free_points(block, seat, free_level)
    discarding = (card.discards > 0) & paying.may_own(block.players[seat], card)
    if some(discarding):
        _look_ahead(block, seat, card.colour, card.discards - 1, found)
        points -= masked(discarding, _points_discarded(block, seat, card.discards - 1))
    for colour in range(NO_COLOUR + 1):
        outlook = block.scratch.outlooks[seat].by_colour[colour]
        applies = ~discarding & (card.colour == colour)
        found.noble = where(applies, outlook.noble, found.noble)
        found.points = where(applies, outlook.points, found.points)
        found.needed = where(applies, outlook.needed, found.needed)
    return points


@kernel
def reward(block: Block, seat: int, card: Card) -> tuple[Lanes, Mask, Mask]:
    points, outlook = _weigh_card(block, seat, card), block.scratch.outlook
    return points + outlook.points, outlook.noble, points >= outlook.needed
