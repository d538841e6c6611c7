"""Checks the arguments of a public function against the types in its signature."""

import inspect
import numbers
import os
from collections import abc
from collections.abc import Callable
from functools import wraps
from types import UnionType
from typing import IO, Any, ParamSpec, TypeVar, Union, Unpack, get_args, get_origin

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.values import shown

PathName = str | os.PathLike[str]

DEFAULTS = {"seed": 0, "progress": False, "against": ()}
"""Every other shared option is None by default."""

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_IN_WORDS = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "text",
    os.PathLike: "a path",
    abc.Callable: "a bot",
    abc.Mapping: "a dict",
    abc.Sequence: "a list",
    abc.Iterable: "a list",
}
_LISTS = (abc.Sequence, abc.Iterable)


def public(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Spells out `**options` for `help`, fills in their defaults, and refuses wrong arguments."""
    signature = inspect.signature(function)
    parameters = [each for given in signature.parameters.values() for each in _spelt_out(given)]
    signature = signature.replace(parameters=parameters)

    @wraps(function)
    def checked(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        place = f"{function.__name__}()"
        for name in options.keys() - signature.parameters.keys():
            raise TypeError(str(unknown("keyword", name, signature.parameters, place)))
        try:
            bound = signature.bind(*arguments, **options)
        except TypeError as error:
            raise TypeError(f"{place}: {error}") from None
        for name, value in bound.arguments.items():
            bound.arguments[name] = _checked(name, value, signature.parameters[name].annotation)
        bound.apply_defaults()
        return function(*bound.args, **bound.kwargs)

    checked.__signature__ = signature  # type: ignore[attr-defined]
    return checked


def _spelt_out(given: inspect.Parameter) -> list[inspect.Parameter]:
    if get_origin(given.annotation) is not Unpack:
        return [given]
    return [
        inspect.Parameter(name, given.KEYWORD_ONLY, default=DEFAULTS.get(name), annotation=hint)
        for name, hint in get_args(given.annotation)[0].__annotations__.items()
    ]


def _checked(name: str, value: Any, hint: Any) -> Any:
    """The value, with a number such as `1e6` or NumPy's 2 made a plain int where one is wanted."""
    kinds = _alternatives(hint)
    if _fits(value, hint):
        return int(value) if int in kinds and _fits(value, int) else value
    for kind in kinds:
        if get_origin(kind) in _LISTS and isinstance(value, list | tuple | set):
            for item in value:
                _checked(f"each of {name}", item, get_args(kind)[0])
    words = dict.fromkeys(filter(None, (_IN_WORDS.get(get_origin(k) or k) for k in kinds)))
    raise InputError(f"{name} must be {' or '.join(words)}, not {shown(value)}")


def _alternatives(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _fits(value: Any, hint: Any) -> bool:
    """As leniently as a notebook needs: any number or iterable will do for another of its sort."""
    if len(kinds := _alternatives(hint)) > 1:
        return any(_fits(value, kind) for kind in kinds)
    kind = get_origin(hint) or hint
    if kind is bool:
        return not isinstance(value, abc.Iterable) and value in (True, False, None)
    if kind in (int, float):
        is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
        return is_number and (kind is float or value % 1 == 0)
    if kind in _LISTS:
        if isinstance(value, list | tuple | set):
            return all(_fits(item, get_args(hint)[0]) for item in value)
        return isinstance(value, abc.Iterable) and not isinstance(value, bytes)
    if kind is IO:
        return hasattr(value, "writelines")
    return kind in (inspect.Parameter.empty, Any) or isinstance(value, kind)
