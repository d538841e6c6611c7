"""Turns a net's values into true chances of winning, for one variant (temperature scaling).

A net is too modest, most of all early on: its training draws values towards a fair share, and a
general net hedges between variants. So it plays itself, once, to find the `Sharpness` that fits the
results best. That changes what is shown, and no move that `master` plays.
"""

from collections.abc import Callable
from contextlib import suppress

import msgspec
import numpy as np

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.seats import MOST_BLOCKS, SeatConfig
from splendor_sim.errors import RunError
from splendor_sim.files.saving import save_bytes
from splendor_sim.players.master.defaults import cache_path
from splendor_sim.players.master.player import Searcher, Sharpness, cards_owned
from splendor_sim.players.master.training.train import start_self_play, win_shares
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant

_GAMES, _SEED = 2048, 1 << 32
_ONE_MOVE_IN = 5
"""A game's positions are much alike, so no more of them are needed."""
_LATE = 0.9
"""The share of positions that come before `Sharpness.late_cards`."""
_POWERS = 0.5, 4.0
_STEPS_IN_A_POWER = 20
"""So few that every processor finds the same."""


def sharpness(variant: Variant, player: object, searcher: Callable[[], Searcher]) -> Sharpness:
    """Measures a search of `think=0`, or finds it in the cache. `player` names it there."""
    path = cache_path("sharpness", player, variant.unnamed.to_json())
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=Sharpness)
    found = _fitted(*_forecasts(variant, searcher()))
    with suppress(RunError):
        save_bytes(path, [msgspec.json.encode(found)])
    return found


def _forecasts(variant: Variant, searcher: Searcher) -> tuple[Numbers, Numbers, Numbers]:
    """For positions of self-play: each seat's value, the cards owned, and each seat's result."""
    action, seats = int(searcher.state["action_step"][0]), variant.players
    batch = Batch(variant, [SeatConfig(searcher.player, frozenset([action]))] * seats, MOST_BLOCKS)
    recorded, plans = start_self_play(batch, _SEED, range(_GAMES)), searcher.state["plans"][0]
    taken = []
    while not batch.done:
        batch.advance()
        for decision in batch.decisions():
            tickets, moves = (
                batch.tickets(decision.lanes),
                batch.read("progress.moves", decision.lanes),
            )
            is_taken = (tickets + moves) % _ONE_MOVE_IN == 0
            lanes = decision.lanes[is_taken]
            taken.append((plans["values"][lanes], cards_owned(batch, lanes), tickets[is_taken]))
            batch.decide(decision)
    values, cards, games = map(np.concatenate, zip(*taken, strict=True))
    is_open = values[:, :seats].min(axis=1) > 0
    results = win_shares(recorded, seats)[games]
    return values[is_open, :seats], cards[is_open], results[is_open, :seats]


def _fitted(values: Numbers, cards: Numbers, results: Numbers) -> Sharpness:
    """The sharpness under which the results are most likely."""
    from scipy.optimize import minimize

    if not len(values):
        return Sharpness()
    late_cards = max(int(np.quantile(cards, _LATE)), 1)

    def surprise(powers: Numbers) -> float:
        chances = Sharpness(powers[0], powers[1], late_cards).applied(values, cards)
        return float(-(results * np.log(chances)).sum())

    best = minimize(surprise, [1, 1], bounds=[_POWERS] * 2).x
    early, late = (np.rint(best * _STEPS_IN_A_POWER) / _STEPS_IN_A_POWER).tolist()
    return Sharpness(early, late, late_cards)
