"""From what users type to checked strategies. Python files are read, and never run."""

import ast
import warnings
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.text import read_text
from splendor_sim.files.values import whole_number
from splendor_sim.games import game_named
from splendor_sim.language.builtins import builtin_names, check_builtin, games_with_builtin
from splendor_sim.language.chains import Chain, read_chain
from splendor_sim.language.drafts import game_of
from splendor_sim.language.model import Strategy
from splendor_sim.language.rule_lists import build_rule_list, files_of
from splendor_sim.language.specs import Spec, check_label, located, parse_spec
from splendor_sim.variants import DEFAULT_GAME
from splendor_sim.variants.catalogue import catalogue_of

__all__ = ["builtin_names", "load_strategies"]

MIN_ROLLOUTS, MAX_ROLLOUTS = 16, 1_000_000
PLAYOUT_STRATEGY = "expert"


def load_strategies(
    specs: Sequence[str | PathLike[str] | Strategy],
    game: str | None = None,
    folder: Path | None = None,
) -> tuple[str, list[Strategy]]:
    """The game, given or inferred, and one strategy for each spec.

    Relative paths are taken from `folder`.
    """
    if isinstance(specs, str | PathLike):
        raise InputError(f"give a list of strategies, such as [{str(specs)!r}]")
    parsed = [spec if isinstance(spec, Strategy) else parse_spec(spec, folder) for spec in specs]
    chains = [_chain(each, folder) for each in parsed]
    game = _game_named_by(chains) if game is None else game
    catalogue_of(game)
    strategies = [
        _checked(each, chain, game) if isinstance(each, Strategy) else _loaded(each, chain, game)
        for each, chain in zip(parsed, chains, strict=True)
    ]
    refuse_shared_labels(strategies)
    return game, strategies


def _chain(spec: Spec | Strategy, folder: Path | None) -> Chain:
    if isinstance(spec, Strategy):
        return Chain(tuple(files_of(spec)))
    if isinstance(spec.source, Path):
        return Chain() if _is_python(spec.source) else read_chain(spec.source)
    if not games_with_builtin(spec.source):
        for name in (f"{spec.source}.toml", f"{spec.source}.py"):
            if located(name, folder).is_file():
                raise unknown("strategy", spec.source, [name])
    return Chain(builtin=PLAYOUT_STRATEGY if spec.source == "search" else spec.source)


def _is_python(path: Path) -> bool:
    return path.name.lower().endswith(".py")


def _game_named_by(chains: Sequence[Chain]) -> str:
    """The first game that anything insists on. What disagrees is refused as it is loaded."""
    named = [game for chain in chains for file in chain.files if (game := game_of(file))]
    owners = [games_with_builtin(chain.builtin) for chain in chains if chain.builtin]
    return next(iter(named + [games[0] for games in owners if len(games) == 1]), DEFAULT_GAME)


def _loaded(spec: Spec, chain: Chain, game: str) -> Strategy:
    if isinstance(spec.source, Path) and _is_python(spec.source):
        source = read_text(spec.source)
        _check_python(source, str(spec.source))
        return Strategy(spec.label, "python", (source,), spec.parameters)
    if spec.source == "random":
        return _checked(Strategy(spec.label, "random", (), spec.parameters), chain, game)
    if isinstance(spec.source, str):
        check_builtin(spec.source, game)
    files = chain.completed(game)
    texts = tuple(file.text for file in files)
    strategy = Strategy(
        spec.label, "search" if spec.source == "search" else "rules", texts, spec.parameters
    )
    return _checked(strategy, Chain(tuple(files)), game)


def _checked(strategy: Strategy, chain: Chain, game: str) -> Strategy:
    """`chain` holds the strategy's texts under the names that messages should use."""
    label, values = strategy.label, dict(strategy.parameters)
    check_label(label)
    if strategy.kind == "rules":
        build_rule_list(chain.files, game, values, label)
    elif strategy.kind == "search":
        build_rule_list(chain.files, game, {}, label)
        rollouts = float(_rollouts(values, label, game))
        return Strategy(label, "search", strategy.texts, (("rollouts", rollouts),))
    elif strategy.kind == "python":
        _check_python("".join(strategy.texts), label)
    elif values:
        raise InputError(f"{label}: random has no parameters")
    return strategy


def _rollouts(values: dict[str, float], label: str, game: str) -> int:
    for name in values:
        if name != "rollouts":
            raise unknown("parameter", name, ["rollouts"], label)
    rollouts = values.get("rollouts", game_named(game).views.rollouts)
    typed = int(rollouts) if float(rollouts).is_integer() else rollouts
    return whole_number(typed, MIN_ROLLOUTS, MAX_ROLLOUTS, f"{label}: rollouts")


def _check_python(source: str, name: str) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except SyntaxError as error:
        raise InputError(f"{name}, line {error.lineno}: not valid Python: {error.msg}") from None
    except (RecursionError, MemoryError, ValueError):
        raise InputError(
            f"{name}: not valid Python: it is nested too deeply or is not text"
        ) from None


def refuse_shared_labels(strategies: Sequence[Strategy]) -> None:
    first: dict[str, Strategy] = {}
    for strategy in strategies:
        if first.setdefault(strategy.label, strategy) != strategy:
            raise InputError(
                f"two different strategies have the label {strategy.label!r}; "
                "give one its own, as in old=v1/mine.toml"
            )
