"""`splendor-sim replay`"""

import sys
from pathlib import Path

import click

from splendor_sim.cli import options
from splendor_sim.errors import InputError


@click.command("replay")
@click.argument("source", metavar="RUN|RECORD_FILE", type=options.PATH)
@click.argument("games", required=False)
@options.formats(*options.TEXT_FORMATS, "html", "parquet", "position")
@click.option("-o", "--out", type=options.PATH, metavar="FILE", help="Write to this file.")
@click.option(
    "--move", type=int, metavar="N", help="With --format position: the move about to be made."
)
@click.option("--check", is_flag=True, help="Only check the games, and show none.")
@click.option("--trust-code", is_flag=True, help="Execute the run's stored Python strategies.")
@options.jobs
def command(
    source: Path,
    games: str | None,
    format: str,
    out: Path | None,
    move: int | None,
    check: bool,
    trust_code: bool,
    jobs: int | None,
) -> None:
    """Show games turn by turn, or check a file of them.

    GAMES is 17, 0-999 or 3,17,40-49. A run's games are played again from its seed. Those of a
    record file, by default all, are first checked against the rules.

    \b
    Formats:
      table, markdown  the game in words
      html             a page that steps through it
      json             a record on each line
      csv, parquet     a row for each turn
      position         the table before --move, for `advise`
    """
    from splendor_sim.api.replay import IllegalGames, is_run, records, replay

    if games is None and is_run(source):
        raise InputError(f"say which games of {source} to replay, such as 17 or 0-999")
    if check and (out is not None or move is not None):
        raise InputError("--check shows no game, so it takes neither -o nor --move")
    try:
        if check:
            count = sum(1 for _ in records(source, games, trust_code=trust_code))
            verdict = "as stored" if is_run(source) else "legal"
            print(f"{count:,} game{'s' * (count != 1)} checked: all {verdict}.")
            return
        replay(
            source, games, format=format, out=out or sys.stdout, move=move, trust_code=trust_code
        )
    except IllegalGames as illegal:
        for fault in illegal.faults[:-1]:
            print(f"error: {fault}", file=sys.stderr)
        raise InputError(illegal.faults[-1]) from None
    if out is not None:
        print(f"Wrote {out}", file=sys.stderr)
