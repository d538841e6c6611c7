"""Statistics of whole games in a run: their length, their endings, and those worth watching."""

from dataclasses import dataclass

import numpy as np

from splendor_sim.analysis.deal_arrays import DealArrays, RunShape, per_deal
from splendor_sim.analysis.stats.intervals import (
    Estimate,
    RatioSums,
    Sums,
    mean,
    ratio,
    ratio_share,
    share,
)
from splendor_sim.analysis.tallies import Counts, Tally
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.simd.layout import Numbers

EXTREMES = ("shortest_win", "widest_margin", "longest_game", "shared_win")
_NONE = np.iinfo(np.int32).max


def measures(shape: RunShape) -> tuple[str, ...]:
    """Names the result columns whose means the `length` section reports."""
    return ("turns", "cards", "points", *(award.kind for award in shape.awards))


def count_length(arrays: DealArrays) -> Tally:
    """Tallies turns, cards, points and awards: for all seats, for winners, and by strategy."""
    twelfths = arrays["win_share"]
    won = per_deal(twelfths)
    tally: Tally = {"histogram": Counts(np.bincount(arrays["turns"].ravel()))}
    for measure in measures(arrays.shape):
        values = arrays[measure]
        weighted = np.multiply(values, twelfths, dtype=np.int32)
        tally[measure, "all"] = Sums.of(per_deal(values))
        tally[measure, "winners"] = RatioSums.of(per_deal(weighted), won)
        tally |= {(measure, who): sums for who, sums in arrays.ratios(values).items()}
    return tally


class Length:
    """How long games last, and what players have by the end."""

    def __init__(self, shape: RunShape, tally: Tally) -> None:
        self._shape, self._tally = shape, tally
        self.strategies = [who for who in range(len(shape.labels)) if ("turns", who) in tally]
        self.seats_by_turns: Numbers = tally["histogram"].counts
        self.has_winners = bool(tally["turns", "winners"].deals)

    def of_all(self, measure: str) -> Estimate:
        seats = self._shape.seatings * self._shape.players
        return _not_negative(mean(self._tally[measure, "all"], seats))

    def of_strategy(self, strategy: int, measure: str) -> Estimate:
        return _not_negative(ratio(self._tally[measure, strategy]))

    def of_winners(self, measure: str) -> Estimate:
        """Gives the mean among winners, each weighted by their share of the win."""
        return _not_negative(ratio(self._tally[measure, "winners"]))


def _not_negative(estimate: Estimate) -> Estimate:
    return Estimate(estimate.value, max(estimate.low, 0.0), estimate.high)


def count_endings(arrays: DealArrays) -> Tally:
    """Tallies the games that end in each way."""
    endings = arrays.of_games("ending")
    return {
        ending: Sums.of(per_deal(endings == code))
        for code, ending in enumerate(arrays.shape.game.endings)
    }


class Endings:
    """How often games end in each way."""

    def __init__(self, shape: RunShape, tally: Tally) -> None:
        self._shape, self._tally = shape, tally
        self.unfinished = self.games(shape.game.endings[-1])

    def games(self, ending: str) -> int:
        return int(self._tally[ending].total)

    def share(self, ending: str) -> Estimate:
        return share(self._tally[ending], self._shape.seatings)


def count_victories(arrays: DealArrays) -> Tally:
    """Tallies each strategy's wins that meet each victory condition, such as crowns in Duel."""
    return {
        (strategy, victory): sums
        for victory in arrays.shape.game.victories
        for strategy, sums in arrays.ratios(
            arrays[f"won_by_{victory}"], arrays["win_share"] > 0
        ).items()
    }


class Victories:
    """By which victory conditions each strategy wins."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self.strategies: list[int] = sorted({strategy for strategy, _ in tally})
        """The strategies that have won a game."""

    def wins(self, strategy: int, victory: str) -> int:
        return int(self._tally[strategy, victory].top)

    def share(self, strategy: int, victory: str) -> Estimate:
        """Gives the share of the strategy's wins that met this condition, alone or not."""
        return ratio_share(self._tally[strategy, victory])


@dataclass(frozen=True, order=True)
class Highlight:
    """A game worth watching. Adding two keeps the better, or of equals the lower game number."""

    score: int
    """Ranks the candidates for one highlight: the lowest is kept."""
    game: int
    strategies: tuple[str, ...]
    points: tuple[int, ...]
    winners: tuple[int, ...]
    moves: int
    ending: str

    def __add__(self, other: "Highlight") -> "Highlight":
        return min(self, other)


def count_highlights(arrays: DealArrays) -> Tally:
    """Finds a part's best game for each of `EXTREMES`, and its first with each rarer ending."""
    game = arrays.shape.game
    endings, twelfths, points = arrays.of_games("ending"), arrays["win_share"], arrays["points"]
    moves = arrays["turns"].sum(axis=1, dtype=np.int32)
    best_share = twelfths.max(axis=1)
    reached = np.zeros(endings.shape, bool)
    for victory in game.victories or game.endings[:1]:
        reached |= endings == game.endings.index(victory)
    won = twelfths > 0
    margins = (points * won).max(axis=1) - (points * ~won).max(axis=1)
    scored = [
        (reached, moves),
        (reached & (best_share == WHOLE_WIN), -margins),
        (endings != len(game.endings) - 1, -moves),
        ((best_share > 0) & (best_share < WHOLE_WIN), None),
    ]
    contests = dict(zip(EXTREMES, scored, strict=True))
    contests |= {name: (endings == code, None) for code, name in enumerate(game.endings) if code}
    return {
        name: _best(arrays, eligible, scores)
        for name, (eligible, scores) in contests.items()
        if eligible.any()
    }


def _best(arrays: DealArrays, eligible: Numbers, scores: Numbers | None) -> Highlight:
    """Picks the eligible game with the lowest score, or without scores the first."""
    score = 0
    if scores is not None:
        score = int(np.where(eligible, scores, np.int32(_NONE)).min())
        eligible = eligible & (scores == score)
    places, numbers = np.flatnonzero(eligible), arrays.of_games("game").ravel()
    place = int(places[numbers[places].argmin()])
    seating, deal = divmod(place, arrays.deals)
    seats, shape = (seating, slice(None), deal), arrays.shape
    return Highlight(
        score,
        int(numbers[place]),
        tuple(shape.labels[strategy] for strategy in arrays["strategy"][seats]),
        tuple(arrays["points"][seats].tolist()),
        tuple(np.flatnonzero(arrays["win_share"][seats]).tolist()),
        int(arrays["turns"][seats].sum()),
        shape.game.endings[arrays.of_games("ending")[seating, deal]],
    )


def highlights(shape: RunShape, tally: Tally) -> dict[str, Highlight]:
    """Orders the highlights: those of `EXTREMES`, then one for each rarer ending."""
    return {name: tally[name] for name in (*EXTREMES, *shape.game.endings) if name in tally}
