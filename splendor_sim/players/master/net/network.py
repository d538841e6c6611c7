"""The value net, which turns each seat's features into each seat's chance of winning.

    embeddings   (features, 128)    A feature is the number of a row. A seat's rows are added up.
    hidden       (seats, 128, 32)   All the seats' sums, after a ReLU, feed one layer of 32 units.
    output       (seats, 32)        After another ReLU, one logit for each seat, and a softmax.

In the last two, seats are counted from the decider: the one who makes the next choice. As in
Stockfish's NNUE, the sums are whole numbers, and are updated from one position to the next and not
made afresh. Floats are only added, multiplied and divided, in a fixed order, so every processor
gets the same result.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from splendor_sim.games.state import MOST_SEATS
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Layout, Numbers, Pointer, allocate, array, one
from splendor_sim.simd.values import (
    WIDTH,
    Half,
    Lanes,
    Reals,
    Wide,
    Words,
    each,
    masked,
    maximum,
    previous,
    reals,
    small,
    summed,
    where,
    wide,
    words,
)

EMBEDDING_SIZE = 2 * WIDTH
HIDDEN_SIZE = WIDTH // 2
SCALE = 1024
"""An embedding is stored as a whole number of 1/1024ths."""
MOST_FEATURES = 128
NO_FEATURE = 0
"""The row that stands for an absent feature. It is all zeros."""
Number = TypeVar("Number", float, Reals)
Arrays = Mapping[str, Numbers]
"""A net's weights, by the names and in the shapes above, with `hidden_bias` and `output_bias`."""


class Embedding(Layout):
    """One row of the embeddings, as two vectors."""

    low: Wide
    high: Wide


class FloatEmbedding(Layout):
    """A row of the embeddings, or a sum of rows, in floats."""

    low: Reals
    high: Reals


class Head(Layout):
    """The weights of the layers after the embeddings."""

    hidden: Array[Half] = array(MOST_SEATS * EMBEDDING_SIZE)
    hidden_bias: Half
    output: Array[Half] = array(MOST_SEATS)
    output_bias: Array[float] = array(MOST_SEATS)


class FeatureList(Layout):
    """One seat's features, for a different position in each lane."""

    count: int
    rows: Array[Wide] = array(MOST_FEATURES)
    changed: Array[Words] = array(MOST_FEATURES // 32)
    """A bit for each feature that differs from the lane before."""


class Net(Layout):
    """A net at work on up to 64 positions: its weights, inputs, activations and results."""

    embeddings: Pointer[Embedding]
    head: Pointer[Head]
    """Its hidden weights are divided by SCALE."""
    score_scale: float
    """Below 1 where the target is further than the net has learned; see `features.score`."""
    features: Array[FeatureList] = array(MOST_SEATS)
    decider: Lanes
    accumulator: FloatEmbedding
    hidden: Array[Half] = array(WIDTH)
    logits: Array[Reals] = array(MOST_SEATS)
    """From the decider on."""
    values: Array[Reals] = array(MOST_SEATS)
    """The result: each seat's chance of winning, from seat 0 on."""


@dataclass(frozen=True)
class PackedNet:
    """Weights laid out for `Net`. They are only read, so threads share them."""

    embeddings: Numbers
    head: Numbers
    score_scale: float

    @classmethod
    def of(cls, arrays: Arrays, score_scale: float) -> "PackedNet":
        embeddings, head = allocate(Embedding, len(arrays["embeddings"])), packed_head(arrays)
        embeddings.view(np.int16)[:] = arrays["embeddings"].ravel()
        head["hidden"] /= SCALE
        return cls(embeddings, head, score_scale)


def rounded(embeddings: Numbers) -> Numbers:
    """Rounds embeddings, given in 1/1024ths, to the 16 bits in which they are stored."""
    limit = np.iinfo(np.int16).max
    whole: Numbers = np.rint(embeddings).clip(-limit, limit).astype(np.int16)
    return whole


def packed_head(arrays: Arrays) -> Numbers:
    """Copies the layers after the embeddings into a new `Head`."""
    head, seats = allocate(Head), len(arrays["output"])
    head["hidden"][0, : seats * EMBEDDING_SIZE] = arrays["hidden"].reshape(-1, HIDDEN_SIZE)
    head["hidden_bias"] = arrays["hidden_bias"]
    head["output"][0, :seats] = arrays["output"]
    head["output_bias"][0, :seats] = arrays["output_bias"]
    return head


@kernel
def exp(power: Number) -> Number:
    """Approximates e ** power, from -60 to 0. A library's `exp` differs between machines."""
    step = power * (1 / 64)
    result = 1.0 + step + step * step * 0.5
    for _ in range(6):
        result = result * result
    return result


@routine
def evaluate(net: Net, seats: int, lanes: int) -> None:
    """The forward pass. Fills `net.values` in the first lanes, from `features` and `decider`."""
    head = net.head[0]
    for lane in range(lanes):
        net.hidden[lane] = head.hidden_bias
    for seat in range(seats):
        _mark_changes(net.features[seat])
        _feed_hidden_layer(net, seat, seats, lanes)
    for lane in range(lanes):
        active = maximum(net.hidden[lane], 0.0)
        for nth in range(seats):
            one(net.logits, lane)[nth] = summed(active * head.output[nth]) + head.output_bias[nth]
    _softmax(net, seats)


@kernel
def _mark_changes(features: FeatureList) -> None:
    for word in range((features.count + 31) // 32):
        bits = words(0)
        for byte in range(4):
            eight, first = small(0), word * 32 + byte * 8
            for bit in range(8):
                row = features.rows[first + bit]
                eight |= masked(row != previous(row), small(1 << bit))
            bits |= (words(eight) & 0xFF) * (1 << 8 * byte)
        features.changed[word] = bits


@kernel
def _feed_hidden_layer(net: Net, seat: int, seats: int, lanes: int) -> None:
    """Adds one seat's part to each lane's hidden layer.

    Neighbouring lanes hold similar positions, so only the rows that differ are added again.
    """
    features, embeddings, head = net.features[seat], net.embeddings, net.head[0]
    count = features.count
    low = high = wide(0)
    for feature in range(count):
        row = embeddings[one(features, 0).rows[feature]]
        low, high = low + row.low, high + row.high
    fed, fed_as = head.hidden_bias, -1
    for lane in range(lanes):
        here, before = one(features, lane), one(features, lane - 1)
        for first in range(0, count, 64):
            changed = here.changed[first // 32] | here.changed[first // 32 + 1] << 32
            fed_as = -1 if changed else fed_as
            for bit in each(changed):
                new, old = embeddings[here.rows[first + bit]], embeddings[before.rows[first + bit]]
                low, high = low + (new.low - old.low), high + (new.high - old.high)
        nth = seat - one(net, lane).decider
        nth += seats if nth < 0 else 0
        if nth != fed_as:
            net.accumulator.low, net.accumulator.high = reals(low), reals(high)
            fed, fed_as = hidden_input(net.accumulator, low > 0, high > 0, head, nth), nth
        net.hidden[lane] += fed


@kernel
def hidden_input(sums: FloatEmbedding, low: Lanes, high: Lanes, head: Head, nth: int) -> Half:
    """Multiplies the nth seat's positive sums, which the two masks mark, by its hidden weights."""
    from_low = from_high = head.hidden_bias * 0.0
    for unit in each(low):
        from_low += one(sums, unit).low * head.hidden[nth * EMBEDDING_SIZE + unit]
    for unit in each(high):
        from_high += one(sums, unit).high * head.hidden[nth * EMBEDDING_SIZE + WIDTH + unit]
    return from_low + from_high


@kernel
def _softmax(net: Net, seats: int) -> None:
    """Turns the logits into chances that add up to 1, and puts them in the order of the seats."""
    largest, total = net.logits[0], reals(0)
    for nth in range(1, seats):
        largest = maximum(largest, net.logits[nth])
    for nth in range(seats):
        net.logits[nth] = exp(maximum(net.logits[nth] - largest, -20.0))
        total += net.logits[nth]
    for seat in range(seats):
        share = reals(0)
        for nth in range(seats):
            share = where(net.decider == (seat - nth + seats) % seats, net.logits[nth], share)
        net.values[seat] = share / total
