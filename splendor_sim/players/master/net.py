"""The value net. It gives each seat's chance of winning from a list of features for each seat.

A feature is the number of a row of `embeddings`. A seat's rows are added up, in whole numbers. The
positive sums of all the seats, from the one who decides next on, feed a layer of 32 units, and
that feeds one output for each seat. Floats are only added, multiplied and divided, in a fixed
order, so every processor gets the same result.
"""

from typing import TypeVar

from splendor_sim.games.state import MOST_SEATS
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Layout, Pointer, array, one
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

SUMS = 2 * WIDTH
HIDDEN = WIDTH // 2
SCALE = 1024
"""An embedding is stored as a whole number of 1/1024ths."""
MOST_FEATURES = 128
NO_FEATURE = 0
"""This row is all zeros."""
Number = TypeVar("Number", float, Reals)


class Embedding(Layout):
    low: Wide
    high: Wide


class Inputs(Layout):
    """A row of `SUMS` floats."""

    low: Reals
    high: Reals


class Head(Layout):
    """The layers after the embeddings."""

    hidden: Array[Half] = array(MOST_SEATS * SUMS)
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
    embeddings: Pointer[Embedding]
    head: Pointer[Head]
    """Its hidden weights are divided by SCALE."""
    features: Array[FeatureList] = array(MOST_SEATS)
    decider: Lanes
    inputs: Inputs
    hidden: Array[Half] = array(WIDTH)
    outputs: Array[Reals] = array(MOST_SEATS)
    """From the decider on."""
    shares: Array[Reals] = array(MOST_SEATS)
    """The result, by seat."""


@kernel
def exp(power: Number) -> Number:
    """Close to e ** power, from -60 to 0. A library's `exp` differs between machines."""
    step = power * (1 / 64)
    result = 1.0 + step + step * step * 0.5
    for _ in range(6):
        result = result * result
    return result


@routine
def evaluate(net: Net, seats: int, lanes: int) -> None:
    """Fills `net.shares` in the first lanes, from `net.features` and `net.decider`."""
    head = net.head[0]
    for lane in range(lanes):
        net.hidden[lane] = head.hidden_bias
    for seat in range(seats):
        _mark_changes(net.features[seat])
        _feed_hidden_layer(net, seat, seats, lanes)
    for lane in range(lanes):
        active = maximum(net.hidden[lane], 0.0)
        for nth in range(seats):
            one(net.outputs, lane)[nth] = summed(active * head.output[nth]) + head.output_bias[nth]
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
    """Neighbouring lanes hold similar positions, so only the rows that differ are added again."""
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
            net.inputs.low, net.inputs.high = reals(low), reals(high)
            fed, fed_as = weighted(net.inputs, low > 0, high > 0, head, nth), nth
        net.hidden[lane] += fed


@kernel
def weighted(inputs: Inputs, low: Lanes, high: Lanes, head: Head, nth: int) -> Half:
    """What the nth seat's positive inputs, which the masks mark, add to the hidden layer."""
    from_low = from_high = head.hidden_bias * 0.0
    for unit in each(low):
        from_low += one(inputs, unit).low * head.hidden[nth * SUMS + unit]
    for unit in each(high):
        from_high += one(inputs, unit).high * head.hidden[nth * SUMS + WIDTH + unit]
    return from_low + from_high


@kernel
def _softmax(net: Net, seats: int) -> None:
    largest, total = net.outputs[0], reals(0)
    for nth in range(1, seats):
        largest = maximum(largest, net.outputs[nth])
    for nth in range(seats):
        net.outputs[nth] = exp(maximum(net.outputs[nth] - largest, -20.0))
        total += net.outputs[nth]
    for seat in range(seats):
        share = reals(0)
        for nth in range(seats):
            share = where(net.decider == (seat - nth + seats) % seats, net.outputs[nth], share)
        net.shares[seat] = share / total
