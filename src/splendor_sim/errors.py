"""The two kinds of failure that users see, as one line and without a traceback."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Something the user gave is wrong, and nothing has been written. Exit status 2."""


class RunError(RuntimeError):
    """Something failed while games were played or stored. Exit status 1."""


def unknown(what: str, word: str, valid: Iterable[str], place: str = "") -> InputError:
    """The error for a misspelt word, naming its place and the nearest valid word."""
    choices = sorted(valid)
    close = difflib.get_close_matches(word.lower(), choices, n=1, cutoff=0)
    prefix = f"{place}: " if place else ""
    hint = f"did you mean {close[0]!r}?" if close else "there are none"
    return InputError(f"{prefix}unknown {what} {word!r}; {hint}")
