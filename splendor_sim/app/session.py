"""One game between a person and some strategies: prompts, typed moves, hints and undo."""

from collections.abc import Callable, Sequence

import numpy as np

from splendor_sim.app.console import Terminal
from splendor_sim.app.prompts import PROMPTS, help_text
from splendor_sim.app.table import drawn_table
from splendor_sim.engine.stepping import SteppedGames
from splendor_sim.errors import InputError
from splendor_sim.interface.games import Game, Games
from splendor_sim.notation.records.claims import Json
from splendor_sim.notation.records.stepped import stepped_record
from splendor_sim.notation.records.writing import RESIGNED
from splendor_sim.notation.typed.moves import typed_actions
from splendor_sim.players.seating import SeatedGames
from splendor_sim.viewer.story import story_of
from splendor_sim.viewer.text import move_lines


class Session:
    def __init__(
        self,
        table: SeatedGames,
        names: Sequence[str],
        seat: int,
        save: Callable[[Json], None],
        hint: Callable[[Json], list[str]],
        late_hint: Callable[[SteppedGames], list[str]],
    ) -> None:
        """`hint` is for the start of a turn, and `late_hint` for the rest of one."""
        self._table, self._names, self._seat = table, names, seat
        self._save, self._hint, self._late_hint = save, hint, late_hint
        self._terminal, self._moves_told = Terminal(), 0
        self._turn_starts: list[SteppedGames] = []
        """The game as it stood when each of the person's turns began."""
        self._has_resigned = self._has_quit = False

    @property
    def _game(self) -> Game:
        return Game(Games(self._table.stepped))

    @property
    def _is_mid_turn(self) -> bool:
        return bool(self._table.stepped.history.lengths > self._turn_starts[-1].history.lengths)

    def record(self) -> Json:
        """As far as the person may know it."""
        record = stepped_record(self._table.stepped, 0, self._names, self._seat)
        if self._has_resigned:
            others = [seat for seat in range(len(self._names)) if seat != self._seat]
            points = self._table.stepped.read("players.*.points")[0, : len(self._names)]
            record["result"] = {"ending": RESIGNED, "points": points.tolist(), "winners": others}
        return record

    def play(self, opening: str) -> None:
        """The record is saved before each of the person's turns, and however the game stops."""
        story = story_of(self.record())
        self._shown_names = [player.name for player in story.start.players]
        self._terminal.say(*filter(None, [story.title, story.settings, opening]))
        try:
            self._next_turn()
            while not (self._game.over or self._has_resigned or self._has_quit):
                try:
                    self._obey(self._terminal.ask(PROMPTS[self._game.decision]))
                except InputError as refusal:
                    self._terminal.say(f"Refused: {refusal}", "Type `help` for how to move.")
        finally:
            self._save(self.record())
        self._terminal.say("", story_of(self.record()).result)

    def _obey(self, line: str | None) -> None:
        match "quit" if line is None else line.casefold().lstrip("/:"):
            case "":
                pass
            case "quit" | "exit" | "q":
                self._has_quit = True
            case "resign":
                self._table.resume(self._turn_starts[-1])  # Half a move does not count.
                self._has_resigned = True
            case "help" | "?":
                self._terminal.say(*help_text(self._table.stepped.variant.game))
            case "table" | "show":
                self._draw()
            case "hint" if self._is_mid_turn:
                self._terminal.say(*self._late_hint(self._table.stepped))
            case "hint":
                self._terminal.say(*self._hint(self.record()))
            case "undo":
                self._undo()
            case _:
                self._move(line or "")

    def _move(self, text: str) -> None:
        stepped = self._table.stepped
        move = stepped.read("progress.moves")[0]
        for action in typed_actions(stepped, 0, text):
            stepped.step(stepped.lanes, np.array([action]))
        if stepped.over[0] or stepped.read("progress.moves")[0] > move:
            self._next_turn()
        else:
            self._draw()

    def _next_turn(self) -> None:
        self._table.let_strategies_move()
        self._save(record := self.record())
        if not self._game.over:
            self._turn_starts.append(self._table.stepped.select(np.array([0])))
            self._draw()
        story = story_of(record)  # It is told below the table, where it cannot scroll away.
        for move in story.moves[self._moves_told :]:
            self._terminal.say(*move_lines(story, move))
        self._moves_told = len(story.moves)

    def _undo(self) -> None:
        if not self._is_mid_turn:
            if len(self._turn_starts) == 1:
                raise InputError("there is nothing to undo")
            self._turn_starts.pop()
        self._table.resume(self._turn_starts[-1].select(np.array([0])))
        self._save(record := self.record())
        self._moves_told = len(record["turns"])
        self._draw()
        self._terminal.say(f"Back to move {self._moves_told + 1}.")

    def _draw(self) -> None:
        variant = self._table.stepped.variant
        self._terminal.say("", *drawn_table(self._game.view(), variant, self._shown_names), "")
