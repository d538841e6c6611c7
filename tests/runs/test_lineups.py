import itertools
import math
from collections import Counter

import pytest

from splendor_sim.runs.settings import tournament_lineups


@pytest.mark.parametrize(("strategies", "players"), [(2, 2), (20, 2), (90, 2), (20, 3), (11, 4)])
def test_every_table_is_played_while_that_is_practical(strategies, players):
    lineups = tournament_lineups(strategies, players)
    assert len(set(lineups)) == math.comb(strategies, players)


def meetings(lineups):
    return Counter(pair for lineup in lineups for pair in itertools.combinations(lineup, 2))


@pytest.mark.parametrize(
    ("strategies", "players"), [(12, 4), (20, 4), (31, 4), (200, 4), (22, 3), (60, 3), (200, 2)]
)
def test_a_sample_is_balanced_and_links_all_the_strategies(strategies, players):
    lineups = tournament_lineups(strategies, players)
    assert len(set(lineups)) == len(lineups) < math.comb(strategies, players)
    assert {len(set(lineup)) for lineup in lineups} == {players}
    seats = Counter(member for lineup in lineups for member in lineup)
    assert seats == dict.fromkeys(range(strategies), len(lineups) * players // strategies)
    met = meetings(lineups)
    assert max(met.values()) - min(met.values()) <= 2
    linked = {0}
    while joined := {each for pair in met if linked & {*pair} for each in pair} - linked:
        linked |= joined
    assert len(linked) == strategies


def test_among_twenty_at_tables_of_four_every_pair_meets_about_equally():
    met = meetings(tournament_lineups(20, 4))
    assert len(met) == 190
    assert set(met.values()) <= {10, 11, 12}
