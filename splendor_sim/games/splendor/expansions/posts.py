"""The Trading Posts module: gaining a post, and the gems and points of its powers.

T6 is in `paying`, and T7 in `drawing`.
"""

from typing import Any

from splendor_sim.games.rules import broken
from splendor_sim.games.splendor.expansions.state import (
    GEM_AFTER_PURCHASE,
    POINT_PER_POST,
    THIRD_GEM,
    Block,
    Player,
    T,
)
from splendor_sim.games.state import COLOUR_COUNT, PAIR
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.layout import Array, one
from splendor_sim.simd.values import Lanes, Mask, each, flags, masked, small, where


@kernel
def reaches(counts: Array[Lanes], needs: Array[Lanes]) -> Mask:
    enough = flags(True)
    for colour in range(COLOUR_COUNT):
        enough &= counts[colour] >= needs[colour]
    return enough


@kernel
def is_open(block: Block, seat: int, post: int) -> Mask:
    """T3: where the seat does not have this post yet."""
    lacks = ~block.players[seat].powers[block.house.printed_posts[post].power]
    return lacks & (block.house.banned_post[seat] != post + 1)


@kernel
def qualifies(block: Block, seat: int, counts: Array[Lanes], post: int) -> Mask:
    """T2: where these cards would earn the seat this post."""
    return is_open(block, seat, post) & reaches(counts, block.house.printed_posts[post].needs)


@kernel
def points_for(player: Player, power: int) -> Lanes:
    """T8: the points that a new post with this power brings."""
    if power == POINT_PER_POST:
        return player.posts.count + 1
    return small(player.powers[POINT_PER_POST])


@kernel
def post_is_due(block: Block) -> Mask:
    due = flags(False)
    for post in range(block.house.posts):
        due |= qualifies(block, block.seat, block.players[block.seat].counts, post)
    return due


@kernel
def post_fault(block: Block, kind: int, index: int) -> Lanes:
    return broken(T + 2, qualifies(block, block.seat, block.players[block.seat].counts, index))


@kernel
def gain_post(block: Block, games: Mask) -> None:
    player = block.players[block.seat]
    for post in range(block.house.posts):
        gaining = games & (block.progress.index == post)
        power = block.house.printed_posts[post].power
        player.points += masked(gaining, points_for(player, power))
        player.powers[power] |= gaining
        block.turn.post |= masked(gaining, small(post + 1))
    for lane in each(games):
        number = one(block.progress, lane).index + 1
        note_award(one(player.posts, lane), number, one(player, lane).turns)


@kernel
def note_award(awards: Any, number: int, turn: int) -> None:
    """Adds a post or a city to a player's `Awards`, in one game."""
    awards.numbers[awards.count], awards.turns[awards.count] = number, turn
    awards.count += 1


@kernel
def earned_a_tile(block: Block) -> Mask:
    """E10."""
    return (block.turn.noble != 0) | (block.turn.post != 0)


@kernel
def _took_a_pair(block: Block) -> Mask:
    return (block.turn.action == PAIR) & ~block.turn.conquering


@kernel
def _may_take_gem(block: Block, colour: int) -> Mask:
    return (block.supply[colour] > 0) & ~(_took_a_pair(block) & (block.turn.slot == colour))


@kernel
def gem_is_due(block: Block) -> Mask:
    """T4, T5: a gem comes after a purchase or a pair, if the bank has one to give."""
    powers, any_gem = block.players[block.seat].powers, flags(False)
    for colour in range(COLOUR_COUNT):
        any_gem |= _may_take_gem(block, colour)
    after_purchase = powers[GEM_AFTER_PURCHASE] & (block.purchase.gains > 0)
    return any_gem & (after_purchase | (powers[THIRD_GEM] & _took_a_pair(block)))


@kernel
def gem_fault(block: Block, kind: int, index: int) -> Lanes:
    return where(_may_take_gem(block, index), 0, where(_took_a_pair(block), T + 5, T + 4))


@kernel
def take_gem(block: Block, games: Mask) -> None:
    for colour in range(COLOUR_COUNT):
        taken = games & (block.progress.index == colour)
        block.supply[colour] -= taken
        block.players[block.seat].tokens[colour] += taken
    block.purchase.gem = where(games, block.progress.index + 1, block.purchase.gem)
