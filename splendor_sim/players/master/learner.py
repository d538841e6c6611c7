"""A net that is being trained, and the lessons that it goes through by gradient descent."""

import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from splendor_sim.players.master import learning
from splendor_sim.players.master.memory import Notebook
from splendor_sim.players.master.net import HIDDEN, NO_FEATURE, SCALE, SUMS, Inputs
from splendor_sim.players.master.thinker import head_of
from splendor_sim.players.master.weights import shapes_for, tables_of
from splendor_sim.simd import layout, library
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.streams import branches
from splendor_sim.variants.variant import Variant

_PASSES = 2
_LESSONS_COUNTED = 7
_MOST_ROW_RATE = 20
_STEPS_AT_ONE_RATE = 4096
_LEAST_EFFECT = 100
_LARGEST_INPUTS = 150
_TINY = 1e-9
_GOLDEN_SECTION = 0.381966
Arrays = Mapping[str, Numbers]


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
        learning_kernels().function("study")(notebook.ctypes.data, student.ctypes.data)

    def arrays(self) -> Arrays:
        head, seats, limit = self.head[0], self._seats, np.iinfo(np.int16).max
        return {
            "embeddings": np.rint(self.embeddings * SCALE).clip(-limit, limit).astype(np.int16),
            "hidden": head["hidden"][: seats * SUMS].reshape(seats, SUMS, HIDDEN).copy(),
            "hidden_bias": head["hidden_bias"].copy(),
            "output": head["output"][:seats].copy(),
            "output_bias": head["output_bias"][:seats].copy(),
        }


def _row_rates(features: Numbers, rows: int) -> Numbers:
    """A row that few positions have would otherwise hardly learn at all."""
    sample = features[::_LESSONS_COUNTED]
    frequency = (np.bincount(sample.ravel(), minlength=rows) + 1) / sample[..., 0].size
    rates: Numbers = np.minimum(1 / np.sqrt(frequency), _MOST_ROW_RATE)
    return rates


def learning_kernels() -> library.Library:
    return library.load((learning.__name__,), "the learner")
