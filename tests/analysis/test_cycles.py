from splendor_sim.analysis.stats.ratings import find_cycles


def test_a_ladder_has_no_cycle():
    assert find_cycles([(0, 1), (1, 2), (0, 2)]) == []


def test_each_ring_of_three_is_given_once():
    assert find_cycles([(1, 2), (2, 0), (0, 1), (1, 3), (3, 0)]) == [(0, 1, 2), (0, 1, 3)]


def test_a_longer_ring_is_found_when_the_pairs_across_it_are_undecided():
    assert find_cycles([(3, 2), (2, 1), (1, 4), (4, 3), (0, 1)]) == [(1, 4, 3, 2)]
