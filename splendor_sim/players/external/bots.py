"""Plain bots: Python functions and classes that play one game at a time."""

import ast
import copy
import hashlib
import random
import symtable
import sys
import types
import uuid
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from splendor_sim.errors import InputError
from splendor_sim.files.text import read_text
from splendor_sim.interface.games import Game
from splendor_sim.language.model import Strategy
from splendor_sim.language.specs import Spec
from splendor_sim.language.strategy_files import Chain
from splendor_sim.players.contract import Kind, Pace, Player
from splendor_sim.players.external.batched import function_names
from splendor_sim.players.external.hosting import Question
from splendor_sim.players.external.single_games import SeatState, SingleGameDriver
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import Variant

ENTRY_NAMES = ("Bot", "choose")
END_NAME = "on_game_end"
_NOT_PYTHON = (SyntaxError, ValueError, RecursionError, MemoryError)


def is_plain_bot(path: Path) -> bool:
    """Whether a file defines `Bot` or `choose`, and none of a batched strategy's functions."""
    source, names = read_text(path), set[str]()
    with suppress(*_NOT_PYTHON), warnings.catch_warnings(action="ignore"):
        symbols = symtable.symtable(source, path.name, "exec").get_symbols()
        names = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    return not names.isdisjoint(ENTRY_NAMES) and all(
        names.isdisjoint(function_names(game)) for game in GAME_NAMES
    )


def neighbour_digests(source: str, path: Path) -> list[str]:
    """Hashes each file that a bot imports from its folder, so that editing one makes a new bot."""
    folder, digests, wanted = path.parent, {}, set(_imported(source))
    seen = {path.stem}
    while wanted := wanted - seen:
        seen.add(name := wanted.pop())
        for file in [folder / f"{name}.py", *(folder / name).rglob("*.py")]:
            with suppress(OSError):
                content = file.read_bytes()
                digests[file.relative_to(folder).as_posix()] = hashlib.sha256(content).hexdigest()
                wanted.update(_imported(content))
    return [f"{name} sha256 {digest}" for name, digest in sorted(digests.items())]


def _imported(source: str | bytes) -> Iterator[str]:
    """The top-level modules that some source code imports."""
    nodes: list[ast.AST] = []
    with suppress(*_NOT_PYTHON), warnings.catch_warnings(action="ignore"):
        nodes = list(ast.walk(ast.parse(source)))
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


class BotFolder:
    """Lets a bot import from its own folder, and keeps those modules from other bots.

    Two bots may each have a `utils.py`.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._modules = path, dict[str, types.ModuleType]()

    def run(self, source: str) -> types.ModuleType:
        """Runs the bot's source as a new module. Call this inside `entered`."""
        module = types.ModuleType(f"bot_{uuid.uuid4().hex}")
        module.__file__, sys.modules[module.__name__] = str(self._path), module
        exec(compile(source, self._path, "exec"), vars(module))
        return module

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Puts the folder and its modules in place. Any call of the bot may import, so needs it."""
        folder, cached = str(self._path.parent), sys.dont_write_bytecode
        hidden = {name: sys.modules[name] for name in self._modules if name in sys.modules}
        sys.modules.update(self._modules)
        sys.path.insert(0, folder)
        # Cached bytecode misses an edit that is made within a second of the last.
        sys.dont_write_bytecode, count = True, len(sys.modules)
        try:
            yield
        finally:
            sys.dont_write_bytecode = cached
            with suppress(ValueError):
                sys.path.remove(folder)
            added = list(sys.modules)[count:] if len(sys.modules) > count else []
            for name in [*self._modules, *filter(self._is_neighbour, added)]:
                if name in sys.modules:
                    self._modules[name] = sys.modules.pop(name)
            sys.modules.update(hidden)

    def _is_neighbour(self, name: str) -> bool:
        top = name.partition(".")[0]
        found = getattr(self._modules.get(top) or sys.modules.get(top), "__dict__", {})
        places = [*found.get("__path__", ()), found.get("__file__")]
        return any(Path(place).parent == self._path.parent for place in places if place)


class _Loaded(NamedTuple):
    bot: Any
    """A class or an object with `choose`, or a function."""
    entered: Callable[[], AbstractContextManager[None]]
    on_game_end: object
    """What the bot's file defines under that name, if anything."""


class _Instance(NamedTuple):
    """A bot's functions, for one seat of one game."""

    choose: Callable[[Game], object]
    on_game_end: object


class BotDriver(SingleGameDriver):
    """Loads a plain bot, and asks it for its actions."""

    def __init__(self, strategy: Strategy, variant: Variant) -> None:
        super().__init__(strategy.label, variant)
        self._parameters = {
            name: int(value) if value == int(value) else value
            for name, value in strategy.parameters
        }
        self._loaded = self._host.loaded(strategy, partial(self._load, strategy))

    def _load(self, strategy: Strategy) -> _Loaded:
        question, origin = Question(strategy.label, "loading"), strategy.origin
        entered: Callable[[], AbstractContextManager[None]] = nullcontext
        with self._host.asking(question), question.blamed():
            if isinstance(origin, Path):
                folder = BotFolder(origin)
                with folder.entered():
                    defined = vars(folder.run(strategy.texts[0]))
                found, entered = [defined.get(name) for name in ENTRY_NAMES], folder.entered
            else:
                found, defined = [origin.bot()], {}
        for bot in found:
            if callable(getattr(bot, "choose", None if isinstance(bot, type) else bot)):
                return _Loaded(bot, entered, defined.get(END_NAME))
        raise InputError(
            f"{strategy.label}: a bot is a function `choose(game)`, "
            "or a class `Bot` with a method `choose(self, game)`"
        )

    def _answer(
        self, game: Game, state: SeatState, key: int, question: Question, moves: int
    ) -> object:
        with self._loaded.entered(), self._host.asking(question, moves), question.blamed():
            if state.bot is None:
                if self._host.is_worker:  # The user's own process keeps its random state.
                    random.seed(key)
                    np.random.seed(key % 2**32)
                state.bot = self._fresh()
            return state.bot.choose(game)

    def _tell_end(self, state: SeatState, question: Question) -> None:
        if state.bot and callable(state.bot.on_game_end):
            message = state.end_message()
            with self._loaded.entered(), self._host.asking(question), question.blamed():
                state.bot.on_game_end(message)

    def _fresh(self) -> _Instance:
        """Makes the bot for a new game, with no memory of any other."""
        bot, parameters = self._loaded.bot, self._parameters
        if isinstance(bot, type):
            bot, parameters = bot(**parameters), {}
        elif hasattr(bot, "choose"):
            with suppress(Exception):  # One that holds a lock or a connection plays as it is.
                bot = copy.deepcopy(bot)
        else:
            return _Instance(partial(bot, **parameters), self._loaded.on_game_end)
        return _Instance(partial(bot.choose, **parameters), getattr(bot, END_NAME, None))


def _load(spec: Spec, chain: Chain, game: str) -> Strategy:
    """Reads a bot's file without running it."""
    source, path = read_text(Path(spec.source)), Path(spec.source).resolve()
    texts = (source, *neighbour_digests(source, path))
    return Strategy(spec.label, "bot", texts, spec.parameters, origin=path)


def _check(strategy: Strategy, game: str) -> Strategy:
    if strategy.origin is None:
        raise InputError(f"{strategy.label}: a run keeps a bot's moves, and cannot play the bot")
    return strategy


BOT = Kind(
    "bot",
    recognises=lambda spec, chain: spec.suffix == ".py" and is_plain_bot(Path(spec.source)),
    load=_load,
    check=_check,
    player=lambda strategy, variant: Player(None, BotDriver(strategy, variant)),
    pace=lambda strategy: Pace(run=200, card=20, task=10, part=20),
    suffix=".py",
    runs_foreign_code=True,
    plays_single_games=True,
    holds_python_lock=True,
    is_compiled=False,
)
