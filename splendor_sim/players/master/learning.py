"""The kernels that train the net: targets from finished games, and steps of gradient descent."""

from splendor_sim.games.state import MOST_SEATS
from splendor_sim.players.master.memory import NONE, Lesson, Notebook
from splendor_sim.players.master.net import (
    HIDDEN,
    NO_FEATURE,
    SUMS,
    Head,
    Inputs,
    exp,
    weighted,
)
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Layout, Pointer, Short, array, at, one
from splendor_sim.simd.values import WIDTH, Half, each, maximum, reals, summed

_SHRINK = 0.998
"""Draws a value towards a fair share at each move, so that a leader gains by finishing."""
_SHORT_BYTES = 2


class Results(Layout):
    seats: int
    trace: float
    """Lambda: how much of a target is what really happened, and not the next best guess."""
    shares: Pointer[float]
    """For each game, MOST_SEATS win shares. They are used up."""


class Student(Layout):
    embeddings: Pointer[Inputs]
    row_rates: Pointer[float]
    """How much faster than the head each row of embeddings learns."""
    head: Pointer[Head]
    seats: int
    rate: float
    steps: int
    lesson: int
    """The last one studied."""
    stride: int
    """From one lesson to the next. Neighbours are too alike to learn from one after another."""
    errors: float
    gradients: float
    input_sizes: float
    """These three are sums of squares over the steps."""
    inputs: Array[Inputs] = array(MOST_SEATS)
    hidden: Half
    hidden_error: Half
    input_error: Inputs
    guesses: Array[float] = array(MOST_SEATS)


@routine
def set_targets(notebook: Notebook, results: Results) -> None:
    """The lambda-return, worked out backwards, and cut at each move that explored."""
    fair = 1 / results.seats
    for number in range(notebook.count - 1, -1, -1):
        lesson = notebook.lessons[number]
        trace = 0.0 if lesson.explored else results.trace
        for seat in range(results.seats if lesson.game != NONE else 0):
            place = lesson.game * MOST_SEATS + seat
            best, later = lesson.target[seat], results.shares[place]
            lesson.target[seat] = later
            results.shares[place] = fair + _SHRINK * (trace * later + (1 - trace) * best - fair)


@routine
def study(notebook: Notebook, student: Student) -> None:
    number, width = student.lesson, notebook.width
    for _ in range(student.steps):
        number = (number + student.stride) % notebook.count
        features = at(notebook.features, number * student.seats * width * _SHORT_BYTES, Short)
        _guess(student, features, width)
        _correct_head(student, notebook.lessons[number])
        for nth in range(student.seats):
            _correct_seat(student, nth, at(features, nth * width * _SHORT_BYTES, Short), width)
    student.lesson = number


@kernel
def _guess(student: Student, features: Array[Short], width: int) -> None:
    """As `net.evaluate`, in floats and for one position."""
    embeddings, head = student.embeddings, student.head[0]
    hidden = head.hidden_bias
    for nth in range(student.seats):
        low = high = reals(0)
        for feature in range(nth * width, (nth + 1) * width):
            row = embeddings[features[feature]]
            low, high = low + row.low, high + row.high
        student.inputs[nth].low, student.inputs[nth].high = low, high
        hidden += weighted(student.inputs[nth], low > 0.0, high > 0.0, head, nth)
    student.hidden = active = maximum(hidden, 0.0)
    largest, total = -1e30, 0.0
    for nth in range(student.seats):
        student.guesses[nth] = summed(active * head.output[nth]) + head.output_bias[nth]
        largest = max(largest, student.guesses[nth])
    for nth in range(student.seats):
        student.guesses[nth] = exp(max(student.guesses[nth] - largest, -20.0))
        total += student.guesses[nth]
    for nth in range(student.seats):
        student.guesses[nth] /= total


@kernel
def _correct_head(student: Student, lesson: Lesson) -> None:
    """A step against the cross-entropy for the output layer, which passes its error back."""
    head, hidden_error, squares = student.head[0], student.hidden * 0.0, 0.0
    # Errors that did not add up to 0 would push all the outputs one way, without end.
    whole = 0.0
    for seat in range(student.seats):
        whole += lesson.target[seat]
    for nth in range(student.seats):
        target = lesson.target[(lesson.decider + nth) % student.seats]
        error = student.guesses[nth] - target / whole
        step = error * student.rate
        hidden_error += head.output[nth] * error
        head.output[nth] -= student.hidden * step
        head.output_bias[nth] -= step
        squares += error * error
    student.hidden_error = hidden_error
    for unit in range(HIDDEN):
        here = one(student, unit)
        here.hidden_error = here.hidden_error * (here.hidden > 0)
    head.hidden_bias -= student.hidden_error * student.rate
    student.errors += squares
    student.gradients += squares * (1 + summed(student.hidden * student.hidden))


@kernel
def _correct_seat(student: Student, nth: int, features: Array[Short], width: int) -> None:
    """Steps the hidden weights of one seat's inputs, then the embeddings of its features."""
    inputs, errors, hidden_error = student.inputs[nth], student.input_error, student.hidden_error
    weights, step = student.head[0].hidden, hidden_error * student.rate
    errors.low = errors.high = reals(0)
    for unit in each(inputs.low > 0.0):
        one(errors, unit).low = summed(weights[nth * SUMS + unit] * hidden_error)
        weights[nth * SUMS + unit] -= step * one(inputs, unit).low
    for unit in each(inputs.high > 0.0):
        one(errors, unit).high = summed(weights[nth * SUMS + WIDTH + unit] * hidden_error)
        weights[nth * SUMS + WIDTH + unit] -= step * one(inputs, unit).high
    embeddings, row_rates, all_rates = student.embeddings, student.row_rates, 0.0
    low, high = errors.low * student.rate, errors.high * student.rate
    for feature in range(width):
        if features[feature] != NO_FEATURE:
            row, rate = embeddings[features[feature]], row_rates[features[feature]]
            row.low, row.high = row.low - low * rate, row.high - high * rate
            all_rates += rate
    inputs.low, inputs.high = maximum(inputs.low, 0.0), maximum(inputs.high, 0.0)
    size = _squared_length(inputs)
    student.input_sizes += size
    student.gradients += size * summed(hidden_error * hidden_error)
    student.gradients += all_rates * _squared_length(errors)


@kernel
def _squared_length(row: Inputs) -> float:
    parts = at(row, 0, Half)
    squares = parts[0] * parts[0]
    for part in range(1, SUMS // HIDDEN):
        squares += parts[part] * parts[part]
    return summed(squares)


ENTRIES = (set_targets, study)
