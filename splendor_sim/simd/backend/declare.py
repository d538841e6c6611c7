"""Teaches Numba a function: the type of its result, and the instructions that compute it."""

from collections.abc import Callable, Iterable
from typing import Any

from numba.core import types
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin

Emit = Callable[[Any, Any, Any, Any], Any]
_TEMPLATES: list[Any] = []


def declare(
    function: Callable[..., Any],
    result: Callable[..., Any],
    emit: Emit,
    patterns: Iterable[tuple[Any, ...]] = ((types.VarArg(types.Any),),),
) -> None:
    """Teaches Numba a function.

    `result` maps argument types to the result's type, or to None if they are not for this function.
    """

    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: tuple[Any, ...], _: object) -> Any:
            arguments = tuple(types.unliteral(each) for each in arguments)
            returned = result(*arguments)
            return None if returned is None else signature(returned, *arguments)

    Template.key = function
    _TEMPLATES.append(Template)
    infer_global(function, types.Function(Template))
    for pattern in patterns:
        lower_builtin(function, *pattern)(emit)


def try_declared_first(typing_context: Any) -> None:
    """Has Numba try our declarations before its own.

    It would otherwise try each `+` on all its kinds of array, which takes a tenth of a build.
    """
    typing_context.refresh()
    for template in _TEMPLATES:
        known = typing_context.resolve_value_type(template.key)
        known.templates = (template, *(each for each in known.templates if each is not template))
