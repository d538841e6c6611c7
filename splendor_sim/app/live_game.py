"""A game in progress between one person and some strategies, apart from how it is shown.

It gives the person only what their seat may see, and it saves the record after each of their moves.
"""

import itertools
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from splendor_sim.errors import InputError, RunError
from splendor_sim.files.saving import save_text
from splendor_sim.games.steps import Step
from splendor_sim.language.model import Strategy
from splendor_sim.notation import notation_of
from splendor_sim.notation.checking import PositionKeeper, follow_legal, with_blind_cards_named
from splendor_sim.notation.game_notation import action_text
from splendor_sim.notation.lanes import first_position, position_after, snapshot_of
from splendor_sim.notation.position import Position
from splendor_sim.notation.recorded_game import RecordedGame
from splendor_sim.notation.records import RESIGNED, Record
from splendor_sim.notation.turns import Json, Turn
from splendor_sim.notation.typed_games import ChoiceKeeper, written_game
from splendor_sim.notation.typed_moves import typed_actions
from splendor_sim.players.external.hosting import Host
from splendor_sim.players.master.kind import Judge
from splendor_sim.players.seating import SeatedGames
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.streams import branches
from splendor_sim.studies.advise.study import advise
from splendor_sim.studies.options import judge_of
from splendor_sim.variants.variant import Variant
from splendor_sim.viewer.story import Story, story_from

_HINTS = 3
_RESUMING_STREAM = 4
"""Dealing, thinking and determinising branch from the seed at 1 to 3."""


class Hint(NamedTuple):
    """A move to consider, as it is typed. Within a turn it is one choice in words, with no rate."""

    move: str
    rate: float | None


class RecordSaver:
    """Keeps one game's record in a file that no other game is using.

    If another game takes the file, before the first save or later, this one moves to the next
    free numbered name. So games that are played at the same time never replace each other.
    """

    def __init__(self, path: Path, format: str, is_numbered: bool = False) -> None:
        """Any file at `path` is replaced. If `is_numbered`, a number is always added to it."""
        self.path, self.format = path, format
        self._asked_for, self._is_numbered = path, is_numbered
        self._expected = path.read_bytes() if path.is_file() and not is_numbered else None
        """What the file holds as long as it is still this game's."""

    def save(self, text: str) -> None:
        try:
            if not self._has_its_file():
                self.path, self._expected = next(filter(_create, self._names())), b""
        except OSError as error:
            raise RunError(f"cannot write {self.path}: {error.strerror or error}") from error
        save_text(self.path, text)
        self._expected = text.encode(errors="replace")

    def _has_its_file(self) -> bool:
        if self.path.is_file():
            return self.path.read_bytes() == self._expected
        return self.path.exists() and not self._is_numbered  # A device or a pipe.

    def _names(self) -> Iterator[Path]:
        path = self._asked_for
        if not self._is_numbered:
            yield path
        for number in itertools.count(1 if self._is_numbered else 2):
            yield path.with_stem(f"{path.stem}-{number}")


def _create(path: Path) -> bool:
    """Makes an empty file, unless it exists. Of two programs that try at once, only one can."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        target.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


class _TrackedGame(RecordedGame):
    """A recorded game that also keeps what is needed to tell it and to write it down."""

    positions: list[Position]
    """The table at the start, and after each whole turn."""
    chosen_at: list[frozenset[str]]
    """For each turn up to the current one, the steps at which the choice needs saying."""
    is_mid_turn = False

    def step(self, games: Numbers, actions: Numbers) -> None:
        lane, action = self.lane, int(actions[0])
        move, decision = lane.get("progress.moves"), str(lane.decision)
        needs_saying = lane.needs_saying(action)
        super().step(games, actions)
        if needs_saying:
            self.chosen_at[-1] |= {decision}
        self.is_mid_turn = lane.get("progress.moves") == move and not self.over[0]
        if not self.is_mid_turn:
            self.positions.append(position_after(lane, self.positions[-1], self.turns[-1]))
            self.chosen_at.append(frozenset())

    def copy(self) -> "_TrackedGame":
        """Copies a game that is between turns. The copy will have the same luck."""
        twin = _TrackedGame(self.variant, self.seed, proposers=self._proposers)
        twin.history, twin.setup = self.history.select(self.lanes), self.setup
        twin.take_up(self.batch, self.lanes)
        twin.turns.extend(self.turns)
        twin.positions, twin.chosen_at = list(self.positions), list(self.chosen_at)
        return twin


class _Resumer(PositionKeeper, ChoiceKeeper):
    """Keeps all that a `_TrackedGame` would have kept of a record."""


class LiveGame:
    """Make one with `dealt` or `resumed`, and call `begin`. It then waits only for the person.

    Whatever the person may not do raises an InputError, and changes nothing.
    """

    def __init__(
        self, table: SeatedGames, game: _TrackedGame, names: Sequence[str], seat: int, number: int
    ) -> None:
        self.variant, self.seat, self.notation = game.variant, seat, notation_of(game.variant)
        self.names = [player.name for player in game.positions[0].players]
        """What each seat is called. Unlike the record's labels, no two are alike."""
        self._table, self._labels, self._number = table, names, number
        self._saver: RecordSaver | None = None
        self._turn_starts: list[_TrackedGame] = []
        """The game as it stood when each of the person's turns began."""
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
        game = _TrackedGame(variant, seed, deal, table.proposers)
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
        (kept,) = follow_legal([begun], _Resumer)
        if kept.game.ending:
            raise InputError("the game is over, so go on from one of its earlier moves")
        table, snapshot = SeatedGames(kept.variant, seats, host), snapshot_of(kept.positions[-1])
        snapshot.secrets["key"] = branches(np.array([seed], np.uint64), _RESUMING_STREAM)
        game = _TrackedGame(kept.variant, seed, proposers=table.proposers)
        game.resume(snapshot)
        game.turns.extend(turn._replace(rule=None) for turn in kept.turns)
        game.setup, game.positions = record["setup"], kept.positions
        game.chosen_at = list(map(frozenset, kept.chosen_at))
        return cls(table, game, names, seats.index(None), record.get("number") or 0)

    def begin(self, saver: RecordSaver | None = None) -> None:
        """Lets the strategies play up to the person's first turn."""
        self._saver = saver
        self._next_turn()

    # What the person sees.

    @property
    def is_over(self) -> bool:
        return bool(self._game.over[0]) or self._has_resigned

    @property
    def decision(self) -> Step:
        """The step at which the person has to choose."""
        return self.notation.ruleset.steps[int(self._game.lane.get("progress.step"))]

    def view(self) -> dict[str, Numbers]:
        """Gives the table as the arrays of `Game.view`, for the person's seat."""
        seen, readers = self._game.view_from(self.seat), self.notation.ruleset.seen
        return {name: read(seen)[0].astype(np.int32) for name, read in readers.items()}

    def position(self) -> Position:
        """Gives the table as it stands, even in the middle of a turn."""
        game, position = self._game, self._game.positions[-1]
        if game.is_mid_turn:
            position = position_after(game.lane, position, game.turn_so_far(self.seat))
        return position.as_seen_by(self.seat)

    def options(self) -> dict[int, str]:
        """Lists the actions that `choose` would accept now, each in words."""
        view, legal = self._game.view(), [] if self.is_over else self._game.lane.legal()
        return {action: action_text(view, 0, action) for action in legal}

    def record(self) -> Json:
        """Gives the record of the whole turns so far."""
        record = self._game.record(self._labels, self.seat, self._number)
        if self._has_resigned:
            others = [seat for seat in range(len(self._labels)) if seat != self.seat]
            record["result"] = self._game.lane.result() | {"ending": RESIGNED, "winners": others}
        return record

    def story(self) -> Story:
        """Gives the whole turns so far in words, each with the table before and after it."""
        game = self._game
        seen = [each if game.over[0] else each.as_seen_by(self.seat) for each in game.positions]
        return story_from(self.record(), game.turns_seen_by(self.seat), seen)

    def hints(self, jobs: int | None = None) -> list[Hint]:
        """Gives the best few moves by `advise` or, within a turn, `master`'s next choice."""
        self._check_not_over()
        if self._game.is_mid_turn:
            seen = RecordedGame.taken_up(self._game.batch, 0)
            seen.determinise(self._game.seed)
            searcher = Judge(judge_of(None, self.variant.game), self.variant).searcher(0)
            (opinion,) = searcher.analyse(seen.batch, [(0, ())])
            return [Hint(self.options()[opinion.line[0]], None)]
        best = advise(self.record(), jobs=jobs).moves[:_HINTS]
        turns = (Turn.from_json(self.variant, each.move) for each in best)
        typed = [self.notation.typed_move(turn, self.variant) for turn in turns]
        return list(map(Hint, typed, (each.rate for each in best)))

    # What the person does.

    def move(self, text: str) -> bool:
        """Plays a move, or part of one, in the short notation. Says whether it ended the turn."""
        self._check_not_over()
        return self._play(typed_actions(self._game, 0, text))

    def choose(self, action: int) -> bool:
        """Plays one of the `options`. Says whether that ended the turn."""
        if action not in self.options():
            raise InputError(f"action {action} is not legal now")
        return self._play([action])

    def undo(self) -> None:
        """Goes back to the start of this turn or, if it has not begun, of the person's last."""
        is_at_a_start = not (self._game.is_mid_turn or self.is_over)
        if len(self._turn_starts) <= is_at_a_start:
            raise InputError("there is nothing to undo")
        if is_at_a_start:
            self._turn_starts.pop()
        self._has_resigned = False
        self._go_to(self._turn_starts[-1].copy())
        self.save()

    def resign(self) -> None:
        """Gives up the game. A turn that has only been begun does not count."""
        self._check_not_over()
        self._go_to(self._turn_starts[-1].copy())
        self._has_resigned = True
        self.save()

    def save(self) -> None:
        if self._saver and self._saver.format == "json":
            self._saver.save(json.dumps(self.record()) + "\n")
        elif self._saver:
            self._saver.save(written_game(self.record(), self.variant, self._game.chosen_at))

    def _check_not_over(self) -> None:
        if self.is_over:
            raise InputError("the game is over")

    def _go_to(self, game: _TrackedGame) -> None:
        self._game = game
        self._table.resume(game, game.positions[0])

    def _play(self, actions: Sequence[int]) -> bool:
        for action in actions:
            self._game.play(action)
        if has_ended := not self._game.is_mid_turn:
            self._next_turn()
        return has_ended

    def _next_turn(self) -> None:
        try:
            self._table.let_strategies_move()
        finally:
            self.save()
        if not self.is_over:
            self._turn_starts.append(self._game.copy())
