"""Command lines that were copied from a word processor, which changes dashes and quotes."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from splendor_sim.errors import DASHES, QUOTES, InputError, typography_hint

_CHANGED_OPTION = rf"(-[\w-]*)?[{DASHES}].*"
_CHANGED_QUOTES = rf"(--[\w-]+=)?[{QUOTES}][^{QUOTES}]*[{QUOTES}]?"
"""A shell passes curly quotes on, and splits what is between them at each space."""


def refuse_typography(arguments: Iterable[str], folder: Path = Path()) -> None:
    """The name of a file in `folder` is taken as it is."""
    for argument in arguments:
        is_changed = re.fullmatch(f"{_CHANGED_OPTION}|{_CHANGED_QUOTES}", argument)
        if is_changed and not os.path.exists(folder / argument):  # noqa: PTH110 (Path's can raise)
            raise InputError(f"cannot read {argument!r}{typography_hint(argument)}")
