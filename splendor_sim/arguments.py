"""Checks the arguments of a public function against the types in its signature.

It is done by hand because the types mix paths, bots and lists. msgspec cannot read such unions,
typeguard refuses a bot whose parameter has another name, and pydantic is slow to import.
"""

import inspect
import numbers
import operator
import os
from collections import abc
from collections.abc import Callable
from functools import reduce, wraps
from types import UnionType
from typing import (
    Any,
    ParamSpec,
    Protocol,
    TypeVar,
    Union,
    Unpack,
    get_args,
    get_origin,
    runtime_checkable,
)

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.values import shown

PathName = str | os.PathLike[str]

DEFAULTS = {"seed": 0, "progress": False, "against": ()}
"""The defaults of the options in `studies.options`. All the others are None by default."""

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


@runtime_checkable
class TextStream(Protocol):
    """An open file, or anything else that text can be written to."""

    def writelines(self, lines: abc.Iterable[str], /) -> None: ...


def public(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Makes a function public: checks each argument against its type, with a plain error.

    A group of shared options, `**options: Unpack[Group]`, is listed one by one for `help`, and the
    function receives all of them, with their defaults filled in.
    """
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
            if (hint := signature.parameters[name].annotation) is not signature.empty:
                bound.arguments[name] = _checked(name, value, hint)
        bound.apply_defaults()
        return function(*bound.args, **bound.kwargs)

    checked.__signature__ = signature  # type: ignore[attr-defined]
    return checked


def _spelt_out(given: inspect.Parameter) -> list[inspect.Parameter]:
    """Replaces `**options: Unpack[Group]` by a keyword parameter for each option of the group."""
    if get_origin(given.annotation) is not Unpack:
        return [given]
    return [
        inspect.Parameter(name, given.KEYWORD_ONLY, default=DEFAULTS.get(name), annotation=hint)
        for name, hint in get_args(given.annotation)[0].__annotations__.items()
    ]


def _checked(name: str, value: Any, hint: Any) -> Any:
    """Returns the value in its plain form, or raises an InputError if it is not of the type."""
    kinds = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    lists = [kind for kind in kinds if get_origin(kind) in (abc.Sequence, abc.Iterable)]
    if any(_is_list(value, get_origin(kind)) for kind in lists):
        items = reduce(operator.or_, (get_args(kind)[0] for kind in lists))
        return [_checked(f"each of {name}", item, items) for item in value]
    plain, classes = _plain(value, kinds), tuple(get_origin(kind) or kind for kind in kinds)
    # To Python, bytes are a list of numbers and True is a number, but nobody means them so.
    is_lookalike = isinstance(plain, bytes if bool in kinds else bytes | bool)
    if Any in kinds or (isinstance(plain, classes) and not is_lookalike):
        return plain
    words = dict.fromkeys(filter(None, (_IN_WORDS.get(get_origin(k) or k) for k in kinds)))
    raise InputError(f"{name} must be {' or '.join(words)}, not {shown(value)}")


def _is_list(value: object, wanted: object) -> bool:
    """Whether to read a value's items now. A stream of records, say, is left to its reader."""
    if wanted is abc.Iterable:
        return isinstance(value, list | tuple | set)
    return isinstance(value, abc.Iterable) and not isinstance(value, str | bytes)


def _plain(value: Any, kinds: tuple[Any, ...]) -> Any:
    """Turns a number such as `1e6` or NumPy's 2 into the int, float or bool that is wanted."""
    if bool in kinds and not isinstance(value, abc.Iterable) and value in (True, False, None):
        return bool(value)
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        if int in kinds and value % 1 == 0:
            return int(value)  # type: ignore[call-overload]
        return float(value) if float in kinds else value
    return value
