"""Functions, classes and objects that are passed in Python in the place of a strategy's name."""

import hashlib
import inspect
import io
import itertools
import pickle
import sys
import types
import uuid
from collections.abc import Container
from contextlib import suppress
from typing import Any, Protocol, runtime_checkable

import cloudpickle

from splendor_sim.interface.games import Game
from splendor_sim.language.model import Strategy


@runtime_checkable
class Chooser(Protocol):
    def choose(self, game: Game) -> int: ...


class PassedBot:
    """In this process it holds the bot itself. A worker gets a copy, which `bot` unpacks."""

    def __init__(self, bot: object) -> None:
        self._bot, self._packed = bot, _packed(bot)

    @property
    def can_travel(self) -> bool:
        return self._packed is not None

    def bot(self) -> object:
        return pickle.loads(self._packed or b"") if self._bot is None else self._bot

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_bot": None}


def is_bot(given: object) -> bool:
    return callable(given) or callable(getattr(given, "choose", None))


def passed_bot(bot: object, taken: Container[str]) -> Strategy:
    """Its label is its `name`, or that of its function or class, with a number if that is taken."""
    names = (getattr(bot, key, None) for key in ("name", "__name__"))
    name = next((each for each in names if isinstance(each, str)), type(bot).__name__).strip("<>")
    labels = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    text = f"# {name} was passed in Python. Its code and data had the digest {_digest(bot)}.\n"
    label = next(label for label in labels if label not in taken)
    return Strategy(label, "bot", (text,), origin=PassedBot(bot))


def _packed(bot: object) -> bytes | None:
    """With the code of its module if possible, which a worker may be unable to import."""
    module = sys.modules.get(getattr(bot, "__module__", ""))
    if module and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
        with suppress(Exception):
            cloudpickle.register_pickle_by_value(module)
            try:
                return bytes(cloudpickle.dumps(bot))
            finally:
                cloudpickle.unregister_pickle_by_value(module)
    with suppress(Exception):
        return bytes(cloudpickle.dumps(bot))
    return None


def _digest(bot: object) -> str:
    """The same for the same code and data, also in another session, so that its run is found."""
    described = io.BytesIO()
    try:
        _Describer(described, {"__main__", getattr(bot, "__module__", "")}).dump(bot)
    except Exception:
        return uuid.uuid4().hex
    return hashlib.sha256(described.getbuffer()).hexdigest()[:32]


class _Describer(pickle.Pickler):
    """Writes what the code of some modules does, without the file names and ids of a real pickle.

    Nothing can load the result.
    """

    def __init__(self, file: io.BytesIO, modules: set[str]) -> None:
        super().__init__(file)
        self._modules = modules

    def persistent_id(self, value: Any) -> Any:
        """Pickle's own output depends on the order of a set, and on which strings are shared."""
        if type(value) is str:
            return value.encode(errors="replace")
        if type(value) in (set, frozenset) and all(type(each) is str for each in value):
            return sorted(value)
        return None

    def reducer_override(self, value: Any) -> Any:
        is_own = getattr(value, "__module__", None) in self._modules
        if isinstance(value, types.ModuleType):
            parts: object = value.__name__
        elif isinstance(value, types.CodeType):
            parts = value.co_code, value.co_consts, value.co_names
        elif isinstance(value, types.FunctionType) and (is_own or "<" in value.__qualname__):
            names = [name for name in _names(value.__code__) if name in value.__globals__]
            used = [value.__globals__[name] for name in names]
            used += [cell.cell_contents for cell in value.__closure__ or ()]
            parts = value.__code__, value.__defaults__, value.__kwdefaults__, used
        elif isinstance(value, type) and is_own:
            members = {name: inspect.unwrap(each) for name, each in vars(value).items()}
            parts = value.__bases__, {k: v for k, v in members.items() if _matters(k, v)}
        elif isinstance(value, property):
            parts = value.fget
        else:
            return NotImplemented
        return _Describer, (), parts


def _names(code: types.CodeType) -> list[str]:
    inner = (each for each in code.co_consts if isinstance(each, types.CodeType))
    return [*code.co_names, *itertools.chain.from_iterable(map(_names, inner))]


def _matters(name: str, member: object) -> bool:
    """Python and its libraries keep their own books in a class."""
    return inspect.isfunction(member) or not name.startswith(("__", "_abc_"))
