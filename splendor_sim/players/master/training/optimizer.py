"""Holds the nets in floats, and runs the steps of `sgd.py` at the right learning rates.

Each layer's rate is set so that a step removes a given share of its sample's error. With fixed
rates, the steps grow with the weights until the training diverges. Within a layer, each unit's rate
is divided by the usual size of its gradient, as in RMSProp; otherwise a few units would take the
whole step and grow without end. Each row of the embeddings also has a factor of
1 / sqrt(its frequency), as AdaGrad would give it, so that rare rows learn.
"""

import copy
import functools
import itertools
import math
from concurrent.futures import Executor

import numpy as np

from splendor_sim.players.master.net.network import (
    EMBEDDING_SIZE,
    HIDDEN_SIZE,
    SCALE,
    Arrays,
    FloatEmbedding,
    Head,
    packed_head,
    rounded,
)
from splendor_sim.players.master.net.policy import POLICY_ROWS
from splendor_sim.players.master.net.transfer import packed_policy
from splendor_sim.players.master.net.weights import noise
from splendor_sim.players.master.training import sgd
from splendor_sim.players.master.training.replay_buffer import Experience
from splendor_sim.simd import library
from splendor_sim.simd.layout import Numbers, allocate

_MOST_SHARDS, _LARGEST_STEP = 4, 1.0
_SAMPLES_MEASURED = 2048
_SHARES = {"embeddings": 1.0, "hidden": 0.1, "output": 0.02}
"""Of the step size, for each layer. A larger share makes most hidden units die."""
_LEAST_SENSITIVITY = 1.0
_LEAST_GRADIENT = 0.01
"""Added to each unit's squared gradient, as a share of its layer's mean."""
_COUNTED_ONE_IN = 7
"""So many features are skipped for each that is counted."""
_MOST_ROW_RATE = 20
_LEAST_ACTIVITY = 0.003
"""A unit that is active in a smaller share of the samples counts as dead."""
_LARGEST_HIDDEN_WEIGHT = 50
_POLICY_RATE = 0.1
_TINY = 1e-9
_GOLDEN_SECTION = 0.381966


def training_library() -> library.Library:
    """The compiled kernels of `sgd.py`, which serve both games."""
    return library.load((sgd.__name__,), "the optimizer")


class Optimizer:
    """Improves a value net and a policy."""

    def __init__(self, arrays: Arrays) -> None:
        self._rows = allocate(FloatEmbedding, len(arrays["embeddings"]))
        self.embeddings = _floats(self._rows).reshape(-1, EMBEDDING_SIZE)
        self.embeddings[:] = arrays["embeddings"] / np.float32(SCALE)
        self._head, self._seats = packed_head(arrays), len(arrays["output"])
        self._hidden = self._head["hidden"].reshape(-1, EMBEDDING_SIZE, HIDDEN_SIZE)[: self._seats]
        self._policy = packed_policy(arrays)
        self._row_rates = np.ones(len(self.embeddings), np.float32)
        self._totals: list[tuple[int, Numbers]] = []

    def fit(self, experience: Experience, step_size: float, pool: Executor) -> None:
        """Takes a step on each sample, which removes about 0.3 * `step_size` of its error.

        The samples are split into shards, whatever the number of threads. Each is learned by a
        copy of the net in larger steps, and the copies are then averaged (local SGD).
        """
        count = len(experience.samples)
        policy = pool.submit(self._fit_policy, experience, step_size)
        counted = experience.features[::_COUNTED_ONE_IN]
        uses = (np.bincount(counted, minlength=len(self._row_rates)) + 1) * _COUNTED_ONE_IN
        self._row_rates[:] = np.minimum(np.sqrt(count * self._seats / uses), _MOST_ROW_RATE)
        shards = max(min(int(_LARGEST_STEP / step_size), _MOST_SHARDS), 1)
        rates = _rates(self._measure(experience), step_size * shards)
        ends = [count * nth // shards for nth in range(shards + 1)]
        learn = functools.partial(self._learned, experience, rates)
        copies = list(pool.map(learn, map(range, ends, ends[1:])))
        _floats(self._rows)[:] = sum(_floats(each._rows) for each in copies) / np.float32(shards)
        _floats(self._head)[:] = sum(_floats(each._head) for each in copies) / np.float32(shards)
        policy.result()

    def _learned(self, experience: Experience, rates: Numbers, steps: range) -> "Optimizer":
        """A copy with a value net of its own, after these steps."""
        shard = copy.copy(self)
        shard._rows, shard._head = allocate(FloatEmbedding, len(self._rows)), allocate(Head)
        _floats(shard._rows)[:], _floats(shard._head)[:] = _floats(self._rows), _floats(self._head)
        shard.descend(experience, rates, steps)
        return shard

    def _measure(self, experience: Experience) -> Numbers:
        """Returns the `Totals` of some samples, and changes no weight."""
        steps = range(min(len(experience.samples), _SAMPLES_MEASURED))
        totals = self.descend(experience, None, steps)
        self._totals.append((len(steps), totals))
        return totals

    def descend(self, experience: Experience, rates: Numbers | None, steps: range) -> Numbers:
        """Takes these steps of a pass through the samples. Without `Rates` it measures `Totals`."""
        state, buffer, count = allocate(sgd.SgdState), experience.buffer(), len(experience.samples)
        strides = itertools.count(round(count * _GOLDEN_SECTION))
        state["stride"] = next(stride for stride in strides if math.gcd(stride, count) == 1)
        state["embeddings"], state["head"] = self._rows.ctypes.data, self._head.ctypes.data
        state["seats"], state["first_step"], state["steps"] = self._seats, steps.start, len(steps)
        state["is_measuring"], state["rates"] = rates is None, 0 if rates is None else rates
        state["row_rates"] = self._row_rates.ctypes.data
        training_library().function("descend")(buffer.ctypes.data, state.ctypes.data)
        totals: Numbers = state["totals"]
        return totals

    def _fit_policy(self, experience: Experience, step_size: float) -> None:
        state, buffer = allocate(sgd.PolicyState), experience.buffer()
        state["rows"], state["rate"] = self._policy.ctypes.data, _POLICY_RATE * min(step_size, 0.3)
        training_library().function("descend_policy")(buffer.ctypes.data, state.ctypes.data)

    def _mean(self, field: str) -> Numbers:
        """A field of `Totals`, for one sample, over all that have been measured."""
        counts, totals = zip(*self._totals, strict=True)
        return np.asarray(sum(each[field][0] for each in totals) / sum(counts))

    def rescale(self) -> None:
        """Makes each unit's sums about 1 in size, which 16 bits hold well. No value changes."""
        sizes = np.sqrt(self._mean("sums") / self._seats)
        sizes = np.clip(sizes, 0.25, None).astype(np.float32)
        self.embeddings /= sizes
        self._hidden *= sizes[:, None]
        sizes = np.sqrt(self._mean("hidden_outputs") / (self._mean("hidden_active") + _TINY))
        # A hidden unit is only ever scaled down, or one that is seldom active would keep growing.
        least = np.maximum(np.abs(self._hidden).max(axis=(0, 1)) / _LARGEST_HIDDEN_WEIGHT, 1)
        sizes, output = np.maximum(sizes, least).astype(np.float32), self._head["output"][0]
        self._hidden /= sizes
        self._head["hidden_bias"] /= sizes
        # The softmax sees only the differences between the seats' outputs.
        output[: self._seats] -= sum(output[: self._seats]) / np.float32(self._seats)
        output *= sizes

    def revive(self, seed: int) -> None:
        """Starts dead units afresh (ReDo, by Sokar and others), or half of them would stay idle.

        Each gets random inputs and no outputs, so the values hardly change.
        """
        is_dead = self._mean("active") / self._seats < _LEAST_ACTIVITY
        is_common = self._row_rates < _MOST_ROW_RATE
        fresh = 0.3 * noise(seed, 0, (len(is_common), int(is_dead.sum()))) * is_common[:, None]
        self.embeddings[:, is_dead], self._hidden[:, is_dead] = fresh, 0
        spread = math.fsum(np.abs(self._hidden).ravel()) / (
            int(np.count_nonzero(self._hidden)) or 1
        )
        is_idle = self._mean("hidden_active") < _LEAST_ACTIVITY
        fresh = 2 * spread * noise(seed, 1, (*self._hidden.shape[:2], int(is_idle.sum())))
        self._hidden[..., is_idle] = fresh * ~is_dead[:, None]
        self._head["hidden_bias"][0, is_idle] = self._head["output"][0][:, is_idle] = 0

    def arrays(self) -> Arrays:
        """The nets as they are played and stored, with embeddings rounded to whole numbers."""
        head, seats, policy = self._head[0], self._seats, self._policy["units"]
        return {
            "embeddings": rounded(self.embeddings * SCALE),
            "hidden": self._hidden.copy(),
            "hidden_bias": head["hidden_bias"].copy(),
            "output": head["output"][:seats].copy(),
            "output_bias": head["output_bias"][:seats].copy(),
            "policy_embeddings": rounded(policy[:POLICY_ROWS] * SCALE),
            "policy_output": policy[POLICY_ROWS].copy(),
        }


def _rates(totals: Numbers, step_size: float) -> Numbers:
    """Returns the `Rates` at which each layer's step removes its share of a sample's error."""
    errors, rates = float(totals["errors"][0]) + _TINY, allocate(sgd.Rates)
    for layer, share in _SHARES.items():
        squares = np.ravel(totals["gradients"][layer]).astype(np.float64) + _TINY
        factors = 1 / np.sqrt(squares * len(squares) / math.fsum(squares) + _LEAST_GRADIENT)
        sensitivity = max(math.fsum(factors * squares) / errors, _LEAST_SENSITIVITY)
        rates[layer] = factors * (step_size * share / sensitivity)
    return rates


def _floats(instances: Numbers) -> Numbers:
    return instances.view(np.float32)
