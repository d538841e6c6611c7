"""An exception in foreign code, in one line."""

import sysconfig
import traceback
from functools import cache
from pathlib import Path

STORED_SOURCE = "<strategy>"
"""The file name of code that has no file."""


@cache
def is_users_file(name: str) -> bool:
    """It is no part of Python, of an installed library or of this package."""
    path = Path(name)
    if name.startswith("<frozen") or {"site-packages", "dist-packages"} & set(path.parts):
        return False
    ours, standard = Path(__file__).parents[2], sysconfig.get_path("stdlib")
    return not (path.is_relative_to(ours) or path.is_relative_to(standard))


def described(error: BaseException) -> str:
    """With the last line of the user's own code that it passed through."""
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        name = frame.f_code.co_filename
        if name == STORED_SOURCE:
            place = f" at line {line}"
        elif is_users_file(name):
            place = f" at line {line} of {Path(name).name}"
    words = " ".join(str(error).split())
    return f"{type(error).__name__}{place}" + (f": {words}" if words else "")
