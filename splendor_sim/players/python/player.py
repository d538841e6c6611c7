"""Asks a Python strategy for its choices, and lets none through that is not legal."""

from dataclasses import replace

import numpy as np

from splendor_sim.engine.batch import Decision
from splendor_sim.engine.menus import menu_for
from splendor_sim.errors import RunError
from splendor_sim.language.model import Strategy
from splendor_sim.players.contract import GamesInPlay
from splendor_sim.players.foreign.failures import described
from splendor_sim.players.foreign.hosting import current_host
from splendor_sim.players.foreign.watching import Question
from splendor_sim.players.python.files import Script, run_script
from splendor_sim.players.python.view import GamesInView
from splendor_sim.players.rule_list.player import compute_features
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant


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
