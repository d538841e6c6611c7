"""A game that the engine deals, between one person and some strategies.

It gives the person only what their seat may see.
"""

import json
from collections.abc import Sequence

import numpy as np

from splendor_sim.app.game_in_progress import GameInProgress, TrackedGame, Tracker, forced_action
from splendor_sim.app.record_saver import RecordSaver
from splendor_sim.errors import InputError
from splendor_sim.interface.games import view_arrays
from splendor_sim.language.model import Strategy
from splendor_sim.notation.checking import follow_legal, variant_of, with_blind_cards_named
from splendor_sim.notation.lanes import first_position, snapshot_of
from splendor_sim.notation.position import Position
from splendor_sim.notation.records import RESIGNED, Record
from splendor_sim.notation.turns import Json
from splendor_sim.notation.typed_games import written_game
from splendor_sim.players.external.hosting import Host
from splendor_sim.players.seating import SeatedGames
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.streams import branches
from splendor_sim.variants.variant import Variant
from splendor_sim.viewer.story import Story, story_from

_RESUMING_STREAM = 4
"""Dealing, thinking and determinising branch from the seed at 1 to 3."""


class LiveGame(GameInProgress):
    """Make one with `dealt` or `resumed`, and call `begin`. It then waits only for the person."""

    def __init__(
        self, table: SeatedGames, game: TrackedGame, labels: Sequence[str], seat: int, number: int
    ) -> None:
        super().__init__(game.variant, seat)
        self._table, self._labels, self._number = table, labels, number
        self._saver: RecordSaver | None = None
        self._turn_starts: dict[int, TrackedGame] = {}
        """The game as it stood when each of the person's turns began, by the index of that turn."""
        self._has_resigned = False
        self._go_to(game)

    @classmethod
    def dealt(
        cls,
        variant: Variant,
        seats: Sequence[Strategy | None],
        name: str,
        host: Host,
        seed: int,
        deal: int = 0,
    ) -> "LiveGame":
        """Deals a new game. `seats` has None for the person, who is called `name`."""
        table, names = SeatedGames(variant, seats, host), [s.label if s else name for s in seats]
        game = TrackedGame(variant, seed, deal, table.proposers)
        game.deal()
        game.positions, game.chosen_at = [first_position(game.lane, names)], [frozenset()]
        return cls(table, game, names, seats.index(None), deal)

    @classmethod
    def resumed(
        cls, record: Record, seats: Sequence[Strategy | None], name: str, host: Host, seed: int
    ) -> "LiveGame":
        """Goes on from the last turn of a record, whatever its `result` says.

        The seed decides the draws to come, and any blind cards that the record does not name.
        """
        names = [each.label if each else name for each in seats]
        if len(names) != len(record["strategies"]):
            raise InputError(f"this game is for {len(record['strategies'])} players")
        begun = with_blind_cards_named({**record, "strategies": names, "result": None}, seed)
        table = SeatedGames(variant_of(begun), seats, host)
        game = _game_after(begun, table, seed)
        return cls(table, game, names, seats.index(None), record.get("number") or 0)

    def begin(self, saver: RecordSaver | None = None) -> None:
        """Lets the strategies play up to the person's first turn. `saver` gets each new record."""
        self._saver = saver
        self._next_turn()

    @property
    def is_over(self) -> bool:
        return bool(self._game.over[0]) or self._has_resigned

    @property
    def is_choosing(self) -> bool:
        return not self.is_over and self._game.lane.get("progress.seat") == self.seat

    def view(self) -> dict[str, Numbers]:
        """Gives the table as the arrays of `Game.view`, for the person's seat."""
        arrays = view_arrays(self._game.view_from(self.seat))
        return {name: values[0] for name, values in arrays.items()}

    def position(self) -> Position:
        return super().position().as_seen_by(self.seat)

    def record(self) -> Json:
        record = self._game.record(self._labels, self.seat, self._number)
        if self._has_resigned:
            others = [seat for seat in range(len(self._labels)) if seat != self.seat]
            record["result"] = self._game.lane.result() | {"ending": RESIGNED, "winners": others}
        return record

    def secret_turns(self) -> dict[int, Json]:
        """Gives, by index, the whole of each turn of which `record` hides a part."""
        turns = zip(self._game.turns, self._game.turns_seen_by(self.seat), strict=True)
        return {index: turn.to_json() for index, (turn, seen) in enumerate(turns) if turn != seen}

    def story(self) -> Story:
        game = self._game
        seen = [each if game.over[0] else each.as_seen_by(self.seat) for each in game.positions]
        return story_from(self.record(), game.turns_seen_by(self.seat), seen)

    def undo(self) -> None:
        turns = self._game.turns
        own = [index for index, turn in enumerate(turns) if turn.seat == self.seat]
        own += [len(turns)] * (self.is_mid_turn or self._has_resigned)
        if not own:
            raise InputError("there is nothing to undo")
        self._has_resigned = False
        self._go_back_to(own[-1])

    def resign(self) -> None:
        self._check_is_choosing()
        self._has_resigned = True
        self._go_back_to(len(self._game.turns))

    def save(self) -> None:
        if self._saver and self._saver.format == "json":
            self._saver.save(json.dumps(self.record()) + "\n")
        elif self._saver:
            self._saver.save(written_game(self.record(), self.variant, self._game.chosen_at))

    def _go_to(self, game: TrackedGame) -> None:
        self._game = game
        self._table.resume(game, game.positions[0])

    def _go_back_to(self, index: int) -> None:
        """Returns to the start of one of the person's turns, which may be from before `resumed`."""
        if index not in self._turn_starts:
            turns = [turn.to_json() for turn in self._game.turns[:index]]
            earlier = self.record() | {"turns": turns, "result": None}
            self._turn_starts[index] = _game_after(earlier, self._table, self._game.seed)
        self._go_to(self._turn_starts[index].copy())
        self.save()

    def _play(self, actions: Sequence[int]) -> None:
        for action in actions:
            self._game.play(action)
        while (forced := forced_action(self._game)) is not None:
            self._game.play(forced)
        if not self.is_mid_turn:
            self._next_turn()

    def _next_turn(self) -> None:
        try:
            self._table.let_strategies_move()
        finally:
            self.save()
        if not self.is_over:
            self._turn_starts[len(self._game.turns)] = self._game.copy()


def _game_after(record: Record, table: SeatedGames, seed: int) -> TrackedGame:
    """Sets up the game that a record leaves, which must name all its cards."""
    (kept,) = follow_legal([record], Tracker)
    if kept.game.ending:
        raise InputError("the game is over, so go on from one of its earlier moves")
    snapshot = snapshot_of(kept.positions[-1], seed)
    snapshot.secrets["key"] = branches(np.array([seed], np.uint64), _RESUMING_STREAM)
    game = TrackedGame(kept.variant, seed, proposers=table.proposers)
    game.resume(snapshot)
    game.continue_from(kept)
    return game
