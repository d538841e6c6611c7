"""A second, plain implementation of both games' rules, against which the engine is tested.

It shares nothing with the package but the CSV files of printed components. Keep it that way:
a fault that the two have in common is one that no test can see.

`records` checks a recorded game. For Splendor, `choosing` lists the legal options and plays random
games, and `knowledge` says what each seat knows. `scenarios` has short games for the rare rules.
"""

from tests.reference.faults import IllegalGame
from tests.reference.records import check_record, final_state, replay

__all__ = ["IllegalGame", "check_record", "final_state", "replay"]
