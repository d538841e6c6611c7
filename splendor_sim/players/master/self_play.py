"""Plays a net against itself, and turns the games into lessons."""

import numpy as np

from splendor_sim.engine.batch import VERDICT, Batch
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.games.state import MOST_SEATS
from splendor_sim.players.master import learning
from splendor_sim.players.master.learner import Lessons, learning_kernels
from splendor_sim.players.master.limits import Limits
from splendor_sim.players.master.memory import Lesson
from splendor_sim.players.master.net import MOST_FEATURES
from splendor_sim.players.master.thinker import LoadedNet, Thinker
from splendor_sim.simd import layout
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

WARM_UP_GAMES = 2048
GAMES_PER_TASK = WIDTH
_LESSONS_PER_GAME = 1024
_FIRST_TRACE, _LAST_TRACE = 0.9, 0.6
_GAMES_TO_HALVE_TRACE = 60_000
_NOISE = 0.012


class SelfPlay:
    """Plays games against itself, for one thread."""

    def __init__(self, variant: Variant, net: LoadedNet, limits: Limits) -> None:
        self._thinker, self._seats = Thinker(variant, net, 0, limits), variant.players
        self._thinker.mind["noise"] = _NOISE
        self._batch = Batch(variant, [SeatConfig(self._thinker.player)] * self._seats)
        room = GAMES_PER_TASK * _LESSONS_PER_GAME
        self._lessons = layout.allocate(Lesson, room)
        self._features = np.empty(room * self._seats * MOST_FEATURES, np.int16)
        self._notebook = self._thinker.mind["notebook"]
        self._notebook["lessons"], self._notebook["room"] = self._lessons.ctypes.data, room
        self._notebook["features"] = self._features.ctypes.data

    def lessons(self, net: LoadedNet, seed: int, deals: Numbers, age: int) -> Lessons:
        batch, notebook, seats = self._batch, self._notebook, self._seats
        self._thinker.use(net)
        notebook["count"], notebook["warming_up"] = 0, age < WARM_UP_GAMES
        recorded = batch.recording(VERDICT, len(deals) * MOST_SEATS)
        batch.record_results(recorded, 0, MOST_SEATS)
        batch.deal(seed, deals)
        while not batch.done:
            batch.advance()
        shares = recorded.read()["twelfths"].reshape(-1, MOST_SEATS).astype(np.float32)
        shares[:, seats:] = 0
        shares[shares.sum(axis=1) == 0, :seats] = 1  # Nobody won.
        shares /= shares.sum(axis=1, keepdims=True)
        results = layout.allocate(learning.Results)
        results[0] = seats, _trace(age), shares.ctypes.data
        learning_kernels().function("set_targets")(notebook.ctypes.data, results.ctypes.data)
        count, width = int(notebook["count"][0]), int(notebook["width"][0])
        features = self._features[: count * seats * width].reshape(count, seats, width)
        return Lessons(self._lessons[:count].copy(), features.copy())


def _trace(age: int) -> float:
    """Lambda. A young net's guesses are poor, so it learns more from what really happened."""
    if age < WARM_UP_GAMES:
        return 1.0
    return _LAST_TRACE + (_FIRST_TRACE - _LAST_TRACE) / (1 + age / _GAMES_TO_HALVE_TRACE)
