"""Bots that are passed in Python: their labels, their copies for workers, and their digests."""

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
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import cloudpickle

from splendor_sim.interface.games import Game
from splendor_sim.language.model import Strategy
from splendor_sim.players.external.hosting import is_users_file


@runtime_checkable
class Chooser(Protocol):
    """A bot that is an object."""

    def choose(self, game: Game) -> int: ...


class PassedBot:
    """Carries a bot to where it plays: itself within this process, or a pickle to a worker."""

    def __init__(self, bot: object) -> None:
        self._bot = bot

    @cached_property
    def _packed(self) -> bytes | None:
        return packed(self._bot)

    @property
    def can_travel(self) -> bool:
        """Whether the bot can be pickled."""
        return self._packed is not None

    def bot(self) -> object:
        return pickle.loads(self._packed or b"") if self._bot is None else self._bot

    def __getstate__(self) -> dict[str, Any]:
        if not self.can_travel:
            raise pickle.PicklingError(f"the bot {self._bot!r} cannot be pickled")
        return {"_bot": None, "_packed": self._packed}

    def __deepcopy__(self, memo: object) -> "PassedBot":
        return self


def is_bot(given: object) -> bool:
    return callable(given) or callable(getattr(given, "choose", None))


def passed_bot(bot: object, taken: Container[str]) -> Strategy:
    """Makes a strategy of a bot, labelled by its name, with a number added if that is `taken`."""
    named = bot.func if isinstance(bot, partial) else bot
    names = (getattr(named, key, None) for key in ("name", "__name__"))
    name = next((each for each in names if isinstance(each, str)), type(bot).__name__).strip("<>")
    labels = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    text = f"# {name} was passed in Python. Its code and data had the digest {digest(bot)}.\n"
    label = next(label for label in labels if label not in taken)
    return Strategy(label, "bot", (text,), origin=PassedBot(bot))


_CACHED_FUNCTION = type(lru_cache(len))
_MODULES_IN_DIGESTS = {
    __name__: "splendor_sim.players.bots.pickling",
    "splendor_sim.app.new_games": "splendor_sim.api.stepping",
}
"""The names under which these modules go into a digest. Stored runs know their bots by it."""


def packed(bot: object) -> bytes | None:
    """Pickles a bot, or returns None if that cannot be done.

    The code of its own module is included if possible, as a worker may be unable to import it.
    """
    module = _users_module(bot.func if isinstance(bot, partial) else bot)
    if module and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
        cloudpickle.register_pickle_by_value(module)
        try:
            if content := _pickled(_Packer, bot):
                return content
        finally:
            cloudpickle.unregister_pickle_by_value(module)
    return _pickled(_Packer, bot)


def digest(bot: object) -> str:
    """Hashes a bot's code and data, alike in every process, so that its stored run is found."""
    described = _pickled(_Describer, bot)
    return hashlib.sha256(described).hexdigest()[:32] if described else uuid.uuid4().hex


def _pickled(pickler: type[pickle.Pickler], bot: object) -> bytes | None:
    file = io.BytesIO()
    with suppress(Exception):
        pickler(file).dump(bot)
        return file.getvalue()
    return None


def _users_module(value: object) -> types.ModuleType | None:
    """The module that defines a value, if that is the user's own notebook, script or module."""
    name = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
    module = sys.modules.get(name)
    file = getattr(module, "__file__", None)
    return module if name == "__main__" or (file and is_users_file(file)) else None


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """Pickles a cached function by its code, since a worker could not look up its name."""
        if isinstance(value, _CACHED_FUNCTION) and _users_module(value):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


class _Describer(pickle.Pickler):
    """Writes a bot's code and data for hashing, without the file names and ids of a real pickle.

    Nothing can load the result. This class's name is part of it, and so must not change.
    """

    def persistent_id(self, value: Any) -> Any:
        """Writes strings and sets of them in one way, whatever their order and identity."""
        if type(value) is str:
            return _MODULES_IN_DIGESTS.get(value, value).encode(errors="replace")
        if type(value) in (set, frozenset) and all(type(each) is str for each in value):
            return sorted(value)
        return None

    def reducer_override(self, value: Any) -> Any:
        is_own = _users_module(value) is not None
        if isinstance(value, types.ModuleType):
            parts: object = Path(value.__file__ or "").read_bytes() if is_own else value.__name__
        elif isinstance(value, _CACHED_FUNCTION):
            parts = value.__wrapped__
        elif isinstance(value, types.CodeType):
            parts = value.co_code.hex(), list(value.co_consts), list(value.co_names)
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
    """The global and attribute names that some code uses, with those of its inner functions."""
    inner = (each for each in code.co_consts if isinstance(each, types.CodeType))
    return [*code.co_names, *itertools.chain.from_iterable(map(_names, inner))]


def _matters(name: str, member: object) -> bool:
    """Whether a class's member is the user's own, and not one that Python has added."""
    return inspect.isfunction(member) or not name.startswith(("__", "_abc_"))
