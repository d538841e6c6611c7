"""The value net, which turns each seat's features into each seat's chance of winning.

    embeddings   (features, 64)     A feature is the number of a row. A seat's rows are added up.
    hidden       (seats, 64, 32)    All the seats' sums, after a ReLU, feed one layer of 32 units.
    output       (seats, 32)        After another ReLU, one logit for each seat, and a softmax.

In the last two, seats are counted from the decider: the one who makes the next choice. As in
Stockfish's NNUE, the sums are whole numbers, and are updated from one position to the next and not
made afresh. Floats are only added, multiplied and divided, in a fixed order, so every processor
gets the same result. In format 1 the embeddings are 128 wide, and are taken as two banks of 64.
"""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from splendor_sim.games.state import MOST_SEATS
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import (
    Array,
    Layout,
    Numbers,
    Pointer,
    Short,
    allocate,
    array,
    beyond,
    one,
)
from splendor_sim.simd.values import (
    WIDTH,
    Half,
    Lanes,
    Mask,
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

EMBEDDING_SIZE = WIDTH
MOST_BANKS = 2
HIDDEN_SIZE = WIDTH // 2
SCALE = 1024
"""An embedding is stored as a whole number of 1/1024ths."""
MOST_FEATURES = 192
MOST_RULE_FEATURES = 24
NO_FEATURE = 0
"""The row that stands for an absent feature. It is all zeros."""
_ROW_BYTES = 2 * EMBEDDING_SIZE
Number = TypeVar("Number", float, Reals)
Arrays = Mapping[str, Numbers]
"""A net's weights, by the names and in the shapes above, with `hidden_bias` and `output_bias`.
Since format 2 they include those of `policy.py`."""


class Embedding(Layout):
    """One row of the embeddings, or a sum of rows."""

    units: Wide


class FloatEmbedding(Layout):
    """A row of the embeddings, or a sum of rows, in floats."""

    units: Reals


class Head(Layout):
    """The weights of the layers after the embeddings."""

    hidden: Array[Half] = array(MOST_SEATS * MOST_BANKS * EMBEDDING_SIZE)
    hidden_bias: Half
    output: Array[Half] = array(MOST_SEATS)
    output_bias: Array[float] = array(MOST_SEATS)


class FeatureList(Layout):
    """Some features, for a different position in each lane."""

    count: int
    rows: Array[Wide] = array(MOST_FEATURES)


class SeatFeatures(FeatureList):
    changed: Array[Words] = array(MOST_FEATURES // 32)
    """A bit for each feature that differs from the lane before."""
    changes: Lanes
    """How many do. Unsigned."""


class Net(Layout):
    """A net at work on up to 64 positions: its weights, inputs, activations and results."""

    embeddings: Pointer[Embedding]
    banks: int
    bank_size: int
    """The banks of the embeddings lie one after another, with so many rows each."""
    head: Pointer[Head]
    """Its hidden weights are divided by SCALE."""
    format: int
    """That of the weights. Format 1 has fewer features."""
    near: int
    score_scale: float
    """With `near`, how a long race is shortened; see `features.score`."""
    rule_count: int
    rules: Array[Short] = array(MOST_RULE_FEATURES)
    """A feature for each house rule that is not as printed."""
    features: Array[SeatFeatures] = array(MOST_SEATS)
    decider: Lanes
    sums: Array[Embedding] = array(WIDTH)
    accumulator: FloatEmbedding
    from_seat: Array[Half] = array(WIDTH)
    hidden: Array[Half] = array(WIDTH)
    logits: Array[Reals] = array(MOST_SEATS)
    """From the decider on."""
    values: Array[Reals] = array(MOST_SEATS)
    """The result: each seat's chance of winning, from seat 0 on."""


def rounded(embeddings: Numbers) -> Numbers:
    """Rounds embeddings, given in 1/1024ths, to the 16 bits in which they are stored."""
    limit = np.iinfo(np.int16).max
    whole: Numbers = np.rint(embeddings).clip(-limit, limit).astype(np.int16)
    return whole


def packed_head(arrays: Arrays) -> Numbers:
    """Copies the layers after the embeddings into a new `Head`."""
    head, seats = allocate(Head), len(arrays["output"])
    hidden = arrays["hidden"].reshape(-1, HIDDEN_SIZE)
    head["hidden"][0, : len(hidden)] = hidden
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
        for bank in range(net.banks):
            _add_up_rows(net, seat, bank, lanes)
            _feed_hidden_layer(net, seat, bank, seats, lanes)
        for lane in range(lanes):
            net.hidden[lane] += net.from_seat[lane]
    for lane in range(lanes):
        active = maximum(net.hidden[lane], 0.0)
        for nth in range(seats):
            one(net.logits, lane)[nth] = summed(active * head.output[nth]) + head.output_bias[nth]
    _softmax(net, seats)


@kernel
def _mark_changes(features: SeatFeatures) -> None:
    changes = small(0)
    for word in range((features.count + 31) // 32):
        bits = words(0)
        for byte in range(4):
            eight, first = small(0), word * 32 + byte * 8
            for bit in range(8):
                differs = features.rows[first + bit] != previous(features.rows[first + bit])
                eight |= masked(differs, small(1 << bit))
                changes += differs
            bits |= (words(eight) & 0xFF) * (1 << 8 * byte)
        features.changed[word] = bits
    features.changes = changes


@kernel
def _add_up_rows(net: Net, seat: int, bank: int, lanes: int) -> None:
    """Fills `net.sums` for one seat.

    Where a lane holds a position like that of the lane before, only the rows that differ are
    added again.
    """
    features, count, sums = net.features[seat], net.features[seat].count, wide(0)
    embeddings = beyond(net.embeddings, bank * net.bank_size * _ROW_BYTES)
    for lane in range(lanes):
        here, before = one(features, lane), one(features, lane - 1)
        changes = here.changes & 0xFF if lane else count
        if 2 * changes >= count:
            sums = wide(0)
            for feature in range(count):
                sums += embeddings[here.rows[feature]].units
        for first in range(0, count if 2 * changes < count else 0, 64):
            for bit in each(here.changed[first // 32] | here.changed[first // 32 + 1] << 32):
                new, old = embeddings[here.rows[first + bit]], embeddings[before.rows[first + bit]]
                sums += new.units - old.units
        net.sums[lane].units = sums


@kernel
def _feed_hidden_layer(net: Net, seat: int, bank: int, seats: int, lanes: int) -> None:
    """Works out, in `net.from_seat`, what one seat's sums add to each lane's hidden layer."""
    head = net.head[0]
    fed, fed_as = head.hidden_bias, -1
    for lane in range(lanes):
        nth, sums = seat - one(net, lane).decider, net.sums[lane].units
        nth += seats if nth < 0 else 0
        if nth != fed_as or one(net.features[seat], lane).changes:
            net.accumulator.units = reals(sums)
            fed, fed_as = hidden_input(net.accumulator, sums > 0, head, nth * net.banks + bank), nth
        net.from_seat[lane] = net.from_seat[lane] + fed if bank else fed


@kernel
def hidden_input(sums: FloatEmbedding, is_positive: Mask, head: Head, nth: int) -> Half:
    """Multiplies the positive sums by the nth block of the hidden weights."""
    total = head.hidden_bias * 0.0
    for unit in each(is_positive):
        total += one(sums, unit).units * head.hidden[nth * EMBEDDING_SIZE + unit]
    return total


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
