"""The format that a file's name asks for."""

import os
from collections.abc import Sequence
from pathlib import Path

_BY_SUFFIX = {
    ".json": "json",
    ".jsonl": "json",
    ".md": "markdown",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
    ".parquet": "parquet",
    ".toml": "position",
}


def format_named_by(path: object) -> str | None:
    if not isinstance(path, str | os.PathLike):
        return None
    return _BY_SUFFIX.get(Path(path).suffix.lower())


def format_for(format: str | None, out: object, formats: Sequence[str]) -> str:
    """The one that was asked for, else that of the file's suffix, else the first."""
    if format is not None:
        return format
    named = format_named_by(out)
    return named if named is not None and named in formats else formats[0]
