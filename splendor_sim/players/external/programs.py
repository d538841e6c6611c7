"""`exec:COMMAND`: programs, in any language, that play through their standard input and output."""

import hashlib
import json
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from splendor_sim.errors import InputError, RunError
from splendor_sim.files.values import refuse_typography, shown
from splendor_sim.interface.games import Game
from splendor_sim.language.model import Strategy
from splendor_sim.language.specs import Spec
from splendor_sim.language.strategy_files import Chain
from splendor_sim.notation.turns import Json
from splendor_sim.players.contract import Player
from splendor_sim.players.external.bots import BOT
from splendor_sim.players.external.children import Child, ChildEnded
from splendor_sim.players.external.hosting import Host, Question
from splendor_sim.players.external.protocol import PROTOCOL, choose_message, start_message
from splendor_sim.players.external.single_games import SeatState, SingleGameDriver
from splendor_sim.variants.variant import Variant

MOST_OTHER_LINES = 10_000
"""A program that prints more lines than this before an answer is taken to be stuck in a loop."""
LONGEST_LINE = 16_000_000
"""In bytes, with the line's end."""
_SECONDS_FOR_AN_EXTRA_ANSWER = 1.0
_HINT = ". An answer is one JSON object on a line of its own, and must be flushed"


class Command(NamedTuple):
    """What starts a program, and the folder that it runs in."""

    words: tuple[str, ...]
    folder: Path


class ProgramDriver(SingleGameDriver):
    """Asks a program for its actions."""

    def __init__(self, strategy: Strategy, variant: Variant) -> None:
        super().__init__(strategy.label, variant)
        self._program = self._host.loaded(strategy, partial(_Program, strategy.origin, self._host))

    def _answer(
        self, game: Game, state: SeatState, key: int, question: Question, moves: int
    ) -> object:
        self._program.start(self._variant, question)
        message = choose_message(game, state.serial, key, state.moves_told)
        state.moves_told += len(message["moves"])
        action = self._program.ask(message, "action", question, moves)["action"]
        # Some languages write every number with a decimal point.
        return int(action) if isinstance(action, float) and action.is_integer() else action

    def _tell_end(self, state: SeatState, question: Question) -> None:
        if self._program.wants_end:
            answer = self._program.ask(state.end_message(), None, question)
            if "action" in answer:
                raise self._refusal(
                    question, f"it must answer `end` with {{}}, not {shown(answer)}"
                )

    def _refusal(self, question: Question, problem: str) -> RunError:
        return self._program.refusal(question, problem)


class _Program:
    """A program's process, which is started when first needed and kept for later games."""

    def __init__(self, command: Command, host: Host) -> None:
        self._command, self._host = command, host
        self._child: Child | None = None
        self._variant: Variant | None = None
        self.wants_end = False

    def start(self, variant: Variant, question: Question) -> None:
        """Starts the process unless it is running, and sends `start` if the variant is new."""
        if self._child is None:
            words, folder = self._command
            try:  # In a worker it joins the worker's group, so that it cannot outlive it.
                child = Child(words, _lines, folder=str(folder), own_group=not self._host.is_worker)
            except OSError as error:
                raise question.failure(f"it cannot be started: {error.strerror}") from error
            self._child, self._variant = child, None
            self._host.on_closing.callback(child.stop)
        if variant != self._variant:
            answer = self.ask(start_message(variant), "protocol", question)
            if (spoken := answer["protocol"]) != PROTOCOL:
                raise question.failure(
                    f"it speaks protocol {shown(spoken)}, and this version speaks {PROTOCOL}"
                )
            self._variant, self.wants_end = variant, answer.get("end") is True

    def ask(
        self, message: Json, key: str | None, question: Question, moves: int | None = None
    ) -> Json:
        """Sends a message, and returns the program's answer, which must have any `key`."""
        child, line = self._child, json.dumps(message, separators=(",", ":")).encode() + b"\n"
        assert child is not None
        try:
            with self._host.asking(question._replace(hint=_HINT), moves):
                if (extra := self._next_answer(child.poll, question)) is not None:
                    raise question.failure(_extra_answer(extra))
                child.send(line)
                answer = self._next_answer(
                    partial(child.receive, self._host.watchdog.check), question
                )
        except (RunError, KeyboardInterrupt):
            self._stop()
            raise
        if answer is None or (key and key not in answer):
            raise self.refusal(question, f'its answer has no "{key}": {shown(answer)}')
        return answer

    def refusal(self, question: Question, problem: str) -> RunError:
        """Stops the program after a bad answer, and returns the error to raise.

        If a further answer follows, the bad one was left over from an earlier message, and the
        error says that instead.
        """
        assert self._child is not None
        try:
            extra = self._next_answer(
                partial(self._child.poll, _SECONDS_FOR_AN_EXTRA_ANSWER), question
            )
        finally:
            self._stop()
        return question.failure(problem if extra is None else _extra_answer(extra))

    def _stop(self) -> None:
        """Ends the process, so that a late answer cannot be taken for that to another message."""
        if self._child:
            self._child.stop(0)
        self._child, self.wants_end = None, False

    def _next_answer(self, read: Callable[[], bytes | None], question: Question) -> Json | None:
        """The next line that is a JSON object, or None if `read` runs out of lines.

        Other lines are passed on to standard error.
        """
        for _ in range(MOST_OTHER_LINES):
            try:
                line = read()
            except ChildEnded as ending:
                raise question.failure(f"it {ending}") from None
            if line is None:
                return None
            if len(line) > LONGEST_LINE:
                raise question.failure(
                    f"it printed a line past the limit of {LONGEST_LINE:,} bytes"
                )
            text = line.decode("utf-8-sig", "replace")
            with suppress(ValueError, RecursionError):
                if isinstance(answer := json.loads(text), dict):
                    return answer
            print(text.rstrip("\r\n"), file=sys.stderr)
            self._host.watchdog.check()
        raise question.failure(f"it printed {MOST_OTHER_LINES:,} lines, and none was a JSON object")


def _extra_answer(answer: Json) -> str:
    return f"it gave an extra answer, {shown(answer)}; each message must get exactly one"


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(stream.readline, LONGEST_LINE + 1), b"")


def _load(spec: Spec, chain: Chain, game: str) -> Strategy:
    """Checks that the command can be run, without starting it."""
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
    """Splits a command into words as a shell would. On Windows a backslash is no escape."""
    text = spec.command.replace("\\", "\\\\") if sys.platform == "win32" else spec.command
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise InputError(f"{spec.label}: its command has {str(error).lower()}") from None
    if not words or "\0" in text:
        raise InputError(f'{spec.label}: give a command, as in "exec:python bot.py"')
    return [os.path.expanduser(word) for word in words]  # noqa: PTH111 (it stays text)


def _digests(words: list[str], folder: Path) -> Iterator[str]:
    """Hashes each file that the command names, so that a rebuilt program is a new strategy."""
    for word in words:
        with suppress(OSError, ValueError):
            if (folder / word).is_file():
                with (folder / word).open("rb") as file:
                    yield f"{word} sha256 {hashlib.file_digest(file, 'sha256').hexdigest()}"


def _check(strategy: Strategy, game: str) -> Strategy:
    if strategy.parameters:
        raise InputError(f"{strategy.label}: a program has no parameters; put them in its command")
    return BOT.check(strategy, game)


PROGRAM = replace(
    BOT,
    name="exec",
    recognises=lambda spec, chain: spec.source == "exec",
    load=_load,
    check=_check,
    player=lambda strategy, variant: Player(None, ProgramDriver(strategy, variant)),
    suffix="",
)
