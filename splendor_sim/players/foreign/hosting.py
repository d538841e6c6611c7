"""Keeps users' loaded bots and running programs between games, once for each worker."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from contextvars import ContextVar
from typing import Any, TypeVar

from splendor_sim.language.model import Strategy
from splendor_sim.players.foreign.watching import Question, Watch

Loaded = TypeVar("Loaded")

_current: ContextVar["Host"] = ContextVar("host")


class Host:
    def __init__(self, watch: Watch, is_worker: bool = False) -> None:
        """A worker's process is there only to play, and is watched by the one that started it."""
        self.watch, self.is_worker = watch, is_worker
        self.on_closing = ExitStack()
        self._loaded: dict[Strategy, Any] = {}

    def loaded(self, strategy: Strategy, load: Callable[[], Loaded]) -> Loaded:
        """A strategy is loaded, or its program started, only once."""
        if strategy not in self._loaded:
            self._loaded[strategy] = load()
        found: Loaded = self._loaded[strategy]
        return found

    @contextmanager
    def asking(self, question: Question) -> Iterator[None]:
        """All foreign code runs in such a block."""
        self.watch.hear(question)
        try:
            with redirect_stdout(sys.stderr):
                yield
        finally:
            self.watch.hear(None)

    def run(self, call: Callable[[], Loaded]) -> Loaded:
        """The players that the call makes belong to this host."""
        token = _current.set(self)
        try:
            return call()
        finally:
            _current.reset(token)

    def close(self) -> None:
        self._loaded.clear()
        self.on_closing.close()


def current_host() -> Host:
    """Outside `Host.run`, each player has a host of its own."""
    return _current.get(None) or Host(Watch())
