"""The learned player's scratch for Splendor."""

from splendor_sim.games.splendor.state import MOST_NOBLES, Block
from splendor_sim.games.state import COLOUR_COUNT, MOST_SEATS, SLOTS
from splendor_sim.players.master import memory
from splendor_sim.simd.layout import Array, Layout, Pointer, array
from splendor_sim.simd.values import Lanes, Mask, Wide


class Prospect(Layout):
    """What one card is to one seat."""

    for_sale: Mask
    price: Lanes
    missing: Lanes
    turns: Lanes
    """Of taking tokens, at the least, before it can be bought."""
    blocked: Mask
    """The bank lacks tokens that it needs."""
    gain: Lanes
    """Its points, and those of a noble that it would bring."""


class Prospects(Layout):
    cards: Array[Prospect] = array(SLOTS)
    noble_distance: Array[Lanes] = array(MOST_NOBLES)
    nearest_noble: Array[Lanes] = array(COLOUR_COUNT)
    """The distance to the nearest noble that needs more of this colour."""
    noble_gain: Array[Lanes] = array(COLOUR_COUNT)
    demand: Array[Lanes] = array(COLOUR_COUNT)
    """How much the cards with points that are within reach need this colour."""
    use: Array[Lanes] = array(COLOUR_COUNT)
    """Of one more bonus of this colour, for cards and nobles."""
    best_standing: Wide
    """As S19 ranks seats, after the best that its next turn can do."""


class Mind(memory.Mind):
    trial: Pointer[Block]  # type: ignore[assignment]
    prospects: Array[Prospects] = array(MOST_SEATS)
