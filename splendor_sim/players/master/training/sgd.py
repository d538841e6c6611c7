"""Fits the net to a replay buffer by stochastic gradient descent, one sample at a time.

The loss is the cross-entropy between the net's values and the sample's target.
"""

import itertools
import math
from collections.abc import Callable

import numpy as np

from splendor_sim.games.state import MOST_SEATS
from splendor_sim.players.master.net.network import (
    EMBEDDING_SIZE,
    HIDDEN_SIZE,
    NO_FEATURE,
    SCALE,
    Arrays,
    FloatEmbedding,
    Head,
    exp,
    hidden_input,
    packed_head,
    rounded,
)
from splendor_sim.players.master.training.replay_buffer import (
    Experience,
    ReplayBuffer,
    Sample,
    set_targets,
)
from splendor_sim.simd import library
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import (
    Array,
    Layout,
    Numbers,
    Pointer,
    Short,
    allocate,
    array,
    at,
    one,
)
from splendor_sim.simd.values import WIDTH, Half, each, maximum, reals, summed

_PASSES = 2
_STEPS_AT_ONE_RATE = 4096
_LEAST_SENSITIVITY = 100
_COUNTED_ONE_IN = 7
"""So many samples are skipped for each whose features are counted."""
_MOST_ROW_RATE = 20
_LARGEST_ACTIVATIONS = 150
"""The mean squared length of a seat's sums at which the embeddings are halved."""
_TINY = 1e-9
_GOLDEN_SECTION = 0.381966
_SHORT_BYTES = 2


class SgdState(Layout):
    """The net in floats, the settings for some steps, and their scratch space."""

    embeddings: Pointer[FloatEmbedding]
    row_rates: Pointer[float]
    """For each row of the embeddings, a factor on the learning rate."""
    head: Pointer[Head]
    seats: int
    learning_rate: float
    steps: int
    last_sample: int
    stride: int
    """From one sample to the next. It shuffles them, as neighbours are too alike."""
    squared_errors: float
    squared_gradients: float
    squared_activations: float
    """These three are totals over the steps."""
    accumulators: Array[FloatEmbedding] = array(MOST_SEATS)
    hidden: Half
    values: Array[float] = array(MOST_SEATS)
    hidden_gradient: Half
    accumulator_gradient: FloatEmbedding


class Optimizer:
    """Holds a net in floats, and improves it."""

    def __init__(self, arrays: Arrays) -> None:
        self._rows = allocate(FloatEmbedding, len(arrays["embeddings"]))
        self.embeddings = self._rows.view(np.float32).reshape(-1, EMBEDDING_SIZE)
        self.embeddings[:] = arrays["embeddings"] / SCALE
        self._head, self._seats = packed_head(arrays), len(arrays["output"])
        self._row_rates = np.ones(len(self.embeddings), np.float32)
        self._state = state = allocate(SgdState)
        state["embeddings"], state["head"] = self._rows.ctypes.data, self._head.ctypes.data
        state["seats"], state["row_rates"] = self._seats, self._row_rates.ctypes.data

    def fit(self, experience: Experience, step_size: float, tick: Callable[[], None]) -> None:
        """Goes through the samples twice, calling `tick` now and then.

        The learning rate is `step_size` over the output's present sensitivity to the weights, so
        a step removes about 0.4 * `step_size` of its sample's error. With a fixed rate, the steps
        grow with the weights until the training diverges.
        """
        count, state = len(experience.samples), self._state
        strides = itertools.count(round(count * _GOLDEN_SECTION))
        state["stride"] = next(stride for stride in strides if math.gcd(stride, count) == 1)
        self._row_rates[:] = _row_rates(experience.features, len(self._row_rates))
        self.step(experience, min(count, _STEPS_AT_ONE_RATE // 4), 0)  # Measures the sensitivity.
        for done in range(0, _PASSES * count, _STEPS_AT_ONE_RATE):
            tick()
            errors = float(state["squared_errors"][0]) + _TINY
            sensitivity = max(float(state["squared_gradients"][0]) / errors, _LEAST_SENSITIVITY)
            steps = min(_PASSES * count - done, _STEPS_AT_ONE_RATE)
            self.step(experience, steps, step_size / sensitivity)
        # Halving one layer and doubling the next changes nothing, and keeps sums within 16 bits.
        if state["squared_activations"][0] > _LARGEST_ACTIVATIONS * self._seats * state["steps"][0]:
            self.embeddings /= 2
            self._head["hidden"] *= 2

    def step(self, experience: Experience, steps: int, learning_rate: float) -> None:
        """Takes so many steps of gradient descent, each on one sample."""
        state, buffer = self._state, experience.buffer()
        state["learning_rate"], state["steps"] = learning_rate, steps
        state["squared_errors"] = state["squared_gradients"] = state["squared_activations"] = 0
        training_library().function("descend")(buffer.ctypes.data, state.ctypes.data)

    def arrays(self) -> Arrays:
        """The net as it is played and stored, with its embeddings rounded to whole numbers."""
        head, seats = self._head[0], self._seats
        return {
            "embeddings": rounded(self.embeddings * SCALE),
            "hidden": head["hidden"].reshape(-1, EMBEDDING_SIZE, HIDDEN_SIZE)[:seats].copy(),
            "hidden_bias": head["hidden_bias"].copy(),
            "output": head["output"][:seats].copy(),
            "output_bias": head["output_bias"][:seats].copy(),
        }


def _row_rates(features: Numbers, rows: int) -> Numbers:
    """Gives each row a rate of 1 / sqrt(its frequency), as AdaGrad would, so rare rows learn."""
    counted = features[::_COUNTED_ONE_IN]
    frequency = (np.bincount(counted.ravel(), minlength=rows) + 1) / counted[..., 0].size
    rates: Numbers = np.minimum(1 / np.sqrt(frequency), _MOST_ROW_RATE)
    return rates


def training_library() -> library.Library:
    """The compiled `ENTRIES` of this module, which serve both games."""
    return library.load((__name__,), "the optimizer")


@routine
def descend(buffer: ReplayBuffer, state: SgdState) -> None:
    """Takes `state.steps` steps: for each, a forward pass and a backward pass on one sample."""
    number, width = state.last_sample, buffer.width
    for _ in range(state.steps):
        number = (number + state.stride) % buffer.count
        features = at(buffer.features, number * state.seats * width * _SHORT_BYTES, Short)
        _forward(state, features, width)
        _backward_output(state, buffer.samples[number])
        for nth in range(state.seats):
            _backward_seat(state, nth, at(features, nth * width * _SHORT_BYTES, Short), width)
    state.last_sample = number


@kernel
def _forward(state: SgdState, features: Array[Short], width: int) -> None:
    """Computes the values of one position in floats, and keeps each layer's activations."""
    embeddings, head = state.embeddings, state.head[0]
    hidden = head.hidden_bias
    for nth in range(state.seats):
        low = high = reals(0)
        for feature in range(nth * width, (nth + 1) * width):
            row = embeddings[features[feature]]
            low, high = low + row.low, high + row.high
        state.accumulators[nth].low, state.accumulators[nth].high = low, high
        hidden += hidden_input(state.accumulators[nth], low > 0.0, high > 0.0, head, nth)
    state.hidden = active = maximum(hidden, 0.0)
    largest, total = -1e30, 0.0
    for nth in range(state.seats):
        state.values[nth] = summed(active * head.output[nth]) + head.output_bias[nth]
        largest = max(largest, state.values[nth])
    for nth in range(state.seats):
        state.values[nth] = exp(max(state.values[nth] - largest, -20.0))
        total += state.values[nth]
    for nth in range(state.seats):
        state.values[nth] /= total


@kernel
def _backward_output(state: SgdState, sample: Sample) -> None:
    """Updates the output layer and the hidden biases, and finds the hidden layer's gradient."""
    head, gradient, squares = state.head[0], state.hidden * 0.0, 0.0
    # Errors that did not add up to 0 would push all the outputs one way, without end.
    whole = 0.0
    for seat in range(state.seats):
        whole += sample.target[seat]
    for nth in range(state.seats):
        target = sample.target[(sample.decider + nth) % state.seats]
        error = state.values[nth] - target / whole
        step = error * state.learning_rate
        gradient += head.output[nth] * error
        head.output[nth] -= state.hidden * step
        head.output_bias[nth] -= step
        squares += error * error
    state.hidden_gradient = gradient
    for unit in range(HIDDEN_SIZE):
        here = one(state, unit)
        here.hidden_gradient = here.hidden_gradient * (here.hidden > 0)
    head.hidden_bias -= state.hidden_gradient * state.learning_rate
    state.squared_errors += squares
    state.squared_gradients += squares * (1 + summed(state.hidden * state.hidden))


@kernel
def _backward_seat(state: SgdState, nth: int, features: Array[Short], width: int) -> None:
    """Updates one seat's hidden weights, and then the embeddings of its features."""
    sums, gradient = state.accumulators[nth], state.accumulator_gradient
    upper = state.hidden_gradient
    weights, first, step = state.head[0].hidden, nth * EMBEDDING_SIZE, upper * state.learning_rate
    gradient.low = gradient.high = reals(0)
    for unit in each(sums.low > 0.0):
        one(gradient, unit).low = summed(weights[first + unit] * upper)
        weights[first + unit] -= step * one(sums, unit).low
    for unit in each(sums.high > 0.0):
        one(gradient, unit).high = summed(weights[first + WIDTH + unit] * upper)
        weights[first + WIDTH + unit] -= step * one(sums, unit).high
    embeddings, row_rates, all_rates = state.embeddings, state.row_rates, 0.0
    low, high = gradient.low * state.learning_rate, gradient.high * state.learning_rate
    for feature in range(width):
        if features[feature] != NO_FEATURE:
            row, rate = embeddings[features[feature]], row_rates[features[feature]]
            row.low, row.high = row.low - low * rate, row.high - high * rate
            all_rates += rate
    sums.low, sums.high = maximum(sums.low, 0.0), maximum(sums.high, 0.0)
    size = _squared_length(sums)
    state.squared_activations += size
    state.squared_gradients += size * summed(upper * upper)
    state.squared_gradients += all_rates * _squared_length(gradient)


@kernel
def _squared_length(row: FloatEmbedding) -> float:
    parts = at(row, 0, Half)
    squares = parts[0] * parts[0]
    for part in range(1, EMBEDDING_SIZE // HIDDEN_SIZE):
        squares += parts[part] * parts[part]
    return summed(squares)


ENTRIES = (set_targets, descend)
