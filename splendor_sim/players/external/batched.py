"""Batched strategies: Python files whose functions decide for many games at once, in NumPy."""

import ast
import difflib
import functools
import sys
import time
import types
import uuid
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from splendor_sim.engine.batch import Decision
from splendor_sim.engine.menus import menu_for
from splendor_sim.errors import InputError, RunError, unknown
from splendor_sim.files.text import read_text
from splendor_sim.games.ruleset import base_ruleset, ruleset_of
from splendor_sim.language.expressions import checked_number
from splendor_sim.language.model import Strategy
from splendor_sim.language.specs import Spec
from splendor_sim.language.strategy_files import Chain
from splendor_sim.players.contract import GamesInPlay, Kind, Pace, Player
from splendor_sim.players.external.batched_view import GamesInView
from splendor_sim.players.external.hosting import (
    DEFAULT_TIME_LIMIT,
    STORED_SOURCE,
    Question,
    current_host,
    described,
)
from splendor_sim.players.rule_list.player import (
    compute_features,
    rule_list_player,
    rule_list_recipes,
)
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants import GAME_NAMES, RULESET_NAMES
from splendor_sim.variants.variant import Variant

_PREFIX = "choose_"
_ALMOST_THE_SAME = 0.9


@dataclass(frozen=True)
class Script:
    """What a batched strategy's file defines."""

    functions: Mapping[int, Callable[[Any], Any]]
    """Its `choose_` functions, by the number of the step that each decides."""
    parameters: Mapping[str, float]


@functools.cache
def function_names(game: str) -> tuple[str, ...]:
    """Lists the functions that a strategy may define for a game, with any of its expansions."""
    rulesets = (base_ruleset(name) for name in RULESET_NAMES if name.startswith(game))
    steps = (step for ruleset in rulesets for step in ruleset.steps if step.key.name)
    return tuple(dict.fromkeys(_PREFIX + step.name for step in steps))


def run_script(strategy: Strategy, variant: Variant) -> Script:
    """Runs a strategy's source with new globals, and checks what it defines."""
    defined, names = _globals(strategy), function_names(variant.game)
    for name, value in defined.items():
        if name in names and not callable(value):
            raise InputError(f"{strategy.label}: {name} must be a function")
        if name not in names and callable(value) and _is_misspelt(name, names):
            raise unknown("decision", name, names, strategy.label)
    if defined.keys().isdisjoint(names):
        raise InputError(
            f"{strategy.label}: define at least one of {', '.join(names)}; "
            "or for a plain bot, choose or Bot"
        )
    functions = {
        number: defined[_PREFIX + step.name]
        for number, step in enumerate(ruleset_of(variant).steps)
        if _PREFIX + step.name in defined and step.options(variant)
    }
    return Script(functions, _parameters(strategy, defined.get("PARAMETERS", {})))


def _globals(strategy: Strategy) -> dict[str, Any]:
    module = types.ModuleType(f"strategy_{uuid.uuid4().hex}")
    # Dataclasses look their module up while they are being defined.
    sys.modules[module.__name__] = module
    try:
        with Question(strategy.label, "loading").blamed():
            exec(compile("".join(strategy.texts), STORED_SOURCE, "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]
    return vars(module)


def _is_misspelt(name: str, names: Sequence[str]) -> bool:
    """Whether a name looks meant for a decision, but is none of either game's."""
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


class BatchedDriver:
    """Asks a batched strategy for its choices, and lets none through that is not legal."""

    blocks = 64

    def __init__(self, strategy: Strategy, variant: Variant) -> None:
        self._strategy, self._variant, self._host = strategy, variant, current_host()
        self.steps = frozenset(self._run_script().functions)
        self._in_play: GamesInPlay | None = None
        self._scripts: dict[int, Script] = {}
        self._last_moves = np.zeros(0, np.int64)
        """By ticket, the move in which each game was last shown."""
        self._slowest_piece = 0.0 if strategy.label in self._host.split_labels else None
        """In seconds. None for a strategy that is shown whole batches."""

    def choose(self, in_play: GamesInPlay, decision: Decision) -> Numbers:
        if in_play is not self._in_play:
            self._in_play, self._scripts = in_play, {}
            self._last_moves = np.full(len(in_play.deals), -1)
        if decision.seat not in self._scripts:
            self._scripts[decision.seat] = self._run_script()
        in_play.batch.find_faults(decision)
        compute_features(in_play.batch, decision.seat)
        if self._slowest_piece is None:
            return self._options(in_play, decision)
        return self._options_in_pieces(in_play, decision)

    def _run_script(self) -> Script:
        with self._host.asking(Question(self._strategy.label, "loading")):
            return run_script(self._strategy, self._variant)

    def _options_in_pieces(self, in_play: GamesInPlay, decision: Decision) -> Numbers:
        """Asks about one game, then two, four and so on, until a piece takes some seconds.

        A slow strategy thus keeps answering within the time limit, and a stuck one does not.
        """
        lanes, size, options = decision.lanes, 1, []
        while len(lanes):
            piece, lanes, started = lanes[:size], lanes[size:], time.monotonic()
            options.append(self._options(in_play, replace(decision, lanes=piece)))
            seconds = time.monotonic() - started
            self._slowest_piece = max(self._slowest_piece or 0, seconds)
            if seconds < DEFAULT_TIME_LIMIT.for_one_game:
                size *= 2
        return np.concatenate(options)

    def _options(self, in_play: GamesInPlay, decision: Decision) -> Numbers:
        answer = self._ask(in_play, decision)
        if isinstance(answer, BaseException):
            culprits = self._narrowed(in_play, decision, answer)
            raise self._failure(in_play, culprits, f"raised {described(answer)}") from answer
        return self._checked(in_play, decision, answer)

    def _ask(self, in_play: GamesInPlay, decision: Decision) -> object:
        """Calls the strategy's function, and returns its answer or the exception that it raised."""
        script, batch = self._scripts[decision.seat], in_play.batch
        games = GamesInView(in_play, decision, script.parameters)
        tickets, moves = batch.tickets(decision.lanes), batch.read("progress.moves", decision.lanes)
        new_moves = int(np.count_nonzero(self._last_moves[tickets] != moves))
        self._last_moves[tickets] = moves
        try:
            with self._host.asking(self._question(in_play, decision), new_moves):
                return script.functions[decision.step](games)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return error

    def _narrowed(self, in_play: GamesInPlay, decision: Decision, error: BaseException) -> Decision:
        """Finds the games that cause an error, by halving them for as long as a half fails too."""
        lanes = decision.lanes[np.argsort(in_play.batch.tickets(decision.lanes))]
        while len(lanes) > 1:
            for half in np.array_split(lanes, 2):
                if type(self._ask(in_play, replace(decision, lanes=half))) is type(error):
                    lanes = half
                    break
            else:
                break
        return replace(decision, lanes=lanes)

    def _checked(self, in_play: GamesInPlay, decision: Decision, answer: object) -> Numbers:
        """The answer as options. Raises RunError unless it has a legal one for each game."""
        games, menu = len(decision.lanes), menu_for(self._variant, decision.step)
        try:
            choices = np.asarray(answer)
        except (TypeError, ValueError):
            choices = np.array(None)
        if choices.shape == (games, 1):
            choices = choices[:, 0]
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
            rule = in_play.batch.engine.ruleset.cite(broken[first])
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
        count = len(decision.lanes)
        others = f" (or another of the {count} shown together)" if count > 1 else ""
        place = f"game {game}{others}, turn {turn}"
        return Question(self._strategy.label, place, count, self._slowest_piece)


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
    """Backs the file with an empty rule list, whose defaults make the decisions that it omits."""
    driver = BatchedDriver(strategy, variant)
    return Player(rule_list_player(Strategy(strategy.label, "rules"), variant), driver)


BATCHED = Kind(
    "python",
    recognises=lambda spec, chain: spec.suffix == ".py",
    load=_load,
    check=_check,
    player=_player,
    recipes=lambda strategy, variant: rule_list_recipes(Strategy(strategy.label, "rules"), variant),
    pace=lambda strategy: Pace(run=20_000, card=4_000, task=4_000, part=4096),
    suffix=".py",
    runs_foreign_code=True,
    holds_python_lock=True,
    is_compiled=False,
)
