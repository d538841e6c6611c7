"""The two kinds of failure that users see, as one line and without a traceback."""

import difflib
from collections.abc import Iterable

_ALIKE = 0.45
_FEW = 12
"""With no more valid words than this, and none like the one given, all are listed."""


class InputError(ValueError):
    """Something the user gave is wrong, and nothing has been written. Exit status 2."""


class RunError(RuntimeError):
    """Something failed while games were played or stored. Exit status 1."""


def unknown(what: str, word: str, valid: Iterable[str], place: str = "") -> InputError:
    """The error for a misspelt word, naming its place and the nearest valid word."""
    choices = sorted(valid)
    prefix = f"{place}: " if place else ""
    close = difflib.get_close_matches(word.lower(), choices, n=1, cutoff=_ALIKE)
    if not close and len(choices) <= _FEW:
        hint = f"the choices are {', '.join(choices)}" if choices else "there are none"
    else:
        nearest = close or difflib.get_close_matches(word.lower(), choices, n=1, cutoff=0)
        hint = f"did you mean {nearest[0]!r}?"
    return InputError(f"{prefix}unknown {what} {word!r}; {hint}")
