"""Loads a plain bot, and asks it for its actions."""

import copy
import random
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from splendor_sim.errors import InputError
from splendor_sim.interface.games import Game
from splendor_sim.language.model import Strategy
from splendor_sim.players.bots.files import ENTRY_NAMES, Neighbourhood
from splendor_sim.players.foreign.driver import SingleGameDriver, Stint
from splendor_sim.players.foreign.failures import described
from splendor_sim.players.foreign.watching import Question
from splendor_sim.variants.variant import Variant


class _Loaded(NamedTuple):
    bot: Any
    """A class or an object with `choose`, or a function."""
    entered: Callable[[], AbstractContextManager[None]]


class BotDriver(SingleGameDriver):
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
        with self._host.asking(question), _blamed(question):
            if isinstance(origin, Path):
                folder = Neighbourhood(origin)
                with folder.entered():
                    defined = vars(folder.run(strategy.texts[0]))
                found, entered = [defined.get(name) for name in ENTRY_NAMES], folder.entered
            else:
                found = [origin.bot()]
        for bot in found:
            if callable(getattr(bot, "choose", None if isinstance(bot, type) else bot)):
                return _Loaded(bot, entered)
        raise InputError(
            f"{strategy.label}: a bot is a function `choose(game)`, "
            "or a class `Bot` with a method `choose(self, game)`"
        )

    def _answer(self, game: Game, stint: Stint, key: int, question: Question) -> object:
        with self._loaded.entered(), _blamed(question):
            if stint.memory is None:
                if self._host.is_worker:  # In the user's own process, these are theirs.
                    random.seed(key)
                    np.random.seed(key % 2**32)
                stint.memory = self._fresh()
            return stint.memory(game)

    def _fresh(self) -> Any:
        """Its `choose` for a new game, with no memory of any other."""
        bot = self._loaded.bot
        if isinstance(bot, type):
            return bot(**self._parameters).choose
        if not hasattr(bot, "choose"):
            return partial(bot, **self._parameters)
        with suppress(Exception):  # One that holds a lock or a connection plays as it is.
            bot = copy.deepcopy(bot)
        return partial(bot.choose, **self._parameters)


@contextmanager
def _blamed(question: Question) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise question.failure(f"it raised {described(error)}") from error
