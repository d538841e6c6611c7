"""Reads text files, in whichever encoding and line ends an editor or spreadsheet gave them."""

import codecs
import difflib
from os import PathLike
from pathlib import Path

from splendor_sim.errors import InputError
from splendor_sim.files.inputs import announce_reading

MAX_BYTES = 1_000_000

ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook, document or archive (such as .xlsx or .ods)",
    b"\xd0\xcf\x11\xe0": "an old or password-protected workbook or document (such as .xls)",
    b"\x1f\x8b": "a gzip archive",
    b"{\\rtf": "a rich-text document",
    b"%PDF-": "a PDF document",
}
_DOS_END_OF_FILE = "\x1a"


def read_text(path: str | PathLike[str], max_bytes: int = MAX_BYTES) -> str:
    """Reads a file's text, with LF line ends and no byte-order mark."""
    return decoded(read_bytes(path, max_bytes), path, max_bytes)


def decoded(raw: bytes, path: str | PathLike[str], max_bytes: int = MAX_BYTES) -> str:
    """Decodes a file's bytes as `read_text` does, and refuses what is not text."""
    for signature, what in _NOT_TEXT.items():
        if raw.startswith(signature):
            raise InputError(f"{path}: this is {what}; save it as plain text or CSV")
    if len(raw) > max_bytes:
        raise InputError(f"{path}: the file is larger than the limit of {max_bytes:,} bytes")
    try:
        text = _decode(raw.removeprefix(codecs.BOM_UTF8))
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: the {error.encoding} text is damaged or cut short") from None
    text = text.lstrip("\ufeff").rstrip(_DOS_END_OF_FILE + "\0")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{path}: this is not a text file: line {line} has a zero byte")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(source: str | PathLike[str], max_bytes: int) -> bytes:
    """Reads up to `max_bytes` of a file, and one more byte if the file is larger."""
    path = Path(source)
    announce_reading(path)
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder, not a file")
        with path.open("rb") as file:
            return file.read(max_bytes + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file{_nearest_file(path)}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{str(path)!r} is not a possible file name") from None


def _nearest_file(path: Path) -> str:
    """A hint for a misspelt name, or one to which Notepad has added `.txt`."""
    try:
        names = [each.name for each in path.parent.iterdir()]
    except OSError:
        return ""
    close = difflib.get_close_matches(path.name, names, n=1, cutoff=0.75)
    return f"; did you mean {close[0]!r}?" if close else ""


def _decode(raw: bytes) -> str:
    import chardet  # Not at the top, so that `--help` does not wait for it.

    found = chardet.detect(raw, include_encodings=ENCODINGS, max_bytes=len(raw) + 1)
    encoding = found["encoding"] or "cp1252"
    # Windows-1252 leaves five bytes undefined, and one odd letter in a name should stop nothing.
    return raw.decode(encoding, "replace" if "1252" in encoding else "strict")
