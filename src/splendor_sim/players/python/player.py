"""Asks a Python strategy for its choices, and lets none through that is not legal."""

from dataclasses import replace

import numpy as np

from splendor_sim.engine.batch import Pause
from splendor_sim.engine.menus import menu_for
from splendor_sim.errors import RunError
from splendor_sim.games.mechanics import Numbers
from splendor_sim.language.model import Strategy
from splendor_sim.players.contract import Sitting
from splendor_sim.players.python.files import Script, described, run_script
from splendor_sim.players.python.view import Games
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant


class PythonPlayer:
    blocks = 64

    def __init__(self, strategy: Strategy, variant: Variant) -> None:
        self._strategy, self._variant = strategy, variant
        self.steps = frozenset(run_script(strategy, variant.game).functions)
        self._sitting: Sitting | None = None
        self._scripts: dict[int, Script] = {}

    def choose(self, sitting: Sitting, pause: Pause) -> Numbers:
        if sitting is not self._sitting:
            self._sitting, self._scripts = sitting, {}
        if pause.seat not in self._scripts:
            self._scripts[pause.seat] = run_script(self._strategy, self._variant.game)
        sitting.session.inspect(pause.seat, pause.step)
        answer = self._ask(sitting, pause)
        if isinstance(answer, BaseException):
            pause, error = self._narrowed(sitting, pause, answer)
            raise self._failure(sitting, pause, f"raised {described(error)}") from error
        return self._checked(sitting, pause, answer)

    def _ask(self, sitting: Sitting, pause: Pause) -> object:
        """What the function returns, or what it raises."""
        script = self._scripts[pause.seat]
        try:
            return script.functions[pause.step](Games(sitting, pause, script.parameters))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return error

    def _narrowed(
        self, sitting: Sitting, pause: Pause, error: BaseException
    ) -> tuple[Pause, BaseException]:
        """Halves the games for as long as a half fails too. The first error says what is wrong."""
        lanes = pause.lanes[np.argsort(sitting.session.tickets(pause.lanes))]
        while len(lanes) > 1:
            for half in np.array_split(lanes, 2):
                if type(self._ask(sitting, replace(pause, lanes=half))) is type(error):
                    lanes = half
                    break
            else:
                break
        return replace(pause, lanes=lanes), error

    def _checked(self, sitting: Sitting, pause: Pause, answer: object) -> Numbers:
        games, menu = len(pause.lanes), menu_for(self._variant, pause.step)
        try:
            choices = np.asarray(answer)
        except (TypeError, ValueError):
            choices = np.array(None)
        if choices.shape != (games,) or choices.dtype.kind not in "iu":
            found = type(answer).__name__
            if choices.ndim:
                found = f"{choices.dtype} of shape {choices.shape}"
            problem = f"must return integers of shape ({games},), one for each game, not {found}"
            raise self._failure(sitting, replace(pause, lanes=pause.lanes[:1]), problem)
        exists = (choices >= 0) & (choices < len(menu.kinds))
        options = np.where(exists, choices, 0).astype(np.int64)
        blocks, places = np.divmod(pause.lanes, WIDTH)
        broken = sitting.session.field("faults")[blocks, options, places]
        wrong = np.flatnonzero(~exists | (broken != 0))
        if not len(wrong):
            return options
        first = wrong[sitting.session.tickets(pause.lanes[wrong]).argmin()]
        if exists[first]:
            rule = f"{sitting.session.kit.mechanics.rule_letter}{broken[first]}"
            problem = f"({menu.kinds[options[first]]}), which is illegal by rule {rule}"
        else:
            problem = f"where the options are 0 to {len(menu.kinds) - 1}"
        culprit = replace(pause, lanes=pause.lanes[[first]])
        raise self._failure(sitting, culprit, f"chose option {choices[first]} {problem}")

    def _failure(self, sitting: Sitting, pause: Pause, problem: str) -> RunError:
        session, lane = sitting.session, pause.lanes[:1]
        game = sitting.numbers[session.tickets(lane)[0]]
        turn = session.read(f"players.{pause.seat}.turns", lane)[0]
        others = (
            f" (or one of {len(pause.lanes) - 1} shown with it)" if pause.lanes[1:].size else ""
        )
        function = f"choose_{menu_for(self._variant, pause.step).name}"
        return RunError(
            f"{self._strategy.label}: game {game}{others}, turn {turn}: {function} {problem}"
        )
