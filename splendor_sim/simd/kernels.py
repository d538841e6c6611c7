"""Marks the functions that are compiled. Importing a module of kernels does not import Numba."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

INLINED: dict[Callable[..., Any], bool] = {}
"""Every kernel, and whether it is copied into its callers."""
HOOKS: list[Callable[..., Any]] = []
SWITCHES: dict[Callable[..., Any], tuple[Callable[..., Any], ...]] = {}


def kernel(function: F) -> F:
    """Marks a function that is compiled, and copied into its callers.

    It is compiled for each set of argument types, so it serves any layout with the fields it uses.
    """
    INLINED[function] = True
    return function


def routine(function: F) -> F:
    """Marks a kernel that is called, since it is too large to copy into each of its callers."""
    INLINED[function] = False
    return function


def hook(function: F) -> F:
    """Marks a kernel that a game may replace with its own of the same name.

    Its body is what runs otherwise. Every game must replace a hook that has only a docstring.
    """
    HOOKS.append(function)
    return function


def switch(cases: Iterable[Callable[..., Any]]) -> Callable[..., Any]:
    """Makes a kernel `(number, *arguments)` that calls the case with that number."""
    numbered = tuple(cases)

    def call(number: int, *arguments: Any) -> Any:
        return numbered[number](*arguments)

    SWITCHES[call] = numbered
    return call
