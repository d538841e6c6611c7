"""`splendor-sim replay`"""

import contextlib
import gc
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from splendor_sim.cli import options
from splendor_sim.errors import InputError

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextlib.contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Records are many small objects, and searching them for cycles takes a sixth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@click.command("replay")
@click.argument("source", metavar="RUN|RECORD_FILE", type=options.PATH)
@click.argument("games", required=False)
@options.formats(*options.TEXT_FORMATS, "html", "parquet", "position", "notation")
@options.out("Write to this file.")
@click.option(
    "--move", type=int, metavar="N", help="With --format position: the move about to be made."
)
@click.option("--check", is_flag=True, help="Only check the games, and show none.")
@options.trust_code
@options.jobs
def command(source: Path, games: str | None, out: Path | None, **settings: Any) -> None:
    """Show games turn by turn, or check a file of them.

    GAMES is 17, 0-999 or 3,17,40-49. A run's games are played again from its seed. Those of a
    record file, by default all, are first checked against the rules.

    \b
    Formats:
      table, markdown  the game in words
      html             a page that steps through it
      json             a record on each line
      notation         a record as short text, such as you can type during play
      csv, parquet     a row for each turn
      position         the table before --move, for `advise`
    """
    from splendor_sim.viewer.replay import is_run, replay

    if games is None and is_run(source):
        raise InputError(f"say which games of {source} to replay, such as 17 or 0-999")
    destination = out if settings["check"] else out or sys.stdout
    with _collecting_seldom():
        sys.stdout.write(replay(source, games, out=destination, **settings) or "")
    if out is not None:
        print(f"Wrote {out}", file=sys.stderr)
