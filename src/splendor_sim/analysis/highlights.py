"""The games worth watching. Of equal games, the one with the lowest number is chosen."""

from dataclasses import dataclass

import numpy as np

from splendor_sim.analysis.batch import Array, Batch, RunShape
from splendor_sim.analysis.tallies import Tally
from splendor_sim.engine.outcomes import WHOLE_WIN

RECORDS = ("shortest_win", "widest_margin", "longest_game", "shared_win")
_NONE = np.iinfo(np.int32).max


@dataclass(frozen=True, order=True)
class Highlight:
    score: int
    """The lowest is the best."""
    game: int
    strategies: tuple[str, ...]
    points: tuple[int, ...]
    winners: tuple[int, ...]
    moves: int
    ending: str

    def __add__(self, other: "Highlight") -> "Highlight":
        return min(self, other)


def count_highlights(batch: Batch) -> Tally:
    game = batch.layout.game
    endings, twelfths, points = batch.of_games("ending"), batch["win_share"], batch["points"]
    moves = batch["turns"].sum(axis=1, dtype=np.int32)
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
        name: _best(batch, eligible, scores)
        for name, (eligible, scores) in contests.items()
        if eligible.any()
    }


def _best(batch: Batch, eligible: Array, scores: Array | None) -> Highlight:
    score = 0
    if scores is not None:
        score = int(np.where(eligible, scores, np.int32(_NONE)).min())
        eligible = eligible & (scores == score)
    places, numbers = np.flatnonzero(eligible), batch.of_games("game").ravel()
    place = int(places[numbers[places].argmin()])
    seating, deal = divmod(place, batch.deals)
    seats, layout = (seating, slice(None), deal), batch.layout
    return Highlight(
        score,
        int(numbers[place]),
        tuple(layout.labels[strategy] for strategy in batch["strategy"][seats]),
        tuple(batch["points"][seats].tolist()),
        tuple(np.flatnonzero(batch["win_share"][seats]).tolist()),
        int(batch["turns"][seats].sum()),
        layout.game.endings[batch.of_games("ending")[seating, deal]],
    )


def highlights(layout: RunShape, tally: Tally) -> dict[str, Highlight]:
    """The records, then the first game to reach each of the rarer endings."""
    return {name: tally[name] for name in (*RECORDS, *layout.game.endings) if name in tally}
