"""What plain bots and programs share: they are asked about one game at a time."""

import itertools
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from splendor_sim.engine.batch import Decision
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.stepping import SteppedGames
from splendor_sim.errors import InputError, RunError
from splendor_sim.files.values import shown
from splendor_sim.interface.games import Game, Games, single_integer
from splendor_sim.interface.transcripts import Transcript
from splendor_sim.notation.turns import Json
from splendor_sim.players.contract import GamesInPlay
from splendor_sim.players.external.hosting import Question, current_host
from splendor_sim.players.external.protocol import end_message
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant


@dataclass
class SeatState:
    """One seat of one game, and what is remembered between its decisions."""

    transcript: Transcript
    seat: int
    serial: int = field(default_factory=itertools.count(1).__next__)
    """Tells it from all others. Unlike the deal's number, it says nothing about the cards."""
    last_turn: int = -1
    moves_told: int = 0
    """How many of the game's turns a program has been sent."""
    bot: Any = None
    """A plain bot's instance for this game."""

    def end_message(self) -> Json:
        return end_message(self.transcript, self.seat, self.serial, self.moves_told)


class SingleGameDriver(ABC):
    """Asks a strategy about each game in turn, and lets no illegal action through.

    The strategy is shown a copy of the game in which all that is hidden was drawn afresh.
    """

    blocks = 1

    def __init__(self, label: str, variant: Variant) -> None:
        self._label, self._variant, self._host = label, variant, current_host()
        self.steps = compiled_variant(variant).decisions
        self._states: dict[tuple[int, int], SeatState] = {}
        """By lane and seat."""

    @abstractmethod
    def _answer(
        self, game: Game, state: SeatState, key: int, question: Question, moves: int
    ) -> object:
        """Asks the strategy for an action.

        `key` is a random number that is fixed for this decision. `moves` is for `Host.asking`.
        """

    @abstractmethod
    def _tell_end(self, state: SeatState, question: Question) -> None:
        """Tells the strategy how its game ended, if it wants to know."""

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
            state = self._state(in_play, lane, seat, ticket)
            moves, state.last_turn = int(turn != state.last_turn), turn
            game = self._determinised(in_play, lane, ticket, key)
            answer = self._answer(game, state, key, question, moves)
            if (action := single_integer(answer)) is None:
                problem = f"it must answer with a legal action, not {shown(answer)}"
                raise self._refusal(question, problem)
            option = action - first_action
            if not 0 <= option < len(faults) or faults[option]:
                try:  # On a new copy, since the strategy may have played on in its own.
                    self._determinised(in_play, lane, ticket, key).step(action)
                except InputError as refusal:
                    raise self._refusal(question, str(refusal)) from None
            options.append(option)
        return np.array(options)

    def _state(self, in_play: GamesInPlay, lane: int, seat: int, ticket: int) -> SeatState:
        """What is remembered of a seat in this game, which begins at its first decision."""
        transcript, state = in_play.transcript(ticket), self._states.get((lane, seat))
        if state is None or state.transcript is not transcript:
            state = self._states[lane, seat] = SeatState(transcript, seat)
            question = Question(self._label, f"game {in_play.numbers[ticket]}, at its end")
            transcript.on_end.append(partial(self._tell_end, state, question))
        return state

    def _determinised(self, in_play: GamesInPlay, lane: int, ticket: int, key: int) -> Game:
        """A copy of a game, with all that its mover cannot see drawn afresh."""
        assert in_play.history is not None
        stepped = SteppedGames(self._variant, in_play.seed, np.zeros(1))
        stepped.history = in_play.history.select(np.array([ticket]))
        stepped.history.is_secret = True
        stepped.take_up(in_play.batch, np.array([lane])).determinise(key)
        return Game(Games(stepped), in_play.transcript(ticket))
