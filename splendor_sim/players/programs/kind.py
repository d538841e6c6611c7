"""`exec:COMMAND`. The command is checked here, and started only when games are played."""

import hashlib
import os
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from splendor_sim.errors import InputError
from splendor_sim.files.typography import refuse_typography
from splendor_sim.language.chains import Chain
from splendor_sim.language.model import Strategy
from splendor_sim.language.specs import Spec
from splendor_sim.players.bots.kind import BOT
from splendor_sim.players.contract import Kind, Player
from splendor_sim.players.programs.player import Command, ProgramDriver


def _load(spec: Spec, chain: Chain, game: str) -> Strategy:
    folder = (spec.folder or Path()).absolute()
    program, *arguments = _words(spec)
    refuse_typography([program, *arguments], folder)
    is_path = Path(program).name != program
    if (found := shutil.which(folder / program if is_path else program)) is None:
        if not os.path.isfile(folder / program):  # noqa: PTH113 (Path.is_file can raise)
            raise InputError(f"{spec.label}: there is no program {program!r}")
        problem = "is not executable" if is_path else f"is not on the PATH; write ./{program}"
        raise InputError(f"{spec.label}: {program} {problem}, or put its interpreter before it")
    texts = (spec.command, *_digests([program] * is_path + arguments, folder))
    return Strategy(spec.label, "exec", texts, origin=Command((str(found), *arguments), folder))


def _words(spec: Spec) -> list[str]:
    """Split as a shell would, but no shell is run. On Windows a backslash is no escape."""
    text = spec.command.replace("\\", "\\\\") if sys.platform == "win32" else spec.command
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise InputError(f"{spec.label}: its command has {str(error).lower()}") from None
    if not words or "\0" in text:
        raise InputError(f'{spec.label}: give a command, as in "exec:python bot.py"')
    return [os.path.expanduser(word) for word in words]  # noqa: PTH111 (it stays text)


def _digests(words: list[str], folder: Path) -> Iterator[str]:
    """A line for each file that the command names, so that a rebuilt program is a new strategy."""
    for word in words:
        with suppress(OSError, ValueError):
            if (folder / word).is_file():
                with (folder / word).open("rb") as file:
                    yield f"{word} sha256 {hashlib.file_digest(file, 'sha256').hexdigest()}"


def _check(strategy: Strategy, game: str) -> Strategy:
    if strategy.parameters:
        raise InputError(f"{strategy.label}: a program has no parameters; put them in its command")
    return BOT.check(strategy, game)


PROGRAM = Kind(
    "exec",
    recognises=lambda spec, chain: spec.source == "exec",
    load=_load,
    check=_check,
    player=lambda strategy, variant: Player(None, ProgramDriver(strategy, variant)),
    pace=BOT.pace,
    suffix="",
    runs_foreign_code=True,
    plays_single_games=True,
    holds_python_lock=True,
    is_compiled=False,
)
