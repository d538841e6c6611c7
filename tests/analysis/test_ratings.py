import itertools

import numpy as np
import pytest

from splendor_sim.analysis.stats.ratings import ELO, fit_ratings


def moments(vectors):
    vectors = np.array(vectors, float)
    return vectors.T @ vectors


def two_player_deals(scores):
    """Deals of two games in which the first strategy wins this much, and the seats are equal."""
    return moments([(2, score, 2 - score, 1, 1) for score in scores])


def played(random, strengths, seats, lineup, deals):
    """Each deal has luck of its own, which it gives to the same strategy in every seating."""
    players = len(lineup)
    vectors = np.zeros((deals, 1 + 2 * players))
    luck = random.gumbel(size=(deals, players))
    for order in map(np.array, itertools.permutations(range(players))):
        noise = np.where(
            random.random((deals, 1)) < 0.6, luck[:, order], random.gumbel(size=luck.shape)
        )
        seat = (strengths[np.array(lineup)[order]] + seats + noise).argmax(axis=1)
        vectors[:, 0] += 1
        vectors[np.arange(deals), 1 + order[seat]] += 1
        vectors[np.arange(deals), 1 + players + seat] += 1
    return moments(vectors)


def test_unpenalised_strengths_are_the_published_ones():
    tables = [two_player_deals([wins / 5] * 5) for wins in (7, 6, 8)]
    ratings = fit_ratings(np.array([[0, 1], [1, 2], [0, 2]]), np.array(tables), penalty=0)
    assert ratings.elo / ELO == pytest.approx([0.74057, -0.14910, -0.59147], abs=1e-5)


def test_the_gap_has_the_published_clustered_error():
    scores = np.repeat([0, 0.5, 1, 1.5, 2], [34, 54, 63, 64, 75])
    gap = fit_ratings(np.array([[0, 1]]), np.array([two_player_deals(scores)])).gap(0, 1)
    assert (gap.value, gap.high - gap.value) == pytest.approx((55.6, 27.7), abs=0.15)


@pytest.mark.parametrize("deals", [1, 50, 10**8])
def test_a_whitewash_is_finite(deals):
    ratings = fit_ratings(np.array([[0, 1]]), np.array([two_player_deals([2]) * deals]))
    best = ratings.of(0)
    assert 0 < best.value == -ratings.of(1).value < 2000
    assert best.low < best.value < best.high < 3000
    assert (best.low > 0) == (deals > 1)


def test_twins_are_level_with_an_interval():
    gap = fit_ratings(np.array([[0, 1]]), np.array([two_player_deals([1] * 1000)])).gap(0, 1)
    assert gap.value == 0
    assert gap.high == pytest.approx(4 * ELO * 1.96**2 / 2000, rel=0.1)


def test_groups_that_never_met_cannot_be_told_apart():
    tables = np.array([two_player_deals([2, 1, 1, 0, 2] * 200)] * 2)
    ratings = fit_ratings(np.array([[0, 1], [2, 3]]), tables)
    assert ratings.gap(0, 1).low > 0
    assert ratings.gap(0, 3).low < -500


@pytest.mark.parametrize("players", [2, 3, 4])
def test_intervals_cover_95_percent_despite_seats_and_shared_luck(players):
    random = np.random.default_rng(players)
    strengths, seats = np.array([0.7, 0.2, 0, -0.3, -0.6]), np.linspace(0.8, 0, players)
    lineups = np.array(list(itertools.combinations(range(5), players)))
    covered = []
    for _ in range(120):
        tables = [played(random, strengths, seats, lineup, 60) for lineup in lineups]
        ratings = fit_ratings(lineups, np.array(tables))
        covered += [not ratings.of(who).excludes(ELO * strengths[who]) for who in range(5)]
    assert 0.92 <= np.mean(covered) <= 0.98
