"""The seeds that users may give."""

from splendor_sim.files.values import whole_number

MAX_SEED = 2**63 - 1


def check_seed(seed: object, subject: str = "the seed") -> int:
    return whole_number(seed, 0, MAX_SEED, subject)
