"""Batched strategies: Python files whose functions decide for many games at once, in NumPy."""

import ast
import difflib
import functools
import sys
import types
import uuid
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from splendor_sim.engine.batch import Decision
from splendor_sim.engine.menus import menu_for
from splendor_sim.errors import InputError, RunError, unknown
from splendor_sim.files.text import read_text
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.language.expressions import checked_number
from splendor_sim.language.model import Strategy
from splendor_sim.language.specs import Spec
from splendor_sim.language.strategy_files import Chain
from splendor_sim.players.contract import GamesInPlay, Kind, Pace, Player
from splendor_sim.players.external.batched_view import GamesInView
from splendor_sim.players.external.hosting import STORED_SOURCE, Question, current_host, described
from splendor_sim.players.rule_list.player import compute_features, rule_list_player
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import Variant, make_variant

_PREFIX = "choose_"
_ALMOST_THE_SAME = 0.9


@dataclass(frozen=True)
class Script:
    functions: Mapping[int, Callable[[Any], Any]]
    """By the step that each decides."""
    parameters: Mapping[str, float]


@functools.cache
def function_names(game: str) -> dict[str, int]:
    steps, printed = enumerate(ruleset_of(game).steps), make_variant(game, 2)
    return {_PREFIX + step.name: number for number, step in steps if step.options(printed)}


def run_script(strategy: Strategy, game: str) -> Script:
    """Every call runs the source afresh, so no two scripts share their globals."""
    defined, names = _globals(strategy), function_names(game)
    for name, value in defined.items():
        if name in names and not callable(value):
            raise InputError(f"{strategy.label}: {name} must be a function")
        if name not in names and callable(value) and _is_misspelt(name, names):
            raise unknown("decision", name, names, strategy.label)
    functions = {step: defined[name] for name, step in names.items() if name in defined}
    if not functions:
        raise InputError(
            f"{strategy.label}: define at least one of {', '.join(names)}; "
            "or for a plain bot, choose or Bot"
        )
    return Script(functions, _parameters(strategy, defined.get("PARAMETERS", {})))


def _globals(strategy: Strategy) -> dict[str, Any]:
    module = types.ModuleType(f"strategy_{uuid.uuid4().hex}")
    # Dataclasses look their module up while they are being defined.
    sys.modules[module.__name__] = module
    try:
        exec(compile("".join(strategy.texts), STORED_SOURCE, "exec"), vars(module))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise RunError(f"{strategy.label}: loading it raised {described(error)}") from error
    finally:
        del sys.modules[module.__name__]
    return vars(module)


def _is_misspelt(name: str, names: Mapping[str, int]) -> bool:
    """A decision of another game is no mistake: one file may play both."""
    close = difflib.get_close_matches(name.lower(), names, cutoff=_ALMOST_THE_SAME)
    if name.startswith("_") or not (close or name.startswith(_PREFIX)):
        return False
    return not any(name in function_names(game) for game in GAME_NAMES)


def _parameters(strategy: Strategy, declared: object) -> dict[str, float]:
    label = strategy.label
    if not isinstance(declared, Mapping) or not all(isinstance(name, str) for name in declared):
        raise InputError(f'{label}: PARAMETERS must be a dict, such as {{"greed": 2}}')
    for name, _ in strategy.parameters:
        if name not in declared:
            raise unknown("parameter", name, declared, f"{label}, PARAMETERS")
    values = {**declared, **dict(strategy.parameters)}
    return {name: checked_number(value, f"{label}: {name}") for name, value in values.items()}


class PythonDriver:
    blocks = 64

    def __init__(self, strategy: Strategy, variant: Variant) -> None:
        self._strategy, self._variant, self._host = strategy, variant, current_host()
        self.steps = frozenset(self._run_script().functions)
        self._in_play: GamesInPlay | None = None
        self._scripts: dict[int, Script] = {}

    def choose(self, in_play: GamesInPlay, decision: Decision) -> Numbers:
        if in_play is not self._in_play:
            self._in_play, self._scripts = in_play, {}
        if decision.seat not in self._scripts:
            self._scripts[decision.seat] = self._run_script()
        in_play.batch.find_faults(decision)
        compute_features(in_play.batch, decision.seat)
        answer = self._ask(in_play, decision)
        if isinstance(answer, BaseException):
            decision, error = self._narrowed(in_play, decision, answer)
            raise self._failure(in_play, decision, f"raised {described(error)}") from error
        return self._checked(in_play, decision, answer)

    def _run_script(self) -> Script:
        with self._host.asking(Question(self._strategy.label, "loading")):
            return run_script(self._strategy, self._variant.game)

    def _ask(self, in_play: GamesInPlay, decision: Decision) -> object:
        """What the function returns, or what it raises."""
        script = self._scripts[decision.seat]
        games = GamesInView(in_play, decision, script.parameters)
        try:
            with self._host.asking(self._question(in_play, decision)):
                return script.functions[decision.step](games)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return error

    def _narrowed(
        self, in_play: GamesInPlay, decision: Decision, error: BaseException
    ) -> tuple[Decision, BaseException]:
        """Halves the games for as long as a half fails too. The first error says what is wrong."""
        lanes = decision.lanes[np.argsort(in_play.batch.tickets(decision.lanes))]
        while len(lanes) > 1:
            for half in np.array_split(lanes, 2):
                if type(self._ask(in_play, replace(decision, lanes=half))) is type(error):
                    lanes = half
                    break
            else:
                break
        return replace(decision, lanes=lanes), error

    def _checked(self, in_play: GamesInPlay, decision: Decision, answer: object) -> Numbers:
        games, menu = len(decision.lanes), menu_for(self._variant, decision.step)
        try:
            choices = np.asarray(answer)
        except (TypeError, ValueError):
            choices = np.array(None)
        if choices.shape != (games,) or choices.dtype.kind not in "iu":
            found = type(answer).__name__
            if choices.ndim:
                found = f"{choices.dtype} of shape {choices.shape}"
            problem = f"must return integers of shape ({games},), one for each game, not {found}"
            raise self._failure(in_play, replace(decision, lanes=decision.lanes[:1]), problem)
        exists = (choices >= 0) & (choices < len(menu.kinds))
        options = np.where(exists, choices, 0).astype(np.int64)
        blocks, places = np.divmod(decision.lanes, WIDTH)
        broken = in_play.batch.field("faults")[blocks, options, places]
        wrong = np.flatnonzero(~exists | (broken != 0))
        if not len(wrong):
            return options
        first = wrong[in_play.batch.tickets(decision.lanes[wrong]).argmin()]
        if exists[first]:
            rule = f"{in_play.batch.engine.ruleset.rule_letter}{broken[first]}"
            problem = f"({menu.kinds[options[first]]}), which is illegal by rule {rule}"
        else:
            problem = f"where the options are 0 to {len(menu.kinds) - 1}"
        culprit = replace(decision, lanes=decision.lanes[[first]])
        raise self._failure(in_play, culprit, f"chose option {choices[first]} {problem}")

    def _failure(self, in_play: GamesInPlay, decision: Decision, problem: str) -> RunError:
        function = f"choose_{menu_for(self._variant, decision.step).name}"
        return self._question(in_play, decision).failure(f"{function} {problem}")

    def _question(self, in_play: GamesInPlay, decision: Decision) -> Question:
        batch, lane = in_play.batch, decision.lanes[:1]
        game = in_play.numbers[batch.tickets(lane)[0]]
        turn = batch.read(f"players.{decision.seat}.turns", lane)[0]
        others = (
            f" (or another of the {len(decision.lanes)} shown together)"
            if decision.lanes[1:].size
            else ""
        )
        return Question(
            self._strategy.label, f"game {game}{others}, turn {turn}", len(decision.lanes)
        )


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
