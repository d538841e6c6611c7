"""An exception in foreign code, in one line."""

import site
import sysconfig
import traceback
from pathlib import Path

STORED_SOURCE = "<strategy>"
"""The file name of code that has no file."""


def described(error: BaseException) -> str:
    """With the last line that it passed through of the strategy's own code, not a library's."""
    libraries = [str(Path(__file__).parents[2]), sysconfig.get_path("stdlib")]
    libraries += site.getsitepackages()
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        name = frame.f_code.co_filename
        if name == STORED_SOURCE:
            place = f" at line {line}"
        elif not name.startswith("<frozen") and not any(map(Path(name).is_relative_to, libraries)):
            place = f" at line {line} of {Path(name).name}"
    words = " ".join(str(error).split())
    return f"{type(error).__name__}{place}" + (f": {words}" if words else "")
