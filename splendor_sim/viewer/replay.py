"""Games turn by turn: played again from a run, or checked from a file of records."""

import itertools
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from splendor_sim.arguments import PathName, TextStream, public
from splendor_sim.errors import InputError, SeveralFaults, unknown
from splendor_sim.files.inputs import writing_to
from splendor_sim.files.saving import format_for, save_bytes
from splendor_sim.notation.checking import position_file
from splendor_sim.notation.record_files import (
    GameNumbers,
    RecordFile,
    given_records,
    open_record_file,
    select,
)
from splendor_sim.notation.typed_games import written_games
from splendor_sim.notation.wording import counted
from splendor_sim.rendering.html import showing_itself
from splendor_sim.rendering.render import POSITION, RECORDS, check_destination
from splendor_sim.runs.folder import open_run
from splendor_sim.runs.manifest import MANIFEST
from splendor_sim.runs.replaying import RunReplay
from splendor_sim.runs.workers import count_jobs
from splendor_sim.viewer.page import check_game_count, replay_page
from splendor_sim.viewer.story import stories_of
from splendor_sim.viewer.text import replay_markdown, replay_text
from splendor_sim.viewer.turn_table import Turns, as_csv, as_parquet, recorded_turns, run_turns

FORMATS = ("table", "json", "markdown", "html", "csv", "parquet", "position", "notation")
RecordSource = PathName | Mapping[str, Any] | Iterable[Mapping[str, Any]]
"""A run, a file of records, or in Python a record or some records."""


class IllegalGames(InputError, SeveralFaults):
    """The error for a record file, with a line for each game that breaks a rule."""

    def __init__(self, faults: list[str]) -> None:
        super().__init__("\n".join(faults))
        self.lines = faults


@public
def records(
    source: RecordSource,
    games: GameNumbers | None = None,
    *,
    trust_code: bool = False,
    jobs: int | None = None,
) -> Iterator[dict[str, Any]]:
    """The records of a run's games, or of a record file's once all are found to be legal.

    `games` is a number, some numbers, or text such as `"0-999"`; by default, all. A run's Python
    strategies are executed only with `trust_code`. One core is used, however many `jobs` allows.
    """
    count_jobs(jobs)
    return iter(open_games(source, games, trust_code))


@public
def replay(
    source: RecordSource,
    games: GameNumbers | None = None,
    *,
    format: str | None = None,
    out: PathName | TextStream | None = None,
    move: int | None = None,
    check: bool = False,
    state: bool = False,
    progress: bool = False,
    trust_code: bool = False,
    jobs: int | None = None,
) -> str | None:
    """The games of `records` as text or, with `out`, written to that file or open stream.

    `json` has a game on each line, and `notation` is the short text that a person can type.
    `csv` and `parquet`, which needs a file, have a row for each turn, to which `state` adds how
    the game stood before the move.
    `position` is one game just before `move`, for `advise`. The format is by default that
    of the suffix of `out`, or else `table`. With `check`, the text is only the verdict.
    """
    count_jobs(jobs)
    if check:
        if out is not None or move is not None or state:
            raise InputError("--check shows no game, so it takes neither -o nor --move nor --state")
        opened = open_games(source, games, trust_code, progress)
        count = sum(1 for _ in opened) if isinstance(opened, RunReplay) else opened.count
        verdict = "as stored" if isinstance(opened, RunReplay) else "legal"
        return f"{counted(count, 'game')} checked: all {verdict}.\n"
    format = format_for(format, out, FORMATS)
    path = Path(out) if isinstance(out, str | os.PathLike) else None
    _check_options(format, path, move)
    if state and format not in ("csv", "parquet"):
        raise InputError("--state adds columns to the turn table, so it needs csv or parquet")
    with writing_to(path):
        opened = open_games(source, games, trust_code, progress)
    if format == "position" and opened.count != 1:
        raise InputError(f"a position comes from one game, not {opened.count:,}; give its number")
    if format == "html":
        check_game_count(opened.count)
    if out is None:
        return showing_itself("".join(_pieces(opened, format, move, state)), format)
    if not isinstance(out, str | os.PathLike):
        out.writelines(_pieces(opened, format, move, state))
        return None
    pieces = (piece.encode(errors="replace") for piece in _pieces(opened, format, move, state))
    contents = as_parquet(_turns(opened, state)) if format == "parquet" else pieces
    first = next(contents)  # A refusal must come before any folder is made.
    save_bytes(Path(out), itertools.chain([first], contents))
    return None


def _check_options(format: str, out: Path | None, move: int | None) -> None:
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    if format == "parquet" and out is None:
        raise InputError("Parquet is not text; name a file for it, such as -o turns.parquet")
    if (format == "position") != (move is not None):
        raise InputError("--format position and --move go together")
    if out is not None:
        check_destination(
            out, {"json": RECORDS, "notation": RECORDS, "position": POSITION}.get(format)
        )


def open_games(
    source: RecordSource, games: GameNumbers | None, trust_code: bool, progress: bool = False
) -> RecordFile | RunReplay:
    wanted, faults = None if games is None else select(games), []
    if not isinstance(source, str | os.PathLike):
        file = given_records([source] if isinstance(source, Mapping) else source, wanted)
    elif is_run(path := Path(source)):
        run = open_run(path)
        return RunReplay(run, wanted or select(range(run.planned_games)), trust_code, progress)
    else:
        file = open_record_file(path, wanted)
    try:
        for fault in file.faults():
            faults.append(fault)
    except InputError as error:
        faults.append(str(error))
    if faults:
        raise IllegalGames(faults)
    return file


def is_run(path: Path) -> bool:
    return path.is_dir() or path.name == MANIFEST


def _turns(opened: RecordFile | RunReplay, state: bool) -> Iterator[Turns]:
    if isinstance(opened, RunReplay):
        return run_turns(opened, state)
    return recorded_turns(opened, state)


def _pieces(
    opened: RecordFile | RunReplay, format: str, move: int | None, state: bool
) -> Iterator[str]:
    if format == "json":
        yield from (json.dumps(record) + "\n" for record in opened)
    elif format == "csv":
        yield from as_csv(_turns(opened, state))
    elif format == "html":
        yield replay_page(list(opened))
    elif format == "notation":
        yield from ("\n" * bool(nth) + text for nth, text in enumerate(written_games(opened)))
    elif move is not None:
        yield position_file(next(iter(opened)), move)
    else:
        render = replay_markdown if format == "markdown" else replay_text
        for index, story in enumerate(stories_of(opened)):
            yield "\n" * bool(index) + render(story).rstrip("\n") + "\n"
