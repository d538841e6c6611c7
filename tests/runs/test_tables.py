import itertools
import math
from collections import Counter

import pytest

from splendor_sim.runs.store.lineups import tournament_tables


@pytest.mark.parametrize(("strategies", "players"), [(2, 2), (20, 2), (90, 2), (20, 3), (11, 4)])
def test_every_table_is_played_while_that_is_practical(strategies, players):
    tables = tournament_tables(strategies, players)
    assert len(set(tables)) == math.comb(strategies, players)


def meetings(tables):
    return Counter(pair for table in tables for pair in itertools.combinations(table, 2))


@pytest.mark.parametrize(
    ("strategies", "players"), [(12, 4), (20, 4), (31, 4), (200, 4), (22, 3), (60, 3), (200, 2)]
)
def test_a_sample_is_balanced_and_links_all_the_strategies(strategies, players):
    tables = tournament_tables(strategies, players)
    assert len(set(tables)) == len(tables) < math.comb(strategies, players)
    assert {len(set(table)) for table in tables} == {players}
    seats = Counter(member for table in tables for member in table)
    assert seats == dict.fromkeys(range(strategies), len(tables) * players // strategies)
    met = meetings(tables)
    assert max(met.values()) - min(met.values()) <= 2
    linked = {0}
    while joined := {each for pair in met if linked & {*pair} for each in pair} - linked:
        linked |= joined
    assert len(linked) == strategies


def test_among_twenty_at_tables_of_four_every_pair_meets_about_equally():
    met = meetings(tournament_tables(20, 4))
    assert len(met) == 190
    assert set(met.values()) <= {10, 11, 12}
