"""The two kinds of failure that users see, as one line and without a traceback."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence

_ALIKE = 0.45
_FEW = 12
"""With no more valid words than this, and none like the one given, all are listed."""
DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
QUOTES = "\u2018\u2019\u201a\u201c\u201d\u201e\u2033\xab\xbb"
"""What word processors put in place of - and of straight quotes."""


class InputError(ValueError):
    """Something the user gave is wrong, and nothing has been written. Exit status 2."""


class RunError(RuntimeError):
    """Something failed while games were played or stored. Exit status 1."""


class SeveralFaults(Exception):
    """Mixed into one of the two above, for an error that a command shows as several lines."""

    lines: Sequence[str]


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
    return InputError(f"{prefix}unknown {what} {word!r}; {hint}{typography_hint(word)}")


def typography_hint(text: object) -> str:
    """The end of a message about text in which a word processor has changed a dash or a quote."""
    if not isinstance(text, str):
        return ""
    if dash := re.search(f"[{DASHES}]", text):
        sign = unicodedata.name(dash[0]).lower()
        return f"; type a plain - in place of the {sign} ({dash[0]}) from a word processor"
    if quote := re.search(f"[{QUOTES}]", text):
        return f'; use straight quotes ("), not the curly ones ({quote[0]}) from a word processor'
    return ""
