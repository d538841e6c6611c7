"""The Cities module, C1 to C7, which changes how the game ends."""

from splendor_sim.games.decks import SETUP_STREAM
from splendor_sim.games.splendor import rules as base
from splendor_sim.games.splendor.expansions.posts import note_award
from splendor_sim.games.splendor.expansions.state import COPY, Block, City
from splendor_sim.games.splendor.state import UNFINISHED
from splendor_sim.games.state import COLOUR_COUNT
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Key, copy, one, rows
from splendor_sim.simd.streams import below, branch
from splendor_sim.simd.values import Lanes, Mask, each, excess, flags, minimum, small, some, where
from splendor_sim.variants.limits import CITY_SCORE_LIMIT


@kernel
def set_up(block: Block, lane: int, key: Key) -> None:
    """S4, C2: deals the nobles, or else three tiles, each with a random face up."""
    base.set_up(block, lane, key)
    house, order, stream = block.house, block.scratch.shuffled_nobles, branch(key, SETUP_STREAM)
    copy(order, house.noble_order)
    for slot in range(house.cities):
        picked = slot + below(stream, slot, house.tiles_in_set - slot)
        face = house.tiles[order[picked]].faces[below(stream, house.cities + slot, 2)]
        order[picked] = order[slot]
        city = rows(one(block.cities[slot], lane))
        for field in range(len(city)):
            city[field] = house.printed_cities[face].rows[field]


@kernel
def cards_short(city: City, counts: Array[Lanes]) -> Lanes:
    """C3: how many more cards a player with these counts needs for a city."""
    named, other = small(0), city.other
    for colour in range(COLOUR_COUNT):
        named += excess(city.needs[colour], counts[colour])
        as_other = minimum(other, excess(city.other, counts[colour]))
        other = where(city.needs[colour] == 0, as_other, other)
    return named + other


@kernel
def is_open(block: Block, seat: int, slot: int) -> Mask:
    return block.cities[slot].number != block.house.banned_city[seat]


@kernel
def meets(block: Block, seat: int, slot: int) -> Mask:
    """C3: where the seat has the score and the cards that a city asks for."""
    player, city = block.players[seat], block.cities[slot]
    has_enough = (player.points >= city.points) & (cards_short(city, player.counts) == 0)
    return has_enough & is_open(block, seat, slot)


@routine
def reaches_target(block: Block, seat: int, gain: Lanes, gained: base.Colours) -> Mask:
    """S18, C4. A copy card among those `gained` is taken to be of whichever colour is lacking."""
    player, counts, reached = block.players[seat], block.scratch.counts, flags(False)
    if block.house.cities == 0:
        return gain >= block.house.target_points - player.points
    for colour in range(COLOUR_COUNT):
        counts[colour] = player.counts[colour] + (gained[0] == colour) + (gained[1] == colour)
    copies = small(gained[0] == COPY) + (gained[1] == COPY)
    for slot in range(block.house.cities):
        city = block.cities[slot]
        has_points = is_open(block, seat, slot) & (gain >= city.points - player.points)
        if some(has_points):
            reached |= has_points & (cards_short(city, counts) <= copies)
    return reached


@kernel
def final_standing(block: Block, seat: int) -> Lanes:
    """C5, C6: if anyone has ended the game, only those who could have done so can win."""
    player = block.players[seat]
    is_out = block.last_round & ~reaches_target(block, seat, small(0), base.no_cards())
    return where(is_out, 0, base.standing(player.points, player.cards))


@kernel
def end_turn(block: Block, games: Mask) -> None:
    base.end_turn(block, games)
    player = block.players[block.seat]
    for slot in range(block.house.cities if some(games & block.last_round) else 0):
        for lane in each(games & meets(block, block.seat, slot)):
            number, turn = one(block.cities[slot], lane).number, one(player, lane).turns
            note_award(one(player.cities, lane), number, turn)
    if block.house.cities:
        is_lost = games & ~block.last_round & (player.points > CITY_SCORE_LIMIT)  # C7
        block.progress.ending = where(is_lost, UNFINISHED, block.progress.ending)
