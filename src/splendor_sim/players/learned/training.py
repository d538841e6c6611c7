"""Self-play and learning, in rounds.

While one thread learns from a round's games, the others play the next round with the net as it was
before. What each task does is fixed beforehand, so the weights do not depend on the threads.
"""

import functools
import itertools
import math
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor_sim.engine.batch import VERDICT, Batch
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.games.state import MOST_SEATS
from splendor_sim.players.learned import learning
from splendor_sim.players.learned.limits import Limits
from splendor_sim.players.learned.memory import Lesson, Notebook
from splendor_sim.players.learned.net import HIDDEN, MOST_FEATURES, NO_FEATURE, SCALE, SUMS, Inputs
from splendor_sim.players.learned.thinker import LoadedNet, Thinker, head_of
from splendor_sim.players.learned.transfer import squeeze_for
from splendor_sim.players.learned.weights import shapes_for, tables_of
from splendor_sim.simd import layout, library
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.streams import branches
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

FIRST_DEAL = 2**40
"""Far past the deals of any run, so a trained player has never seen those."""
WARM_UP_GAMES = 2048
GAMES_PER_TASK = WIDTH
MOST_TASKS_PER_ROUND = 16
_ROUNDS_TO_DOUBLE = 16
_LESSONS_PER_GAME = 1024
_FIRST_TRACE, _LAST_TRACE = 0.9, 0.6
_GAMES_TO_HALVE_TRACE = 60_000
_NOISE = 0.012
_PASSES = 2
_LESSONS_COUNTED = 7
_MOST_ROW_RATE = 20
_STEPS_AT_ONE_RATE = 4096
_LEAST_EFFECT = 100
_LARGEST_INPUTS = 150
_TINY = 1e-9
_GOLDEN_SECTION = 0.381966
Arrays = Mapping[str, Numbers]
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


def random_arrays(variant: Variant, seed: int) -> Arrays:
    """A net that knows nothing. Rows that are seldom met start at 0, and so do no harm."""
    key, arrays = np.array([seed], np.uint64), {}
    spreads = {"embeddings": 0.15 * SCALE, "hidden": 4 / math.sqrt(SUMS * variant.players)}
    for nth, (name, (dtype, shape)) in enumerate(shapes_for(variant).items()):
        uniform = branches(branches(key, nth), np.arange(math.prod(shape))) / 2.0**64 - 0.5
        spread = spreads.get(name, 2 / math.sqrt(HIDDEN) if name == "output" else 0)
        arrays[name] = (uniform * spread).astype(dtype).reshape(shape)
    embeddings = arrays["embeddings"]
    embeddings[NO_FEATURE] = embeddings[tables_of(variant.game).rows["restriction"].start :] = 0
    return arrays


@dataclass(frozen=True)
class Lessons:
    lessons: Numbers
    features: Numbers
    """Axes: lesson, seat from the decider on, feature."""

    @property
    def notebook(self) -> Numbers:
        notebook = layout.allocate(Notebook)
        notebook["lessons"], notebook["features"] = (
            self.lessons.ctypes.data,
            self.features.ctypes.data,
        )
        notebook["count"], _, notebook["width"] = self.features.shape
        return notebook


class Learner:
    """The net in floats."""

    def __init__(self, arrays: Arrays) -> None:
        self._rows = layout.allocate(Inputs, len(arrays["embeddings"]))
        self.embeddings = self._rows.view(np.float32).reshape(-1, SUMS)
        self.embeddings[:] = arrays["embeddings"] / SCALE
        self.head, self._seats = head_of(arrays), len(arrays["output"])
        self._student = student = layout.allocate(learning.Student)
        student["embeddings"], student["head"] = self._rows.ctypes.data, self.head.ctypes.data
        self.row_rates = np.ones(len(self.embeddings), np.float32)
        student["seats"], student["row_rates"] = self._seats, self.row_rates.ctypes.data

    def study(self, lessons: Lessons, pull: float, tick: Callable[[], None]) -> None:
        """Goes through the lessons. A step removes about 0.4 * `pull` of its lesson's error.

        So the rate follows how strongly the weights now act on the output. With a fixed rate, the
        steps grow with the weights until the training blows up.
        """
        count, student = len(lessons.lessons), self._student
        strides = itertools.count(round(count * _GOLDEN_SECTION))
        student["stride"] = next(each for each in strides if math.gcd(each, count) == 1)
        self.row_rates[:] = _row_rates(lessons.features, len(self.row_rates))
        self.step(lessons, min(count, _STEPS_AT_ONE_RATE // 4), 0)
        for done in range(0, _PASSES * count, _STEPS_AT_ONE_RATE):
            tick()
            effect = float(student["gradients"][0]) / (float(student["errors"][0]) + _TINY)
            steps = min(_PASSES * count - done, _STEPS_AT_ONE_RATE)
            self.step(lessons, steps, pull / max(effect, _LEAST_EFFECT))
        # Halving one layer and doubling the next changes nothing, and keeps sums within 16 bits.
        if student["input_sizes"][0] > _LARGEST_INPUTS * self._seats * student["steps"][0]:
            self.embeddings /= 2
            self.head["hidden"] *= 2

    def step(self, lessons: Lessons, steps: int, rate: float) -> None:
        """Steps of gradient descent, a lesson each."""
        student, notebook = self._student, lessons.notebook
        student["rate"], student["steps"] = rate, steps
        student["errors"] = student["gradients"] = student["input_sizes"] = 0
        _kernels().function("study")(notebook.ctypes.data, student.ctypes.data)

    def arrays(self) -> Arrays:
        head, seats, limit = self.head[0], self._seats, np.iinfo(np.int16).max
        return {
            "embeddings": np.rint(self.embeddings * SCALE).clip(-limit, limit).astype(np.int16),
            "hidden": head["hidden"][: seats * SUMS].reshape(seats, SUMS, HIDDEN).copy(),
            "hidden_bias": head["hidden_bias"].copy(),
            "output": head["output"][:seats].copy(),
            "output_bias": head["output_bias"][:seats].copy(),
        }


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
        _kernels().function("set_targets")(notebook.ctypes.data, results.ctypes.data)
        count, width = int(notebook["count"][0]), int(notebook["width"][0])
        features = self._features[: count * seats * width].reshape(count, seats, width)
        return Lessons(self._lessons[:count].copy(), features.copy())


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
        _kernels()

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


def _trace(age: int) -> float:
    """Lambda. A young net's guesses are poor, so it learns more from what really happened."""
    if age < WARM_UP_GAMES:
        return 1.0
    return _LAST_TRACE + (_FIRST_TRACE - _LAST_TRACE) / (1 + age / _GAMES_TO_HALVE_TRACE)


def _row_rates(features: Numbers, rows: int) -> Numbers:
    """A row that few positions have would otherwise hardly learn at all."""
    sample = features[::_LESSONS_COUNTED]
    frequency = (np.bincount(sample.ravel(), minlength=rows) + 1) / sample[..., 0].size
    rates: Numbers = np.minimum(1 / np.sqrt(frequency), _MOST_ROW_RATE)
    return rates


def round_size(played: int) -> int:
    """Short rounds while the net changes fast, and later long ones, whose games differ more."""
    tasks = played // (_ROUNDS_TO_DOUBLE * GAMES_PER_TASK)
    return min(max(tasks, 2), MOST_TASKS_PER_ROUND) * GAMES_PER_TASK


def _kernels() -> library.Library:
    return library.load((learning.__name__,), "the learner")
