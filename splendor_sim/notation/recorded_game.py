"""A game that is stepped one decision at a time, and keeps its own record as it goes."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.seats import CompiledPlayer
from splendor_sim.engine.stepping import NO_DEAL, History, Redraw, SteppedGames
from splendor_sim.errors import InputError
from splendor_sim.games.state import MOST_SEATS
from splendor_sim.notation.lanes import Lane
from splendor_sim.notation.records import current_turns, logged_setup, new_record
from splendor_sim.notation.turns import Json, Turn
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

_STEPS_BETWEEN_READS = 256
"""The engine's log is read when turns are asked for, and otherwise only before it can fill up."""


class RecordedGame(SteppedGames):
    """One game, with all its true cards. Start it with `deal`, `take_up` or `resume`."""

    def __init__(
        self,
        variant: Variant,
        seed: int = 0,
        deal: int = NO_DEAL,
        proposers: Sequence[CompiledPlayer | None] = (),
    ) -> None:
        super().__init__(variant, seed, np.array([deal]), proposers)
        self.lane = Lane(self.batch, 0, self.faults[0].data)
        self.setup: Json | None = None
        """The `setup` of its record. A game that was not dealt has none, unless it is given one."""
        self._turns: list[Turn] = []
        self._unread_steps = 0
        room = _STEPS_BETWEEN_READS + WIDTH * MOST_SEATS + 1
        self._setup_log = self.batch.start_logging(1, room)

    @classmethod
    def dealt(cls, variant: Variant, seed: int, deal: int) -> "RecordedGame":
        return cls(variant, seed, deal).deal()

    @classmethod
    def taken_up(cls, batch: Batch, lane: int) -> "RecordedGame":
        """Copies a game that waits at a decision. Its `turns` begin with the one under way."""
        game = cls(batch.engine.variant)
        game.take_up(batch, np.array([lane]))
        return game

    def twin(self) -> "RecordedGame":
        """Copies the game with its turns and history, but without its proposers."""
        twin = RecordedGame.taken_up(self.batch, 0)
        twin.history = self.history.select(self.lanes)
        twin.turns.extend(turn._replace(rule=None) for turn in self.turns)
        return twin

    def deal(self) -> "RecordedGame":
        super().deal()
        row = {name: values.item(0) for name, values in self._setup_log.read().items()}
        self.setup = logged_setup(self.variant, row)
        return self

    def step(self, games: Numbers, actions: Numbers) -> None:
        if self._unread_steps == _STEPS_BETWEEN_READS:
            self._read_log()
        self._unread_steps += 1
        super().step(games, actions)

    def play(self, action: int) -> None:
        self.step(self.lanes, np.array([action]))

    def catch_up(self, history: History, game: int) -> None:
        """Plays the actions that one game of a history has made since this one last matched it."""
        length, redraws = int(history.lengths[game]), history.redraws[game]
        for played in range(int(self.history.lengths[0]), length + 1):
            for redraw in redraws[len(self.history.redraws[0]) :]:
                if redraw.after == played:
                    self._redraw(redraw)
            if played < length:
                self.play(history.actions[game, played])

    def _redraw(self, redraw: Redraw) -> None:
        """Determinises the game as its original was, and gives blind reserves their new cards."""
        self.history.redraws[0] += (redraw,)
        if self.over[0]:
            return
        mover, before = self.lane.get("progress.seat"), self._face_down()
        unseen = list(compress(self.lane.ids["cards"][1:], self.view().unseen[0]))
        self.batch.determinise(self.lanes, redraw.seed, np.array([redraw.sample]))
        new: dict[int | None, int] = dict(zip(before, self._face_down(), strict=True))
        for index, turn in enumerate(self.turns):
            (buried,) = turn.choices.get("buried", [None])
            if turn.seat == mover and buried in unseen:
                # The mover has lost track of it, and its new name would give away where it went.
                self._turns[index] = turn.with_card_hidden(turn.deck(self.variant))
            elif turn.card in new or buried in new:
                under = {"buried": (new[buried],)} if buried in new else {}
                card = new.get(turn.card, turn.card)
                self._turns[index] = turn._replace(card=card, choices={**turn.choices, **under})

    def _read_log(self) -> None:
        self._unread_steps = 0
        if len((log := self.batch.drain_log())["seat"]):
            self._turns += self.lane.notation.logged_turns(log)

    @property
    def turns(self) -> list[Turn]:
        """The whole turns so far, with every card named."""
        if self._unread_steps:
            self._read_log()
        return self._turns

    def turns_seen_by(self, seat: int, since: int = 0, keeps_secrets: bool = False) -> list[Turn]:
        """Lists the whole turns from an index on, as a seat may know them.

        A card that another player holds blind gives only its deck, and so does a turn in which they
        buried one. Once the game is over these are named, unless `keeps_secrets`.
        """
        if self.over[0] and not keeps_secrets:
            return self.turns[since:]
        hidden = self._face_down()
        return [
            turn.with_card_hidden(turn.deck(self.variant))
            if turn.blind
            and turn.seat != seat
            and (turn.card in hidden or "buried" in turn.choices)
            else turn
            for turn in self.turns[since:]
        ]

    def turn_so_far(self, seat: int) -> Turn:
        """Gives the part of the current turn that has been played, as a seat may know it."""
        lane, mover = self.lane, self.lane.get("progress.seat")
        (turn,) = current_turns(self.batch, Decision(mover, 0, self.lanes))
        if turn.action != "reserve":
            return turn
        slot = lane.get("turn.slot")
        if turn.blind and (turn.card is None or seat != mover or lane.decision == "bury"):
            return turn.with_card_hidden(slot + 1)
        # Duel's gold is chosen while the card is still in the market.
        return (
            turn._replace(card=lane.ids["cards"][lane.market()[slot]])
            if turn.card is None
            else turn
        )

    def _face_down(self) -> list[int]:
        """Lists the ids of the blind reserves and the buried cards, place by place."""
        hidden = self.lane.view("players.*.reserve.*.hidden") != 0
        numbers = self.lane.view("players.*.reserve.*.number")[hidden]
        return [self.lane.ids["cards"][n] for n in (*numbers, *self.lane.buried()["number"])]

    def record(self, names: Sequence[str], viewer: int, number: int) -> Json:
        """Writes the record of its whole turns as a seat may know them, with any result."""
        if self.setup is None:
            raise InputError("this game was taken up in the middle, so it has no record")
        record = new_record(self.variant, number, names, self.setup, self.turns_seen_by(viewer))
        return record | {"result": self.lane.result()} if self.over[0] else record


def stepped_record(games: SteppedGames, game: int, names: Sequence[str]) -> Json:
    """Writes the record of one of many stepped games, as its mover may know it.

    They keep only their actions, which makes them quick to step and copy, so it is played again.
    """
    history, deal = games.history, int(games.history.deals[game])
    again = RecordedGame(games.variant, games.seed, deal)
    if deal != NO_DEAL:
        again.deal().catch_up(history, game)
    return again.record(names, again.lane.get("progress.seat"), 0 if history.is_secret else deal)
