import numpy as np
import pytest

from splendor_sim.analysis.stats.intervals import Estimate, Sums, difference
from splendor_sim.analysis.stats.sequential import Differences
from splendor_sim.studies.compare import verdict_of

LOOKS = np.diff(np.unique(np.geomspace(1, 20_000, 16).astype(int)), prepend=0)


def after(values, whole=1):
    seen = Differences(whole)
    seen.add(values)
    return seen.estimate()


def ever(trials, values, chances, fails):
    """The share of simulated studies in which an estimate fails at any look."""
    random, failures = np.random.default_rng(5), 0
    for _ in range(trials):
        seen = Differences(max(map(abs, values)))
        for counts in random.multinomial(LOOKS, chances):
            seen.counts.update({v: int(n) for v, n in zip(values, counts, strict=True) if n})
            if fails(seen):
                failures += 1
                break
    return failures / trials


def false_verdict(seen):
    return verdict_of(seen.estimate(), margin=0) in ("first", "second")


@pytest.mark.parametrize(
    ("values", "chances"),
    [
        ((-1, 0, 1), (0.25, 0.5, 0.25)),
        ((-1, 1), (0.5, 0.5)),
        ((-50, 1), (1 / 51, 50 / 51)),
    ],
    ids=["like-real-deals", "coin", "rare-routs"],
)
def test_at_most_one_verdict_in_twenty_between_equals_is_false(values, chances):
    assert ever(200, values, chances, false_verdict) <= 0.05


def test_the_same_simulation_catches_peeking_at_a_fixed_interval():
    def peeks(seen):
        values = np.repeat(list(seen.counts), list(seen.counts.values()))
        return difference(Sums.of(values)).excludes(0)

    assert ever(200, (-1, 0, 1), (0.25, 0.5, 0.25), peeks) > 0.2


def test_it_always_covers_a_true_difference_and_soon_finds_it():
    chances = (0.2, 0.56, 0.24)
    assert ever(100, (-1, 0, 1), chances, lambda seen: seen.estimate().excludes(0.04)) <= 0.05
    assert ever(50, (-1, 0, 1), chances, lambda seen: seen.estimate().low > 0) == 1


def test_it_is_less_than_twice_as_wide_as_a_fixed_interval():
    values = np.repeat([-1, 0, 1], [2000, 5600, 2400])
    sequence, fixed = after(values), difference(Sums.of(values))
    assert sequence.value == fixed.value == 0.04
    assert 1.4 < (sequence.high - sequence.low) / (fixed.high - fixed.low) < 1.8


def test_a_rout_is_decided_in_ten_deals():
    assert after([7] * 3, whole=7).low < 0 < after([7] * 10, whole=7).low
    assert after([7] * 10, whole=7).high == 1
    assert after([-7] * 10, whole=7) == Estimate(-1, -1, -after([1] * 10).low)


def test_twins_are_equal_after_a_few_hundred_deals():
    value, low, high = after([0] * 400)
    assert value == 0 and low == -high and 0.01 < high < 0.02


def test_pieces_add_up_and_nothing_is_known_at_first():
    seen = Differences(2)
    assert seen.estimate() == Estimate(0, -1, 1)
    seen.add([2, 0, -1])
    seen.add([2, 2])
    assert seen.estimate() == after([-1, 0, 2, 2, 2], whole=2)
    assert seen.estimate().value == 0.5


@pytest.mark.parametrize(
    ("estimate", "verdict"),
    [
        ((0.01, 0.005, 0.015), "first"),
        ((-0.2, -0.3, -0.1), "second"),
        ((0.0, -0.02, 0.02), "equal"),
        ((0.01, -0.001, 0.021), "undecided"),
    ],
)
def test_verdicts(estimate, verdict):
    assert verdict_of(Estimate(*estimate), margin=0.02) == verdict
