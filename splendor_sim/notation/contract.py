"""How one game is written down."""

from dataclasses import dataclass

from splendor_sim.notation.positions.contract import Positions
from splendor_sim.notation.records.contract import RecordKeys
from splendor_sim.notation.typed.contract import Shorthand
from splendor_sim.notation.wording import Wording


@dataclass(frozen=True)
class Notation:
    positions: Positions
    records: RecordKeys
    wording: Wording
    shorthand: Shorthand
