"""What the options of each step mean, as arrays."""

import functools

import numpy as np

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant


class Menu:
    """The meaning of each option of one step, as arrays. It is read-only, so threads share it."""

    def __init__(self, variant: Variant, step: int) -> None:
        game = ruleset_of(variant)
        self.name = game.steps[step].name
        self.meanings = [
            game.meaning(self.name, option) for option in compiled_variant(variant).options[step]
        ]
        self.kinds = frozen(np.array([each.kind for each in self.meanings], str))
        self.scopes = frozen(np.array([each.scope for each in self.meanings], str))
        self.rows = frozen(np.array([each.row for each in self.meanings], np.int32))
        self.token_kinds = len(game.tokens)
        self._tokens = _padded([each.tokens for each in self.meanings])
        self.cells = _padded([each.cells for each in self.meanings])

    def total(self, batch: Batch, lanes: Numbers, by_kind: Numbers) -> Numbers:
        """Adds up, for each game and option, a value for each of the tokens that it takes."""
        values, places = _with_zero(by_kind.T), self._tokens
        if self.cells.size:
            games = len(by_kind)
            kinds = gathered(batch.field("board"), lanes).T.astype(np.intp) - 1
            values, places = _with_zero(values.take(kinds * games + np.arange(games))), self.cells
        total = np.zeros((len(places), len(by_kind)), values.dtype)
        for nth in places.T:
            used = _span(nth >= 0)
            total[used] += values[nth[used]]
        return total.T


def _with_zero(values: Numbers) -> Numbers:
    """Adds the row that an index of -1 finds."""
    padded = np.zeros((len(values) + 1, values.shape[1]), values.dtype)
    padded[:-1] = values
    return padded


def _span(marks: Numbers) -> slice:
    """The slice from the first true mark to the last."""
    return slice(marks.argmax(), len(marks) - marks[::-1].argmax())


def _padded(lists: list[tuple[int, ...]]) -> Numbers:
    longest = max(map(len, lists), default=0)
    return frozen(np.array([[*each, *[-1] * (longest - len(each))] for each in lists], np.int32))


def frozen(array: Numbers) -> Numbers:
    array.flags.writeable = False
    return array


@functools.lru_cache(maxsize=256)
def menu_for(variant: Variant, step: int) -> Menu:
    return Menu(variant, step)


def gathered(field: Numbers, lanes: Numbers) -> Numbers:
    """As `Batch.read`, but with each row's games side by side in memory.

    NumPy is several times faster along thousands of games than along a game's few options.
    """
    rows = np.moveaxis(field, 0, -2).reshape(*field.shape[1:-1], -1)
    return np.moveaxis(rows.take(lanes, axis=-1), -1, 0)
