"""The values that tuning may try, and the optimiser that proposes them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from splendor_sim.errors import InputError, unknown
from splendor_sim.language.expressions import MAX_NUMBER
from splendor_sim.language.model import Parameter

Values = tuple[float, ...]

LEAST_REACH = 5
"""A parameter without a range may move by this much, or by twice its size if that is more."""
MOST_STEPS = 1000
"""With more steps than this, a range is searched as if it had none."""
LEAST_SPREAD_IN_STEPS = 0.4


@dataclass(frozen=True)
class Axis:
    """One parameter. Its values are the multiples of `step`, from `first` to `last` steps."""

    name: str
    start: float
    step: Decimal
    first: int
    last: int

    @property
    def low(self) -> float:
        return float(self.first * self.step)

    @property
    def high(self) -> float:
        return float(self.last * self.step)

    @property
    def unit(self) -> float:
        """The steps in one unit of the optimiser's space, in which no axis is very long."""
        return max((self.last - self.first) / MOST_STEPS, 1)

    def position(self, value: float) -> float:
        """Converts a parameter's value to the optimiser's coordinate."""
        steps = min(max(value / float(self.step), self.first), self.last)
        return (steps - self.first) / self.unit

    def value(self, position: float) -> float:
        """Converts the optimiser's coordinate to the nearest allowed value."""
        steps = min(max(self.first + round(position * self.unit), self.first), self.last)
        return float(steps * self.step)


def axes_of(parameters: Mapping[str, Parameter], only: Sequence[str], label: str) -> list[Axis]:
    """Makes an axis for each parameter that is free to move: all of them, or those of `only`."""
    if not parameters:
        raise InputError(
            f"{label} has no [parameters] to tune; give it some, as in "
            "weight = { value = 3, min = 0, max = 9 }, and use them in its rules"
        )
    for name in only:
        if name not in parameters:
            raise unknown("parameter", name, parameters, label)
    axes = [_axis(name, each) for name, each in parameters.items() if name in only or not only]
    free = [axis for axis in axes if axis.first < axis.last]
    if not free:
        raise InputError(
            f"{label}: min, max and step leave no choice of {', '.join(a.name for a in axes)}, "
            "so there is nothing to tune"
        )
    return free


def _axis(name: str, parameter: Parameter) -> Axis:
    value, low, high = parameter.value, parameter.min, parameter.max
    reach = max(2 * abs(value), LEAST_REACH, 2 * (parameter.step or 0))
    if low is None:
        low = max(min(value, value if high is None else high) - reach, -MAX_NUMBER)
    if high is None:
        high = min(max(value, low) + reach, MAX_NUMBER)
    # Without a step, values get the few decimals that split the range into thousands.
    finest = Decimal(10) ** (Decimal(high - low).adjusted() - 3)
    step = Decimal(str(parameter.step)) if parameter.step else finest
    step *= max(1, math.floor(finest / step / 10**9))
    first, last = math.ceil(Decimal(str(low)) / step), math.floor(Decimal(str(high)) / step)
    return Axis(name, value, step, first, last)


def population_for(dimensions: int) -> int:
    """Gives the candidates in a generation: twice CMA-ES's usual, since win rates are noisy."""
    return 8 + 2 * math.ceil(3 * math.log(dimensions))


class Optimiser:
    """CMA-ES with margin, which keeps trying the neighbours of a whole number."""

    def __init__(self, axes: Sequence[Axis], spread: float, seed: int) -> None:
        from cmaes import CMAwM

        self._axes = axes
        lengths = np.array([(axis.last - axis.first) / axis.unit for axis in axes])
        self._cma = CMAwM(
            mean=np.array([axis.position(axis.start) for axis in axes]),
            sigma=1.0,
            cov=np.diag(np.maximum(spread * lengths, LEAST_SPREAD_IN_STEPS) ** 2),
            bounds=np.stack([np.zeros(len(axes)), lengths], axis=1),
            steps=np.array([float(axis.unit == 1) for axis in axes]),
            seed=seed % 2**32,
            population_size=population_for(len(axes)),
            margin=min(0.5 / len(axes), 0.1),
        )
        self._asked: list[np.ndarray] = []
        self._means: list[np.ndarray] = []

    def ask(self) -> list[Values]:
        """Proposes the next generation's candidates."""
        pairs = [self._cma.ask() for _ in range(self._cma.population_size)]
        self._asked = [raw for _, raw in pairs]
        return [self._values(rounded) for rounded, _ in pairs]

    def tell(self, scores: Sequence[float]) -> None:
        """Takes the score of each candidate that was last proposed. Higher is better."""
        self._cma.tell([(raw, -score) for raw, score in zip(self._asked, scores, strict=True)])
        self._means.append(self._cma.mean.copy())

    def centre(self, generations: int) -> Values:
        """Gives the search's mean, averaged over its last generations to cancel noise."""
        return self._values(np.mean(self._means[-max(generations, 1) :], axis=0))

    def _values(self, positions: np.ndarray) -> Values:
        return tuple(axis.value(float(x)) for axis, x in zip(self._axes, positions, strict=True))
