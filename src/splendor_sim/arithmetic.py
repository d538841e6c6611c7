"""Small sums that every layer needs."""


def divide_up(total: int, size: int) -> int:
    """How many groups of `size` it takes to hold `total`."""
    return -(-total // size)
