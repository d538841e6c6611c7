"""Ranks strategies: Elo ratings, and the rock-paper-scissors cycles that one rating hides.

A seat's chance of winning is modelled as a softmax of strength plus seat effect. Errors are
sandwich estimates, clustered by deal.
"""

import itertools
import math
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splendor_sim.analysis.stats.intervals import FEW_DEALS, FEW_EVENTS, Estimate, Z, unseen
from splendor_sim.arithmetic import distinct_orders

Floats = NDArray[np.floating[Any]]

ELO = 400 / math.log(10)
PENALTY = 0.1
"""The precision of a normal prior on each log-strength. It keeps 100:0 finite."""
MOST_STEPS = 200
LONGEST_STEP = 1.0
"""The longest step of Newton's method, which overshoots where the likelihood is nearly flat."""


@dataclass(frozen=True)
class Ratings:
    """Each strategy's Elo rating, with mean 0, and the covariance of those ratings."""

    elo: Floats
    covariance: Floats

    def of(self, strategy: int) -> Estimate:
        return self._weighed(np.eye(len(self.elo))[strategy])

    def gap(self, first: int, second: int) -> Estimate:
        unit = np.eye(len(self.elo))
        return self._weighed(unit[first] - unit[second])

    def _weighed(self, weights: Floats) -> Estimate:
        value = float(weights @ self.elo)
        reach = Z * math.sqrt(weights @ self.covariance @ weights)
        return Estimate(value, value - reach, value + reach)


def fit_ratings(lineups: NDArray[np.intp], moments: Floats, penalty: float = PENALTY) -> Ratings:
    """Rate strategies 0, 1, ... from tables at which every order of seating is played equally.

    `lineups[t]` lists the strategies at table t. Describe a deal by the vector of its number of
    games, the wins of each entry of the line-up, and the wins of each seat. `moments[t]` is the
    sum of that vector's outer product with itself over the table's deals.
    """
    model = _Model(lineups, moments)
    prior = penalty * np.eye(model.size)
    parameters = np.zeros(model.size)
    for _ in range(MOST_STEPS):
        score, information, _ = model.derivatives(parameters)
        step = _inverse(information + prior) @ (score - penalty * parameters)
        longest = np.abs(step).max()
        parameters += step / max(longest / LONGEST_STEP, 1)
        if longest < 1e-9:
            break
    _, information, spread = model.derivatives(parameters)
    bread = _inverse(information + prior)
    covariance = bread @ (spread + model.extra_spread(information, spread) + prior) @ bread
    centred = ELO * (np.eye(model.strategies, model.size))
    centred -= centred.mean(axis=0)
    # Rounding drops the last bits, in which linear algebra differs between machines.
    return Ratings((centred @ parameters).round(8) + 0.0, centred @ covariance @ centred.T)


def _inverse(matrix: Floats) -> Floats:
    """Takes the pseudo-inverse: a constant added to all strengths or seats changes nothing."""
    return np.linalg.pinv(matrix, rcond=1e-13, hermitian=True)


class _Model:
    """The likelihood of a run's wins. Its parameters are the strengths, then the seat effects."""

    def __init__(self, lineups: NDArray[np.intp], moments: Floats) -> None:
        players = lineups.shape[1]
        self.lineups, self.moments = lineups, moments
        self.strategies = int(lineups.max()) + 1
        self.size = self.strategies + players
        seats = np.broadcast_to(self.strategies + np.arange(players), lineups.shape)
        self.places = np.hstack([lineups, seats])
        unit = np.eye(players)
        orders = itertools.permutations(range(players))
        self.design = np.array([np.hstack([unit[list(order)], unit]) for order in orders])
        self.seatings = np.array([distinct_orders(lineup) for lineup in lineups.tolist()])
        self.games = moments[:, 0, 0] / self.seatings
        self.wins = moments[:, 0, 1:] / self.seatings[:, None]

    def derivatives(self, parameters: Floats) -> tuple[Floats, Floats, Floats]:
        """Gives the score, the information, and the sum over deals of the score's outer product."""
        odds = np.exp(np.einsum("osp,tp->tos", self.design, parameters[self.places]))
        chances = odds / odds.sum(axis=2, keepdims=True)
        by_order = np.einsum("tos,osp->top", chances, self.design)
        expected = by_order.mean(axis=1)
        information = np.einsum(
            "tos,osp,osq->tpq", chances, self.design, self.design, optimize=True
        ) - (by_order.swapaxes(1, 2) @ by_order)
        information *= (self.games / len(self.design))[:, None, None]
        unit = np.broadcast_to(np.eye(expected.shape[1]), information.shape)
        residual = np.concatenate([-expected[:, :, None], unit], axis=2)
        spread = residual @ self.moments @ residual.swapaxes(1, 2)
        score = self._vector(self.wins - self.games[:, None] * expected)
        return score, self._matrix(information), self._matrix(spread)

    def extra_spread(self, information: Floats, spread: Floats) -> Floats:
        """Gives what to add to the spread of strategies whose deals are too few to show it.

        With few deals, each counts as one game. With few wins or losses, games count as
        independent. Otherwise the spread allows for a kind of deal that has not yet been seen.
        """
        floors = np.zeros(self.size)
        for strategy, wins in enumerate(self._vector(self.wins)[: self.strategies]):
            present = (self.lineups == strategy).any(axis=1)
            games, seatings = self.games[present].sum(), self.seatings[present].max()
            deals = round((self.games / self.seatings)[present].sum())
            floors[strategy] = max(
                seatings * (1 if deals < FEW_DEALS else unseen(deals)),
                min(wins, games - wins) < FEW_EVENTS,
            )
        seen = np.diag(spread) / np.maximum(np.diag(information), np.finfo(float).tiny)
        shortfall = np.sqrt(np.maximum(floors - seen, 0))
        extra: Floats = information * np.outer(shortfall, shortfall)
        return extra

    def _vector(self, by_table: Floats) -> Floats:
        return np.bincount(self.places.ravel(), by_table.ravel(), self.size).astype(float)

    def _matrix(self, by_table: Floats) -> Floats:
        cells = self.places[:, :, None] * self.size + self.places[:, None, :]
        total = np.bincount(cells.ravel(), by_table.ravel(), self.size**2)
        return total.astype(float).reshape(self.size, self.size)


def find_cycles(beats: Iterable[tuple[int, int]]) -> list[tuple[int, ...]]:
    """Finds cycles in (winner, loser) pairs: each beats the next, and the last the first.

    It gives every cycle of three, and the shortest through each other win, shortest first.
    """
    victims: defaultdict[int, set[int]] = defaultdict(set)
    wins = sorted(beats)
    for winner, loser in wins:
        victims[winner].add(loser)
    rings = set()
    for winner, loser in wins:
        triangles = [(winner, loser, third) for third in victims[loser] if winner in victims[third]]
        for ring in triangles or _shortest_path(victims, loser, winner):
            start = ring.index(min(ring))
            rings.add(ring[start:] + ring[:start])
    return sorted(rings, key=lambda ring: (len(ring), ring))


def _shortest_path(victims: dict[int, set[int]], start: int, end: int) -> list[tuple[int, ...]]:
    """Searches breadth first for a chain of wins. The list holds that chain, or is empty."""
    paths: deque[tuple[int, ...]] = deque([(start,)])
    seen = {start}
    while paths:
        path = paths.popleft()
        if end in victims[path[-1]]:
            return [(*path, end)]
        fresh = victims[path[-1]] - seen
        seen |= fresh
        paths.extend((*path, victim) for victim in sorted(fresh))
    return []
