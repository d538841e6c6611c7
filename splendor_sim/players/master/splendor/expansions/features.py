"""The features of Splendor's modules and card powers. Their tables are among the game's own."""

from splendor_sim.games.rules import gold, missing
from splendor_sim.games.splendor.expansions import cities, posts
from splendor_sim.games.splendor.expansions.state import Block
from splendor_sim.games.splendor.rules import cards_short
from splendor_sim.players.master.net.features import add_if, append, row_of
from splendor_sim.players.master.net.network import NO_FEATURE
from splendor_sim.players.master.splendor.expansions.prospects import SearchState
from splendor_sim.players.master.splendor.features import CITY, GOLD_CARDS, POST, STEP, STRONGHOLD
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import minimum, small, some, where, wide

_OUT_OF_REACH = 3
_OWNED = 6
"""In place of the cards that a seat lacks for a post."""


@routine
def encode_modules(block: Block, search: SearchState, seat: int) -> None:
    features, player, progress = search.net.features[seat], block.players[seat], block.progress
    for slot in range(block.house.cities):
        city = block.cities[slot]
        lacked = (city.points - player.points, cities.cards_short(city, player.counts))
        add_if(features, cities.is_open(block, seat, slot), CITY, lacked)
    for number in range(block.house.posts):
        post = block.house.printed_posts[number]
        is_owned = player.powers[post.power]
        state = where(is_owned, _OWNED, minimum(cards_short(player, post.needs), _OWNED - 1))
        counts = is_owned | posts.is_open(block, seat, number)
        add_if(features, counts, POST, (small(post.power), state))
    add_if(features, player.gold_cards > 0, GOLD_CARDS, (player.gold_cards - 1, gold(player)))
    is_deciding = (progress.seat == seat) & (progress.step > 0)
    add_if(features, is_deciding, STEP, (progress.step, block.turn.free_level))
    if block.house.has_strongholds:
        _encode_strongholds(block, search, seat)


@kernel
def _encode_strongholds(block: Block, search: SearchState, seat: int) -> None:
    """Adds a feature for each of the up to three cards under the seat's strongholds."""
    first = second = third = wide(NO_FEATURE)
    for slot in range(block.house.market):
        pieces, prospect = block.strongholds[slot], search.prospects[seat].cards[slot]
        is_held = (pieces > 0) & (block.holders[slot] == seat)
        if not some(is_held):
            continue
        denied = small(_OUT_OF_REACH)
        for rival in range(block.house.players):
            if rival != seat:
                denied = minimum(denied, missing(block.cards[slot].cost, block.players[rival]))
        numbers = (pieces - 1, prospect.missing, prospect.gain, (denied + 1) >> 1)
        third, second = where(is_held, second, third), where(is_held, first, second)
        first = where(is_held, row_of(STRONGHOLD, numbers), first)
    for row in (first, second, third):
        append(search.net.features[seat], row)
