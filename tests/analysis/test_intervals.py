import math

import numpy as np
import pytest
from scipy import stats

from splendor_sim.analysis.stats.intervals import (
    RatioSums,
    Sums,
    difference,
    holm,
    mean,
    ratio,
    ratio_share,
    share,
    wilson,
)

TRIALS = 2000


def coverage(estimates, truth):
    return np.mean([not estimate.excludes(truth) for estimate in estimates])


def test_deals_give_the_published_interval():
    estimate = share(Sums.of(np.repeat(range(5), [34, 54, 63, 64, 75])), 4)
    assert tuple(estimate) == pytest.approx(
        (0.57931, 0.57931 - 0.03871, 0.57931 + 0.03871), abs=1e-5
    )


@pytest.mark.parametrize(
    ("successes", "trials", "low", "high"),
    [(81, 263, 0.25529, 0.36621), (0, 20, 0, 0.16113), (20, 20, 0.83887, 1), (0, 0, 0, 1)],
)
def test_wilson(successes, trials, low, high):
    assert tuple(wilson(successes, trials))[1:] == pytest.approx((low, high), abs=1e-5)


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.9]) == [1, 1]
    assert holm([]) == []


@pytest.mark.parametrize("deals", [1, 2, 29, 30, 1000, 10**9])
@pytest.mark.parametrize("score", [0, 8, 12, 24])
def test_identical_deals_still_have_an_interval(deals, score):
    sums = Sums(deals, deals * score, deals * score**2)
    assert tuple(share(sums, 24)) == pytest.approx(tuple(wilson(deals * score / 24, deals)))
    for estimate in (share(sums, 24), difference(sums, 24), mean(sums, 24)):
        assert estimate.low <= estimate.value == score / 24 <= estimate.high
        assert 0 < estimate.high - estimate.low < math.inf


def test_a_change_that_changes_nothing_measures_exactly_zero():
    estimate = difference(Sums.of(np.zeros(500, np.int16)), 24)
    assert estimate.value == 0
    assert estimate.high == -estimate.low == wilson(0, 500).high
    assert estimate.p_value() == 1


def test_sums_of_small_integers_do_not_wrap_and_add_up():
    values = np.full(100_000, 288, np.int16)
    assert Sums.of(values[:7]) + Sums.of(values[7:]) == Sums(100_000, 28_800_000, 8_294_400_000)
    parts = RatioSums.of([1, 0], [2, 0]) + RatioSums.of([3], [5])
    assert parts == RatioSums(2, 4, 7, 10, 29, 17)


def test_few_means_use_students_t():
    turns = [27, 31, 28, 25, 33]
    expected = stats.ttest_1samp(turns, 0).confidence_interval()
    assert tuple(mean(Sums.of(turns)))[1:] == pytest.approx(tuple(expected))


def test_a_mean_of_nothing_is_refused():
    with pytest.raises(ValueError, match="at least one deal"):
        mean(Sums())


def test_p_values_agree_with_the_interval():
    estimate = wilson(3, 20)
    assert estimate.p_value(estimate.low) == pytest.approx(0.05)
    assert estimate.p_value(estimate.high) == pytest.approx(0.05)
    assert estimate.p_value(0.9) < 0.001


@pytest.mark.parametrize(
    ("chances", "deals", "most"),
    [
        ((0.2, 0.45, 0.35), 400, 0.965),
        ((0.44, 0.02, 0.54), 400, 0.965),  # The deal decides both games.
        ((0.03, 0.9, 0.07), 400, 0.965),  # The seat decides both games.
        ((0.994, 0.005, 0.001), 1000, 0.985),
        ((0.2, 0.45, 0.35), 8, 1),
    ],
)
def test_shares_cover_95_percent(chances, deals, most):
    scores = np.random.default_rng(1).choice(3, (TRIALS, deals), p=chances)
    covered = coverage([share(Sums.of(row), 2) for row in scores], np.dot(chances, [0, 0.5, 1]))
    assert 0.935 <= covered <= most


@pytest.mark.parametrize(
    ("chances", "most"), [((0.2, 0.5, 0.3), 0.965), ((0.001, 0.995, 0.004), 1)]
)
def test_differences_cover_95_percent(chances, most):
    scores = np.random.default_rng(2).choice([-1, 0, 1], (TRIALS, 300), p=chances)
    covered = coverage([difference(Sums.of(row)) for row in scores], chances[2] - chances[0])
    assert 0.935 <= covered <= most


def test_ratios_cover_95_percent():
    random = np.random.default_rng(3)
    bottoms = random.integers(0, 7, (TRIALS, 300))
    tops = random.binomial(bottoms, random.beta(2, 3, bottoms.shape))
    sums = [RatioSums.of(*pair) for pair in zip(tops, bottoms, strict=True)]
    assert 0.935 <= coverage(map(ratio_share, sums), 0.4) <= 0.965
    stretched = [RatioSums.of(50 * top, bottom) for top, bottom in zip(tops, bottoms, strict=True)]
    assert 0.935 <= coverage(map(ratio, stretched), 20) <= 0.965
