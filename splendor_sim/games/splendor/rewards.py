"""What buying a card would bring a seat: points, a noble, the end of the game.

Players look ahead with these kernels, so none of them needs its own idea of who wins.
"""

from splendor_sim.games.splendor.rules import cards_of, cards_short, reaches_target
from splendor_sim.games.splendor.state import NO_COLOUR, Block, Card
from splendor_sim.games.state import COLOUR_COUNT
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import Lanes, Mask, excess, masked, maximum, small, some, where

_FARTHEST = 100


@routine
def weigh_rewards(block: Block, seat: int) -> None:
    """Finds the best noble that one more card of each colour would bring the seat."""
    player, visits = block.players[seat], block.scratch.visits[seat]
    visits.anyhow = small(0)
    for colour in range(COLOUR_COUNT):
        visits.by_colour[colour] = 0
    for slot in range(block.house.nobles):
        noble = block.nobles[slot]
        away = where(noble.waiting, cards_short(player, noble.needs), _FARTHEST)
        if not some(away <= 1):
            continue
        visit = where(noble.number == block.house.void_prize[seat], 0, noble.points) + 1
        visits.anyhow = maximum(visits.anyhow, masked(away == 0, visit))
        for colour in range(COLOUR_COUNT):
            comes = away == small(noble.needs[colour] > cards_of(player, colour))
            visits.by_colour[colour] = maximum(visits.by_colour[colour], masked(comes, visit))


@kernel
def reward(block: Block, seat: int, card: Card) -> tuple[Lanes, Mask, Mask]:
    """What buying the card would bring: the points, whether a noble, whether the last round."""
    visits = block.scratch.visits[seat]
    visit = visits.anyhow
    for colour in range(COLOUR_COUNT):
        visit = where(card.colour == colour, visits.by_colour[colour], visit)
    gain = card.points + excess(visit, 1)
    return gain, visit > 0, reaches_target(block, seat, gain, (card.colour, small(NO_COLOUR)))
