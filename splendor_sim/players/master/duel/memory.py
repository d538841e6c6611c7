"""The learned player's scratch for Duel."""

from splendor_sim.games.duel.board import CELLS, LINE_COUNT
from splendor_sim.games.duel.state import PLAIN, SEATS, VICTORIES, Block
from splendor_sim.games.state import SLOTS
from splendor_sim.players.master import memory
from splendor_sim.simd.layout import Array, Byte, Layout, Pointer, array
from splendor_sim.simd.values import Lanes, Mask


class Prospect(Layout):
    """What one card is to one seat."""

    for_sale: Mask
    missing: Lanes
    lacking: Lanes
    """A bit for each kind of token that it lacks."""
    lacking_two: Lanes
    on_board: Lanes
    """How many of the tokens that it lacks are on the board."""
    affordable: Mask
    """It can be bought in this turn, with privileges if need be."""
    in_one_line: Lanes
    """How many of the tokens that it lacks one line has, up to two."""
    soon: Mask
    after: Array[Lanes] = array(len(VICTORIES))
    """The seat's points, crowns and points of the card's colour, once it has bought it."""
    wins: Mask


class Prospects(Layout):
    cards: Array[Prospect] = array(SLOTS)
    privileges: Lanes
    """Those that it can still spend in its next or present turn."""
    demand: Array[Lanes] = array(PLAIN)
    """How much the cards within reach cost this kind, after bonuses."""
    wanted: Array[Lanes] = array(PLAIN)
    """Likewise, after tokens too."""
    can_win: Mask
    kind_worths: Array[Lanes] = array(PLAIN)
    cell_worths: Array[Lanes] = array(CELLS)
    best_line: Lanes


class Mind(memory.Mind):
    trial: Pointer[Block]  # type: ignore[assignment]
    prospects: Array[Prospects] = array(SEATS)
    cell_bits: Array[Lanes] = array(CELLS)
    """The bit of each cell's plain token, or 0."""
    in_line_with: Array[Lanes] = array(CELLS)
    partners: Array[Lanes] = array(PLAIN)
    """For each kind, the bits of the kinds that some line has along with it."""
    triples: Lanes
    tails: Array[Byte] = array(LINE_COUNT)
    """Each line without its first cell."""
    is_covered: Array[Byte] = array(LINE_COUNT)
