"""Self-play and learning, in rounds.

While one thread learns from a round's games, the others play the next round with the net as it was
before. What each task does is fixed beforehand, so the weights do not depend on the threads.
"""

import functools
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError
from typing import Any

import numpy as np

from splendor_sim.players.master.learner import Arrays, Learner, Lessons, learning_kernels
from splendor_sim.players.master.limits import Limits
from splendor_sim.players.master.memory import Lesson
from splendor_sim.players.master.self_play import GAMES_PER_TASK, SelfPlay
from splendor_sim.players.master.thinker import LoadedNet
from splendor_sim.players.master.transfer import squeeze_for
from splendor_sim.simd import layout
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant

FIRST_DEAL = 2**40
"""Far past the deals of any run, so a trained player has never seen those."""
MOST_TASKS_PER_ROUND = 16
_ROUNDS_TO_DOUBLE = 16
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


class Trainer:
    def __init__(
        self,
        variant: Variant,
        arrays: Arrays,
        seed: int,
        limits: Callable[[], Limits],
    ) -> None:
        """`limits` makes them for each thread."""
        self._stopped = threading.Event()
        self._variant, self._seed, self._limits = variant, seed, limits
        self.learner, self._threads = Learner(arrays), threading.local()
        self.arrays = arrays
        self._unstudied: list[Lessons] = []
        learning_kernels()

    def round(self, games: range, pull: float, age: int, run: Map) -> None:
        """Plays these games, and learns from those of the round before.

        `age` is all the games that the net has ever played, and `run` is a `map`.
        """
        net = LoadedNet.of(self.arrays, squeeze_for(self._variant, self._variant))
        tasks: list[Callable[[], Any]] = [functools.partial(self._study, self._unstudied, pull)]
        for first in games[::GAMES_PER_TASK]:
            deals = FIRST_DEAL + np.arange(first, min(first + GAMES_PER_TASK, games.stop))
            tasks.append(functools.partial(self._play, net, deals, age))
        _, *self._unstudied = run(lambda task: task(), tasks)
        self.arrays = self.learner.arrays()

    def stop(self) -> None:
        """Ends the learning that is under way in another thread."""
        self._stopped.set()

    def _tick(self) -> None:
        if self._stopped.is_set():
            raise CancelledError

    def _play(self, net: LoadedNet, deals: Numbers, age: int) -> Lessons:
        if not hasattr(self._threads, "self_play"):
            self._threads.self_play = SelfPlay(self._variant, net, self._limits())
        self_play: SelfPlay = self._threads.self_play
        return self_play.lessons(net, self._seed, deals, age)

    def _study(self, parts: Sequence[Lessons], pull: float) -> None:
        if parts:
            features = np.concatenate([part.features for part in parts])
            lessons = layout.allocate(Lesson, len(features))
            lessons[:] = np.concatenate([part.lessons for part in parts])
            self.learner.study(Lessons(lessons, features), pull, self._tick)


def round_size(played: int) -> int:
    """Short rounds while the net changes fast, and later long ones, whose games differ more."""
    tasks = played // (_ROUNDS_TO_DOUBLE * GAMES_PER_TASK)
    return min(max(tasks, 2), MOST_TASKS_PER_ROUND) * GAMES_PER_TASK
