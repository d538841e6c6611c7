"""Parses what users type to name a strategy: `[label=]name-or-path[:key=value,...]`."""

import os
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from splendor_sim.errors import InputError, typography_hint
from splendor_sim.files.values import shown, typed_float
from splendor_sim.language.expressions import checked_number

MAX_LABEL = 200
MAX_SPEC = 10_000

_FILE = re.compile(r"(.*\.(?:toml|py|npz))(?::(.*))?", re.IGNORECASE | re.DOTALL)
_COMMAND = re.compile(r"(?:(.+?)=)??\s*exec:(.*)", re.DOTALL)
_SETTING = r"[^=,\\/]*+(?:=[^=,]*+)?"
_BUILTIN = re.compile(
    rf"(?:(.+?)=)??\s*([^\W\d][\w-]*)(?::({_SETTING}(?:,{_SETTING})*+))?", re.DOTALL
)


@dataclass(frozen=True)
class Spec:
    """A strategy as it was named, before anything is loaded."""

    label: str
    source: str | Path
    """The name of a built-in, or the path of a file."""
    parameters: tuple[tuple[str, float], ...] = ()
    command: str = ""
    """For a program, what follows `exec:`."""
    folder: Path | None = None
    """Where the program is run."""

    @property
    def suffix(self) -> str:
        """The file's suffix in lower case, or nothing for a built-in."""
        is_file = isinstance(self.source, Path)
        return "." + str(self.source).lower().rpartition(".")[2] if is_file else ""


def parse_spec(spec: str | os.PathLike[str], folder: Path | None = None) -> Spec:
    """Splits a strategy's name into label, source and parameters. Paths start at `folder`."""
    if not isinstance(spec, str | os.PathLike):
        raise InputError(
            f"a strategy is a built-in name or a path, or in Python a bot, not {shown(spec)}"
        )
    text = os.fspath(spec).strip()
    if len(text) > MAX_SPEC:
        raise InputError(f"{shown(text)} is too long to name a strategy")
    if isinstance(spec, str) and (match := _COMMAND.fullmatch(text)):
        return _program(match[1], match[2].strip(), folder)
    source: str | Path
    if match := _FILE.fullmatch(text):
        head, settings = match.groups()
        label, path = _split_label(head, folder) if isinstance(spec, str) else (None, head)
        source = located(path, folder)
        name = re.split(r"[\\/]", path)[-1].rpartition(".")[0]
    elif isinstance(spec, str) and (match := _BUILTIN.fullmatch(text)):
        label, name, settings = match.groups()
        source = name
    else:
        raise InputError(
            f"{text!r} is neither the name of a built-in strategy nor a .toml, .py or .npz file; "
            + _advice(text)
        )
    if label is None:
        label = name if settings is None else f"{name}:{settings}"
    label = label.strip()
    check_label(label)
    return Spec(label, source, () if settings is None else _parameters(settings, text))


def _program(label: str | None, command: str, folder: Path | None) -> Spec:
    if label is None:
        words, room = " ".join(command.split()), MAX_LABEL - len("exec:...")
        label = "exec:" + (words if len(words) <= room else f"...{words[-room:]}")
    return Spec(label.strip(), "exec", command=command, folder=folder)


def _advice(text: str) -> str:
    if hint := typography_hint(text):
        return hint.removeprefix("; ")
    if re.fullmatch(r"[\d_,.]+[kKmM]?", text):
        return f"a number of games is given as -n {text}"
    if re.fullmatch(r"[\w-]+([, ]+[\w-]+)+", text):
        return "give each strategy on its own"
    return "parameters are given as in engine:switch_turn=14,greed=2"


def located(path: str, folder: Path | None) -> Path:
    """Takes a typed path from `folder`, and expands `~`, which shells skip after `label=`."""
    expanded = Path(os.path.expanduser(path)) if path.startswith(("~/", "~\\")) else Path(path)  # noqa: PTH111
    return folder / expanded if folder else expanded


def check_label(label: str) -> None:
    fix = "set another with label=strategy"
    if not 0 < len(label) <= MAX_LABEL:
        raise InputError(f"the label {shown(label)} must have 1 to {MAX_LABEL} characters; {fix}")
    if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in label):
        raise InputError(f"the label {shown(label)} has a control character in it; {fix}")


def _split_label(head: str, folder: Path | None) -> tuple[str | None, str]:
    """Splits `label=path`. Both may contain `=`, so a split that names a real file is preferred."""
    splits: list[tuple[str | None, str]] = [(None, head)]
    splits += [(head[: m.start()], head[m.end() :].lstrip()) for m in re.finditer("(?<=.)=", head)]
    for label, path in splits:
        if os.path.isfile(located(path, folder)):  # noqa: PTH113 (Path.is_file can raise)
            return label, path
    return next(((label, path) for label, path in splits[1:2] if "/" not in str(label)), splits[0])


def _parameters(settings: str, spec: str) -> tuple[tuple[str, float], ...]:
    values: dict[str, float] = {}
    for setting in settings.split(","):
        key, equals, text = (part.strip() for part in setting.partition("="))
        if not key or not equals:
            advice = "; numbers have a decimal point and no commas" if key.isdigit() else ""
            raise InputError(f"{spec}: write parameters as key=value,key=value{advice}")
        if key in values:
            raise InputError(f"{spec}: the parameter {key!r} is given twice")
        try:
            value: float | str = typed_float(text.replace("\u2212", "-"))
        except ValueError:
            value = text
        values[key] = checked_number(value, f"{spec}: {key}")
    return tuple(sorted(values.items()))
