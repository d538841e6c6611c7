"""The `games` argument of a batched strategy's functions, as docs/bots.md describes it."""

import functools
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.menus import Menu, frozen, gathered, menu_for
from splendor_sim.errors import unknown
from splendor_sim.games.columns import of_seat
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.views import SeatView
from splendor_sim.language.vocabulary import TABLE, Feature, vocabulary_of
from splendor_sim.players.contract import GamesInPlay
from splendor_sim.players.rule_list.player import compute_features
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.streams import branches

_TIE_ORDERS = 1024


class Arrays:
    """Named arrays, each made when it is first asked for."""

    def __init__(self, what: str, names: Iterable[str], make: Callable[[str], Numbers]) -> None:
        self._what, self._names, self._make = what, tuple(names), make

    def __getattr__(self, name: str) -> Numbers:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._names:
            raise AttributeError(str(unknown(self._what, name, self._names)))
        values = self._make(name)
        # The engine's small integers would wrap in a user's arithmetic.
        self.__dict__[name] = frozen(values if values.dtype == bool else values.astype(np.int32))
        return self.__dict__[name]  # type: ignore[no-any-return]

    def __dir__(self) -> Iterable[str]:
        return self._names


class Options:
    """Describes every option of a decision, legal or not."""

    def __init__(self, menu: Menu, batch: Batch, lanes: Numbers, sizes: Mapping[str, int]) -> None:
        self._menu, self._batch, self._lanes, self._sizes = menu, batch, lanes, sizes
        self._games = len(lanes)
        self.kind, self.index, self.cells = menu.kinds, menu.rows, menu.cells

    def __len__(self) -> int:
        return len(self.kind)

    @functools.cached_property
    def tokens(self) -> Numbers:
        """For each game and option, the tokens of each kind that it is about."""
        each_kind = np.eye(self._menu.token_kinds, dtype=np.int32)
        return frozen(np.stack([self.score(token=row) for row in each_kind], axis=2))

    def score(self, **by_scope: ArrayLike) -> Numbers:
        """Gives each option the value of its card, deck, line and so on, plus its tokens'."""
        menu, given = self._menu, {name: self._rows(name, by_scope[name]) for name in by_scope}
        kind = np.result_type(np.int32, *given.values())
        if "token" in given:
            scores = menu.total(
                self._batch, self._lanes, given.pop("token").astype(kind, copy=False)
            )
        else:
            scores = np.zeros((self._games, len(self)), kind, order="F")
        for scope, values in given.items():
            about = np.flatnonzero(menu.scopes == scope)
            scores.T[about] += values.T[menu.rows[about]]
        return scores

    def _rows(self, scope: str, values: ArrayLike) -> Numbers:
        if scope not in self._sizes:
            raise TypeError(str(unknown("scope", scope, self._sizes)))
        return _spread(values, (self._games, self._sizes[scope]), f"the values for {scope}")


class GamesInView:
    """Many games in which one player faces the same decision, as that player sees them."""

    def __init__(
        self, in_play: GamesInPlay, decision: Decision, parameters: Mapping[str, float]
    ) -> None:
        """Shows the games of a decision.

        `Batch.find_faults` and `compute_features` must have been called for it.
        """
        self._in_play, self._batch, self._decision = in_play, in_play.batch, decision
        variant = in_play.batch.engine.variant
        self._game, self._vocabulary = ruleset_of(variant), vocabulary_of(variant.game)
        self._sizes = self._vocabulary.scopes(variant)
        self._computed: set[str] = set()
        self.parameters = MappingProxyType(parameters)
        self.constants = MappingProxyType(self._vocabulary.constants)
        self.options = Options(
            menu_for(variant, decision.step), self._batch, decision.lanes, self._sizes
        )
        readers = self._game.seen
        self.state = Arrays("state", readers, lambda name: readers[name](self._view))

    def __len__(self) -> int:
        return len(self._decision.lanes)

    @functools.cached_property
    def legal(self) -> Numbers:
        """For each game and option, whether it may be chosen."""
        return frozen(self._legal_among(np.arange(len(self.options))))

    @functools.cached_property
    def default(self) -> Numbers:
        """The option that each game would get if the strategy left this decision alone."""
        return frozen(self._batch.proposed(self._decision))

    def random(self, count: int = 1) -> Numbers:
        """Random numbers from 0 up to 1, `count` for each game, fixed by the seed and decision."""
        return (branches(self._keys[:, None], np.arange(1, count + 1)) >> 11) / 2.0**53

    def best(
        self, scores: ArrayLike = 0, where: ArrayLike = True, otherwise: ArrayLike | None = None
    ) -> Numbers:
        """Each game's highest-scoring legal option among `where`. Ties break at random."""
        shape = len(self), len(self.options)
        scores, where = _spread(scores, shape, "scores"), np.asarray(where, bool)
        wanted = _spread(where, shape, "where").T
        live = np.flatnonzero(wanted.any(axis=1) if where.ndim > 1 else wanted[:, 0])
        fallback = self.default if otherwise is None else np.asarray(otherwise)
        if not len(live):
            return np.broadcast_to(fallback, len(self)).copy()
        allowed = self._legal_among(live).T
        if where.ndim > 1:
            allowed &= wanted[live]
        # 0 / 0 turns what is not allowed into NaN, far faster than np.where would.
        with np.errstate(invalid="ignore"):
            values = scores.T[live] + np.float32(0) / allowed
        orders = _tie_orders(shape[1])[live].take((self._keys % _TIE_ORDERS).astype(np.intp), 1)
        winners = (orders * (values == np.fmax.reduce(values, axis=0))).max(axis=0)
        return np.where(winners > 0, winners.astype(np.int64) % 256, fallback)

    def __getattr__(self, scope: str) -> Arrays:
        if scope.startswith("_"):
            raise AttributeError(scope)
        if scope not in self._sizes:
            names = [name for name in dir(self) if not name.startswith("_")]
            raise AttributeError(str(unknown("attribute", scope, [*names, *self._sizes])))
        features = _features(self._game.name, scope)
        self.__dict__[scope] = arrays = Arrays(
            f"{scope} feature", features, lambda name: self._feature(features[name], scope)
        )
        return arrays

    @functools.cached_property
    def _view(self) -> SeatView:
        return self._batch.observe(self._decision.lanes)

    @functools.cached_property
    def _keys(self) -> Numbers:
        return self._in_play.keys(self._decision)

    def _legal_among(self, options: Numbers) -> Numbers:
        legal: Numbers = (
            gathered(self._batch.field("faults")[:, options], self._decision.lanes) == 0
        )
        return legal

    def _feature(self, feature: Feature, scope: str) -> Numbers:
        seat = self._decision.seat
        if feature.otherwise is not None and not self._batch.engine.variant.is_expanded:
            shape = (len(self),) if scope == TABLE else (len(self), self._sizes[scope])
            return np.full(shape, feature.otherwise, bool if feature.bound == "flag" else np.int32)
        if feature.kernel is not None and feature.kernel not in self._computed:
            compute_features(self._batch, seat, [feature.kernel])
            self._computed.add(feature.kernel)
        values = gathered(self._batch.field(of_seat(feature.field, seat)), self._decision.lanes)
        if scope != TABLE:
            values = values.reshape(len(self), -1)[:, : self._sizes[scope]]
            values = np.broadcast_to(values, (len(self), self._sizes[scope]))
        return values != 0 if feature.bound == "flag" else values


@functools.cache
def _features(game_name: str, scope: str) -> dict[str, Feature]:
    vocabulary = vocabulary_of(game_name)
    return {
        name: feature
        for name, feature in vocabulary.visible(scope).items()
        if (scope, name) not in vocabulary.rules_only
    }


@functools.cache
def _tie_orders(options: int) -> Numbers:
    """Random orders of the options, for breaking ties, with the shape (options, orders).

    An entry has the option's rank, from 1, in its high byte, and its number in the low byte. So
    one `max` finds both the winner of a tie and its number.
    """
    keys = branches(np.arange(options, dtype=np.uint64)[:, None] << 32, np.arange(_TIE_ORDERS))
    ranks = keys.argsort(axis=0) + 1
    return frozen((ranks * 256 + np.arange(options)[:, None]).astype(np.uint16))


def _spread(values: ArrayLike, shape: tuple[Any, ...], what: str) -> Numbers:
    try:
        return np.broadcast_to(values, shape)
    except ValueError:
        raise ValueError(f"{what}: the shape {np.shape(values)} does not fit {shape}") from None
