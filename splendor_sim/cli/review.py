"""`splendor-sim review`"""

from pathlib import Path
from typing import Any

import click

from splendor_sim.cli import options
from splendor_sim.cli.output import emit_study


@click.command("review", short_help="Find the moves and rules that lose games.")
@click.argument("source", metavar="RUN|RECORD_FILE", type=options.PATH)
@click.argument("games", required=False)
@click.option(
    "-n",
    "--num-games",
    metavar="COUNT",
    help="In place of GAMES, how many to review.  [default: about 3,000 moves' worth]",
)
@options.judge
@options.trust_code
@options.seed
@options.jobs
@options.report_file
def command(source: Path, games: str | None, **settings: Any) -> None:
    """Rate every move of some games against the one that master would have made.

    GAMES is 17, 0-99 or 3,17,40-49. Several games show which rules lose the most. One game shows
    its turning points, and as HTML it is a page to step through, with the better moves.

    \b
      splendor-sim review runs/first
      splendor-sim review runs/first 17 -o game.html
      splendor-sim review game.txt --judge master:think=10000
    """
    from splendor_sim.studies.review.command import review

    emit_study(review(source, games, progress=True, **settings), settings["out"])
