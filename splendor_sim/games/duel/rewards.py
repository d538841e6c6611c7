"""What buying a card would bring a seat in Duel: points, a royal, a victory.

It is an estimate. It counts one royal at most, and gives a joker the seat's best colour.
"""

from splendor_sim.games.duel.rules import top_colour_points, would_win
from splendor_sim.games.duel.state import JOKER, NONE, ROYAL_CROWNS, Block, Card, Player
from splendor_sim.games.rules import of_colour
from splendor_sim.simd.kernels import kernel
from splendor_sim.simd.values import Lanes, Mask, masked, maximum, small, where

NO_ROYAL = 30
"""The distance to a royal that cannot come: more crowns than any card has."""
NO_COLOUR_POINTS = -64
"""What a card with no colour counts from, so that it never wins by colour."""


@kernel
def crowns_to_royal(player: Player) -> Lanes:
    """D21: the crowns that the player lacks for their next royal."""
    (first, second), crowns = ROYAL_CROWNS, player.crowns
    return where(crowns < first, first - crowns, where(crowns < second, second - crowns, NO_ROYAL))


@kernel
def royal_points(block: Block, seat: int, royal: int) -> Lanes:
    """What a royal would score for the seat, or 0 if it has gone."""
    counts = block.royal_waiting[royal] & (block.house.void_prize[seat] != royal + 1)
    return where(counts, block.house.royal_points[royal], 0)


@kernel
def weigh_rewards(block: Block, seat: int) -> None:
    player, outlook, most = block.players[seat], block.scratch.outlooks[seat], small(0)
    for royal in range(block.house.royals):
        most = maximum(most, royal_points(block, seat, royal))
    royals_left = block.players[0].prizes + block.players[1].prizes < block.house.royals
    outlook.crowns_to_royal = where(royals_left, crowns_to_royal(player), NO_ROYAL)
    outlook.royal_points, outlook.top_colour_points = most, top_colour_points(player)


@kernel
def colour_points_with(block: Block, seat: int, card: Card) -> Lanes:
    """The points that the seat would have in the card's colour, once it had bought the card."""
    held = of_colour(block.players[seat].colour_points, card.colour)
    held = where(card.colour == JOKER, block.scratch.outlooks[seat].top_colour_points, held)
    return where(card.colour == NONE, NO_COLOUR_POINTS, held + card.points)


@kernel
def reward(block: Block, seat: int, card: Card) -> tuple[Lanes, Mask, Mask]:
    player, outlook = block.players[seat], block.scratch.outlooks[seat]
    brings_royal = card.crowns >= outlook.crowns_to_royal
    gain = card.points + masked(brings_royal, outlook.royal_points)
    points, crowns = player.points + gain, player.crowns + card.crowns
    return (
        gain,
        brings_royal,
        would_win(block, points, crowns, colour_points_with(block, seat, card)),
    )
