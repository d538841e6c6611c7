"""Functions, classes and objects that are passed in Python in the place of a strategy's name."""

import itertools
import pickle
from collections.abc import Container
from functools import partial
from typing import Any, Protocol, runtime_checkable

from splendor_sim.interface.games import Game
from splendor_sim.language.model import Strategy
from splendor_sim.players.bots.pickling import digest, packed


@runtime_checkable
class Chooser(Protocol):
    def choose(self, game: Game) -> int: ...


class PassedBot:
    """In this process it holds the bot itself. A worker gets a copy, which `bot` unpacks."""

    def __init__(self, bot: object) -> None:
        self._bot, self._packed = bot, packed(bot)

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
    named = bot.func if isinstance(bot, partial) else bot
    names = (getattr(named, key, None) for key in ("name", "__name__"))
    name = next((each for each in names if isinstance(each, str)), type(bot).__name__).strip("<>")
    labels = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    text = f"# {name} was passed in Python. Its code and data had the digest {digest(bot)}.\n"
    label = next(label for label in labels if label not in taken)
    return Strategy(label, "bot", (text,), origin=PassedBot(bot))
