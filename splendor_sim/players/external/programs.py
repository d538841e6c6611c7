"""`exec:COMMAND`: programs, in any language, that play through their standard input and output."""

import hashlib
import json
import os
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from splendor_sim.errors import InputError, RunError
from splendor_sim.files.values import refuse_typography, shown
from splendor_sim.interface.games import Game
from splendor_sim.language.model import Strategy
from splendor_sim.language.specs import Spec
from splendor_sim.language.strategy_files import Chain
from splendor_sim.players.contract import Kind, Player
from splendor_sim.players.external.bots import BOT
from splendor_sim.players.external.children import Child, ChildEnded
from splendor_sim.players.external.hosting import Host, Question
from splendor_sim.players.external.protocol import PROTOCOL, choose_message, start_message
from splendor_sim.players.external.single_games import SingleGameDriver, Stint
from splendor_sim.variants.variant import Variant

MOST_OTHER_LINES = 10_000
"""Before one answer. A program that prints more is taken to be stuck in a loop."""
_LONGEST_LINE = 1 << 16


class Command(NamedTuple):
    words: tuple[str, ...]
    folder: Path


class ProgramDriver(SingleGameDriver):
    def __init__(self, strategy: Strategy, variant: Variant) -> None:
        super().__init__(strategy.label, variant)
        self._program = self._host.loaded(strategy, partial(_Program, strategy.origin, self._host))

    def _answer(self, game: Game, stint: Stint, key: int, question: Question) -> object:
        self._program.start(self._variant, question)
        action = self._program.ask(choose_message(game, stint.serial, key), "action", question)
        # Some languages write every number with a decimal point.
        return int(action) if isinstance(action, float) and action.is_integer() else action


class _Program:
    def __init__(self, command: Command, host: Host) -> None:
        self._command, self._host = command, host
        self._child: Child | None = None
        self._variant: Variant | None = None

    def start(self, variant: Variant, question: Question) -> None:
        """The process is started when it is first needed, and told of each change of variant."""
        if self._child is None:
            words, folder = self._command
            try:  # In a worker it joins the worker's group, so that it cannot outlive it.
                child = Child(words, _lines, folder=str(folder), own_group=not self._host.is_worker)
            except OSError as error:
                raise question.failure(f"it cannot be started: {error.strerror}") from error
            self._child, self._variant = child, None
            self._host.on_closing.callback(child.stop)
        if variant != self._variant:
            spoken = self.ask(start_message(variant), "protocol", question)
            if spoken != PROTOCOL:
                raise question.failure(
                    f"it speaks protocol {shown(spoken)}, and this version speaks {PROTOCOL}"
                )
            self._variant = variant

    def ask(self, message: dict[str, Any], key: str, question: Question) -> object:
        child = self._child
        assert child is not None
        try:
            child.send(json.dumps(message, separators=(",", ":")).encode() + b"\n")
            reply = self._reply(child, question)
            if key not in reply:
                raise question.failure(f'its answer has no "{key}": {shown(reply)}')
        except (RunError, KeyboardInterrupt):
            self._child = None  # A late answer must not be taken for that to another question.
            child.stop(0)
            raise
        return reply[key]

    def _reply(self, child: Child, question: Question) -> dict[str, Any]:
        """The next line that is a JSON object. The others are passed on to standard error."""
        for _ in range(MOST_OTHER_LINES):
            try:
                line = child.receive(self._host.watch.check).decode("utf-8-sig", "replace")
            except ChildEnded as ending:
                raise question.failure(f"it {ending}") from None
            with suppress(ValueError, RecursionError):
                if isinstance(reply := json.loads(line), dict):
                    return reply
            print(line.rstrip("\r\n"), file=sys.stderr)
            self._host.watch.check()
        raise question.failure(f"it printed {MOST_OTHER_LINES:,} lines, and none was a JSON object")


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(stream.readline, _LONGEST_LINE), b"")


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
