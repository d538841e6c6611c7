"""Turns what users give, such as names, files, commands and bots, into checked strategies."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from splendor_sim.errors import InputError, unknown
from splendor_sim.interface.games import Game
from splendor_sim.language.model import Strategy
from splendor_sim.language.specs import Spec, check_label, located, parse_spec
from splendor_sim.language.strategy_files import (
    Chain,
    files_of,
    game_of,
    games_with_builtin,
    read_chain,
)
from splendor_sim.players.contract import Kind
from splendor_sim.players.external.passed_bots import Chooser, is_bot, passed_bot
from splendor_sim.players.registry import KINDS, builtin_names, kind_of
from splendor_sim.variants import DEFAULT_GAME
from splendor_sim.variants.catalogue import catalogue_of

StrategyLike = str | PathLike[str] | Strategy | Callable[[Game], int] | Chooser | type[Chooser]
"""Anything that a public function takes as a strategy."""


def load_strategies(
    specs: Sequence[StrategyLike],
    game: str | None = None,
    folder: Path | None = None,
) -> tuple[str, list[Strategy]]:
    """Loads a strategy for each spec. Also returns the game, which is inferred if not given.

    Relative paths are taken from `folder`.
    """
    if isinstance(specs, str | PathLike):
        raise InputError(f"give a list of strategies, such as [{str(specs)!r}]")
    parsed = _parsed(specs, folder)
    chains = [_chain(each, folder) for each in parsed]
    game = _game_named_by(parsed, chains) if game is None else game
    catalogue_of(game)
    strategies = [_loaded(each, chain, game) for each, chain in zip(parsed, chains, strict=True)]
    refuse_shared_labels(strategies)
    return game, strategies


def _parsed(specs: Sequence[Any], folder: Path | None) -> list[Spec | Strategy]:
    """Parses each spec. Bots passed in Python come last, to take labels that are still free."""
    found: dict[int, Spec | Strategy] = {}
    specs = list(specs)
    for spec in sorted(specs, key=is_bot):
        if not is_bot(spec):
            found[id(spec)] = spec if isinstance(spec, Strategy) else parse_spec(spec, folder)
        elif id(spec) not in found:
            found[id(spec)] = passed_bot(spec, {each.label for each in found.values()})
    return [found[id(spec)] for spec in specs]


def _chain(spec: Spec | Strategy, folder: Path | None) -> Chain:
    """The strategy files and the built-in that a spec leads to, through `extends`."""
    if isinstance(spec, Strategy):
        return Chain(tuple(files_of(spec)) if kind_of(spec).suffix == ".toml" else ())
    if isinstance(spec.source, Path):
        return read_chain(spec.source) if spec.suffix == ".toml" else Chain()
    is_kind = spec.command or (spec.source in KINDS and KINDS[spec.source].builtin)
    if not is_kind and not games_with_builtin(spec.source):
        suffixes = dict.fromkeys(kind.suffix for kind in reversed(KINDS.values()) if kind.suffix)
        for name in (spec.source + suffix for suffix in suffixes):
            if located(name, folder).is_file():
                raise unknown("strategy", spec.source, [name])
    return Chain(builtin=spec.source)


def _game_named_by(specs: Sequence[Spec | Strategy], chains: Sequence[Chain]) -> str:
    """Infers the game from the first strategy that can play only one. Loading checks the rest."""
    named = [game for chain in chains for file in chain.files if (game := game_of(file))]
    for spec, chain in zip(specs, chains, strict=True):
        if isinstance(spec, Spec) and (game := _kind_for(spec, chain).game_of(spec, chain)):
            named.append(game)
    owners = [games_with_builtin(chain.builtin) for chain in chains if chain.builtin]
    return next(iter(named + [games[0] for games in owners if len(games) == 1]), DEFAULT_GAME)


def _kind_for(spec: Spec, chain: Chain) -> Kind:
    return next(kind for kind in KINDS.values() if kind.recognises(spec, chain))


def _loaded(spec: Spec | Strategy, chain: Chain, game: str) -> Strategy:
    if isinstance(spec, Spec):
        kind = _kind_for(spec, chain)
        name = chain.builtin or ""
        if kind.name == "rules" and name and not games_with_builtin(name):
            place = chain.files[-1].place("extends") if chain.files else ""
            if name in builtin_names(game):
                raise InputError(f"{place}: {name} is not a rule list, and has no file")
            raise unknown("strategy", name, builtin_names(game), place)
        spec = kind.load(spec, chain, game)
    check_label(spec.label)
    return kind_of(spec).check(spec, game)


def refuse_shared_labels(strategies: Sequence[Strategy]) -> None:
    """Raises InputError if two different strategies have one label."""
    first: dict[str, Strategy] = {}
    for strategy in strategies:
        if first.setdefault(strategy.label, strategy) != strategy:
            raise InputError(
                f"two different strategies have the label {strategy.label!r}; "
                "give one its own, as in old=v1/mine.toml"
            )
