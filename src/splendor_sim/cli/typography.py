"""Command lines that were copied from a word processor, which changes dashes and quotes."""

import os
import re
from collections.abc import Iterable

from splendor_sim.errors import DASHES, QUOTES, InputError, typography_hint

_CHANGED_OPTION = rf"(-[\w-]*)?[{DASHES}].*"
_CHANGED_QUOTES = rf"(--[\w-]+=)?[{QUOTES}][^{QUOTES}]*[{QUOTES}]?"
"""A shell passes curly quotes on, and splits what is between them at each space."""


def refuse_typography(arguments: Iterable[str]) -> None:
    for argument in arguments:
        is_changed = re.fullmatch(f"{_CHANGED_OPTION}|{_CHANGED_QUOTES}", argument)
        if is_changed and not os.path.exists(argument):  # noqa: PTH110 (Path.exists can raise)
            raise InputError(f"cannot read {argument!r}{typography_hint(argument)}")
