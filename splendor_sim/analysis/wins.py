"""Who wins: by strategy, by seat, pair by pair and as ratings.

All of it follows from one small matrix for each line-up: the sum over its deals of the outer
product of (1, the wins of each slot, the wins of each seat, the games that nobody won).
"""

import itertools
from dataclasses import dataclass, replace

import numpy as np

from splendor_sim.analysis.deal_arrays import DealArrays, RunShape, per_deal
from splendor_sim.analysis.stats.intervals import (
    ALPHA,
    Estimate,
    RatioSums,
    Sums,
    holm,
    ratio_share,
    share,
)
from splendor_sim.analysis.stats.ratings import Ratings, fit_ratings
from splendor_sim.analysis.tallies import Tally
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.simd.layout import Numbers


def count_wins(arrays: DealArrays) -> Tally:
    """Tallies, for each line-up, the matrix that the module's docstring describes."""
    players, twelfths = arrays.shape.players, arrays["win_share"]
    vectors = np.zeros((2 * players + 2, arrays.deals), np.int16)
    vectors[0] = 1
    for slot, held in arrays.held.items():
        vectors[1 + slot] = per_deal(twelfths[held])
    vectors[1 + players : -1] = twelfths.sum(axis=0, dtype=np.int16)
    vectors[-1] = per_deal(twelfths.max(axis=1) == 0)
    return dict(zip(arrays.lineup_numbers.tolist(), arrays.moments(vectors), strict=True))


@dataclass(frozen=True)
class HeadToHead:
    """One strategy's share of the wins that went to either of two, seat for seat."""

    share: Estimate
    games: int
    clear: bool
    """Whether `share` differs from a half, after Holm's correction for the number of pairs."""


class Wins:
    """The win rates of a run, with intervals over deals."""

    def __init__(self, shape: RunShape, tally: Tally) -> None:
        lineup_numbers = sorted(tally)
        self._shape = shape
        self._moments = np.array([tally[lineup] for lineup in lineup_numbers])
        self._lineups = shape.lineups[lineup_numbers]
        self._deals = int(self._moments[:, 0, 0].sum())
        self._whole = WHOLE_WIN * shape.seatings
        self.strategies: list[int] = sorted(set(self._lineups.ravel().tolist()))
        """The strategies that have played a game."""

    def rate(self, strategy: int) -> Estimate:
        """Gives the mean win share of the seats that a strategy held."""
        return ratio_share(self._rate_sums(strategy))

    def games(self, strategy: int) -> int:
        return self._rate_sums(strategy).deals * self._shape.seatings

    def seat_rate(self, seat: int) -> Estimate:
        return share(self._seat_sums(np.eye(self._shape.players, dtype=int)[seat]), self._whole)

    def fair_share(self) -> float:
        """The mean win rate of all seats: 1 / players, less the games that nobody won."""
        players = self._shape.players
        return self._seat_sums(np.ones(players, int)).total / (self._deals * self._whole * players)

    def ratings(self) -> Ratings:
        """Fits Elo ratings, in the order of `strategies`. A game that nobody won is a draw."""
        players = self._shape.players
        in_games = np.eye(2 * players + 1, 2 * players + 2) / WHOLE_WIN
        in_games[0, 0] = self._shape.seatings
        in_games[1:, -1] = 1 / players
        lineups = np.searchsorted(self.strategies, self._lineups)
        return fit_ratings(lineups, in_games @ self._moments @ in_games.T)

    def head_to_head(self) -> dict[tuple[int, int], HeadToHead]:
        """Compares every pair of strategies that sat together and won anything, both ways round."""
        sums = self._pair_sums()
        pairs = [(first, second) for first, second in np.argwhere(sums[:, :, 2]).tolist()]
        shares = {}
        for pair in pairs:
            *row, won = sums[pair].tolist()
            # A deal in which neither won is no evidence about the pair.
            shares[pair] = ratio_share(replace(RatioSums(*row), deals=min(row[0], won)))
        claims = [pair for pair in pairs if pair[0] < pair[1]]
        adjusted = dict(
            zip(claims, holm([shares[pair].p_value(0.5) for pair in claims]), strict=True)
        )
        return {
            pair: HeadToHead(
                shares[pair],
                int(sums[pair][0]) * self._shape.seatings,
                adjusted[min(pair), max(pair)] < ALPHA,
            )
            for pair in pairs
        }

    def clearly_beats(self, one: int, other: int) -> bool:
        pair = self.head_to_head().get((one, other))
        return pair is not None and pair.clear and pair.share.value > 0.5

    def _pair_sums(self) -> Numbers:
        """Gives, for each pair, the fields of `RatioSums` and then the games that either won."""
        count, moments = len(self._shape.labels), self._moments
        sums = np.zeros((count, count, 7), np.int64)
        alike = self._lineups[:, :, None] == self._lineups[:, None, :]
        copies, in_use = alike.sum(axis=2), alike.argmax(axis=2) == np.arange(self._shape.players)
        for one, other in itertools.permutations(range(self._shape.players), 2):
            a, b, weight_a, weight_b = 1 + one, 1 + other, copies[:, other], copies[:, one]
            top, rest = weight_a * moments[:, 0, a], weight_b * moments[:, 0, b]
            squares, cross = weight_a**2 * moments[:, a, a], weight_a * weight_b * moments[:, a, b]
            all_squares = squares + 2 * cross + weight_b**2 * moments[:, b, b]
            won = -(-(moments[:, 0, a] + moments[:, 0, b]) // WHOLE_WIN)
            rows = [moments[:, 0, 0], top, top + rest, squares, all_squares, squares + cross, won]
            met = in_use[:, one] & in_use[:, other]
            pair = (self._lineups[met, one], self._lineups[met, other])
            np.add.at(sums, pair, np.transpose(rows)[met])
        return sums

    def _rate_weights(self, strategy: int) -> tuple[Numbers, Numbers]:
        """Gives the weights that turn a deal's vector into a win rate's top and bottom."""
        top, bottom = np.zeros((2, *self._moments.shape[:2]), np.int64)
        present = self._lineups == strategy
        top[:, 1 : 1 + self._shape.players] = present
        bottom[:, 0] = present.sum(axis=1) * self._whole
        return top, bottom

    def _rate_sums(self, strategy: int) -> RatioSums:
        top, bottom = self._rate_weights(strategy)
        return RatioSums(
            int(self._moments[bottom[:, 0] > 0, 0, 0].sum()),
            self._total(top),
            self._total(bottom),
            self._product(top, top),
            self._product(bottom, bottom),
            self._product(top, bottom),
        )

    def _seat_sums(self, by_seat: Numbers) -> Sums:
        weights = np.zeros(self._moments.shape[:2], np.int64)
        weights[:, 1 + self._shape.players : -1] = by_seat
        return Sums(self._deals, self._total(weights), self._product(weights, weights))

    def _total(self, weights: Numbers) -> int:
        return int((weights * self._moments[:, 0]).sum())

    def _product(self, first: Numbers, second: Numbers) -> float:
        product: float = np.einsum("ti,tij,tj", first, self._moments, second).item()
        return product
