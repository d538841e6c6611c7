"""Small sums that every layer needs."""

import math


def divide_up(total: int, size: int) -> int:
    """How many groups of `size` it takes to hold `total`."""
    return -(-total // size)


def distinct_orders(lineup: list[int]) -> int:
    repeats = math.prod(math.factorial(lineup.count(member)) for member in set(lineup))
    return math.factorial(len(lineup)) // repeats
