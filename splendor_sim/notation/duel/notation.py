"""How Duel is written down."""

from splendor_sim.notation.contract import Notation
from splendor_sim.notation.duel.positions import DuelPositions
from splendor_sim.notation.duel.records import RECORD_KEYS
from splendor_sim.notation.duel.shorthand import DuelShorthand
from splendor_sim.notation.duel.wording import DuelWording

NOTATION = Notation(DuelPositions(), RECORD_KEYS, DuelWording(), DuelShorthand())
