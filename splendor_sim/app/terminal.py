"""The terminal's front to a game in progress: it draws the table, and obeys what is typed."""

import sys
from contextlib import suppress

from rich.console import Console
from rich.text import Text

from splendor_sim.app.hints import adviser
from splendor_sim.app.live_game import LiveGame
from splendor_sim.errors import InputError
from splendor_sim.files.values import printable
from splendor_sim.notation.names import as_it_looks
from splendor_sim.notation.wording import LETTERS
from splendor_sim.studies.advise.advice import DEFAULT_EFFORT
from splendor_sim.studies.options import judge_of
from splendor_sim.viewer.table import drawn_table
from splendor_sim.viewer.text import move_lines

_STYLES = {
    "white": "bold",
    "blue": "bright_blue",
    "green": "green",
    "red": "red",
    "black": "bright_black",
    "pearl": "magenta",
    "gold": "yellow",
}
_HELP = {
    "buy red 2": "By colour and points, whole name, or number: buy #34",
    "buy #34; pay 2 red, 1 gold": "Only to spend more gold than you must",
    "reserve red 2": "Or from a deck: reserve level 2",
    "hint": "The best moves, with their chances of winning",
    "undo": "Takes back your last move",
    "table": "Draws the table again",
    "resign, quit": "Either ends the game, and saves it",
}


class Terminal:
    """Plays one game on standard input and output."""

    def __init__(self, game: LiveGame, jobs: int | None) -> None:
        self._game, self._jobs = game, jobs
        # Of a game that is gone on with, only the last round is told.
        self._moves_told = max(len(game.story().moves) - game.variant.players, 0)
        self._console = Console(soft_wrap=True, force_jupyter=False)
        self._is_typed = bool(sys.stdin and sys.stdin.isatty())
        if self._is_typed:
            with suppress(ImportError):
                import readline  # noqa: F401 (importing it gives `input` its arrow keys)

    def introduce(self, remark: str) -> None:
        story = self._game.story()
        self._say(*filter(None, [story.title, story.settings, remark]))

    def play(self) -> None:
        """Asks for moves until the game is over, the person quits or the input ends."""
        self._tell_the_news()
        while not self._game.is_over:
            line = self._ask(self._game.decision.words.prompt)
            command = "quit" if line is None else line.casefold().lstrip("/:")
            if command in ("quit", "exit", "q"):
                break
            try:
                self._obey(command, line or "")
            except InputError as refusal:
                self._say(f"Refused: {refusal}", "Type `help` for how to move.")
        self._say("", self._game.story().result)

    def _obey(self, command: str, line: str) -> None:
        match command:
            case "":
                pass
            case "resign":
                self._game.resign()
            case "help" | "?":
                rows = {**self._game.notation.examples, **_HELP}
                width = max(map(len, rows))
                self._say(*(f"  {typed:<{width}}  {meaning}" for typed, meaning in rows.items()))
                self._say("You are asked for any choice that a move leaves open.")
            case "table" | "show":
                self._draw()
            case "hint":
                self._hint()
            case "undo":
                self._game.undo()
                self._moves_told = len(self._game.story().moves)
                self._draw()
                self._say(f"Back to move {self._moves_told + 1}.")
            case _:
                self._game.move(line)
                self._tell_the_news()

    def _hint(self) -> None:
        judge = judge_of(None, self._game.variant.game)
        hints = adviser(self._game, judge, self._jobs)(DEFAULT_EFFORT).moves
        if self._game.is_mid_turn:
            self._say(f"{judge.label} would choose: {hints[0].text}.")
        else:
            self._say(*(f"{hint.rate:6.0%}  {hint.typed}" for hint in hints))
            self._say(*[f"Why the first: {hints[0].reason}"] * bool(hints[0].reason))

    def _tell_the_news(self) -> None:
        """Draws the table, and tells the latest moves below it, where they cannot scroll away."""
        if not self._game.is_over:
            self._draw()
        story = self._game.story()
        self._say(*move_lines(story, self._moves_told))
        self._moves_told = len(story.moves)

    def _draw(self) -> None:
        game = self._game
        self._say("", *drawn_table(game.view(), game.variant, game.names), "")

    def _say(self, *lines: str) -> None:
        """Prints lines, with tokens in their colours if the terminal has any."""
        for line in lines:
            text, is_board = Text(printable(line)), line.endswith("|")
            for token, style in _STYLES.items():
                text.highlight_regex(f"[{LETTERS[token]}]" if is_board else rf"\b{token}\b", style)
            self._console.print(text)

    def _ask(self, prompt: str) -> str | None:
        """Reads a line, or gives None once the input has ended."""
        try:
            line = as_it_looks(input(f"{prompt}> ")).strip()
        except EOFError:
            self._say("")
            return None
        if not self._is_typed:
            self._say(line)  # As a terminal would have echoed it.
        return line
