"""Following `extends` from a strategy file to its bases."""

import os
from dataclasses import dataclass
from pathlib import Path

from splendor_sim.errors import InputError
from splendor_sim.files.toml import TomlFile, read_toml
from splendor_sim.language.builtins import builtin_file
from splendor_sim.language.doubts import note_doubtful_numbers
from splendor_sim.language.drafts import base_of
from splendor_sim.language.first_expert import EXPERT, expert_for
from splendor_sim.language.specs import located

MAX_BASES = 16


@dataclass(frozen=True)
class Chain:
    """A user's files, nearest first. Which file a built-in name means depends on the game."""

    files: tuple[TomlFile, ...] = ()
    builtin: str | None = None
    weights: Path | None = None
    """Where the chain ends, if not at a built-in."""

    def completed(self, game: str) -> list[TomlFile]:
        files, name = list(self.files), self.builtin
        if files and name == EXPERT:
            name = expert_for(files, game)
        while name is not None:
            files.append(builtin_file(name, game, files[-1].place("extends") if files else ""))
            _check_length(files)
            name = base_of(files[-1])
        return files


def read_chain(path: Path) -> Chain:
    files, seen = [_read_rules(path)], [os.path.realpath(path)]
    while (base := base_of(files[-1])) is not None:
        place = files[-1].place("extends")
        if not base.isprintable():
            raise InputError(f"{place}: write a path with / or in 'single quotes', not {base!r}")
        if not base.lower().endswith((".toml", ".npz")):
            if any(sign in base for sign in "./\\:"):
                raise InputError(
                    f"{place}: extends takes a built-in name or a .toml or .npz file, "
                    f"not {base!r}; change parameters under [parameters]"
                )
            return Chain(tuple(files), base)
        # A file written on Windows must find its base on other systems too.
        path = located(base.replace("\\", "/"), path.parent)
        if base.lower().endswith(".npz"):
            return Chain(tuple(files), weights=path)
        seen.append(os.path.realpath(path))
        if seen[-1] in seen[:-1]:
            cycle = [file.name for file in files[seen.index(seen[-1]) :]]
            raise InputError(f"{place}: a file extends itself: {' -> '.join([*cycle, cycle[0]])}")
        try:
            files.append(_read_rules(path))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        _check_length(files)
    return Chain(tuple(files))


def _read_rules(path: Path) -> TomlFile:
    file = read_toml(path)
    # The fallback could play for it, but an empty file is far more often one that was not saved.
    if not file.text.strip():
        raise InputError(f"{path}: the file is empty")
    note_doubtful_numbers(file)
    return file


def _check_length(files: list[TomlFile]) -> None:
    if len(files) > MAX_BASES + 1:
        raise InputError(
            f"{files[0].place('extends')}: the chain of extends has more than "
            f"{MAX_BASES} bases, which is the limit"
        )
