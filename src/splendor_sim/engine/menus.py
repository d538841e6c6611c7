"""What the options of each step mean, as arrays."""

import functools

import numpy as np

from splendor_sim.engine.kit import kit_for
from splendor_sim.engine.session import Numbers, Pause, Session
from splendor_sim.games import game_named
from splendor_sim.games.variant import Variant
from splendor_sim.games.views import Eyes


class Menu:
    """Read-only, so threads share it. Each array has an entry for each option."""

    def __init__(self, variant: Variant, step: int) -> None:
        game = game_named(variant.game)
        self.name = game.mechanics.steps[step].name
        self.meanings = [
            game.views.meaning(self.name, option) for option in kit_for(variant).options[step]
        ]
        self.kinds = frozen(np.array([each.kind for each in self.meanings], str))
        self.scopes = frozen(np.array([each.scope for each in self.meanings], str))
        self.rows = frozen(np.array([each.row for each in self.meanings], np.int32))
        self.token_kinds = len(game.mechanics.tokens)
        self._tokens = _padded([each.tokens for each in self.meanings])
        self.cells = _padded([each.cells for each in self.meanings])
        self._board = game.views.board if self.cells.size else None

    def total(self, eyes: Eyes, by_kind: Numbers) -> Numbers:
        """From a value for each game and kind of token, the sum over each option's tokens."""
        values, places = _with_zero(by_kind), self._tokens
        if self._board is not None:
            values = _with_zero(np.take_along_axis(values, self._board(eyes), axis=1))
            places = self.cells
        total = np.zeros((len(places), len(values)), values.dtype)
        by_place = np.ascontiguousarray(values.T)
        for nth in places.T:
            total += by_place[nth]
        return total.T


def _with_zero(values: Numbers) -> Numbers:
    """Adds the column that an index of -1 finds."""
    return np.concatenate([values, np.zeros((len(values), 1), values.dtype)], axis=1)


def _padded(lists: list[tuple[int, ...]]) -> Numbers:
    longest = max(map(len, lists), default=0)
    return frozen(np.array([[*each, *[-1] * (longest - len(each))] for each in lists], np.int32))


def frozen(array: Numbers) -> Numbers:
    array.flags.writeable = False
    return array


@functools.lru_cache(maxsize=256)
def menu_for(variant: Variant, step: int) -> Menu:
    return Menu(variant, step)


def eyes_on(session: Session, pause: Pause) -> Eyes:
    return Eyes(lambda path: session.read(path, pause.lanes), session.kit.variant, pause.seat)
