"""`master` as a kind of player: loads it, a weights file, or a strategy file that extends one."""

import functools
import threading
from dataclasses import replace
from pathlib import Path

from splendor_sim.engine.compiled import engine_recipe
from splendor_sim.errors import InputError, unknown
from splendor_sim.files.text import read_bytes
from splendor_sim.files.values import whole_number
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.language.model import Strategy, WeightsFile
from splendor_sim.language.specs import Spec
from splendor_sim.language.strategy_files import Chain
from splendor_sim.notation.wording import listed
from splendor_sim.players.contract import Kind, Pace, Player
from splendor_sim.players.master.calibration import sharpness
from splendor_sim.players.master.defaults import default_weights
from splendor_sim.players.master.net.transfer import PackedNet, check_fit, differences
from splendor_sim.players.master.net.weights import MAX_BYTES, SIGHTS, Weights, parse_weights
from splendor_sim.players.master.player import Limits, Searcher, Sharpness, recipe_for
from splendor_sim.players.master.training.mixture import covers
from splendor_sim.players.rule_list.forbidding import check_restriction, restriction_of
from splendor_sim.simd.library import load_all
from splendor_sim.variants.variant import Variant

NAME = "master"
MAX_THINK = 50_000
"""A tree of this size takes about 80 MB for each thread."""
_LARGEST = {"think": MAX_THINK, **dict.fromkeys(SIGHTS, 1)}
"""Its own parameters, and the largest value of each."""
_GAMES_AND_LEAST = ((4096, 24), (8000, 2), (1024, 2), (1024, 4))
"""For each field of `Pace`, the games at `think=0`, and the fewest at any `think`."""


@functools.lru_cache(maxsize=16)
def _parsed(content: bytes, name: str) -> Weights:
    return parse_weights(content, name)


def _file_of(strategy: Strategy, variant: Variant) -> WeightsFile:
    return strategy.weights or default_weights(variant)


def weights_of(strategy: Strategy, variant: Variant) -> Weights:
    """The strategy's own weights, or else `master`'s for the variant, which may take training."""
    file = _file_of(strategy, variant)
    if file.content is None:
        raise InputError(
            f"the run's weights/{file.digest}.npz, which {strategy.label} played with, is missing "
            "or has been changed; the command that made the run puts it back"
        )
    weights = _parsed(file.content, strategy.label)
    check_fit(weights, variant.game, variant.players, strategy.label)
    return weights


def trained_players(strategy: Strategy) -> int:
    """The table size that the strategy's own weights were trained for, or 2 if it has none."""
    content = strategy.weights.content if strategy.weights else None
    return _parsed(content, strategy.label).variant.players if content else 2


def limits_of(strategy: Strategy, variant: Variant) -> Limits:
    """Makes the strategy's forbids, and what it is not shown, ready for one thread."""
    texts, values = strategy.texts, file_parameters(strategy)
    restriction = restriction_of(texts, values, variant, strategy.label) if texts else None
    return Limits(restriction, ignored_by(strategy))


def ignored_by(strategy: Strategy) -> tuple[str, ...]:
    """Those of SIGHTS that the strategy sets to 0."""
    return tuple(sight for sight in SIGHTS if (sight, 0) in strategy.parameters)


def file_parameters(strategy: Strategy) -> dict[str, float]:
    """The values typed after the strategy's name for the `[parameters]` of its files."""
    return {name: value for name, value in strategy.parameters if name not in _LARGEST}


def think_of(strategy: Strategy) -> int:
    return int(dict(strategy.parameters).get("think", 0))


def without_think(strategy: Strategy) -> Strategy:
    """The same strategy, looking no further than its own turn."""
    return replace(strategy, parameters=tuple(p for p in strategy.parameters if p[0] != "think"))


def searcher_for(strategy: Strategy, variant: Variant, think: int | None = None) -> Searcher:
    """Sets up a strategy's search, for one thread. `think` is by default the strategy's own."""
    think = think_of(strategy) if think is None else think
    load_all([recipe_for(ruleset_of(variant)), engine_recipe(ruleset_of(variant))])
    net = _packed_net(weights_of(strategy, variant), variant)
    return Searcher(variant, net, think, limits_of(strategy, variant))


@functools.lru_cache(maxsize=16)
def _packed_net(weights: Weights, variant: Variant) -> PackedNet:
    return PackedNet.of(weights, variant)


@functools.lru_cache(maxsize=16)
def _sharpness_of(strategy: Strategy, variant: Variant) -> Sharpness:
    player = _file_of(strategy, variant).digest, strategy.texts, strategy.parameters
    return sharpness(variant, player, lambda: searcher_for(strategy, variant))


class Judge(threading.local):
    """A strategy that gives calibrated chances in positions. Threads can share it."""

    def __init__(self, strategy: Strategy, variant: Variant) -> None:
        self.strategy, self._variant = strategy, variant
        self._searchers: dict[int, Searcher] = {}
        self._sharpness = _sharpness_of(without_think(strategy), variant)

    def searcher(self, think: int) -> Searcher:
        if think not in self._searchers:
            self._searchers[think] = searcher_for(self.strategy, self._variant, think)
            self._searchers[think].sharpness = self._sharpness
        return self._searchers[think]


def _path(spec: Spec, chain: Chain) -> Path | None:
    return Path(spec.source) if spec.suffix == ".npz" else chain.weights


def _game_of(spec: Spec, chain: Chain) -> str | None:
    path = _path(spec, chain)
    return _parsed(read_bytes(path, MAX_BYTES), str(path)).variant.game if path else None


def _load(spec: Spec, chain: Chain, game: str) -> Strategy:
    strategy = Strategy(spec.label, NAME, tuple(file.text for file in chain.files), spec.parameters)
    if path := _path(spec, chain):
        content = read_bytes(path, MAX_BYTES)
        weights = _parsed(content, str(path))
        check_fit(weights, game, None, str(path))
        texts = strategy.texts + weights.forbids
        values = tuple((dict.fromkeys(weights.ignored, 0.0) | dict(spec.parameters)).items())
        strategy = replace(
            strategy, texts=texts, parameters=values, weights=WeightsFile.of(content)
        )
    if len(chain.files) == len(strategy.texts) > 0:
        # Checked as files, an error names them and not the label.
        check_restriction(chain.files, file_parameters(strategy), game, spec.label)
    return strategy


def _check(strategy: Strategy, game: str) -> Strategy:
    """Checks `think` and the sights, which are typed after its name or set in its files."""
    values, label, own = file_parameters(strategy), strategy.label, {"think": 0.0}
    if strategy.texts:
        declared = check_restriction(strategy.texts, values, game, label).parameters
        own |= {name: declared[name].value for name in _LARGEST if name in declared}
    elif values:
        raise unknown("parameter", next(iter(values)), _LARGEST, label)
    values = own | dict(strategy.parameters)
    for name in _LARGEST.keys() & values.keys():
        value = float(values[name])
        whole_number(
            int(value) if value.is_integer() else value, 0, _LARGEST[name], f"{label}: {name}"
        )
    return replace(strategy, parameters=tuple(sorted(values.items())))


def _pace(strategy: Strategy) -> Pace:
    cost = 1 + think_of(strategy)
    return Pace(*(max(games // cost, least) for games, least in _GAMES_AND_LEAST))


def _pinned(strategy: Strategy, variant: Variant) -> Strategy:
    """The strategy with its weights attached, so that a run outlives a change of `master`."""
    return replace(strategy, weights=_file_of(strategy, variant))


def unlearned(weights: Weights, variant: Variant) -> list[str]:
    """Lists, in words, the variant's rules and components that the weights were not trained for."""
    known = Variant(variant.game, variant.players) if weights.is_general else weights.variant
    return [] if weights.is_general and covers(variant) else differences(known, variant)


def _caveats(strategy: Strategy, variant: Variant) -> list[str]:
    """Says which of the rules, components and limits its weights were not trained for."""
    try:
        weights = weights_of(strategy, variant)
        untrained = unlearned(weights, variant)
        forbids = _forbids(strategy.texts, file_parameters(strategy), variant.game)
        if forbids != _forbids(weights.forbids, {}, variant.game):
            untrained.append("its forbids")
        if ignored_by(strategy) != weights.ignored:
            untrained.append("what it is shown")
    except InputError:
        return []  # Playing it says what is wrong, and a report can do without.
    if not untrained:
        return []
    return [
        f"{strategy.label} was not trained for {listed(untrained)}, so it may play below its "
        "best; `train` makes weights that are."
    ]


def _forbids(texts: tuple[str, ...], values: dict[str, float], game: str) -> set[object]:
    found = check_restriction(texts, values, game).forbids if texts else ()
    return {(forbid.do, forbid.when) for forbid in found}


MASTER = Kind(
    NAME,
    recognises=lambda spec, chain: chain.builtin == NAME or _path(spec, chain) is not None,
    load=_load,
    check=_check,
    player=lambda strategy, variant: Player(searcher_for(strategy, variant).player),
    pace=_pace,
    recipes=lambda strategy, variant: [recipe_for(ruleset_of(variant))],
    builtin="Has learned by playing itself; master:think=N also looks ahead, N positions a turn.",
    suffix=".npz",
    keeps_actions=True,
    game_of=_game_of,
    pinned=_pinned,
    caveats=_caveats,
)
