"""A strategy's file with other values for its parameters, and everything else as it was."""

import os
from collections.abc import Mapping
from pathlib import Path

from splendor_sim.errors import InputError
from splendor_sim.language.chains import read_chain


def check_file_name(path: Path) -> None:
    if path.suffix.lower() != ".toml":
        raise InputError(f"{path}: the name of a rule list's file must end in .toml")


def edited(text: str, values: Mapping[str, float], **keys: str | None) -> str:
    """`keys` are those at the top of the file, such as `extends`. None leaves one as it is."""
    import tomlkit

    document = tomlkit.parse(text)
    for key, word in keys.items():
        if word not in (None, document.get(key)):
            document[key] = word
    if values and "parameters" not in document:
        document["parameters"] = tomlkit.table()
    for name, value in values.items():
        table, key = document["parameters"], name
        if isinstance(table.get(name), Mapping):
            table, key = table[name], "value"
        if table.get(key) != value:
            table[key] = int(value) if value == int(value) else value
    return tomlkit.dumps(document)


def base_from(source: str | Path, out: Path) -> str | None:
    """What `extends` must say in a copy of `source` at `out`, if the copy needs it changed."""
    files = read_chain(source).files if isinstance(source, Path) else ()
    if len(files) < 2:
        return None
    base = Path(files[1].name).resolve()
    if out.parent.resolve() == Path(source).parent.resolve():
        return None
    try:
        return Path(os.path.relpath(base, out.parent.resolve())).as_posix()
    except ValueError:  # On Windows, there is no relative path to another drive.
        return base.as_posix()
