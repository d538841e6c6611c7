"""Runs the source of a Python strategy, and checks what it defines."""

import difflib
import functools
import sys
import types
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from splendor_sim.errors import InputError, RunError, unknown
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.language.expressions.limits import checked_number
from splendor_sim.language.model import Strategy
from splendor_sim.players.foreign.failures import STORED_SOURCE, described
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant

_PREFIX = "choose_"
_ALMOST_THE_SAME = 0.9


@dataclass(frozen=True)
class Script:
    functions: Mapping[int, Callable[[Any], Any]]
    """By the step that each decides."""
    parameters: Mapping[str, float]


@functools.cache
def function_names(game: str) -> dict[str, int]:
    steps, printed = enumerate(ruleset_of(game).steps), make_variant(game, 2)
    return {_PREFIX + step.name: number for number, step in steps if step.options(printed)}


def run_script(strategy: Strategy, game: str) -> Script:
    """Every call runs the source afresh, so no two scripts share their globals."""
    defined, names = _globals(strategy), function_names(game)
    for name, value in defined.items():
        if name in names and not callable(value):
            raise InputError(f"{strategy.label}: {name} must be a function")
        if name not in names and callable(value) and _is_misspelt(name, names):
            raise unknown("decision", name, names, strategy.label)
    functions = {step: defined[name] for name, step in names.items() if name in defined}
    if not functions:
        raise InputError(
            f"{strategy.label}: define at least one of {', '.join(names)}; "
            "or for a plain bot, choose or Bot"
        )
    return Script(functions, _parameters(strategy, defined.get("PARAMETERS", {})))


def _globals(strategy: Strategy) -> dict[str, Any]:
    module = types.ModuleType(f"strategy_{uuid.uuid4().hex}")
    # Dataclasses look their module up while they are being defined.
    sys.modules[module.__name__] = module
    try:
        exec(compile("".join(strategy.texts), STORED_SOURCE, "exec"), vars(module))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise RunError(f"{strategy.label}: loading it raised {described(error)}") from error
    finally:
        del sys.modules[module.__name__]
    return vars(module)


def _is_misspelt(name: str, names: Mapping[str, int]) -> bool:
    """A decision of another game is no mistake: one file may play both."""
    close = difflib.get_close_matches(name.lower(), names, cutoff=_ALMOST_THE_SAME)
    if name.startswith("_") or not (close or name.startswith(_PREFIX)):
        return False
    return not any(name in function_names(game) for game in GAME_NAMES)


def _parameters(strategy: Strategy, declared: object) -> dict[str, float]:
    label = strategy.label
    if not isinstance(declared, Mapping) or not all(isinstance(name, str) for name in declared):
        raise InputError(f'{label}: PARAMETERS must be a dict, such as {{"greed": 2}}')
    for name, _ in strategy.parameters:
        if name not in declared:
            raise unknown("parameter", name, declared, f"{label}, PARAMETERS")
    values = {**declared, **dict(strategy.parameters)}
    return {name: checked_number(value, f"{label}: {name}") for name, value in values.items()}
