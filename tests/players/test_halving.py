import numpy as np
import pytest

from splendor_sim.players.playouts.halving import most_moves, ranking, scores
from splendor_sim.players.playouts.playouts import Outlook


@pytest.mark.parametrize("rollouts", [16, 100, 2000])
def test_the_budget_is_kept_and_the_best_get_most_on_the_same_samples(rollouts):
    count, asked = min(most_moves(rollouts), 30), []

    def score(moves, samples):
        asked.extend(zip(moves.tolist(), samples.tolist(), strict=True))
        return moves + 100.0 * np.sin(samples)

    order = ranking(count, rollouts, score)
    assert order == [count - 1, 0, *range(count - 2, 0, -1)]
    assert rollouts - 2 < len(set(asked)) == len(asked) <= rollouts
    samples = [[sample for move, sample in asked if move == each] for each in order]
    assert all(each == list(range(len(each))) for each in samples)
    assert len(samples[0]) > 2 * len(samples[-1])


def test_the_proposal_stands_unless_it_is_clearly_beaten():
    def challenge(edge, noise):
        return ranking(2, 200, lambda moves, samples: moves * (edge + noise * (-1) ** samples))[0]

    assert (challenge(0, 0), challenge(0.01, 1), challenge(0.01, 0)) == (0, 0, 1)


def test_wins_come_before_margins_and_sooner_is_better():
    best_first = [(1, 0.01, 0), (1, 0.9, 2), (1, 0.1, 2), (1, 0.1, 20), (1, 0, 30000)]
    best_first += [(0, -0.01, 20), (0, -0.5, 20), (0, -0.01, 1)]
    assert (np.diff(scores(Outlook(*np.array(best_first).T), 2)) < 0).all()
