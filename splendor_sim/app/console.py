"""Lines to and from the person."""

import sys
from contextlib import suppress

from rich.console import Console
from rich.text import Text

from splendor_sim.files.values import printable
from splendor_sim.notation.wording import LETTERS

_STYLES = {
    "white": "bold",
    "blue": "bright_blue",
    "green": "green",
    "red": "red",
    "black": "bright_black",
    "pearl": "magenta",
    "gold": "yellow",
}


class Terminal:
    def __init__(self) -> None:
        self._console = Console(soft_wrap=True, force_jupyter=False)
        self._is_typed = bool(sys.stdin and sys.stdin.isatty())
        if self._is_typed:
            with suppress(ImportError):
                import readline  # noqa: F401 (importing it gives `input` its arrow keys)

    def say(self, *lines: str) -> None:
        """Tokens get their colours where the terminal has any."""
        for line in lines:
            text, is_board = Text(printable(line)), line.endswith("|")
            for token, style in _STYLES.items():
                text.highlight_regex(f"[{LETTERS[token]}]" if is_board else rf"\b{token}\b", style)
            self._console.print(text)

    def ask(self, prompt: str) -> str | None:
        """None once the input has ended."""
        try:
            line = input(f"{prompt}> ").strip("\ufeff \t\r")
        except EOFError:
            self.say("")
            return None
        if not self._is_typed:
            self.say(line)  # As a terminal would have echoed it.
        return line
