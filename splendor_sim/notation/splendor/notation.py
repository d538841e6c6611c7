"""How Splendor is written down."""

from splendor_sim.notation.contract import Notation
from splendor_sim.notation.splendor.positions import SplendorPositions
from splendor_sim.notation.splendor.records import RECORD_KEYS
from splendor_sim.notation.splendor.shorthand import SplendorShorthand
from splendor_sim.notation.splendor.wording import SplendorWording

NOTATION = Notation(SplendorPositions(), RECORD_KEYS, SplendorWording(), SplendorShorthand())
