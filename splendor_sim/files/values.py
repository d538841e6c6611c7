"""Reads single values as people type them, and shows them safely in messages."""

import numbers
import os
import re
import reprlib
import sys
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from pathlib import Path

from splendor_sim.errors import DASHES, QUOTES, InputError, typography_hint

_NUMBER = re.compile(r"[+-]?(\d{1,20}([.,]\d{0,20})?|[.,]\d{1,20})(e[+-]?\d{1,2})?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUPING = re.compile(r"(?<=\d)[ _'\u2019](?=\d{3}\b)")
_CHANGED_OPTION = rf"(-[\w-]*)?[{DASHES}].*"
_CHANGED_QUOTES = rf"(--[\w-]+=)?[{QUOTES}][^{QUOTES}]*[{QUOTES}]?"
"""A shell passes curly quotes on, and splits what is between them at each space."""


class MaybeThousands(float):
    """A number typed like 100.000: a decimal in English, and thousands in much of the world."""

    def __reduce__(self) -> tuple[type, tuple[float]]:
        """Pickles as a plain float, so that workers do not repeat the warning about it."""
        return float, (float(self),)


def typed_float(text: str) -> float:
    """Parses a float, and marks it as `MaybeThousands` if it is typed like 100.000."""
    is_unclear = _MAYBE_THOUSANDS.fullmatch(text.lstrip("+-"))
    return MaybeThousands(text) if is_unclear else float(text)


def as_typed(value: object) -> str:
    """Turns a value back into text, with the three decimals of a `MaybeThousands`."""
    return f"{value:.3f}" if isinstance(value, MaybeThousands) else str(value)


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(unicodedata.normalize("NFKC", text)))


def shown(value: object) -> str:
    """Formats a value for an error message: quoted, short and on one line."""
    if isinstance(value, int) and abs(value) > 10**20:
        return "a huge number"
    return reprlib.repr(value)


def printable(text: str) -> str:
    """Replaces line breaks, and the control codes that a terminal would obey, with spaces."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text)


def plain_words(text: str) -> str:
    """Text without accents, case or punctuation: `Extra-Turn` becomes `extra_turn`."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return "_".join(re.findall(r"[^\W_]+", "".join(letters).casefold()))


def whole_number(value: object, low: int, high: int, subject: str) -> int:
    """Reads 3, 3.0, "3" or "3,0" as an int within limits. `subject` opens any error message."""
    number: Decimal | float | None = None
    if isinstance(value, str | MaybeThousands):
        text = unicodedata.normalize("NFKC", as_typed(value)).strip().replace("\u2212", "-")
        text = _GROUPING.sub("", text)
        if _MAYBE_THOUSANDS.fullmatch(text) and (thousands := int(text[:-4] + text[-3:])) <= high:
            raise InputError(
                f"{subject} is {text!r}, which may be a decimal or {thousands}; "
                "write it without a separator"
            )
        if _NUMBER.fullmatch(text):
            number = Decimal(text.replace(",", "."))
    elif isinstance(value, numbers.Integral) and not isinstance(value, bool):
        number = int(value)
    elif isinstance(value, float):
        number = value
    if number is None or not low <= number <= high or number != int(number):
        raise InputError(
            f"{subject} must be a whole number from {low} to {high}, not {shown(value)}"
            + typography_hint(value)
        )
    return int(number)


def check_format(value: object, newest: int, place: str = "") -> None:
    """Refuses a file's `format` number if this version cannot read it. None counts as 1."""
    subject = f"{place}: the format" if place else "the format"
    if type(value) is int and value > newest:
        raise InputError(
            f"{subject} is {shown(value)}, and this version reads up to {newest}; "
            "a newer version may read it"
        )
    if value is not None:
        whole_number(value, 1, newest, subject)


@cache
def note_once(text: str) -> None:
    """Tells the user, on standard error, how their input was read.

    A command may read one file many times, so a repeated note is dropped.
    """
    print(f"note: {printable(text)}", file=sys.stderr, flush=True)


def refuse_typography(arguments: Iterable[str], folder: Path = Path()) -> None:
    """Refuses command-line arguments whose dashes or quotes a word processor has changed.

    The name of an existing file in `folder` is always accepted.
    """
    for argument in arguments:
        is_changed = re.fullmatch(f"{_CHANGED_OPTION}|{_CHANGED_QUOTES}", argument)
        if is_changed and not os.path.exists(folder / argument):  # noqa: PTH110 (Path's can raise)
            raise InputError(f"cannot read {argument!r}{typography_hint(argument)}")
