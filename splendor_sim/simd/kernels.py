"""Marks the functions that are compiled. Importing a module of kernels does not import Numba."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

INLINED: dict[Callable[..., Any], bool] = {}
"""Every kernel, and whether it is copied into its callers."""
HOOKS: list[Callable[..., Any]] = []
SWITCHES: dict[Callable[..., Any], tuple[Callable[..., Any], ...]] = {}


def kernel(function: F) -> F:
    """Compiled for each set of argument types, so it serves any layout with the fields it uses."""
    INLINED[function] = True
    return function


def routine(function: F) -> F:
    """A kernel too large to copy into each of its callers."""
    INLINED[function] = False
    return function


def hook(function: F) -> F:
    """A kernel that each game supplies, under the same name."""
    HOOKS.append(function)
    return function


def switch(cases: Iterable[Callable[..., Any]]) -> Callable[..., Any]:
    """A kernel `(number, *arguments)` that calls the case with that number."""
    numbered = tuple(cases)

    def call(number: int, *arguments: Any) -> Any:
        return numbered[number](*arguments)

    SWITCHES[call] = numbered
    return call
