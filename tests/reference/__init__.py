"""A second, plain implementation of both games' rules, against which the engine is tested.

It shares nothing with the package but the CSV files of printed components. Keep it that way:
a fault that the two have in common is one that no test can see.
"""

from tests.reference.faults import IllegalGame
from tests.reference.records import check_record, final_state, replay

__all__ = ["IllegalGame", "check_record", "final_state", "replay"]
