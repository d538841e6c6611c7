"""Seeded game records, played once for all the tests of what is made from them."""

import functools

from tests.playing import play


@functools.cache
def recorded(game, *members, deals=1, **rules):
    """One seating of each deal."""
    return play(game, members, deals, rules=rules, seatings=[0]).records
