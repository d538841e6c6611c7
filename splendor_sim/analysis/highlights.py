"""The games worth watching. Of equal games, the one with the lowest number is chosen."""

from dataclasses import dataclass

import numpy as np

from splendor_sim.analysis.deal_arrays import DealArrays, RunShape
from splendor_sim.analysis.tallies import Tally
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.simd.layout import Numbers

RECORDS = ("shortest_win", "widest_margin", "longest_game", "shared_win")
_NONE = np.iinfo(np.int32).max


@dataclass(frozen=True, order=True)
class Highlight:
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
    contests = dict(zip(RECORDS, scored, strict=True))
    contests |= {name: (endings == code, None) for code, name in enumerate(game.endings) if code}
    return {
        name: _best(arrays, eligible, scores)
        for name, (eligible, scores) in contests.items()
        if eligible.any()
    }


def _best(arrays: DealArrays, eligible: Numbers, scores: Numbers | None) -> Highlight:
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
    """The records, then the first game to reach each of the rarer endings."""
    return {name: tally[name] for name in (*RECORDS, *shape.game.endings) if name in tally}
