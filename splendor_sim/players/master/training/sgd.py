"""The kernels of stochastic gradient descent, which learn from one sample at a time.

The value net's loss is the cross-entropy between its values and a sample's target. The policy's is
that between its softmax and a softmax of the value net's ratings.
"""

from splendor_sim.games.state import MOST_OPTIONS, MOST_SEATS
from splendor_sim.players.master.net.network import (
    EMBEDDING_SIZE,
    NO_FEATURE,
    FloatEmbedding,
    Head,
    exp,
    hidden_input,
)
from splendor_sim.players.master.net.policy import FEATURES, POLICY_ROWS, PolicyRow, summed_rows
from splendor_sim.players.master.training.replay_buffer import (
    PolicySample,
    ReplayBuffer,
    Sample,
    set_targets,
)
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Layout, Pointer, array, at, one
from splendor_sim.simd.values import Half, Reals, each, maximum, minimum, reals, summed

_TEMPERATURE = 0.06
"""The policy's target is a softmax of values over this, times the variance of the best."""
_LEAST_VARIANCE = 0.02


class Rates(Layout):
    """The learning rate of each unit's incoming weights, by layer."""

    embeddings: Reals
    hidden: Half
    output: float


class Totals(Layout):
    """Sums over some steps: how often each unit was active, and the squares of the rest."""

    active: Reals
    hidden_active: Half
    sums: Reals
    hidden_outputs: Half
    errors: float
    gradients: Rates
    """For each unit, the length of the gradient of its incoming weights."""


class SgdState(Layout):
    """The value net in floats, the settings for some steps, and their scratch space."""

    embeddings: Pointer[FloatEmbedding]
    head: Pointer[Head]
    seats: int
    first_step: int
    steps: int
    stride: int
    """From one sample to the next. It shuffles them, as neighbours are too alike."""
    rates: Rates
    row_rates: Pointer[float]
    """For each row of the embeddings, a factor on their rate."""
    is_measuring: int
    totals: Totals
    accumulators: Array[FloatEmbedding] = array(MOST_SEATS)
    hidden: Half
    values: Array[float] = array(MOST_SEATS)
    hidden_gradient: Half
    accumulator_gradient: FloatEmbedding


class PolicyState(Layout):
    """The policy in floats, its learning rate, and scratch space for one decision."""

    rows: Pointer[PolicyRow]
    rate: float
    units: Array[Half] = array(MOST_OPTIONS)
    guesses: Array[float] = array(MOST_OPTIONS)
    targets: Array[float] = array(MOST_OPTIONS)


@routine
def descend(buffer: ReplayBuffer, state: SgdState) -> None:
    """Takes `state.steps` steps: for each, a forward pass and a backward pass on one sample."""
    for step in range(state.first_step, state.first_step + state.steps):
        sample = buffer.samples[step * state.stride % buffer.count]
        _forward(state, buffer, sample)
        _backward_output(state, sample)
        first = sample.first
        for nth in range(state.seats):
            _backward_seat(state, nth, buffer, first, first + sample.counts[nth])
            first += sample.counts[nth]


@kernel
def _forward(state: SgdState, buffer: ReplayBuffer, sample: Sample) -> None:
    """Computes the values of one position in floats, and keeps each layer's activations."""
    embeddings, features, head, first = (
        state.embeddings,
        buffer.features,
        state.head[0],
        sample.first,
    )
    hidden = head.hidden_bias
    for nth in range(state.seats):
        sums = reals(0)
        for feature in range(first, first + sample.counts[nth]):
            sums += embeddings[features[feature]].units
        state.accumulators[nth].units = sums
        hidden += hidden_input(state.accumulators[nth], sums > 0.0, head, nth)
        first += sample.counts[nth]
    state.hidden = active = maximum(hidden, 0.0)
    for nth in range(state.seats):
        state.values[nth] = summed(active * head.output[nth]) + head.output_bias[nth]
    _softmax(state.values, state.seats)


@kernel
def _softmax(logits: Array[float], count: int) -> None:
    largest, total = -1e30, 0.0
    for nth in range(count):
        largest = max(largest, logits[nth])
    for nth in range(count):
        logits[nth] = exp(max(logits[nth] - largest, -20.0))
        total += logits[nth]
    for nth in range(count):
        logits[nth] /= total


@kernel
def _backward_output(state: SgdState, sample: Sample) -> None:
    """Updates the output layer and the hidden biases, and finds the hidden layer's gradient."""
    head, rates, gradient, squares = state.head[0], state.rates, state.hidden * 0.0, 0.0
    # Errors that did not add up to 0 would push all the outputs one way, without end.
    whole = 0.0
    for seat in range(state.seats):
        whole += sample.target[seat]
    for nth in range(state.seats):
        error = state.values[nth] - sample.target[(sample.decider + nth) % state.seats] / whole
        gradient += head.output[nth] * error
        head.output[nth] -= state.hidden * (rates.output * error)
        head.output_bias[nth] -= rates.output * error
        squares += error * error
    state.hidden_gradient = gradient * _slope(state.hidden)
    head.hidden_bias -= state.hidden_gradient * rates.hidden
    if state.is_measuring:
        state.totals.errors += squares
        state.totals.gradients.output += squares * (1 + summed(state.hidden * state.hidden))
        state.totals.gradients.hidden += state.hidden_gradient * state.hidden_gradient
        state.totals.hidden_outputs += state.hidden * state.hidden
        state.totals.hidden_active += _slope(state.hidden)


@kernel
def _slope(outputs: Half) -> Half:
    """The slope of a ReLU that gave these outputs: 1 where they are above 0, and else 0."""
    return minimum(outputs * 1e30, 1.0)


@kernel
def _backward_seat(state: SgdState, nth: int, buffer: ReplayBuffer, first: int, end: int) -> None:
    """Updates one seat's hidden weights, and then the embeddings of its features."""
    sums, rates, upper = state.accumulators[nth], state.rates, state.hidden_gradient
    weights, start, step = state.head[0].hidden, nth * EMBEDDING_SIZE, upper * rates.hidden
    gradient = state.accumulator_gradient
    gradient.units = reals(0)
    for unit in each(sums.units > 0.0):
        one(gradient, unit).units = summed(weights[start + unit] * upper)
        weights[start + unit] -= step * one(sums, unit).units
    embeddings, features, row_rates, all_rates = (
        state.embeddings,
        buffer.features,
        state.row_rates,
        0.0,
    )
    change = gradient.units * rates.embeddings
    for feature in range(first, end):
        rate = row_rates[features[feature]]
        embeddings[features[feature]].units -= change * rate
        all_rates += rate
    if state.is_measuring:
        state.totals.active += reals(sums.units > 0.0)
        state.totals.sums += sums.units * sums.units
        sums.units = maximum(sums.units, 0.0)
        state.totals.gradients.hidden += upper * upper * _squared_length(sums)
        state.totals.gradients.embeddings += gradient.units * gradient.units * all_rates


@kernel
def _squared_length(row: FloatEmbedding) -> float:
    halves = at(row, 0, Half)
    return summed(halves[0] * halves[0] + halves[1] * halves[1])


@routine
def descend_policy(buffer: ReplayBuffer, state: PolicyState) -> None:
    """Takes a step on each decision of the buffer."""
    first, samples, output = 0, buffer.policy_samples, state.rows[POLICY_ROWS]
    while first < buffer.policy_count:
        count, best = samples[first].options, 0.0
        position = summed_rows(state.rows, samples[first].features)
        for nth in range(count):
            option = samples[first + 1 + nth]
            state.units[nth] = maximum(position + summed_rows(state.rows, option.features), 0.0)
            state.guesses[nth] = summed(state.units[nth] * output.units)
            best = max(best, option.value)
        for nth in range(count):
            spread = _TEMPERATURE * (best * (1 - best) + _LEAST_VARIANCE)
            state.targets[nth] = samples[first + 1 + nth].value / spread
        _softmax(state.guesses, count)
        _softmax(state.targets, count)
        of_position = of_output = position * 0.0
        for nth in range(count):
            step = (state.guesses[nth] - state.targets[nth]) * state.rate
            of_units = _slope(state.units[nth]) * output.units * step
            _move_rows(state, samples[first + 1 + nth], of_units)
            of_position, of_output = of_position + of_units, of_output + state.units[nth] * step
        _move_rows(state, samples[first], of_position)
        output.units -= of_output * 0.1
        first += 1 + count


@kernel
def _move_rows(state: PolicyState, sample: PolicySample, step: Half) -> None:
    for nth in range(FEATURES):
        if sample.features[nth] != NO_FEATURE:
            state.rows[sample.features[nth]].units -= step


ENTRIES = (set_targets, descend, descend_policy)
