"""What the arguments of the studies have in common."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from splendor_sim.strategies.loading import load_strategies
from splendor_sim.strategies.model import Strategy

Spec = str | os.PathLike[str] | Strategy


def as_list(given: object, default: Sequence[Any]) -> list[Any]:
    """One thing or several, or the default for none."""
    if given is not None and (isinstance(given, str) or not isinstance(given, Iterable)):
        return [given]
    return list(given or ()) or list(default)


def yardstick(game: str) -> Strategy:
    """The opponent when none is named."""
    return load_strategies(["greedy"], game)[1][0]
