"""Python strategies. A file is read here, and run only when games are played."""

import ast
import warnings
from pathlib import Path

from splendor_sim.errors import InputError
from splendor_sim.files.text import read_text
from splendor_sim.language.chains import Chain
from splendor_sim.language.model import Strategy
from splendor_sim.language.specs import Spec
from splendor_sim.players.contract import Kind, Pace, Player
from splendor_sim.players.python.player import PythonDriver
from splendor_sim.players.rule_list.player import rule_list_player
from splendor_sim.variants.variant import Variant


def _load(spec: Spec, chain: Chain, game: str) -> Strategy:
    source = read_text(Path(spec.source))
    _check_python(source, str(spec.source))
    return Strategy(spec.label, "python", (source,), spec.parameters)


def _check(strategy: Strategy, game: str) -> Strategy:
    _check_python("".join(strategy.texts), strategy.label)
    return strategy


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


def _player(strategy: Strategy, variant: Variant) -> Player:
    """The fallback rules and the default choices decide whatever the file does not."""
    driver = PythonDriver(strategy, variant)
    return Player(rule_list_player(Strategy(strategy.label, "rules"), variant), driver)


PYTHON = Kind(
    "python",
    recognises=lambda spec, chain: spec.suffix == ".py",
    load=_load,
    check=_check,
    player=_player,
    pace=lambda strategy: Pace(run=20_000, card=4_000, task=4_000, part=4096),
    suffix=".py",
    runs_foreign_code=True,
    holds_python_lock=True,
    is_compiled=False,
)
