"""Asks a strategy about one game at a time, and lets no illegal action through."""

import itertools
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from splendor_sim.engine.batch import Decision
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.stepping import SteppedGames
from splendor_sim.errors import InputError, RunError
from splendor_sim.files.values import shown
from splendor_sim.interface.games import Game, Games, single_integer
from splendor_sim.players.contract import GamesInPlay
from splendor_sim.players.external.hosting import Question, current_host
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant

_SERIALS = itertools.count(1)


@dataclass
class Stint:
    """One seat of one game."""

    deal: int
    serial: int
    """Tells it from the others, and says nothing about its cards."""
    memory: Any = None
    last_turn: int = -1


class SingleGameDriver(ABC):
    """Shows its strategy a copy of the game in which all that is hidden was drawn afresh."""

    blocks = 1

    def __init__(self, label: str, variant: Variant) -> None:
        self._label, self._variant, self._host = label, variant, current_host()
        self.steps = compiled_variant(variant).decisions
        self._in_play: GamesInPlay | None = None
        self._stints: dict[tuple[int, int], Stint] = {}

    @abstractmethod
    def _answer(self, game: Game, stint: Stint, key: int, question: Question, moves: int) -> object:
        """What the strategy says. `key` is a random number that is fixed for this decision."""

    def _refusal(self, question: Question, problem: str) -> RunError:
        """The error for an answer that is not a legal action."""
        return question.failure(problem)

    def choose(self, in_play: GamesInPlay, decision: Decision) -> Numbers:
        batch, seat, lanes = in_play.batch, decision.seat, decision.lanes
        first_action = int(batch.engine.first_actions[decision.step])
        turns, keys = batch.read(f"players.{seat}.turns", lanes), in_play.keys(decision) >> 11
        options = []
        for lane, ticket, turn, key, faults in zip(
            lanes, batch.tickets(lanes), turns, keys.tolist(), batch.faults(decision), strict=True
        ):
            question = Question(self._label, f"game {in_play.numbers[ticket]}, turn {turn}")
            game = self._disguised(in_play, lane, ticket, key)
            stint = self._stint(in_play, lane, seat, ticket)
            moves, stint.last_turn = int(turn != stint.last_turn), turn
            answer = self._answer(game, stint, key, question, moves)
            if (action := single_integer(answer)) is None:
                problem = f"it must answer with a legal action, not {shown(answer)}"
                raise self._refusal(question, problem)
            option = action - first_action
            if not 0 <= option < len(faults) or faults[option]:
                try:  # On a new copy, since the strategy may have played on in its own.
                    self._disguised(in_play, lane, ticket, key).step(action)
                except InputError as refusal:
                    raise self._refusal(question, str(refusal)) from None
            options.append(option)
        return np.array(options)

    def _stint(self, in_play: GamesInPlay, lane: int, seat: int, ticket: int) -> Stint:
        if in_play is not self._in_play:
            self._in_play, self._stints = in_play, {}
        stint, deal = self._stints.get((lane, seat)), int(in_play.deals[ticket])
        if stint is None or stint.deal != deal:
            stint = self._stints[lane, seat] = Stint(deal, next(_SERIALS))
        return stint

    def _disguised(self, in_play: GamesInPlay, lane: int, ticket: int, key: int) -> Game:
        assert in_play.history is not None
        stepped = SteppedGames(self._variant, in_play.seed, np.zeros(1))
        stepped.history = in_play.history.select(np.array([ticket]))
        stepped.history.is_secret = True
        stepped.take_up(in_play.batch, np.array([lane])).determinise(key)
        return Game(Games(stepped))
