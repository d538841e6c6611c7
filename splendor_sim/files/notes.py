"""Telling users how their input was read, where it might have been meant otherwise."""

import sys
from functools import cache

from splendor_sim.files.values import printable


@cache
def note_once(text: str) -> None:
    """On standard error. A command may read one file many times, so repeats are dropped."""
    print(f"note: {printable(text)}", file=sys.stderr, flush=True)
